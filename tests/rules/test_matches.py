"""Pairs, threes and verdicts, against the leaflet's rule stated naively."""

from itertools import pairwise, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import Card, GawpError, find_pairs, find_threes
from gawp.rules.cards._cards import FACES
from gawp.rules.cards._matches import has_match
from gawp.rules.cards._verdicts import judge

BEATS = {("R", "Y"), ("Y", "B"), ("B", "R")}


def beats(winner, loser):
    return all(inks in BEATS for inks in zip(winner.colours, loser.colours, strict=True))


def chains(cards, size):
    """Index tuples in which each card beats the next; a three once, from its lowest index."""
    return [
        places
        for places in permutations([place for place, card in enumerate(cards) if card], size)
        if all(beats(cards[a], cards[b]) for a, b in pairwise(places))
        and (size == 2 or places[0] == min(places))
    ]


@pytest.mark.parametrize(("size", "find"), [(2, find_pairs), (3, find_threes)])
def test_every_two_and_every_three_faces(size, find):
    matches = 0
    for cards in product(FACES, repeat=size):
        expected, verdict = chains(cards, size), judge(cards)
        assert find(cards) == expected
        assert has_match(cards, size) == verdict.valid == bool(expected)
        if expected:
            assert verdict.order == expected[0]
            matches += 1
    assert matches == 54  # 27 pairs either way round; 9 threes in 6 orders


def test_which_card_beats_which():
    assert all(a.beats(b) == beats(a, b) for a, b in product(FACES, repeat=2))


@given(st.lists(st.sampled_from(FACES) | st.none(), max_size=24))
def test_whole_tables_with_duplicates_and_unread_cards(cards):
    assert find_pairs(cards) == chains(cards, 2)
    assert find_threes(cards) == chains(cards, 3)
    for size in (2, 3):
        assert has_match(filter(None, cards), size) == bool(chains(cards, size))


@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ("YBB RYY", "outer: red beats yellow; middle: yellow beats blue; inner: yellow beats blue"),
        ("RYB YRR", "middle: yellow does not beat red"),
        ("RYY YBB BRY", "inner: blue does not beat yellow"),
    ],
)
def test_the_reason_names_each_rectangle_that_decides(cards, why):
    assert judge([Card(text) for text in cards.split()]).why == why


@pytest.mark.parametrize("count", [0, 1, 4])
def test_only_two_or_three_cards_can_be_judged(count):
    with pytest.raises(GawpError, match=f"not {count}"):
        judge(FACES[:count])
