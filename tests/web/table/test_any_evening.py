"""True games of every kind through the real server, with a fallible camera and impatient people.

Whatever happens: the dealer's order is true whenever the table is known, a doubled or stale tap does nothing,
the game can reach its end, and the page's own requests can bring the scores to the truth. Meanwhile people
review a film, and rule on and delete saved games, while the disk fills, a log is locked or Gawp is killed.
"""

import os
import random
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gawp.rules.cards._cards import Card
from gawp.rules.terms._settings import GAMES
from tests.web.table.disks import TROUBLES, Disk
from tests.web.table.laptop import Laptop
from tests.web.table.saved_games import CASTS, RULINGS, SavedGames, save_a_past_game
from tests.web.table.true_tables import DIRECTIONS, SEATS, TrueGrid, true_table

EVENINGS = int(os.environ.get("GAWP_EVENINGS", "6"))  # of each game
LONGEST_GAME = 250  # deeds; the extended game can go round and round
FAULTS = ["none", "missed", "misread", "misattributed", "nameless", "contested"]


class Evening(RuleBasedStateMachine):
    game_name = "basic"
    reviewed_twice = None

    @initialize(seed=st.integers(0, 10**6), guess=st.sampled_from([0, 0, -3, 5]))
    def sit_down(self, seed, guess):
        self.stack = ExitStack()
        home = Path(self.stack.enter_context(TemporaryDirectory()), "home")
        self.stack.enter_context(patch.dict(os.environ, GAWP_HOME=str(home)))
        self.disk = self.stack.enter_context(Disk().attached())
        save_a_past_game()
        self.page = Laptop()
        self.saved = SavedGames(self.page, self.disk, *self.reviewed_twice)
        self.dice = random.Random(seed)
        self.truth = true_table(self.game_name, self.dice)
        self.players, self.grid = len(self.truth.scores), isinstance(self.truth, TrueGrid)
        self.owed = []  # for each call that was wrong: what people would tap to put just that right
        self.late_additions = False  # a missed take has been added, or is to be
        self.exact = True  # every count is right once those are paid
        self.misled = False  # the page has been told something false about the cards now on the table
        self.deck_misled = False  # or about what has gone into the deck or the hands
        self.unsaid = []  # the referee's last words, which a new referee would say again
        self.old_request = None
        for name, seat in list(SEATS.items())[: self.players]:
            self.tap("add_player", name=name)
            self.tap("seat", name=name, seat=seat)
        self.tap("choose", game=self.game_name)
        self.tap("rule", name="deck_size", value=max(6, self.truth.cards + guess))
        self.guessed_right = not guess
        self.tap("start")
        self.page.see(self.truth.sight())
        self.carry_on(slowly=False)

    def teardown(self):
        if hasattr(self, "page"):
            try:
                if sys.exception() is None:
                    self.play_to_the_end()
            finally:
                self.page.close()
                self.stack.close()

    def tap(self, kind, /, **fields):
        """Every tap is doubled."""
        request = self.page.request(kind, **fields)
        errors = self.page.deliver(request)
        after = self.page.view
        if not errors:
            self.page.deliver(request)
            assert self.page.view == after, f"a doubled {request} did something"
            self.old_request = request if kind in ("move", "undo") else self.old_request
        return errors

    def move(self, kind, **fields):
        assert not self.tap("move", move={"kind": kind, **fields})

    @property
    def phase(self):
        return self.page.game["phase"]

    @property
    def freshly_dealt(self):
        """A full grid leaves nothing to be mistaken about."""
        return len(self.truth.table) == self.truth.wanted == self.truth.full and bool(self.truth.deck)

    @property
    def watched(self):
        return self.page.filming and self.phase == "playing"

    # At the table

    @precondition(lambda self: self.watched)
    @rule(slowly=st.booleans(), times=st.integers(1, 4))
    def play_on(self, slowly, times):
        for _ in range(times):
            if self.watched and self.carry_on(slowly):
                self.the_order_is_true()

    @precondition(lambda self: self.watched)
    @rule(deeds=st.integers(1, 8))
    def play_a_while(self, deeds):
        for _ in range(deeds):
            if self.watched and not self.truth.over:
                self.next_deed(["none", "none", "missed", "misattributed"])

    def next_deed(self, faults):
        """As a game really goes, so that extra cards and penalties are reached however few the steps."""
        if self.carry_on(slowly=self.dice.random() < 0.3):
            return self.the_order_is_true()
        if self.grid:
            spilt = self.dice.random() < 0.5
            for deed in (self.pause_or_resume, self.stare, self.pause_or_resume) if spilt else (self.stare,):
                if self.phase != "over":
                    deed()
            self.the_order_is_true()
            if self.dice.random() < 0.3 and self.truth.deck and self.truth.order.action == "play":
                self.take(self.dice.randrange(3), False, "none")
                self.the_order_is_true()
        self.take(self.dice.randrange(3), True, self.dice.choice(faults))
        return self.the_order_is_true()

    def carry_on(self, slowly):
        if not self.grid and not self.truth.deck:
            self.say_if_deck_is_empty()
            self.deck_misled |= bool(self.owed) or not self.exact
            self.exact &= not self.owed
        events = None if self.truth.over else self.truth.carry_on(slowly)
        if events:
            self.unsaid = []
            self.page.see(events)
            self.misled &= not (self.grid and self.freshly_dealt)
        return bool(events)

    @precondition(lambda self: self.page.filming and self.grid and self.truth.order.action != "put_back")
    @rule()
    def stare(self):
        """Also during a pause."""
        self.unsaid = self.truth.stillness()
        self.page.see(self.unsaid, after=4)

    @rule(player=st.integers(0, 2), right=st.sampled_from([True, True, False]), fault=st.sampled_from(FAULTS))
    def take(self, player, right, fault):
        player %= self.players
        if self.truth.over or (take := self.truth.take(player, right)) is None:
            return
        if not self.watched:
            fault = "missed"
        elif self.players == 1 and fault in ("misattributed", "nameless", "contested"):
            fault = "none"
        self.unsaid, before = [], self.latest_line()
        self.page.see(self.as_seen(take, player, fault))
        self.note_debt(
            take, player, right, fault, None if self.latest_line() == before else self.latest_line()
        )

    @precondition(lambda self: self.watched and self.grid and self.players > 1 and not self.misled)
    @rule(player=st.integers(0, 2), awarded=st.booleans())
    def split_a_match_and_put_it_back_slowly(self, player, awarded):
        truth, before = self.truth, self.page.scores
        if (
            truth.order.action != "play"
            or self.page.game["questions"]
            or not (take := truth.take(player, True))
        ):
            return
        self.unsaid = []
        self.page.see(self.as_seen(take, player, "contested"))
        line, faces = self.latest_line(), [card.colours for card in take.cards]
        for face in faces:
            assert self.page.game["next"]["action"] not in ("deal", "extra")
            truth.table.append(face)
            self.page.see(truth.sight())
        assert (self.page.scores, self.page.game["questions"]) == (before, [])
        del truth.table[-len(faces) :]
        if awarded:
            self.move("amend", target=line, player=player)
        self.page.see(truth.witness(take))
        before[player] += len(faces)
        assert self.page.scores == before

    def as_seen(self, take, player, fault):
        other = DIRECTIONS[(player + 1) % self.players]
        misread = Card(take.cards[0].colours[:2] + ("R" if take.cards[0].colours[2] != "R" else "Y"))
        changes = {
            "misread": {"cards": (misread, *take.cards[1:])},
            "misattributed": {"direction": other},
            "nameless": {"direction": None},
            "contested": {
                "valid": None,
                "doubt": "contested",
                "direction": None,
                "claimants": (take.direction, other),
            },
        }
        if fault == "missed":
            return self.truth.sight()
        return self.truth.witness(replace(take, **changes.get(fault, {})))

    def note_debt(self, take, player, right, fault, line):
        if fault == "none":
            return
        self.misled |= fault == "misread" or (not right and fault in ("missed", "contested"))
        self.deck_misled |= fault == "misread" or not right or not self.grid
        # On piles, later takes build on a wrong one, and only a count can untangle them.
        self.exact &= self.grid and (right or fault != "missed")
        if line is None:
            piles = [] if self.grid else self.truth.lifted
            self.owed.append({"kind": "take", "player": player, "piles": piles, "valid": right})
            self.exact &= not self.page.game["questions"]
            self.late_additions = True
        else:
            cards = [card.colours for card in take.cards]
            self.owed.append({"kind": "amend", "target": line, "player": player, "cards": cards})

    @precondition(lambda self: self.watched)
    @rule(player=st.integers(0, 2))
    def invent_a_take(self, player):
        before = self.latest_line()
        if ghost := self.truth.ghost(player % self.players):
            self.page.see(self.truth.imagine(ghost))
            self.page.see(self.truth.sight() + self.unsaid, after=4)
            self.misled = self.deck_misled = True
            self.exact &= self.grid
            if self.latest_line() != before:
                self.owed.append({"undo": self.latest_line()})

    def latest_line(self):
        return (self.page.game["undoable"] or {}).get("id")

    # At the laptop

    @precondition(lambda self: self.phase != "over")
    @rule()
    def pause_or_resume(self):
        self.move("pause" if self.phase == "playing" else "resume")

    @rule()
    def unplug_or_plug_in(self):
        self.page.filming = not self.page.filming
        self.misled |= self.grid and self.truth.wanted > self.truth.full
        self.page.see(self.truth.sight() + self.unsaid, after=4)
        if not self.page.filming and self.phase == "playing" and self.page.game["clock"]["running"]:
            assert self.page.game["next"]["action"] in ("blind", "rule")

    @rule()
    def restart(self):
        before = self.page.scores, self.page.game["questions"], self.page.history()
        self.page.restart()
        assert (self.page.scores, self.page.game["questions"], self.page.history()) == before
        self.look_afresh()

    def look_afresh(self):
        if not self.grid:
            self.truth.forget_keys()
        self.page.see(self.truth.sight() + self.unsaid)

    @precondition(lambda self: self.owed)
    @rule(which=st.integers(0, 9))
    def put_one_call_right(self, which):
        self.pay(self.owed.pop(which % len(self.owed)))

    def pay(self, debt):
        if "undo" in debt:
            assert not self.tap("undo", id=debt["undo"])
        elif self.tap("move", move=debt):
            assert not self.grid  # The pile that was taken may have gone since.

    @precondition(lambda self: self.latest_line())
    @rule(
        which=st.integers(0, 99),
        ruling=st.sampled_from([{"valid": True}, {"valid": False}, {"void": True}, None]),
    )
    def rule_wrongly_and_think_better_of_it(self, which, ruling):
        before = self.page.scores, self.page.game["questions"]
        lines = [line for line in self.page.history() if not line["undone"]]
        line = lines[which % len(lines)]
        if ruling and line["call"]:
            self.move("amend", target=line["id"], **ruling)
            assert not self.tap("undo", id=self.latest_line())
        else:
            assert not self.tap("undo", id=line["id"])
            assert not self.tap("undo", id=line["id"], undone=False)
        assert (self.page.scores, self.page.game["questions"]) == before

    @precondition(lambda self: self.old_request)
    @rule()
    def deliver_an_old_tap(self):
        before = self.page.game
        self.page.deliver(self.old_request)
        assert self.page.game == before

    @precondition(lambda self: self.phase == "playing")
    @rule()
    def end_it_and_reopen(self):
        self.move("finish")
        summary, game = self.page.game["summary"], self.page.game
        assert bool(summary["winners"]) == (
            not game["questions"] and (any(self.page.scores) or game["alone"])
        )
        known = game["deck_known"]
        self.move("reopen")
        self.deck_misled |= known != self.page.game["deck_known"]

    @rule()
    def count_the_cards(self):
        self.move("recount", counts=self.truth.scores)
        assert self.page.scores == self.truth.scores
        assert not self.page.game["questions"]
        self.misled |= bool(self.owed)
        self.exact = self.grid or (self.exact and not self.owed and self.guessed_right)
        self.exact &= self.grid or not self.page.game["cards_left"] - len(self.truth.deck)
        self.owed, self.late_additions = [], False

    @precondition(lambda self: self.phase != "over" and not self.page.game["deck_known"])
    @rule()
    def count_the_box(self):
        self.move("deck_size", size=self.truth.cards)

    @precondition(lambda self: self.watched)
    @rule()
    def say_if_deck_is_empty(self):
        game = self.page.game
        if not self.truth.deck and self.phase != "over" and (game["cards_left"] or not game["deck_known"]):
            self.move("deck_empty")
            if self.grid and self.truth.wrongly_held:
                self.misled = True

    @rule(trouble=st.sampled_from(["full", "locked"]), after=st.integers(0, 2))
    def rule_while_it_cannot_be_saved(self, trouble, after):
        before = self.page.scores, self.page.history()
        with self.disk.going_wrong(trouble, after):
            assert self.tap("move", move={"kind": "recount", "counts": self.truth.scores})
        assert (self.page.scores, self.page.history()) == before

    # Among the saved games

    @rule(cast=st.sampled_from(CASTS), trouble=st.sampled_from([None, *TROUBLES]), after=st.integers(0, 30))
    def review_a_film(self, cast, trouble, after):
        with self.away_from_the_table():
            self.saved.review(cast, trouble, after)

    @rule(
        which=st.integers(0, 2),
        ruling=st.integers(0, len(RULINGS) - 1),
        trouble=st.sampled_from([None, "full", "locked", "kill"]),
        after=st.integers(0, 3),
    )
    def rule_on_a_saved_game(self, which, ruling, trouble, after):
        with self.away_from_the_table():
            self.saved.rule(which, ruling, trouble, after)

    @rule(which=st.integers(0, 2), trouble=st.sampled_from([None, *TROUBLES]), after=st.integers(0, 7))
    def delete_a_saved_game(self, which, trouble, after):
        with self.away_from_the_table():
            self.saved.delete(which, trouble, after)

    @contextmanager
    def away_from_the_table(self):
        """The game at the table is as it was, though it may have been paused, or Gawp started again."""
        before, phase = (self.page.scores, self.page.game["questions"], self.page.history()), self.phase
        self.disk.struck = False
        yield
        assert (self.page.scores, self.page.game["questions"], self.page.history()) == before
        if self.phase != phase:
            self.move("resume")
        if self.disk.struck:
            self.look_afresh()

    # What must hold

    @invariant()
    def the_order_is_true(self):
        game, order = self.page.game, self.truth.order
        if not self.watched or self.misled or game["questions"]:
            return
        told = game["next"]
        if self.grid:
            self.check_dealer(game, told, order)
        elif not self.deck_misled and order.action == "turn":
            sure = self.guessed_right or game["deck_known"] or self.players > 1
            turner = told["pile"] if self.players == 1 else told["player"]
            assert turner == order.pile or not sure, (told, order)

    def check_dealer(self, game, told, order):
        assert sorted(game["table"]) == sorted(self.truth.table)
        if game["deck_known"] and self.deck_misled:
            return
        action = {"extra": "deal"}.get(told["action"], told["action"])
        count = (
            min(order.count, len(self.truth.deck))
            if game["deck_known"] and order.action == "deal"
            else order.count
        )
        assert (action, told["count"]) == (order.action if count else "play", count), (told, order)

    @invariant()
    def the_game_ends_only_when_it_is_over(self):
        if self.phase == "over" and not self.truth.over:
            assert self.deck_misled or self.misled or self.owed
            self.move("reopen")

    def play_to_the_end(self):
        if not self.page.filming:
            self.unplug_or_plug_in()
        if self.phase == "paused":
            self.move("resume")
        while self.owed:
            self.pay(self.owed.pop(0))
        # A penalty depends on what was held at the time, which a take that is added later does not change.
        if (
            self.exact
            and not self.late_additions
            and (self.grid or (self.guessed_right and not self.deck_misled))
        ):
            assert self.page.scores == self.truth.scores
        for _ in range(LONGEST_GAME):
            self.the_game_ends_only_when_it_is_over()
            if self.truth.over:
                break
            self.next_deed(["none", "missed"] if self.grid else ["none"])
        self.reach_the_end()
        self.count_the_cards()
        self.page.restart()
        best = [player for player, score in enumerate(self.truth.scores) if score == max(self.truth.scores)]
        best *= any(self.truth.scores) or self.players == 1
        assert (self.page.scores, self.page.game["summary"]["winners"]) == (self.truth.scores, best)

    def reach_the_end(self):
        """By saying only what is true. A game whose end lies in unseen cards may need ending by hand."""
        if self.grid:
            self.stare()
        if self.page.game["questions"]:
            self.count_the_cards()
        self.say_if_deck_is_empty()
        if self.phase != "over" and self.game_name in ("sudden_death_extended", "solitaire_2"):
            assert self.deck_misled or not self.guessed_right or self.truth.deck or not self.truth.over
            self.move("finish")
        assert self.phase == "over", self.page.game["next"]


@pytest.mark.parametrize("game", GAMES)
def test_any_evening(game, reviewed_twice):
    machine = type("Evening", (Evening,), {"game_name": game, "reviewed_twice": reviewed_twice})
    # A failure is printed as it was found: shrinking whole games takes many minutes.
    limits = settings(
        phases=[Phase.generate],
        max_examples=EVENINGS,
        stateful_step_count=50,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=limits)
