import random

import pytest

from gawp.rules.terms._moves import (
    Amend,
    CardsTaken,
    DeckEmpty,
    Finish,
    Layout,
    NoMatchLeft,
    Pause,
    Resume,
    Shout,
)
from synthetic.videos.players import Evening, matches_in, shuffled_deck

PAIR, THREE, NOT_A_PAIR = ("RYY", "YBB"), ("RYY", "YBB", "BRR"), ("RYY", "RRR")


def barren(count):
    return ("RRR",) * count


def dealt(game="basic", **settings):
    evening = Evening(game, **settings)
    evening.play(Layout, cards=THREE + barren(17 if "advanced" in game else 12))
    return evening


def told(evening):
    return evening.view["next"]["action"], evening.view["next"]["count"]


@pytest.mark.parametrize(
    ("game", "layout", "extra"),
    [("basic", 15, 3), ("advanced", 20, 4), ("solitaire_1", 15, 3), ("solitaire_1_advanced", 20, 4)],
)
def test_the_dealer_deals_the_layout_then_extras_while_no_match_shows(game, layout, extra):
    evening = Evening(game)
    assert told(evening) == ("deal", layout)
    for count in (layout, layout + extra):
        evening.play(Layout, cards=barren(count))
        assert told(evening) == ("play", 0)
        assert evening.play(NoMatchLeft)[0].kind == "no_match"
        assert told(evening) == ("extra", extra)
    assert evening.view["cards_left"] == 81 - layout - extra


@pytest.mark.parametrize(("refill", "second"), [("layout", 1), ("taken", 2)])
def test_extra_cards_are_not_replaced(refill, second):
    evening = Evening(refill=refill)
    evening.play(Layout, cards=barren(15))
    evening.play(NoMatchLeft)
    evening.play(Layout, cards=PAIR * 2 + barren(14))
    evening.play(CardsTaken, player=0, cards=PAIR)
    assert told(evening) == ("play", 0)
    evening.play(CardsTaken, player=0, cards=PAIR)
    assert told(evening) == ("deal", second)


def test_without_more_extras_the_layout_is_dealt_anew():
    evening = Evening(extra_again=False)
    for count in (15, 18):
        evening.play(Layout, cards=barren(count))
        evening.play(NoMatchLeft)
    assert told(evening) == ("redeal", 0)
    evening.play(Layout, cards=())
    assert told(evening) == ("deal", 15)
    assert evening.view["cards_left"] == 81


@pytest.mark.parametrize("deal_last_cards", [True, False])
def test_the_last_extras_are_as_many_as_are_left(deal_last_cards):
    evening = Evening(deck_size=17, deal_last_cards=deal_last_cards)
    evening.play(Layout, cards=barren(15))
    evening.play(NoMatchLeft)
    assert told(evening) == (("extra", 2) if deal_last_cards else ("none", 0))


def test_players_can_keep_no_match_for_themselves():
    evening = Evening(referee_calls_no_match=False)
    evening.play(Layout, cards=barren(15))
    evening.play(NoMatchLeft)
    assert told(evening) == ("agree", 0)
    evening.play(NoMatchLeft, agreed=True)
    assert told(evening) == ("extra", 3)


@pytest.mark.parametrize("cards", [(None, *barren(14)), PAIR + barren(13)])
def test_no_match_is_not_believed_with_a_card_unread_or_a_pair_showing(cards):
    evening = Evening()
    evening.play(Layout, cards=cards)
    assert evening.play(NoMatchLeft) == []
    assert told(evening) == ("play", 0)


def test_a_right_take_is_kept_and_explained():
    evening = dealt()
    (call,) = evening.play(CardsTaken, player=1, cards=PAIR[::-1])
    assert (call.kind, call.cards, call.change) == ("right", PAIR, 2)
    assert call.reasons[0].text == "outer: red beats yellow"
    assert evening.scores == [0, 2, 0]
    assert told(evening) == ("deal", 2)


@pytest.mark.parametrize(
    ("game", "right", "wrong", "left"), [("basic", PAIR, NOT_A_PAIR, 1), ("advanced", THREE, barren(3), 1)]
)
def test_a_wrong_take_sends_collected_cards_back_to_the_deck(game, right, wrong, left):
    evening = dealt(game)
    assert evening.play(CardsTaken, player=0, cards=wrong)[0].change == 0
    evening.play(CardsTaken, player=0, cards=right)
    deck = evening.view["cards_left"]
    assert evening.play(CardsTaken, player=0, cards=wrong)[0].kind == "wrong"
    assert evening.scores[0] == left
    assert evening.view["cards_left"] == deck + len(right) - left


