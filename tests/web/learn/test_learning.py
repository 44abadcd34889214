"""The lesson, the practice tables and their routes."""

from itertools import product
from random import Random

import pytest
from starlette.testclient import TestClient

import gawp
from gawp.rules.cards._cards import FACES
from gawp.rules.cards._matches import PATTERNS, pattern_of
from gawp.store._log import Log
from gawp.web._joining import Invitation
from gawp.web._site import build_app
from gawp.web.learn._coaching import explain, swapped
from gawp.web.learn._lesson import LESSON
from gawp.web.learn._practice import deal_puzzle
from gawp.web.learn._site import MAX_CARDS
from tests.web.core.tally.game import tally_site


def test_each_question_has_one_right_answer_and_it_completes_a_true_match():
    for question in LESSON:
        (right,) = [choice for choice in question.choices if choice.explanation.right]
        cards = [card.replace("?", right.value) for card in question.cards]
        if any("?" in card for card in question.cards) and " " not in cards[-1]:
            find = gawp.find_threes if len(cards) == 3 else gawp.find_pairs
            assert find([gawp.Card.parse(card) for card in cards])


def test_the_lesson_teaches_both_hints_by_their_wrong_answers():
    wrong = [
        each.explanation.text
        for question in LESSON
        for each in question.choices
        if not each.explanation.right
    ]
    assert any("patterns differ" in text for text in wrong) and any("swapped" in text for text in wrong)


def test_what_the_coach_says_of_any_two_cards_is_true():
    assert swapped("RYY", "YRR") and swapped("RYB", "RBY") and not swapped("RRR", "YYY")
    for first, second in product(FACES, repeat=2):
        said, is_pair = explain([first, second]), first.beats(second) or second.beats(first)
        alike = pattern_of(first.colours) == pattern_of(second.colours)
        assert said.right == is_pair
        assert ("patterns differ" in said.text) == (not alike)
        assert ("swapped" in said.text) == swapped(first.colours, second.colours)
        assert ("Twins" in said.text) == (first == second)


@pytest.mark.parametrize(("size", "count"), [(2, 6), (2, 15), (2, MAX_CARDS), (3, 6), (3, MAX_CARDS)])
def test_every_table_is_full_and_holds_one_match(size, count):
    dice, patterns = Random(0), set()
    for _ in range(60):
        puzzle = deal_puzzle(size, count, [], None, dice)
        find = gawp.find_threes if size == 3 else gawp.find_pairs
        assert (len(puzzle.cards), find(list(map(gawp.Card, puzzle.cards)))) == (count, [puzzle.match])
        assert {pattern_of(puzzle.cards[index]) for index in puzzle.match} == {puzzle.pattern}
        patterns.add(puzzle.pattern)
    assert patterns == set(PATTERNS)


@pytest.mark.parametrize("missed", PATTERNS)
def test_a_missed_pattern_comes_back_on_every_other_table(missed):
    dice, last, dealt = Random(0), missed, []
    for _ in range(6):
        dealt.append(last := deal_puzzle(2, 9, [missed], last, dice).pattern)
    assert [pattern == missed for pattern in dealt] == [False, True] * 3


def test_a_phone_needs_the_token_and_bad_questions_get_a_cause():
    with Log.open("tally") as log:
        app = build_app(tally_site(log), Invitation("192.168.1.2", "TOKEN", 8640))
        phone = TestClient(app, "http://192.168.1.2:8640", client=("192.168.1.77", 5000))
        assert phone.get("/learn/").status_code == 403
        assert "Learn Gawp" in phone.get("/join/TOKEN/learn/").text
        assert phone.get("/join/TOKEN/learn/judge?cards=YBB,RYY").json()["cards"] == ["RYY", "YBB"]
        for path, cause in {
            "judge?cards=RYY": "two or three cards",
            "judge?cards=RYY,RGB": "not a card",
            "deal?count=1000": "Check count",
            "deck.pdf?paper=a0": "Check paper",
        }.items():
            answer = phone.get(f"/join/TOKEN/learn/{path}")
            assert (answer.status_code, cause in answer.json()["error"]) == (400, True)
