import pytest

from gawp.rules.terms._moves import Amend, CardsTaken, Layout, Listening, Shout, Tick
from synthetic.videos.players import Evening

PAIR, NOT_A_PAIR = ("RYY", "YBB"), ("RYY", "RRR")
ANN, BOB, CAT = range(3)


def listening(**settings):
    """Ann has won 2 cards."""
    evening = Evening(shouts_in_use=True, hint_after=None, **settings)
    evening.play(Layout, cards=PAIR * 4 + ("RRR",) * 7)
    evening.play(CardsTaken, player=ANN, cards=PAIR, heard=True)
    return evening


def kinds(calls):
    return [call.kind for call in calls]


def test_a_shout_locks_the_others_out():
    evening = listening()
    evening.play(Shout, player=ANN)
    assert evening.view["lock"] == {"player": ANN, "until": evening.now + 3}
    assert evening.play(Shout, after=0.1, player=BOB)[0].text == "Ann was first."
    assert kinds(evening.play(CardsTaken, player=BOB, cards=PAIR)) == ["locked_out"]
    assert kinds(evening.play(CardsTaken, player=ANN, cards=PAIR)) == ["right"]
    assert (evening.scores, evening.view["lock"]) == ([4, 0, 0], None)


def test_when_the_voice_is_one_players_and_the_arm_anothers_people_are_asked():
    evening = listening()
    evening.play(Shout, player=ANN, by_voice=True)
    (call,) = evening.play(CardsTaken, player=BOB, cards=PAIR)
    assert (call.asks, evening.scores) == ("player", [2, 0, 0])
    evening.play(Amend, target=call.id, player=BOB)
    evening.play(Tick, after=10)
    assert (evening.scores, evening.view["questions"]) == ([2, 2, 0], [])


def test_a_voice_locks_out_a_player_who_was_heard_after_it():
    evening = listening()
    evening.play(Shout, player=ANN, by_voice=True)
    evening.play(Shout, after=0.8, player=BOB, by_voice=True)
    assert kinds(evening.play(CardsTaken, player=BOB, cards=PAIR)) == ["locked_out"]


def test_a_shouter_whose_cards_were_snatched_owes_nothing():
    evening = listening()
    evening.play(Shout, player=ANN)
    evening.play(CardsTaken, player=BOB, cards=PAIR)
    assert kinds(evening.wait(20)) == ["waived"]


def test_the_lock_ends_with_the_time_to_reach():
    evening = listening()
    evening.play(Shout, player=ANN)
    evening.play(Shout, after=3.5, player=BOB)
    assert kinds(evening.play(CardsTaken, player=BOB, cards=PAIR)) == ["right"]
    assert [(call.kind, call.player) for call in evening.wait(9)] == [("no_take", ANN)]


def test_a_nameless_shout_serves_anyone_and_locks_out_nobody():
    evening = listening()
    evening.play(Shout)
    assert evening.view["lock"] is None
    assert kinds(evening.play(CardsTaken, player=CAT, cards=PAIR)) == ["right"]
    assert evening.wait(20) == []


def test_the_shout_names_the_taker_when_the_arm_does_not():
    evening = listening()
    evening.play(Shout, player=BOB)
    evening.play(CardsTaken, cards=PAIR)
    assert evening.scores == [2, 2, 0]


@pytest.mark.parametrize(("confirmed", "kind", "score"), [(True, "penalty", 1), (False, "waived", 2)])
def test_a_shout_with_no_take_costs_a_card_only_once_confirmed(confirmed, kind, score):
    evening = listening()
    evening.play(Shout, player=ANN)
    (offer,) = evening.wait(10)
    assert (offer.asks, evening.scores[ANN]) == ("penalty", 2)
    assert [question["id"] for question in evening.view["questions"]] == [offer.id]
    assert kinds(evening.play(Amend, target=offer.id, valid=confirmed)) == [kind]
    assert (evening.scores[ANN], evening.view["questions"]) == (score, [])


def test_a_nameless_shout_is_offered_quietly_and_needs_a_name():
    evening = listening()
    evening.play(Shout)
    (offer,) = evening.wait(10)
    assert offer.quiet
    assert kinds(evening.play(Amend, target=offer.id, valid=True)) == ["no_take"]
    assert kinds(evening.play(Amend, target=offer.id, player=ANN)) == ["penalty"]


@pytest.mark.parametrize("confirmed", [True, False])
def test_late_and_wrong_costs_one_penalty(confirmed):
    evening = listening()
    evening.play(Shout, player=ANN)
    (offer,) = evening.wait(6)
    evening.play(CardsTaken, player=ANN, cards=NOT_A_PAIR)
    assert evening.view["questions"] == []
    if confirmed:
        evening.play(Amend, target=offer.id, valid=True)
    assert evening.scores[ANN] == 1


@pytest.mark.parametrize(("reach", "announced", "offers"), [(2.9, 5, 0), (2.9, 7, 0), (4, 5, 1), (6, 7, 1)])
def test_at_once_is_measured_to_the_first_touch(reach, announced, offers):
    evening = listening()
    evening.play(Shout, player=ANN)
    reached = evening.now + reach
    evening.wait(announced)
    evening.play(CardsTaken, after=0, player=ANN, cards=PAIR, reached=reached)
    assert (evening.scores[ANN], len(evening.view["questions"])) == (4, offers)


def test_a_take_with_no_shout_is_scored_only_when_nobody_listens():
    evening = listening()
    assert kinds(evening.play(CardsTaken, player=BOB, cards=PAIR)) == ["unshouted"]
    evening.play(Listening, on=False)
    assert kinds(evening.play(CardsTaken, player=BOB, cards=PAIR)) == ["right"]
    assert kinds(listening(score_unshouted=True).play(CardsTaken, player=BOB, cards=PAIR)) == ["right"]


