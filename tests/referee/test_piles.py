"""Piles with no pictures: observations are written by hand, and go through the referee and the scorer."""

import math
from itertools import count

import pytest

from gawp.common._messages import GawpError
from gawp.play._scorer import Scorer
from gawp.referee._following import make_referee
from gawp.rules.cards._cards import Card
from gawp.rules.terms._moves import CardsTaken, Gather, Turn
from gawp.rules.terms._settings import Settings
from gawp.tracking._observation import Hand, Observation, Place

RING = [(500, 750), (250, 500), (500, 250), (750, 500)]  # in front of the bottom, left, top and right seats
ROW = [(290, 500), (430, 500), (570, 500), (710, 500)]
SEATS = [(500, 1200), (-200, 500), (500, -200), (1200, 500)]
GAMES = {
    True: Settings(game="sudden_death", players=("bottom", "left", "top", "right"), dealer=3),
    False: Settings(game="solitaire_2", players=("bottom",)),
}


class Piles:
    def __init__(self, places, area=None):
        settings, directions = GAMES[places is RING], (180.0, 270.0, 0.0, 90.0)
        self.referee, self.places = make_referee(settings, area, seats=directions), places
        self.scorer = Scorer.begin(settings, directions[: len(settings.players)])
        self.t, self.keys, self.tops, self.dealt = 0.0, count(1), {}, 0
        self.confidence = 1.0
        self.wait(1)

    def wait(self, seconds, covered=None, arms=(), blind=False):
        for _ in range(math.ceil(seconds * 10)):
            self.t += 0.1
            cards = tuple(
                Place(*top, hidden=blind or pile == covered, confidence=self.confidence)
                for pile, top in self.tops.items()
            )
            self.scorer.see(self.referee.decide(Observation(self.t, (1000, 1000), cards, arms, blind=blind)))

    def show(self, pile, face):
        """An empty face leaves the place bare. Each card lies a little differently from the last."""
        old, key = self.tops.pop(pile, None), next(self.keys)
        x, y = self.places[pile][0] + 9 * (key % 5), self.places[pile][1]
        if old and abs(old[2][0][0] - (x - 50)) < 6:
            x += 9
        if face != "":
            corners = (x - 50, y - 50), (x + 50, y - 50), (x + 50, y + 50), (x - 50, y + 50)
            self.tops[pile] = key, face and Card(face), corners

    def visit(self, seat, *changes, rest=1.0):
        """One arm goes to each pile in turn, and leaves that face showing. A seat of None is never seen."""
        arm = next(self.keys)
        for pile, face in changes:
            arms = () if seat is None else (Hand(arm, self.places[pile], SEATS[seat]),)
            self.wait(0.4, covered=pile, arms=arms)
            self.show(pile, face)
        self.wait(rest)

    def deal(self, *faces):
        for index, face in enumerate(faces):
            self.visit(index % 4 if self.places is RING else 0, (index % 4, face))
        self.wait(3)
        self.dealt = self.scorer.sheet.length
        return self

    def said(self):
        """The card of each turn; the cards, taker and sureness of each take; and each gathering."""
        self.wait(6)
        names, said = dict(enumerate(self.scorer.game.settings.players)), []
        for line in self.scorer.sheet.lines():
            match line.move if line.number >= self.dealt else None:
                case Turn(card=card):
                    said.append(card)
                case CardsTaken(cards=cards, player=player, sure=sure):
                    said.append((tuple(sorted(cards)), names.get(player), sure))
                case Gather():
                    said.append("gathered")
        return said


def test_an_owner_takes_one_pile_and_stacking_it_is_no_turn():
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    piles.visit(0, (1, ""), (0, "RYY"))
    piles.visit(3, (3, "BBB"))
    assert piles.said() == [(("YBB",), "bottom", True), "BBB"]


@pytest.mark.parametrize("visits", [1, 2])
def test_a_third_player_takes_both_piles_at_once_or_one_by_one(visits):
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    if visits == 1:
        piles.visit(3, (0, ""), (1, ""), (3, "YBB"))
    else:
        piles.visit(3, (0, ""))
        piles.visit(3, (1, ""), (3, "YBB"))
    assert piles.said() == [(("RYY", "YBB"), "right", True)]


def test_the_pile_that_the_cards_join_names_the_winner_when_no_arm_is_seen():
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    piles.visit(None, (0, ""), (1, ""), (2, "RRR"))
    assert piles.said() == [(("RYY", "YBB"), "top", True)]


def test_a_pile_picked_up_and_straightened_is_no_take():
    piles = Piles(RING).deal("RYY", "YBB")
    piles.visit(1, (1, ""), rest=0.3)
    piles.visit(1, (1, "YBB"))
    assert piles.said() == []


