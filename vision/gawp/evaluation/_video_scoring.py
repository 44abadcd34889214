"""What was called in a video, held against its labels. docs/fixtures.md defines the figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gawp.evaluation._video_sidecars import TrueMoment, TrueTake, VideoSidecar
from gawp.reading import Table
from gawp.referee import MissedEvent, NoMatchEvent, RefereeEvent, TableEvent, TakeEvent
from gawp.rules import Card, Turn, has_match, list_words, match_name

MISSED_AFTER = 10.0  # seconds that the referee is told to wait before it calls a missed match
MISJUDGEMENTS = ("wrong", "wrong_player", "awarded", "sure_ghost")

_LATEST_SECONDS = 3.0  # after the arm is back: a later call is about something else
_PROMPT_SECONDS = 0.5
_UNSEEN_SECONDS = 1.5  # for which an arm may hide that it has changed the layout
_EARLY_SECONDS = 1.0  # by which a missed match may be called too soon
_SHOWN_SECONDS = 3.0  # before a call that belongs to nothing, in which its cause should be seen


@dataclass(frozen=True, slots=True, eq=False)
class CalledTake:
    """A take as it was called. `seat` is one of the sidecar's, or an edge if it lists none."""

    t: float
    cards: tuple[str | None, ...]
    valid: bool | None
    seat: str | None


@dataclass(frozen=True, slots=True, eq=False)
class Fault:
    """The seconds from `start` to `end` show it. They are equal if none in particular do."""

    outcome: str
    text: str
    start: float = 0.0
    end: float = 0.0


