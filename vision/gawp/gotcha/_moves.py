"""Everything that can happen in a game. These are what the log stores."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from gawp.gotcha._cards import CardText, GotchaCard


@dataclass(frozen=True, slots=True)
class Options:
    """What the rules leave open. The two ends of the track are in spaces from Start."""

    champ: Annotated[int, Field(ge=2, le=30)] = 15
    wrong_way: Annotated[int, Field(ge=1, le=6)] = 3
    printed_tops: tuple[CardText, CardText] = ("Every man and boy", "Every woman and girl")


@dataclass(frozen=True, slots=True)
class Deal:
    """Holds the whole deck, so that a game replays the same after its deck file has been edited."""

    players: tuple[str, ...]  # clockwise, from whoever set the game up
    deck: tuple[GotchaCard, ...]
    seed: int
    options: Options = Options()
    excused: frozenset[tuple[str, str]] = frozenset()
    deck_name: str = ""
    type: Literal["deal"] = "deal"


@dataclass(frozen=True, slots=True)
class Draw:
    player: str
    type: Literal["draw"] = "draw"


@dataclass(frozen=True, slots=True)
class Play:
    """A Top or Bottom goes on a `pair`. An Individual card goes `to` a player, maybe on a `taken` mat."""

    player: str
    card: int
    pair: Literal[0, 1] | None = None
    to: str | None = None
    taken: str | None = None
    type: Literal["play"] = "play"


@dataclass(frozen=True, slots=True)
class Read:
    player: str
    type: Literal["read"] = "read"


@dataclass(frozen=True, slots=True)
class Buzz:
    player: str
    type: Literal["buzz"] = "buzz"


@dataclass(frozen=True, slots=True)
class Accuse:
    player: str
    rule: int
    breakers: tuple[str, ...]
    type: Literal["accuse"] = "accuse"


@dataclass(frozen=True, slots=True)
class Withdraw:
    player: str
    type: Literal["withdraw"] = "withdraw"


@dataclass(frozen=True, slots=True)
class Answer:
    """One of the accused owns up, or disputes the buzz."""

    player: str
    admits: bool
    type: Literal["answer"] = "answer"


@dataclass(frozen=True, slots=True)
class Vote:
    """On whether one of the accused broke the rule. In version 1 logs `about` is None: on all at once."""

    player: str
    broken: bool
    about: str | None = None
    type: Literal["vote"] = "vote"


@dataclass(frozen=True, slots=True)
class Excuse:
    """Frees a player from the card with this text, or binds them again."""

    player: str
    text: CardText
    excused: bool = True
    keeps_call: bool = False  # False in older logs, where it ended the charge against all of the accused
    type: Literal["excuse"] = "excuse"


@dataclass(frozen=True, slots=True)
class ShuffleIn:
    """A blank card, written during the game."""

    card: GotchaCard
    type: Literal["shuffle_in"] = "shuffle_in"


@dataclass(frozen=True, slots=True)
class TakeOut:
    """A blank card, rubbed out or rewritten during the game."""

    card: GotchaCard
    type: Literal["take_out"] = "take_out"


@dataclass(frozen=True, slots=True)
class Annul:
    """Undoes a catch, counted from 0, or brings it back."""

    catch: int
    annulled: bool = True
    type: Literal["annul"] = "annul"


# These stand beside the course of play: they are nobody's move, and hold even once there is a Champ.
Aside: TypeAlias = Excuse | ShuffleIn | TakeOut
PlayerMove: TypeAlias = Draw | Play | Read | Accuse | Withdraw | Answer | Vote
GotchaMove: TypeAlias = Annotated[PlayerMove | Deal | Buzz | Annul | Aside, Field(discriminator="type")]
