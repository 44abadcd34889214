import random
from itertools import combinations

import pytest

from gawp.rules.terms._moves import Amend, CardsTaken, DeckEmpty, Gather, Layout, NoMatchLeft, Shout, Turn
from synthetic.videos.players import Evening, matches_in, shuffled_deck


def turned(*cards, game="sudden_death", **settings):
    """Turn the cards in order: the last player deals, so the first begins."""
    piles = 4 if game == "solitaire_2" else 3
    evening = Evening(game, **({} if piles == 4 else {"dealer": 2}), **{"deck_size": 9, **settings})
    for index, card in enumerate(cards):
        evening.play(Turn, pile=index % piles, card=card)
    return evening


def grab(evening, player, *piles, **fields):
    cards = [evening.view["table"][pile] for pile in piles]
    return evening.play(CardsTaken, player=player, piles=piles, cards=cards, **fields)[0]


def held(evening, what):
    return [player[what] for player in evening.view["players"]]


def test_the_whole_deck_is_dealt_from_the_dealers_left():
    assert held(Evening("sudden_death", players=4, dealer=1), "hand") == [20, 20, 21, 20]
    assert held(Evening("sudden_death", dealer_plays=False), "hand") == [0, 41, 40]


def test_an_owner_takes_the_other_pile_and_keeps_their_top():
    evening = turned("BBB", "BBB", "BBB", "RYY", "YBB")
    assert evening.view["next"]["player"] == 2
    call = grab(evening, 1, 0)
    assert (call.kind, call.cards, call.change) == ("right", ("RYY", "YBB"), 2)
    assert (evening.view["table"], held(evening, "pile")) == (["", "YBB", "BBB"], [0, 4, 1])


def test_won_cards_can_go_on_top():
    evening = turned("RYY", "YBB", won_cards="over")
    grab(evening, 1, 0)
    assert evening.view["table"] == ["", "RYY", ""]


@pytest.mark.parametrize(("allowed", "piles"), [(True, [0, 0, 2]), (False, [1, 1, 0])])
def test_a_third_player_takes_both_piles_even_with_none_of_their_own(allowed, piles):
    evening = turned("RYY", "YBB", shout_without_pile=allowed)
    grab(evening, 2, 0, 1)
    assert held(evening, "pile") == piles


@pytest.mark.parametrize(("pairs", "kind"), [("one", "wrong"), ("all", "right")])
def test_pairs_for_one_shout(pairs, kind):
    assert grab(turned("RYY", "YBB", "YBB", pairs_per_shout=pairs), 0, 1, 2).kind == kind


@pytest.mark.parametrize(("cost", "piles"), [(0, [1, 1, 1]), (1, [0, 2, 1])])
def test_a_wrong_shout(cost, piles):
    evening = turned("RYY", "RYY", "RRR", wrong_shout_cards=cost)
    assert grab(evening, 0, 1).kind == "wrong"
    evening.play(Turn, pile=1, card="RYY")  # put back
    assert held(evening, "pile") == piles


def test_no_penalty_is_offered_where_a_wrong_shout_is_free():
    evening = turned("RRR")
    evening.play(Shout, player=0)
    assert [call.kind for call in evening.wait(10)] == ["waived"]


def test_a_pair_covered_after_the_shout_still_wins():
    evening = turned("RYY", "YBB", "RRR")
    evening.play(Shout, player=1)
    evening.play(Turn, after=0.2, pile=0, card="BBY")
    assert grab(evening, 1, 0).kind == "right"


def test_one_pile_names_its_taker_and_a_doubtful_arm_is_asked_about():
    assert grab(turned("RYY", "YBB", "RRR"), None, 0).player == 1
    assert grab(turned("RYY", "YBB", "RRR"), 2, 0).kind == "unsure"


def test_a_pair_that_fails_only_on_the_outer_rectangle_is_asked_about():
    evening = turned("RYY", "RBB")
    call = grab(evening, 1, 0)
    assert call.asks == "verdict"
    assert evening.play(Amend, target=call.id, cards=("RYY", "RBB"))[0].kind == "wrong"


def test_putting_the_cards_back_answers_the_question():
    evening = turned("RYY", "RRR", game="solitaire_2")
    assert grab(evening, None, 0, 1, sure=False).kind == "unsure"
    assert evening.play(Turn, pile=0, card="RYY") == []
    assert evening.play(Turn, pile=1, card="RRR")[0].kind == "wrong"
    assert (evening.view["questions"], evening.game.state.questions) == ([], ())


