"""A video's labels: what truly happened in the game, and when."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from gawp.common import SIDES, angle_between
from gawp.evaluation._sidecars import Colours, draft
from gawp.referee import TakeEvent
from gawp.rules import GAMES, MAX_DECK, MAX_PLAYERS, Card, GameName, Rules, has_match

_REACH_SECONDS = 0.5  # from an arm setting off to its first touch
_TAKE_SECONDS = 3.0  # from the first touch to the call, if the touch was not seen
_HOW_TO_CHECK = (
    "Compare with the video of the same name. In each take, correct the cards and the seat (top, right, "
    "bottom or left). Delete what was no take. Add a missed one, with reach (the second at which the arm "
    "sets off) and t (when it is back). Then set checked to true."
)


def _as_name(seat: object) -> object:
    return f"{seat:g}" if isinstance(seat, int | float) and abs(seat) <= 360 else seat


Seconds = Annotated[float, Field(gt=-1e6, lt=1e6)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Seat = Annotated[str, BeforeValidator(_as_name)]  # an edge, degrees, or a name that has a bearing


class TrueMoment(BaseModel, frozen=True):
    reach: Seconds  # the arm sets off
    t: Seconds  # it is back

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.t < self.reach:
            raise ValueError(f"t, {self.t:g}, is before reach, {self.reach:g}")
        return self


class TrueTake(TrueMoment, frozen=True):
    """None stands for what nobody knows."""

    cards: Annotated[list[Colours], Field(max_length=30)]
    valid: bool | None = None
    seat: Seat | None = None
    kind: str | None = None


class TrueTurn(TrueMoment, frozen=True):
    """A card was laid on a pile. In Sudden Death a pile has the number of its seat in the list, from 0."""

    card: Colours
    pile: int


class Stall(BaseModel, frozen=True):
    """Nobody moved for so long that the table should have been called."""

    start: Seconds = Field(alias="from")
    end: Seconds = Field(alias="to")
    match: bool


class TrueLayout(BaseModel, frozen=True):
    t: Seconds
    cards: Annotated[list[Colours], Field(max_length=MAX_DECK)]


class VideoSidecar(BaseModel, frozen=True):
    """Other keys are remarks."""

    takes: list[TrueTake] | None = None  # None: they are not listed, and only the scores are judged
    contested: list[TrueMoment] = []
    stalls: list[Stall] = []
    layouts: list[TrueLayout] = []
    turns: list[TrueTurn] = []
    threes: bool = False
    game: GameName | None = None
    deck: Annotated[int, Field(ge=2, le=MAX_DECK)] = 81
    seats: Annotated[list[Seat], Field(max_length=MAX_PLAYERS)] = []  # clockwise from the dealer
    bearings: dict[str, Degrees] = {}
    scores: dict[str, int] | None = None
    checked: bool = True

    @property
    def title(self) -> GameName:
        return self.game or ("advanced" if self.threes else "basic")

    @property
    def rules(self) -> Rules:
        return GAMES[self.title]

    @property
    def seats_everybody(self) -> bool:
        """Whether `seats` are enough for the game, so that the score can be kept."""
        fewest, most = self.rules.players
        return fewest <= len(self.seats) <= most

    def bearing(self, seat: str) -> float:
        with suppress(ValueError):
            degrees = float(self.bearings.get(seat, SIDES.get(seat.lower(), seat)))
            if abs(degrees) <= 360:
                return degrees % 360
        raise ValueError(f"{seat!r:.40} is not a seat: give {', '.join(SIDES)}, or degrees from the top")

    def seat_of(self, take: TrueTake) -> str | None:
        """Return the taker, as one of `seats`, or else as an edge."""
        if take.seat is None:
            return None
        bearing = self.bearing(take.seat)
        return min(self.seats or SIDES, key=lambda seat: angle_between(self.bearing(seat), bearing))

    def verdict_on(self, take: TrueTake) -> bool | None:
        """Return the take's verdict as it is labelled, or else as its cards show."""
        if take.valid is not None or None in take.cards:
            return take.valid
        size = self.rules.match_size
        return len(take.cards) == size and has_match([Card(face) for face in take.cards if face], size)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.takes is None and self.scores is None:
            raise ValueError('a video\'s sidecar needs "takes", which may be [], or "scores"')
        if len({self.bearing(seat) for seat in self.seats}) < len(self.seats):
            raise ValueError("seats: two of them are in the same direction")
        for take in self.takes or ():
            self.seat_of(take)
        if self.scores is not None and set(self.scores) != set(self.seats):
            raise ValueError("scores: give one for each of the seats, by the same names")
        if self.scores is not None and not self.seats_everybody:
            fewest, most = self.rules.players
            raise ValueError(f"seats: {self.rules.title} needs {fewest}" + f" to {most}" * (most > fewest))
        return self


def draft_video_sidecar(calls: Iterable[TakeEvent], threes: bool) -> str:
    """Return the referee's answer, for a person to check.

    Verdicts are left out: they follow from the cards.
    """
    takes: list[dict[str, object]] = []
    contested: list[dict[str, object]] = []
    for call in calls:
        touched = call.t - _TAKE_SECONDS if call.reached is None else call.reached
        moment = {"reach": round(max(0, touched - _REACH_SECONDS), 2), "t": round(call.t, 2)}
        if call.doubt == "contested":
            contested.append({**moment})
        else:
            takes.append(
                {**moment, "cards": [card and card.colours for card in call.cards], "seat": call.seat}
            )
    return draft(_HOW_TO_CHECK, threes=threes, takes=takes, contested=contested)
