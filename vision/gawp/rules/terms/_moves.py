"""Moves: what was seen, heard or decided at the table. A game is a fold over them.

A move records a fact and never its consequences, so that any one can be changed or dropped later.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from gawp.common import GawpError
from gawp.rules.cards import Card
from gawp.rules.terms._settings import MAX_DECK, MAX_NAMES, MAX_PLAYERS, MIN_DECK, PlayerName

NO_PILE = ""  # in place of a top card

Face: TypeAlias = str | None  # colours, or None for a card that was not read
_Colours: TypeAlias = Annotated[str, StringConstraints(pattern="^[RYB]{3}$")] | None
_CardList: TypeAlias = Annotated[tuple[_Colours, ...], Field(max_length=MAX_DECK)]
_Index: TypeAlias = Annotated[int, Field(ge=0, lt=MAX_NAMES)]
_Fraction: TypeAlias = Annotated[float, Field(ge=0, le=1)]  # of the picture


def as_cards(faces: Iterable[Face]) -> list[Card | None]:
    return [Card(face) if face else None for face in faces]


class _TimedMove(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    t: float  # seconds, on one clock for the whole game


class Layout(_TimedMove):
    """What is showing: the cards of the grid, or the top of each pile."""

    kind: Literal["layout"] = "layout"
    cards: tuple[_Colours | Literal[""], ...] = Field(max_length=MAX_DECK)


class NoMatchLeft(_TimedMove):
    """The referee finds no match, or all players have `agreed` that there is none."""

    kind: Literal["no_match"] = "no_match"
    agreed: bool = False


class Shout(_TimedMove):
    """Somebody called GAWP. If no take follows, `valid` is people's answer to the offered penalty."""

    kind: Literal["shout"] = "shout"
    player: _Index | None = None
    by_voice: bool = False  # the name is the microphone's, which hears two who shout together as one
    valid: bool | None = None


class LoudSound(_TimedMove):
    """A loud sound that was not recognised. It serves as the shout for a take, and is otherwise nothing."""

    kind: Literal["burst"] = "burst"


class Reaching(_TimedMove):
    """While a shout holds the floor: whether a hand is at the cards."""

    kind: Literal["reaching"] = "reaching"
    on: bool


class CardsTaken(_TimedMove):
    """Cards were lifted. In a pile game, `cards` are the tops of the `piles` that they came from."""

    kind: Literal["take"] = "take"
    player: _Index | None = None
    cards: _CardList = ()
    piles: tuple[_Index, ...] = Field(default=(), max_length=MAX_PLAYERS)
    reached: float | None = None  # when the first card was touched
    sure: bool = True  # False: the camera may have the wrong cards
    contested: bool = False  # two players each got part of it
    claimants: tuple[_Index, ...] = Field(default=(), max_length=MAX_PLAYERS)  # whose it may be
    heard: bool = False  # it needs no shout, since the taker had no way to be heard
    added: bool = False  # the camera missed it, and people entered it some time later
    corrected: bool = False  # people have said what the cards were
    read_as: _CardList = ()  # the camera's `cards`, once they are corrected
    assigned: bool = False  # people have said whose it is
    valid: bool | None = None  # people's verdict
    void: bool = False  # people have said that the cards go back at no cost
    overruled: bool = False  # it was amended after a call that may have sent its cards back

    @property
    def ruled(self) -> bool:
        """Whether people have vouched for it, so that it needs no shout."""
        return self.assigned or self.valid is not None

    @property
    def seen(self) -> tuple[Face, ...]:
        """The cards as the camera knows them."""
        return self.read_as or self.cards


class Turn(_TimedMove):
    """A card was laid on a pile. In Sudden Death a pile has its owner's number."""

    kind: Literal["turn"] = "turn"
    pile: _Index
    card: _Colours = None


class Gather(_TimedMove):
    """Every pile was picked up."""

    kind: Literal["gather"] = "gather"


class DeckEmpty(_TimedMove):
    """No card is left to deal or turn, whatever the count says."""

    kind: Literal["deck_empty"] = "deck_empty"


class DeckSize(_TimedMove):
    """People say how many cards the whole deck has."""

    kind: Literal["deck_size"] = "deck_size"
    size: int = Field(ge=MIN_DECK, le=MAX_DECK)


class Recount(_TimedMove):
    """People count the cards that each player really holds. None leaves a player's count as it is."""

    kind: Literal["recount"] = "recount"
    counts: tuple[Annotated[int, Field(ge=0, le=MAX_DECK)] | None, ...] = Field(max_length=MAX_NAMES)
    carried_over: bool = False  # nobody counted: these are the scores that an earlier Gawp gave