def test_one_card_that_shows_again_does_not_make_a_doubted_take_wrong():
    evening = turned("RYY", "RRR", game="solitaire_2")
    assert grab(evening, None, 0, sure=False).kind == "unsure"
    assert evening.play(Turn, pile=0, card="RYY") == []
    assert len(evening.game.questions) == 1


def test_an_unread_card_on_the_pile_is_no_proof_that_it_was_put_back():
    evening = turned("RYY", None)
    assert grab(evening, 0, 1).asks == "verdict"
    evening.play(Turn, pile=1, card=None)
    assert len(evening.game.questions) == 1


def test_one_pile_taken_by_nobody_known_may_pair_with_an_unread_top():
    assert grab(turned("RYY", None), None, 0).asks == "verdict"
    assert grab(turned("RYY", "RRR"), None, 0).kind == "wrong"


def test_one_pile_taken_by_a_player_who_seems_to_have_none_is_asked_about():
    assert grab(turned("RYY"), 1, 0).asks == "verdict"


def test_people_can_name_the_cards_of_a_pile_take():
    evening = turned("RYY", "RRR")
    call = grab(evening, 1, 0)
    evening.play(Amend, target=call.id, cards=("RYY", "YBB"))
    assert evening.scores == [2, 4, 3]


def test_a_card_laid_unseen_on_its_double_is_counted_and_a_slow_player_only_once():
    evening = turned("RRR", "RRY", "RRB", "RYR")
    evening.play(Turn, pile=2, card="RBR")
    assert held(evening, "pile") == [2, 2, 2]
    evening.play(Turn, pile=1, card="RYY")
    assert (held(evening, "pile"), evening.view["table"][1]) == ([2, 2, 2], "RYY")


def test_the_last_pair_may_still_be_taken():
    evening = turned(*["RRR"] * 7, "RYY", "YBB")
    assert not evening.game.over
    grab(evening, 2, 1)
    assert evening.view["summary"]["text"] == "Cat wins with 6 cards."


@pytest.mark.parametrize("ending", [{"kind": DeckEmpty}, {"kind": NoMatchLeft, "agreed": True}])
def test_people_can_end_a_round_that_the_camera_cannot(ending):
    evening = turned(*["RRR"] * 8, None)
    assert not evening.game.over
    evening.play(**ending)
    assert evening.game.over


@pytest.mark.parametrize("out_when_empty", [True, False])
def test_the_extended_game_goes_on_with_the_piles_as_hands(out_when_empty):
    cards = ["RRR", "YYY", "RRR", "RRR", "RRR", "RRR", "RRR", "RYY", "YBB"]
    evening = turned(*cards, game="sudden_death_extended", out_when_empty=out_when_empty)
    grab(evening, 1, 2)
    assert (held(evening, "hand"), evening.view["next"]["action"]) == ([3, 6, 0], "gather")
    assert held(evening, "playing") == [True, True, not out_when_empty]
    assert evening.play(CardsTaken, player=0, piles=[0], cards=["RRR"]) == []  # picked up to be shuffled


@pytest.mark.parametrize("stop", [True, False])
def test_the_extended_game_stops_when_no_pair_can_be_made(stop):
    assert turned(*["RRR"] * 9, game="sudden_death_extended", stop_when_no_pair=stop).game.over == stop


