"""Hints, the closing summary, best times and settings."""

import json
from collections import Counter

import pytest

from gawp.rules.cards._cards import FACES, beaten_by
from gawp.rules.cards._matches import PATTERNS, pattern_of
from gawp.rules.game._summary import record_seconds, record_terms
from gawp.rules.terms._moves import AskAny, AskHint, CardsTaken, Finish, Layout, NoMatchLeft, Shout
from gawp.rules.terms._settings import GAMES, Settings, describe, next_game
from synthetic.videos.players import Evening

PAIR, SOLID_PAIR, FILLER = ("RYY", "YBB"), ("RRR", "YYY"), ("RYB",) * 13


def dealt(game="basic", **settings):
    evening = Evening(game, **settings)
    evening.play(Layout, cards=PAIR + FILLER)
    return evening


def test_a_pair_always_shares_a_pattern():
    assert all(pattern_of(face.colours) == pattern_of(beaten_by(face.colours)) for face in FACES)
    assert Counter(pattern_of(face.colours) for face in FACES) == dict.fromkeys(PATTERNS, 6) | {"AAA": 3}
    assert all(pattern_of(pattern.example) == key for key, pattern in PATTERNS.items())


def test_hints_come_in_steps():
    evening = dealt(hint_after=10, hint_step=5)
    assert evening.wait(9.9) == []
    steps = [(evening.wait(5)[0].text, evening.view["hint"]["cards"]) for _ in range(4)]
    assert steps == [
        ("There is a pair.", []),
        ("Look for cards with middle and inner alike.", []),
        ("One card is red-yellow-yellow.", [0]),
        ("The pair is red-yellow-yellow and yellow-blue-blue.", [0, 1]),
    ]
    assert evening.game.due is None
    evening.play(CardsTaken, player=0, cards=PAIR)
    assert evening.view["hint"] is None


def test_hints_can_be_off_and_still_be_asked_for():
    evening = dealt(hint_after=None)
    assert evening.wait(1000) == []
    (call,) = evening.play(AskHint)
    assert call.text == "There is a pair."
    assert "RYY" not in json.dumps(call.to_json())


def test_no_hint_interrupts_a_shout():
    evening = dealt(hint_after=3)
    evening.play(Shout, player=0)
    assert evening.wait(4) == []


@pytest.mark.parametrize(
    ("cards", "answer"),
    [
        ((*PAIR, None), "Yes, there is a pair."),
        (("RRR", "RRR"), "No, there is no pair."),
        (("RRR", None), "I can't tell: I can't read card 2."),
        ((), "I can't see any cards."),
    ],
)
def test_are_there_any(cards, answer):
    evening = Evening()
    evening.play(Layout, cards=cards)
    assert evening.play(AskAny)[0].text == answer


def test_the_summary_gives_reaction_times_and_missed_patterns():
    evening = dealt(players=2)
    evening.play(Shout, after=4, player=0)
    evening.play(CardsTaken, after=2, player=0, cards=PAIR)
    evening.play(Layout, after=3, cards=SOLID_PAIR + FILLER)
    evening.wait(21)  # a hint: both have missed it
    evening.play(CardsTaken, player=0, cards=SOLID_PAIR, reached=evening.now)
    evening.play(Finish)
    summary = evening.view["summary"]
    ann, bob = summary["players"]
    assert (summary["winners"], summary["complete"]) == ([0], False)
    assert (ann["right"], ann["fastest"], ann["typical"], ann["misses_most"]) == (
        2,
        4,
        12.5,
        "all one colour",
    )
    assert {row["pattern"]: row["missed"] for row in bob["patterns"] if row["missed"]} == {"AAA": 1, "ABB": 1}


def test_best_times_compare_only_finished_games_of_a_kind():
    def solitaire(seconds, ending=NoMatchLeft, game="solitaire_1"):
        evening = dealt(game, deck_size=15)
        evening.play(CardsTaken, after=seconds, cards=PAIR)
        evening.play(ending)
        return evening.game

    games = [solitaire(9), solitaire(5), solitaire(1, Finish), solitaire(2, game="basic")]
    assert [record_seconds(game) for game in games] == [9, 5, None, None]
    terms = [record_terms(game.settings) for game in (*games[:2], dealt("solitaire_1").game)]
    assert terms[0] == terms[1] != terms[2]


def test_the_deal_passes_to_the_right():
    settings = Settings(players=("Ann", "Bob", "Cat"), dealer_plays=False)
    assert (next_game(settings).dealer, next_game(settings).playing) == (2, (0, 1))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"game": "sudden_death", "players": list("ABCDEFG")}, "Sudden Death is for 2 to 6 players, not 7"),
        ({"players": ["A", "B"], "dealer_plays": False}, "Basic is for 2 to 8 players, not 1"),
        ({"game": "solitaire_2", "players": []}, "one player"),
        ({"players": ["A", "B"], "dealer": 2}, "the dealer must be one of the players"),
    ],
)
def test_impossible_settings_are_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        Settings(**fields)


def test_every_house_rule_is_offered_for_some_game():
    offered = {rule["name"] for game in GAMES for rule in describe(game)}
    not_rules = {"game", "players", "dealer", "seating", "deck_size", "deck_counted", "shouts_in_use"}
    assert set(Settings.model_fields) - offered == not_rules