class Join(_TimedMove):
    """Somebody joins the game, or comes back to it. `player` is theirs for good, whatever is undone."""

    kind: Literal["join"] = "join"
    player: _Index
    name: PlayerName
    throughout: bool = False  # they were there from the start, and had been overlooked


class Rename(_TimedMove):
    """A player has another name, from the start of the game. With `into` they are that player, seen twice."""

    kind: Literal["rename"] = "rename"
    player: _Index
    name: PlayerName
    into: _Index | None = None


class Leave(_TimedMove):
    kind: Literal["leave"] = "leave"
    player: _Index


class Reseat(_TimedMove):
    """A player moves to `seat`, which leaves everyone in this clockwise `order`."""

    kind: Literal["reseat"] = "reseat"
    player: _Index
    seat: tuple[_Fraction, _Fraction]
    order: tuple[_Index, ...] = Field(default=(), max_length=MAX_NAMES)


class Correct(_TimedMove):
    """People name a card that lies on the table. The game learns of it from the layout that follows."""

    kind: Literal["correct"] = "correct"
    place: tuple[float, float]  # its centre, in pixels
    was: _Colours
    card: _Colours
    again: bool = False  # `was` was people's word too


class Pause(_TimedMove):
    kind: Literal["pause"] = "pause"


class Resume(_TimedMove):
    kind: Literal["resume"] = "resume"


class Finish(_TimedMove):
    """The game ends as it stands: because people say so, or with its video."""

    kind: Literal["finish"] = "finish"
    video_ended: bool = False
    fragment: bool = False  # the video does not show the whole game, so nobody has won it
    vouched: bool = False  # people say that such a fragment counts as a whole game
    carried_over: bool = False  # an earlier Gawp named the winners, though questions were open


class Reopen(_TimedMove):
    """The game was not over after all."""

    kind: Literal["reopen"] = "reopen"


class RemoveTime(_TimedMove):
    """People strike the time of the game with that number from the best times."""

    kind: Literal["remove_time"] = "remove_time"
    game: int


class AskAny(_TimedMove):
    kind: Literal["ask_any"] = "ask_any"


class AskHint(_TimedMove):
    kind: Literal["ask_hint"] = "ask_hint"


class Listening(_TimedMove):
    """The microphone or the buzzers came into use, or went out of it."""

    kind: Literal["listening"] = "listening"
    on: bool


class Visibility(_TimedMove):
    """The camera lost the table, or has it again."""

    kind: Literal["sight"] = "sight"
    on: bool


class Tick(_TimedMove):
    """Time has passed."""

    kind: Literal["tick"] = "tick"


class Amend(_TimedMove):
    """People change the earlier move whose id is `target`. What is left as None stays as it was."""

    kind: Literal["amend"] = "amend"
    target: int
    cards: _CardList | None = None
    player: _Index | None = None
    valid: bool | None = None
    void: bool = False  # any later amendment takes this back
    overrules: bool = False  # the call that it changes may have sent the cards back

    def applied_to(self, move: "Move") -> "Move":
        changes: dict[str, object] = {"void": self.void}
        if self.overrules:
            changes["overruled"] = True
        if self.cards is not None:
            changes |= {
                "cards": self.cards,
                "card": next(iter(self.cards), None),
                "sure": True,
                "corrected": True,
                "read_as": move.seen if isinstance(move, CardsTaken) else (),
                "valid": None,
            }
        if self.player is not None:
            changes |= {"player": self.player, "pile": self.player, "assigned": True}
        if self.valid is not None:
            changes["valid"] = self.valid
        fields = type(move).model_fields
        return move.model_copy(update={name: value for name, value in changes.items() if name in fields})


BoardMove: TypeAlias = Layout | NoMatchLeft | Turn | Gather | DeckEmpty  # says where cards are
RosterMove: TypeAlias = Join | Leave | Reseat
Move: TypeAlias = (
    BoardMove | RosterMove | Shout | LoudSound | Reaching | CardsTaken | Amend | Correct | Recount | DeckSize
    | Pause | Resume | Finish | Reopen | AskAny | AskHint | Listening | Visibility | Tick
    | Rename | RemoveTime
)  # fmt: skip

_MOVES: TypeAdapter[Move] = TypeAdapter(Annotated[Move, Field(discriminator="kind")])


def parse_move(data: object) -> Move:
    """Return the move that `model_dump(mode="json")` wrote. Anything else raises a GawpError."""
    try:
        return _MOVES.validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"][:2]) or "kind"
        raise GawpError(f"not a move: {place[:40]}: {fault['msg'][:80]}") from None