def test_the_winners_own_pile_may_leave_the_table_for_a_moment():
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    piles.visit(0, (1, ""))
    piles.visit(0, (0, ""))
    piles.visit(0, (0, "RYY"))
    assert piles.said() == [(("YBB",), "bottom", True)]


@pytest.mark.parametrize("unseen_card", [False, True])
def test_no_pair_is_sure_only_if_no_card_can_have_landed_unseen(unseen_card):
    piles = Piles(RING).deal("RYY", "RRR", "RRR")
    if unseen_card:
        piles.wait(0.4, covered=1, arms=(Hand(99, RING[1], SEATS[1]),))
    piles.visit(0, (1, ""))
    assert [sure for _, _, sure in piles.said()] == [not unseen_card]


def test_piles_that_go_behind_a_covered_lens_are_unsure():
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    piles.wait(2, blind=True)
    piles.show(1, "")
    assert piles.said() == [(("YBB",), "bottom", False)]


def test_a_correction_holds_until_the_next_card():
    piles = Piles(RING).deal("RYY", "RRR")
    (misread,) = [card for card in piles.referee.view.cards if str(card.card) == "RRR"]
    piles.referee.correct(misread.key, Card("YBB"))
    piles.wait(1)
    piles.visit(0, (1, ""))
    assert piles.said() == [(("YBB",), "bottom", True)]
    with pytest.raises(GawpError):
        piles.referee.correct(misread.key, None)


def test_cards_outside_the_play_area_are_no_piles():
    piles = Piles(RING, area=(0, 0, 1, 0.6))
    piles.visit(0, (0, "RYY"))
    piles.visit(1, (1, "YBB"))
    assert piles.said() == ["YBB"]


def test_lifting_a_pair_uncovers_cards_and_deals_none():
    piles = Piles(ROW).deal("RRR", "RRY", "RYY", "RRB", "YBB")
    piles.visit(0, (0, "RRR"), (2, ""))
    assert piles.said() == [(("RYY", "YBB"), "bottom", True)]
    assert piles.scorer.game.state.board.showing == ("RRR", "RRY", "", "RRB")


def test_a_dealt_card_may_have_the_face_of_one_beneath_it():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR", "RRY", "RRB", "RYR")
    piles.visit(0, (0, "RRR"))
    piles.visit(0, (1, "RRY"))
    assert piles.said() == ["RRR", "RRY"]


def test_a_take_is_called_soon_although_an_earlier_change_stays_in_doubt():
    piles = Piles(ROW).deal("RRR", "RRY", "BBB", "RRB", "YBB", "RYY")
    piles.wait(0.4, covered=2, arms=(Hand(99, ROW[2], SEATS[0]),))  # its double, or only a touch
    piles.wait(0.3)
    piles.visit(0, (0, "RRR"), (1, "RRY"), rest=1.0)
    piles.visit(0, (3, "BYB"), rest=1.2)
    assert piles.scorer.game.state.board.scores == (2,)


def test_a_nudge_out_of_turn_is_no_card():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR")
    piles.visit(0, (3, "RYR"))
    assert piles.said() == []


def test_a_card_lifted_off_its_own_double_leaves_no_trace_but_counts():
    piles = Piles(ROW).deal("RYY", "RRY", "RRB", "RRR", "RYY", "YBB")
    piles.visit(0, (1, "RRY"))
    assert piles.said() == [(("RYY", "YBB"), "bottom", True)]


def test_one_card_lifted_is_unsure_unless_it_is_put_back():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR")
    piles.visit(0, (0, "RRR"))
    piles.visit(0, (0, "RBR"))
    assert piles.said() == []
    piles.visit(0, (0, "RRR"))
    assert piles.said() == [(("RBR",), "bottom", False)]


def test_gathering_the_piles_is_no_take():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR", "RBB")
    for pile in range(4):
        piles.visit(0, (pile, ""))
    assert piles.said() == ["gathered"]


def test_gathering_piles_whose_tops_pair_is_no_take():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RYY", "YBB", "RBR", "RBB")
    piles.visit(0, *((pile, "") for pile in range(4)))
    assert piles.said() == ["gathered"]


def test_a_nudged_double_is_never_sure_to_be_part_of_a_wrong_take():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR", "RRY")
    piles.visit(0, (0, "RRR"), (1, "RRY"))
    assert piles.said() == [(("RBR", "RRY"), "bottom", False)]


def test_a_wrong_take_is_not_called_while_the_true_partner_is_out_of_sight():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RYY", "RRY", "YBB")
    piles.visit(0, (0, "RRR"), (1, "RRY"), rest=0)
    piles.wait(0.5, covered=2)
    piles.show(2, "RRB")
    assert piles.said()[0] == (("RYY", "YBB"), "bottom", True)


