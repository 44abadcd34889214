import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import GawpError
from gawp.review._seats import find_players, parse_seat


@pytest.mark.parametrize(
    ("arms", "names"),
    [
        ([265, 77, 77, 75, 31, 69, 86, 26, 67, 275], ["top", "right", "left"]),
        ([350, 10, 340, 185], ["top", "bottom"]),
        ([345, 25, 30, 70, 80, 95, 275], ["top", "right", "left"]),  # the top player's hands are far apart
        ([325, 330, 30, 35, 90, 180], ["top left", "top right", "right", "bottom"]),
        ([270, 260], ["left", "others"]),
        ([], ["top", "others"]),
    ],
)
def test_the_seats_that_were_used_are_found(arms, names):
    assert [player.name for player in find_players(arms, 2, 8)] == names


@given(st.lists(st.floats(0, 359.9), max_size=40), st.sampled_from([(1, 1), (2, 6), (2, 8)]))
def test_any_arms_give_players_that_the_game_allows(arms, limits):
    players = find_players(arms, *limits)
    assert limits[0] <= len({player.name for player in players}) == len(players) <= limits[1]


def test_a_seat_is_a_side_a_corner_or_degrees():
    assert [parse_seat(text) for text in (" Left", "top-right", "135°", "-90", "360")] == [
        270,
        45,
        135,
        270,
        0,
    ]
    for text in ("north", "nan", "inf", "900", ""):
        with pytest.raises(GawpError, match="is not a seat"):
            parse_seat(text)