@pytest.mark.parametrize("game", ["sudden_death", "sudden_death_extended"])
@pytest.mark.parametrize("players", range(2, 7))
def test_whole_games_of_sudden_death_agree_with_the_real_cards(game, players):
    rng, evening = random.Random(players), Evening(game, players, dealer=players - 1, deck_size=40)
    deck = shuffled_deck(rng, 40)
    hands, piles = [deck[seat::players] for seat in range(players)], [[] for _ in range(players)]
    while not evening.game.over:
        pairs = matches_in([pile[-1] if pile else "" for pile in piles])
        if pairs and (rng.random() < 0.8 or not any(hands)):
            winner = rng.choice([seat for seat in range(players) if hands[seat] or piles[seat]])
            losers = [seat for seat in rng.choice(pairs) if seat != winner]
            assert grab(evening, winner, *losers).kind == "right"
            piles[winner] = [card for seat in losers for card in piles[seat]] + piles[winner]
            piles = [[] if seat in losers else pile for seat, pile in enumerate(piles)]
        else:
            if not any(hands):
                hands, piles = [rng.sample(pile, len(pile)) for pile in piles], [[] for _ in piles]
            seat = evening.view["next"]["player"]
            piles[seat].append(hands[seat].pop())
            evening.play(Turn, pile=seat, card=piles[seat][-1])
        assert evening.scores == [len(hand) + len(pile) for hand, pile in zip(hands, piles, strict=True)]
    owned = [hand + pile for hand, pile in zip(hands, piles, strict=True)]
    if game == "sudden_death":
        assert not any(hands)
    else:
        rivals = [(a, b) for mine, theirs in combinations(owned, 2) for a in mine for b in theirs]
        assert not any(matches_in(pair) for pair in rivals)


def test_solitaire_lifts_only_the_tops_and_shows_what_was_under_them():
    evening = turned("RRR", "RRY", "RYY", "RRB", "YBB", game="solitaire_2")
    assert evening.view["next"]["pile"] == 1
    grab(evening, None, 0, 2)
    assert (evening.scores, evening.view["table"]) == ([2], ["RRR", "RRY", "", "RRB"])


def test_solitaire_counts_covered_pairs():
    evening = turned("RYY", "YBB", "RRR", "RRR", game="solitaire_2")
    (call,) = evening.play(Turn, pile=0, card="RRR")
    assert (call.kind, call.cards, evening.view["covered"]) == ("covered", ("RYY", "YBB"), 1)


def test_a_wrong_lift_is_put_back_at_no_cost():
    evening = turned("RYY", "RYY", game="solitaire_2")
    grab(evening, None, 0, 1)
    evening.play(Turn, pile=0, card="RYY")
    evening.play(Turn, pile=1, card="RYY")
    assert (evening.scores, evening.view["cards_left"]) == ([0], 7)


def test_a_top_card_read_late_is_remembered():
    evening = turned(None, *["RRR"] * 8, game="solitaire_2")
    assert not evening.game.over
    evening = turned(*["RRR"] * 8, None, game="solitaire_2")
    evening.play(Layout, cards=["RRR"] * 4)
    assert evening.game.over


def test_a_misread_card_does_not_stop_the_clock_early():
    evening = turned("RYY", "RRR", "RRR", "RRR", "RRR", "YBB", game="solitaire_2", deck_size=6)
    evening.play(Gather)
    evening.play(Turn, pile=0, card="RRY")  # no such card was in the hand
    evening.play(Turn, pile=1, card="RRY")
    assert not evening.game.over


def test_a_card_that_nobody_turned_is_no_pile():
    evening = turned("RYY")
    evening.play(Layout, cards=["RYY", "YBB", ""])
    assert evening.view["table"] == ["RYY", "", ""]


@pytest.mark.parametrize("gather", [True, False])
def test_when_the_hand_runs_out(gather):
    evening = turned("RYY", *["RRR"] * 4, "YBB", game="solitaire_2", deck_size=6, gather_piles=gather)
    assert evening.view["next"]["action"] == ("gather" if gather else "none")


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_solitaire_stops_the_clock_at_the_last_pair(seed):
    rng, evening = random.Random(seed), Evening("solitaire_2")
    hand, piles, last_pair = shuffled_deck(rng), [[], [], [], []], 0
    while not evening.game.over:
        pairs = matches_in([pile[-1] if pile else "" for pile in piles])
        if pairs and (rng.random() < 0.8 or not hand):
            grab(evening, None, *pairs[0])
            last_pair = evening.now
            for pile in pairs[0]:
                piles[pile].pop()
        elif hand:
            pile = evening.view["next"]["pile"]
            piles[pile].append(hand.pop())
            evening.play(Turn, pile=pile, card=piles[pile][-1])
        else:
            hand, piles = [card for pile in piles for card in pile], [[], [], [], []]
            rng.shuffle(hand)
            evening.play(Gather)
        assert evening.view["cards_left"] == len(hand)
    left = hand + [card for pile in piles for card in pile]
    assert len(left) == 81 - evening.scores[0] >= 9
    assert not matches_in(left)
    assert evening.view["summary"]["seconds"] == last_pair - 1