def test_piles_pushed_into_one_and_then_picked_up_are_no_deal():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR", "RBB")
    piles.visit(0, (0, ""), (1, ""), (2, ""), (3, "RBR"))
    piles.visit(0, (3, ""))
    assert piles.said() == ["gathered"]


def test_pairs_laid_aside_face_up_are_no_fifth_pile():
    piles = Piles([*ROW, (500, 800)]).deal("RRR", "RRY", "RRB", "RYR")
    piles.visit(0, (4, "YBB"))
    assert piles.said() == []


def test_two_cards_turned_onto_piles_that_have_their_likes_beneath_are_no_sure_wrong_take():
    piles = Piles(ROW).deal("RRR", "YBB", "BYB", "RRY", "RRB", "BYR", "BYY", "RYR", "RRR")
    piles.visit(0, (1, "YBB"), rest=0.3)
    piles.visit(0, (2, "BYB"))
    assert piles.said() == [(("BYR", "BYY"), "bottom", False)]


STOCK = (400, 930)  # the bottom player's face-down cards


def test_a_back_that_is_read_as_a_face_does_not_displace_its_owners_pile():
    piles = Piles(RING).deal("RYY", "YBB", "RRR")
    piles.places = [*RING, STOCK]
    piles.visit(0, (4, "RRY"))
    piles.visit(3, (0, ""), (1, ""), (3, "YBB"))
    piles.visit(0, (4, "RRY"), (0, "BBB"))
    assert piles.said() == [(("RYY", "YBB"), "right", True), "BBB"]


def test_a_second_pile_behind_the_first_counts_once_its_top_has_changed():
    piles = Piles(RING).deal("RYY", "RRR", "RRR", "RRR")
    piles.places = [*RING, STOCK]
    piles.visit(0, (4, "RRY"), rest=3)
    piles.visit(0, (4, "BRB"))
    assert piles.said() == ["BRB"]


def test_a_back_that_is_slowly_read_as_a_face_before_the_first_card_is_no_turn():
    piles = Piles(RING)
    piles.places = [*RING, STOCK]
    piles.visit(0, (4, None), rest=0.2)
    piles.wait(0.4, arms=(Hand(99, RING[0], SEATS[0]),))
    piles.tops[4] = (piles.tops[4][0], Card("RRR"), piles.tops[4][2])
    piles.show(0, "RYY")
    assert piles.said() == ["RYY"]


def test_a_top_that_is_read_only_after_a_moment_is_judged_by_that_reading():
    piles = Piles(RING)
    piles.visit(0, (0, None), rest=0.3)
    piles.tops[0] = (piles.tops[0][0], Card("RYY"), piles.tops[0][2])
    piles.visit(1, (1, "YBB"), rest=0.3)
    piles.visit(0, (1, ""))
    assert piles.said() == ["RYY", "YBB", (("YBB",), "bottom", True)]


@pytest.mark.parametrize(("places", "said"), [(RING, [None]), (ROW, [])], ids=["sudden death", "solitaire"])
def test_a_very_doubtful_card_starts_a_pile_unless_it_would_use_up_one_of_four(places, said):
    piles = Piles(places)
    piles.wait(0.4, arms=(Hand(99, places[0], SEATS[0]),))
    piles.show(0, None)
    piles.confidence = 0.5
    assert piles.said() == said


@pytest.mark.parametrize("pause", [0, 3])
def test_won_cards_that_are_laid_face_up_away_from_the_row_use_up_no_pile(pause):
    piles = Piles([*ROW, (500, 900)]).deal("RYY", "YBB")
    piles.visit(0, (0, ""), (1, ""), rest=pause)
    piles.visit(0, (4, "RYY"), rest=12)
    piles.visit(0, (4, "YBB"))
    faces = ["RRR", "RRB", "RRY", "RBR"]
    for pile, face in zip((2, 3, 0, 1), faces, strict=True):
        piles.visit(0, (pile, face))
    assert piles.said() == [(("RYY", "YBB"), "bottom", True), *faces]


def test_a_first_card_that_is_noticed_only_after_the_next_still_counts():
    piles = Piles(RING).deal("RYY")
    piles.visit(2, (2, "BYR"))
    piles.show(1, "RRR")
    piles.wait(0.3)
    piles.visit(3, (3, "BBY"))
    assert sorted(piles.said()) == ["BBY", "BYR", "RRR"]


def test_an_arm_that_passes_over_a_double_does_not_put_a_card_back():
    piles = Piles(ROW).deal("RRR", "RRY", "RRB", "RYR", "RBR", "RRY")
    piles.visit(0, (0, "RRR"), (1, "RRY"), rest=4)
    piles.visit(0, (0, "RBR"))
    piles.visit(None, (1, "RRY"), rest=6)
    assert len(piles.scorer.game.questions) == 1
    piles.visit(0, (1, "RRY"), rest=6)
    assert not piles.scorer.game.questions
