"""What the referee saw, played through the page's scorer."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from gawp._durations import clock
from gawp._points import angle_between
from gawp.play._scorer import Scorer
from gawp.play._scoresheet import Scoresheet
from gawp.referee._events import Event, Take
from gawp.referee._pile_events import TopsSettled
from gawp.replay._marks import TakeMark, take_marks
from gawp.replay._records import call_record
from gawp.replay._spans import Span, shown_calls, span_of
from gawp.review._footage import Footage
from gawp.review._seats import Player, find_players
from gawp.review._terms import Terms
from gawp.rules._calls import Call, count_cards, list_words
from gawp.rules._game import Game
from gawp.rules._settings import GAMES
from gawp.rules._steps import result_text


@dataclass(frozen=True, slots=True)
class Moment:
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
    sheet: Scoresheet
    game: Game
    players: list[Player]
    moments: list[Moment]
    changes: list[tuple[float, tuple[int, ...]]]  # when the scores changed, and to what
    notes: list[str]  # what may make the result wrong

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
    def questions(self) -> list[Moment]:
        asked = {call.id for call in self.game.questions}
        return [moment for moment in self.moments if moment.call.id in asked]

    @property
    def headline(self) -> str:
        if not self.moments:
            return "I saw no take in this video."
        if not self.questions:
            return result_text(self.game.state)
        lead = "leads" if len(self.winners) == 1 else "share the lead"
        return f"{list_words(self.winners)} {lead} with {count_cards(self.scores[self.winners[0]])}."

    def scores_at(self, t: float) -> tuple[int, ...]:
        return self.changes[max(0, bisect_right(self.changes, t, key=lambda change: change[0]) - 1)][1]

    def to_json(self) -> dict[str, Any]:
        return {
            "event": "result",
            "game": self.game.settings.game,
            "scores": self.scores,
            "winners": self.winners,
            "questions": len(self.questions),
            "seats": {player.name: player.seat for player in self.players},
            "notes": self.notes,
        }


def score(footage: Footage, terms: Terms) -> Review:
    players = list(terms.players) or _found_players(footage, terms)
    scorer = Scorer.begin(terms.settings(players), [player.seat for player in players])
    changes = [(0.0, scorer.game.state.board.scores)]
    takes: list[TakeMark] = []
    too_late: list[float] = []
    for marks, sounds, events in footage.looks():
        for shout, sure in sounds:
            scorer.hear(shout, sure)
        if events:
            takes += take_marks(events)
            too_late += [event.t for event in events if scorer.game.over and _is_play(event)]
            scorer.see(events)
        scorer.tick(marks.t, marks.busy)
        if (scores := scorer.game.state.board.scores) != changes[-1][1]:
            changes.append((marks.t, scores))
    scorer.finish(footage.seconds)
    moments = [Moment(call, span_of(scorer.sheet, call, takes)) for call in shown_calls(scorer.sheet)]
    notes = list(footage.faults)
    if too_late:
        notes.append(
            f"With a deck of {scorer.game.settings.deck_size} the game was over before "
            f"{clock(too_late[0])}, so later takes are not scored. Is the deck larger?"
        )
    return Review(scorer.sheet, scorer.game, players, moments, changes, notes)


def _is_play(event: Event) -> bool:
    """Whether cards were taken from a grid, or laid on a pile by somebody."""
    laid = isinstance(event, TopsSettled) and any(
        c.new and c.new != c.old and c.layers for c in event.changes
    )
    return laid or isinstance(event, Take)


def _found_players(footage: Footage, terms: Terms) -> list[Player]:
    """In Sudden Death the first card is turned by the player after the dealer."""
    players = find_players(footage.arms, *GAMES[terms.game].players)
    if (first := footage.first_laid) is None:
        return players
    dealer = min(range(len(players)), key=lambda at: angle_between(players[at].seat, first)) - 1
    return players[dealer:] + players[:dealer]