def test_a_shout_that_is_heard_after_its_take_still_counts():
    evening = listening()
    evening.play(CardsTaken, after=5, player=BOB, cards=PAIR)
    take = evening.last
    (call,) = evening.play(Shout, t=evening.now - 1, player=BOB)
    assert (call.kind, call.id, evening.scores) == ("right", take, [2, 2, 0])
    assert evening.wait(20) == []


@pytest.mark.parametrize(("strict", "kind"), [(False, "right"), (True, "unshouted")])
def test_shouting_after_the_first_touch(strict, kind):
    evening = listening(shout_before_touch=strict)
    evening.play(Shout, after=5, player=BOB)
    take = evening.play(CardsTaken, player=BOB, cards=PAIR, reached=evening.now - 1)
    assert kinds(take) == [kind]


def test_a_dealer_who_sits_out_neither_shouts_nor_scores():
    evening = listening(dealer=CAT, dealer_plays=False)
    evening.play(Shout, player=CAT)
    assert evening.view["lock"] is None
    assert kinds(evening.play(CardsTaken, player=CAT, cards=PAIR, heard=True)) == ["locked_out"]


@pytest.mark.parametrize(
    ("take", "asks", "answer"),
    [
        ({"player": BOB, "cards": ("RYY", None)}, "verdict", {"cards": PAIR}),
        ({"player": BOB, "cards": NOT_A_PAIR, "sure": False}, "verdict", {"valid": True}),
        ({"cards": PAIR}, "player", {"player": BOB}),
    ],
)
def test_an_unsure_take_scores_nothing_until_people_answer(take, asks, answer):
    evening = listening()
    (call,) = evening.play(CardsTaken, heard=True, **take)
    assert (call.kind, call.asks, evening.scores) == ("unsure", asks, [2, 0, 0])
    evening.play(Amend, target=call.id, **answer)
    assert (evening.scores, evening.view["questions"]) == ([2, 2, 0], [])


@pytest.mark.parametrize(
    ("change", "scores"),
    [({"player": BOB}, [0, 2, 0]), ({"valid": False}, [0, 0, 0]), ({"cards": NOT_A_PAIR}, [0, 0, 0])],
)
def test_later_penalties_follow_an_amendment(change, scores):
    evening = listening()
    first = evening.last
    evening.play(CardsTaken, player=ANN, cards=NOT_A_PAIR, heard=True)
    assert evening.scores == [1, 0, 0]
    evening.play(Amend, target=first, **change)
    assert evening.scores == scores


def test_people_outrank_the_lock_and_the_microphone():
    evening = listening()
    evening.play(Shout, player=ANN)
    (locked,) = evening.play(CardsTaken, player=BOB, cards=PAIR)
    (unshouted,) = evening.play(CardsTaken, after=30, player=CAT, cards=PAIR)[-1:]
    evening.play(Amend, target=locked.id, valid=True)
    evening.play(Amend, target=unshouted.id, player=CAT)
    assert (evening.scores, evening.view["questions"]) == ([2, 2, 2], [])


def test_a_take_that_the_camera_missed_can_be_entered():
    evening = listening()
    evening.play(CardsTaken, player=CAT, valid=True)
    assert evening.scores == [2, 0, 2]


def contested():
    """Ann and Bob each have one card of the only pair, and nobody has said whose it is."""
    evening = Evening(hint_after=None)
    evening.play(Layout, cards=PAIR + ("RRR",) * 13)
    (call,) = evening.play(CardsTaken, cards=PAIR, contested=True, claimants=(ANN, BOB))
    evening.play(Layout, cards=("RRR",) * 13)
    return evening, call


@pytest.mark.parametrize("first", PAIR)
@pytest.mark.parametrize("answered_after", [0, 1, 2])
def test_a_contested_pair_that_goes_back_one_card_at_a_time_is_scored_once(first, answered_after):
    evening, call = contested()
    for count, back in enumerate([(), (first,), PAIR]):
        evening.play(Layout, cards=back + ("RRR",) * 13)
        assert not back or evening.game.state.board.instruction.action != "deal"
        if count == answered_after:
            evening.play(Amend, target=call.id, player=ANN, overrules=True)
    assert evening.game.state.board.instruction.action == "collect"
    evening.play(Layout, cards=(first,) + ("RRR",) * 13)
    evening.play(CardsTaken, player=ANN, cards=PAIR)
    evening.play(Layout, cards=("RRR",) * 13)
    assert (evening.scores, evening.view["questions"]) == ([2, 0, 0], [])
    assert evening.game.state.board.cards_left == 81 - 13 - 2


def test_a_contested_pair_that_goes_back_unanswered_is_in_play_again():
    evening, _ = contested()
    evening.play(Layout, cards=PAIR[:1] + ("RRR",) * 13)
    assert kinds(evening.play(Layout, cards=PAIR + ("RRR",) * 13)) == ["void"]
    assert evening.game.state.board.cards_left == 81 - 15
    evening.play(CardsTaken, player=BOB, cards=PAIR)
    assert evening.scores == [0, 2, 0]


def test_a_dealt_twin_of_a_contested_card_leaves_the_question_open():
    evening, call = contested()
    evening.play(Layout, cards=PAIR[:1] + ("RRR",) * 13)
    evening.play(Layout, cards=PAIR[:1] + ("RRR",) * 14)
    assert [question.id for question in evening.game.questions] == [call.id]
    evening.play(Amend, target=call.id, player=BOB)
    assert (evening.scores, evening.game.state.board.cards_left) == ([0, 2, 0], 81 - 15 - 2)
