"""What a game says: calls about what happened, and the instruction for what comes next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from gawp.rules._moves import Face
from gawp.rules._verdicts import Reason

VerdictKind: TypeAlias = Literal[
    "right", "wrong", "unsure", "unshouted", "locked_out", "no_take", "penalty", "waived"
]
Kind: TypeAlias = (
    VerdictKind | Literal["shout", "hint", "answer", "no_match", "covered", "round", "out", "over", "note"]
)
Action: TypeAlias = Literal[
    "deal", "extra", "put_back", "redeal", "turn", "gather", "rule", "agree", "play", "none"
]


@dataclass(frozen=True)
class Call:
    """An announcement about the move numbered `id`. A later verdict on that move replaces an earlier one."""

    kind: Kind
    text: str
    id: int = -1
    t: float = 0.0
    player: int | None = None
    cards: tuple[Face, ...] = ()  # winner first
    reasons: tuple[Reason, ...] = ()
    change: int = 0  # cards that the player won or lost
    asks: Literal["verdict", "player", "penalty"] | None = None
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


def count_cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"


def match_name(size: int) -> str:
    return "three" if size == 3 else "pair"


def list_words(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
