"""Which seconds show a call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gawp.play import Scoresheet
from gawp.referee import View
from gawp.replay._marks import TakeMark
from gawp.rules import Call, moves

LONGEST_SECONDS = 30.0  # of a replay: time to notice that a take was missed, and to add it
AFTER_SECONDS = 1.0  # shown after the call
BEFORE_SECONDS = 1.5  # shown before the first touch or the shout: an arm's reach, and a moment of calm
_CARRY_SECONDS = 2.5  # from the first touch to the verdict, where the touch was not seen
_CALM_SECONDS = 1.5  # kept before that, in which a referee that sees only the clip can read the table
_EARLIEST_CALM_SECONDS = 8.0  # how far back that calm is looked for
_SAME_TAKE_SECONDS = 0.01  # a take's move has its event's time


@dataclass(frozen=True, slots=True)
class Span:
    """From when a player began to act until the call was made. `take` is None if the camera saw none."""

    move: int
    began: float
    called: float
    take: TakeMark | None = None

    @property
    def start(self) -> float:
        return max(0.0, self.began - BEFORE_SECONDS)

    @property
    def end(self) -> float:
        return self.called + AFTER_SECONDS


def shown_calls(sheet: Scoresheet) -> list[Call]:
    """Return the verdicts and questions that people are shown, in the order in which they were made."""
    verdicts = sheet.game.verdicts.values() if sheet.game else ()
    return sorted((call for call in verdicts if call.asks or not call.quiet), key=lambda call: call.id)


def span_of(sheet: Scoresheet, call: Call, takes: Iterable[TakeMark]) -> Span:
    """Return the seconds that show a call. `takes` are those that the referee has seen."""
    move = sheet.line(call.id).move
    if not isinstance(move, moves.CardsTaken):
        return Span(call.id, move.t, call.t)
    if move.added:  # some time after it was made
        return Span(call.id, move.t - LONGEST_SECONDS, move.t)
    if move.piles:  # its tops went one by one, before it was plain that they were a take
        tops = {take.cards[0]: take.places[0] for take in takes if first_touch(move) <= take.t <= move.t}
        cards = tuple(card for card in move.seen if card in tops)
        mark = TakeMark(move.t, tuple(tops[card] for card in cards), cards)
        return Span(call.id, first_touch(move), move.t, mark if cards else None)
    take = next((take for take in takes if abs(take.t - move.t) < _SAME_TAKE_SECONDS), None)
    return Span(call.id, first_touch(move), move.t, take)


def first_touch(take: moves.CardsTaken) -> float:
    return take.t - _CARRY_SECONDS if take.reached is None else take.reached


def first_frame(frames: Sequence[View], span: Span) -> float:
    """Return when a span's clip begins: with the table at rest, if it lately was."""
    latest = start = span.start - _CALM_SECONDS
    for frame in reversed(frames):
        if frame.busy and start <= frame.t <= start + _CALM_SECONDS:
            start = frame.t - _CALM_SECONDS - _SAME_TAKE_SECONDS
    return max(start if latest - start <= _EARLIEST_CALM_SECONDS else latest, span.end - LONGEST_SECONDS)