@dataclass
class VideoScore:
    """Each `judge` method adds to the figures and the faults."""

    truth: VideoSidecar
    figures: Counter[str] = field(default_factory=lambda: Counter(games=1))
    kinds: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: list[Fault] = field(default_factory=list)

    def judge_takes(self, verdicts: Sequence[CalledTake]) -> None:
        if self.truth.takes is None:
            return
        spare = list(verdicts)

        def claim(moment: TrueMoment, fits: Callable[[CalledTake], bool] = bool) -> CalledTake | None:
            timely = (call for call in spare if moment.reach <= call.t <= moment.t + _LATEST_SECONDS)
            call = next(filter(fits, timely), None)
            return call and spare.pop(spare.index(call))

        # The calls with the right cards are paired off first, or a missed take would claim the next one's.
        exact = [claim(take, _has_cards_of(take)) for take in self.truth.takes]
        for take, call in zip(self.truth.takes, exact, strict=True):
            self._judge_take(take, call or claim(take))
        for moment in self.truth.contested:
            self._judge_contest(moment, claim(moment))
        for call in spare:
            outcome = "ghost" if call.valid is None else "sure_ghost"
            self.figures.update({"ghost", outcome})
            self._fault(outcome, f"nothing was taken, and the call was {self._said(call)}", call.t)
        self.figures["misjudged"] = sum(self.figures[outcome] for outcome in MISJUDGEMENTS)

    def judge_table_calls(self, events: Sequence[RefereeEvent]) -> None:
        """Score the calls of a missed match and of no match, and the last layout."""
        for stall in self.truth.stalls:
            calls = [
                e
                for e in events
                if isinstance(e, TakeEvent | MissedEvent | NoMatchEvent) and e.t <= stall.end
            ]
            called = bool(calls) and isinstance(calls[-1], MissedEvent if stall.match else NoMatchEvent)
            self.figures.update(stalls=1, stalls_called=int(called))
            if not called:
                due = "the match on the table" if stall.match else "that there was no match"
                self._fault("stall", f"play stalled, and nobody was told {due}", stall.start, stall.end)
        if not self.truth.layouts:
            return
        table = Table(0, 0, ())
        for event in events:
            if isinstance(event, TableEvent):
                table = event.table
            elif isinstance(event, MissedEvent | NoMatchEvent) and not self._is_true(event, table):
                self.figures["false_calls"] += 1
                said = "a missed match" if isinstance(event, MissedEvent) else "no match"
                self._fault("false_call", f"the call of {said} was untrue or early", event.t)
        last = self.truth.layouts[-1]
        seen, true = Counter(card.colours for card in table.cards), Counter(last.cards)
        self.figures.update(final_tables=1, final_table_right=int(seen == true))
        if seen != true:
            lacks, has = (_listed(list(cards.elements())) for cards in (true - seen, seen - true))
            self._fault("final_table", f"the last table lacks {lacks}, and has {has} too many", last.t)

    def judge_turns(self, turns: Sequence[Turn]) -> None:
        """Score the cards that were turned onto piles.

        For one who plays alone it is all one which pile has which number.
        """
        spare, alone = list(turns), self.truth.rules.alone
        for true in self.truth.turns:
            timely = (turn for turn in spare if true.reach <= turn.t <= true.t + _LATEST_SECONDS)
            turn = next((t for t in timely if t.card == true.card and (alone or t.pile == true.pile)), None)
            self.figures.update(turns=1, turns_right=int(turn is not None))
            if turn:
                spare.remove(turn)
            else:
                self._fault(
                    "turn", f"{_listed([true.card])} was not seen laid on its pile", true.reach, true.t
                )

    def judge_scores(self, scores: Mapping[str, int], questions: int, ended: bool) -> None:
        """Score the game's result.

        `ended`: the game found its own end, which is asked only of one that is labelled with `scores`.
        """
        true = self._true_scores()
        if true is None:
            return
        exact, explained = scores == true, questions > len(self.truth.contested)
        self.figures.update(scored=1, exact=int(exact), off_unasked=int(not exact and not explained))
        self.figures["questions"] += questions
        if not exact:
            off = [
                f"{seat} has {scores[seat]}, not {true[seat]}" for seat in true if scores[seat] != true[seat]
            ]
            self.faults.append(Fault("scores", "at the end, " + "; ".join(off)))
        if self.truth.scores is not None:
            self.figures.update(whole=1, ended=int(ended))
            if not ended:
                self.faults.append(Fault("unended", "the game did not end by itself"))

    def _judge_take(self, take: TrueTake, call: CalledTake | None) -> None:
        valid, seat = self.truth.verdict_on(take), self.truth.seat_of(take)
        figures = Counter(takes=1)
        if call is None or call.valid is None:
            outcome = "unsure" if call else "missed"
        elif valid not in (None, call.valid) or not _has_cards_of(take)(call):
            outcome = "wrong"
        else:
            figures.update(right=1, prompt=int(call.t - take.t <= _PROMPT_SECONDS))
            outcome = {seat: "seat_right", None: "no_player"}.get(call.seat, "wrong_player") if seat else ""
        figures.update([outcome] if outcome else [])
        self.figures.update(figures)
        if take.kind:
            self.kinds[take.kind].update(figures)
        if outcome not in ("", "seat_right"):
            true = self._said(CalledTake(take.t, tuple(take.cards), valid, seat)) + f" ({take.kind})" * bool(
                take.kind
            )
            called = f"the call was {self._said(call)}" if call else "there was no call"
            self._fault(
                outcome, f"the take was {true}, and {called}", take.reach, max(take.t, (call or take).t)
            )

    def _judge_contest(self, moment: TrueMoment, call: CalledTake | None) -> None:
        outcome = "uncalled" if call is None else "asked" if call.valid is None else "awarded"
        self.figures.update(["contested", outcome])
        if outcome != "asked":
            called = f"the call was {self._said(call)}" if call else "there was no call"
            text = f"two players shared a match, and {called}"
            self._fault(outcome, text, moment.reach, max(moment.t, (call or moment).t))

    def _is_true(self, call: MissedEvent | NoMatchEvent, table: Table) -> bool:
        layouts, size = self.truth.layouts, self.truth.rules.match_size
        known = [layout for layout in layouts if layout.t <= max(0, call.t - _UNSEEN_SECONDS)]
        layout = known[-1] if known else layouts[0]
        showing = has_match([Card(face) for face in layout.cards if face], size)
        if isinstance(call, NoMatchEvent):
            return not showing
        named = [seen.card for seen in table.cards if seen.id in call.match and seen.card]
        waited = call.t - layout.t >= MISSED_AFTER - _EARLY_SECONDS
        return showing and waited and len(call.match) == size and has_match(named, size)

    def _true_scores(self) -> Mapping[str, int] | None:
        """Return the scores as labelled, or else from the takes of a grid game, if all is known of them."""
        if self.truth.scores is not None or self.truth.rules.piles:
            return self.truth.scores
        scores, size = dict.fromkeys(self.truth.seats, 0), self.truth.rules.match_size
        for take in self.truth.takes or ():
            seat, valid = self.truth.seat_of(take), self.truth.verdict_on(take)
            if seat is None or valid is None:
                return None
            scores[seat] = max(0, scores[seat] + (size if valid else 1 - size))
        return scores

    def _said(self, take: CalledTake) -> str:
        match = match_name(self.truth.rules.match_size)
        verdict = {True: f"a {match}", False: f"no {match}", None: "unsure"}[take.valid]
        return f"{_listed(take.cards)}, {verdict}, by {take.seat or 'nobody known'}"

    def _fault(self, outcome: str, text: str, t: float, end: float | None = None) -> None:
        start, end = (t - _SHOWN_SECONDS, t) if end is None else (t, end)
        self.faults.append(Fault(outcome, f"at {t:.1f} s {text}", start, end))


def _has_cards_of(take: TrueTake) -> Callable[[CalledTake], bool]:
    """Return a test of whether a call has this take's cards.

    A card that is labelled with no colours may have been called anything.
    """
    known = Counter(face for face in take.cards if face)
    return lambda call: len(call.cards) == len(take.cards) and not known - Counter(filter(None, call.cards))


def _listed(cards: Sequence[str | None]) -> str:
    return list_words([face or "an unread card" for face in cards]) or "nothing"
