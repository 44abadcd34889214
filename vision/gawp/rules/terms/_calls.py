"""What a game says: calls about what happened, and the instruction for what comes next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from gawp.rules.cards import Reason
from gawp.rules.terms._moves import Face

VerdictKind: TypeAlias = Literal[
    "right", "wrong", "unsure", "unshouted", "locked_out", "no_take", "penalty", "waived", "void"
]
CallKind: TypeAlias = (
    VerdictKind | Literal["shout", "hint", "answer", "no_match", "covered", "round", "out", "over", "note"]
)
Action: TypeAlias = Literal[
    "deal", "extra", "put_back", "collect", "redeal", "turn", "gather",
    "rule", "agree", "confirm", "blind", "play", "none",
]  # fmt: skip


@dataclass(frozen=True)
class Call:
    """An announcement about the move numbered `id`. A later verdict on that move replaces an earlier one."""

    kind: CallKind
    text: str
    id: int = -1
    t: float = 0.0
    player: int | None = None
    cards: tuple[Face, ...] = ()  # winner first
    reasons: tuple[Reason, ...] = ()
    change: int = 0  # cards that the player won or lost
    asks: Literal["verdict", "player", "contested", "penalty"] | None = None
    claimants: tuple[int, ...] = ()  # the players between whom a question lies, if known
    withdrawn: bool = False  # it was a question, until the cards were put back
    quiet: bool = False  # not worth saying aloud
    reaction: float | None = None  # seconds from the match showing to its claim
    missed: str | None = None  # a card of a match that everybody let pass

    @property
    def is_verdict(self) -> bool:
        return self.kind in get_args(VerdictKind)

    def to_json(self) -> dict[str, Any]:
        reasons = [{"ring": why.ring, "holds": why.holds, "text": why.text} for why in self.reasons]
        fields = vars(self) | {"cards": list(self.cards), "reasons": reasons}
        del fields["missed"]  # it would give the match away
        return fields


@dataclass(frozen=True, slots=True)
class Instruction:
    """What somebody at the table must do next."""

    action: Action
    text: str = ""
    count: int = 0
    player: int | None = None
    pile: int | None = None
    may_be_empty: bool = False  # by the count the deck has run out, but only people can say so


def count_cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"


def match_name(size: int) -> str:
    return "three" if size == 3 else "pair"


def minutes(seconds: float) -> tuple[int, int]:
    """Return whole minutes and seconds, as a running clock shows them."""
    return divmod(int(seconds), 60)


def list_words(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
