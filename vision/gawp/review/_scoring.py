"""What the referee saw, played through the page's scorer."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

from gawp.common import angle_between, clock
from gawp.play import Scorer, Scoresheet
from gawp.referee import RefereeEvent, Seating, TakeEvent, TopsSettled
from gawp.replay import Span, TakeMark, call_record, shown_calls, span_of, take_marks
from gawp.review._deals import tidied_after
from gawp.review._footage import Footage
from gawp.review._seats import SeatedPlayer, find_players
from gawp.review._terms import ReviewSettings
from gawp.rules import Call, Game, lead_text, result_text


@dataclass(frozen=True, slots=True)
class ReviewedCall:
    """A verdict or a question, and the seconds that show it."""

    call: Call
    span: Span

    @property
    def outcome(self) -> Literal["right", "wrong", "asked"]:
        if self.call.asks or self.call.withdrawn:
            return "asked"
        return "right" if self.call.kind == "right" else "wrong"

    def to_json(self, names: Sequence[str]) -> dict[str, object]:
        """Return the call as it finally stands, with the time at which it was first made."""
        verdict = "question" if self.outcome == "asked" else self.call.kind
        first_made = round(self.span.called, 2)
        return {"event": "call", **call_record(self.call, names), "t": first_made, "verdict": verdict}


@dataclass(frozen=True, slots=True)
class Review:
    footage: Footage
    sheet: Scoresheet
    game: Game
    players: list[SeatedPlayer]
    moments: list[ReviewedCall]
    changes: list[tuple[float, tuple[int, ...]]]  # when the scores changed, and to what
    notes: list[str]  # what may make the result wrong

    @property
    def finished(self) -> bool:
        """Whether the footage shows the whole game."""
        return not self.game.state.fragment

    @property
    def names(self) -> tuple[str, ...]:
        return self.game.settings.players

    @property
    def scores(self) -> dict[str, int]:
        return dict(zip(self.names, self.game.state.board.scores, strict=True))

    @property
    def winners(self) -> list[str]:
        """As the scores stand, whatever the open questions."""
        return [self.names[player] for player in self.game.state.leaders] if self.moments else []

    @property
    def questions(self) -> list[ReviewedCall]:
        asked = {call.id for call in self.game.questions}
        return [moment for moment in self.moments if moment.call.id in asked]

    @property
    def headline(self) -> str:
        if not self.moments:
            return "I saw no take in this video."
        state = self.game.state
        return lead_text(state) if self.questions else result_text(state)

    def scores_at(self, t: float) -> tuple[int, ...]:
        return self.changes[max(0, bisect_right(self.changes, t, key=lambda change: change[0]) - 1)][1]

    def to_json(self) -> dict[str, Any]:
        return {
            "event": "result",
            "game": self.game.settings.game,
            "scores": self.scores,
            "winners": self.winners,
            "questions": len(self.questions),
            "finished": self.finished,
            "video": str(self.footage.video),
            "from": round(self.footage.start, 2),
            "to": round(self.footage.end, 2),
            "seats": dict(zip(self.names, _directions(self.players, self.footage), strict=True)),
            "notes": self.notes,
        }


def score(footage: Footage, terms: ReviewSettings) -> Review:
    players = list(terms.players) or _found_players(footage, terms)
    scorer = Scorer.begin(terms.settings(players), [player.seat for player in players], footage.start)
    end = math.inf if scorer.game.settings.rules.piles else tidied_after(footage.events())
    changes = [(0.0, scorer.game.state.board.scores)]
    takes: list[TakeMark] = []
    too_late: list[float] = []
    for view, sounds, events in takewhile(lambda frame: frame.view.t <= end, footage.frames()):
        for shout, sure in sounds:
            scorer.hear(shout, sure)
        if events:
            takes += take_marks(events)
            too_late += [event.t for event in events if scorer.game.over and _is_play(event)]
            scorer.see(events)
        scorer.tick(view.t, view.busy)
        if (scores := scorer.game.state.board.scores) != changes[-1][1]:
            changes.append((view.t, scores))
    scorer.finish(min(end, footage.end))
    moments = [ReviewedCall(call, span_of(scorer.sheet, call, takes)) for call in shown_calls(scorer.sheet)]
    notes, deck = list(footage.faults), scorer.game.settings.deck_size
    if too_late:
        notes.append(
            f"With a deck of {deck} the game was over before {clock(too_late[0])}, "
            "so later takes are not scored. Is the deck larger?"
        )
    if moments and scorer.game.state.fragment:
        notes.append(f"The video does not seem to show a whole game with {deck} cards, so nobody has won it.")
    scorer.sheet.add_notes(notes)
    return Review(footage, scorer.sheet, scorer.game, players, moments, changes, notes)


def _is_play(event: RefereeEvent) -> bool:
    """Return whether cards were taken from a grid, or laid on a pile by somebody."""
    laid = isinstance(event, TopsSettled) and any(
        c.new and c.new != c.old and c.layers for c in event.changes
    )
    return laid or isinstance(event, TakeEvent)


def _found_players(footage: Footage, terms: ReviewSettings) -> list[SeatedPlayer]:
    """Find a player for each seat from which cards were taken or laid, and begin with the dealer.

    In Sudden Death the first card is turned by the player after the dealer.
    """
    taking: list[float] = []
    laying: list[float] = []
    for event in footage.events():
        if isinstance(event, TakeEvent):
            taking += event.claimants if event.direction is None else [event.direction]
        elif isinstance(event, TopsSettled):
            laying += [max(c.layers, key=lambda each: each[1])[0] for c in event.changes if c.layers]
    players = find_players(taking + laying, *terms.settings().rules.players)
    if not laying:
        return players
    seats = _directions(players, footage)
    dealer = min(range(len(players)), key=lambda at: angle_between(seats[at], laying[0])) - 1
    return players[dealer:] + players[:dealer]


def _directions(players: Sequence[SeatedPlayer], footage: Footage) -> list[float]:
    """Return where each player sits, in degrees clockwise from the top."""
    seating = next(footage.views()).around(Seating.of([player.seat for player in players]))
    return [round(direction, 1) for direction in seating.directions.values()]