@pytest.mark.parametrize(("short_penalty", "left"), [(True, 0), (False, 1)])
def test_a_player_short_of_the_penalty(short_penalty, left):
    evening = dealt("advanced", short_penalty=short_penalty)
    for cards in (THREE, barren(3), barren(3)):
        evening.play(CardsTaken, player=0, cards=cards)
    assert evening.scores[0] == left


@pytest.mark.parametrize(("where", "action", "deck"), [("table", "put_back", 66), ("deck", "deal", 68)])
def test_where_wrongly_taken_cards_go(where, action, deck):
    evening = dealt(wrong_cards=where)
    evening.play(CardsTaken, player=0, cards=NOT_A_PAIR)
    evening.play(Layout, cards=THREE[1:] + barren(11))
    assert (told(evening), evening.view["cards_left"]) == ((action, 2), deck)


def test_too_many_cards_are_wrong_even_if_they_hold_a_pair():
    assert dealt().play(CardsTaken, player=0, cards=THREE)[0].kind == "wrong"


def test_the_game_ends_when_the_deck_is_used_up_and_no_match_remains():
    evening = dealt(deck_size=15)
    evening.play(CardsTaken, player=2, cards=PAIR)
    assert not evening.game.over
    assert evening.play(NoMatchLeft)[-1].text == "Cat wins with 2 cards."
    assert evening.play(CardsTaken, player=0, cards=PAIR) == []


def test_the_deck_is_empty_ends_a_game_with_lost_cards():
    evening = dealt()
    evening.play(CardsTaken, player=2, cards=PAIR)
    evening.play(NoMatchLeft)
    assert told(evening) == ("deal", 2)
    assert evening.play(DeckEmpty)[-1].kind == "over"


def test_a_penalty_card_is_dealt_even_after_the_deck_was_empty():
    evening = dealt()
    evening.play(DeckEmpty)
    evening.play(CardsTaken, player=0, cards=PAIR)
    evening.play(CardsTaken, player=0, cards=barren(2))
    assert told(evening) == ("deal", 1)


@pytest.mark.parametrize(("ties", "winners"), [("shared", [0, 1]), ("first", [1])])
def test_ties(ties, winners):
    evening = dealt(ties=ties)
    for player in (1, 0):
        evening.play(CardsTaken, player=player, cards=PAIR)
    evening.play(Finish)
    assert evening.view["summary"]["winners"] == winners


def test_the_end_waits_for_an_open_ruling():
    evening = dealt(deck_size=15)
    evening.play(CardsTaken, player=1, cards=("RYY", None))
    take = evening.last
    evening.play(Layout, cards=("BRR", *barren(12)))
    evening.play(NoMatchLeft)
    assert told(evening) == ("rule", 0)
    assert [call.kind for call in evening.play(Amend, target=take, cards=PAIR)] == ["right", "over"]


def test_a_pause_stops_the_clock_and_the_scoring():
    evening = dealt()
    evening.play(Pause, after=5)
    assert (
        evening.play(CardsTaken, player=0, cards=PAIR) + evening.play(Shout, player=0) + evening.wait(100)
        == []
    )
    evening.play(Resume)
    assert evening.view["clock"] == {"seconds": 5, "running": True}
    assert evening.game.due == evening.now + 15


@pytest.mark.parametrize("game", ["basic", "advanced", "solitaire_1", "solitaire_1_advanced"])
@pytest.mark.parametrize("seed", range(4))
def test_people_who_do_as_they_are_told_reach_the_end_with_every_card_counted(game, seed):
    rng, evening = random.Random(seed), Evening(game, players=2 + 2 * seed)
    size, won = evening.game.settings.rules.match_size, [[] for _ in evening.scores]
    deck, table = shuffled_deck(rng), []
    while not evening.game.over:
        player, matches = rng.randrange(len(won)), matches_in(table, size)
        if count := evening.view["next"]["count"]:
            table += [deck.pop() for _ in range(count)]
        elif not matches:
            evening.play(NoMatchLeft)
        else:
            chosen = rng.choice(matches) if rng.random() < 0.8 else rng.sample(range(len(table)), size)
            cards = [table[index] for index in chosen]
            evening.play(CardsTaken, player=player, cards=cards)
            if matches_in(cards, size):
                won[player] += cards
                table = [card for index, card in enumerate(table) if index not in chosen]
            else:
                deck, won[player] = deck + won[player][: size - 1], won[player][size - 1 :]
                rng.shuffle(deck)
        evening.play(Layout, cards=table)
        assert (evening.scores, evening.view["cards_left"]) == ([len(pile) for pile in won], len(deck))
    assert not deck
    assert not matches_in(table, size)
