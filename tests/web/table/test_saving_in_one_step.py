"""Saving, replacing, ruling and deleting, with trouble at each of their steps in turn."""

from itertools import count

import pytest

from tests.web.table.disks import TROUBLES, Disk
from tests.web.table.laptop import Laptop
from tests.web.table.saved_games import CASTS, SavedGames, save_a_past_game

FEWEST_STEPS = 3


@pytest.fixture
def disk():
    with Disk().attached() as disk:
        yield disk


@pytest.fixture
def games(disk, reviewed_twice):
    save_a_past_game()
    page = Laptop()
    yield SavedGames(page, disk, *reviewed_twice)
    page.close()


def each_step(disk, trouble):
    """Yield numbers of steps, until the work has been done in fewer."""
    for after in count():
        yield after
        if not disk.struck:
            assert after >= FEWEST_STEPS or trouble == "locked"
            return


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_first_review_is_saved_whole_or_not_at_all(games, disk, trouble):
    for after in each_step(disk, trouble):
        while len(games.listed()) > 1:
            games.delete(0)
        games.review(CASTS[0], trouble, after)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_second_review_replaces_the_first_or_leaves_it_whole(games, disk, trouble):
    games.review(CASTS[1])
    for after in each_step(disk, trouble):
        games.review(CASTS[after % 2], trouble, after)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_game_is_deleted_with_its_footage_or_stays_whole(games, disk, trouble):
    for after in each_step(disk, trouble):
        games.review(CASTS[0])
        games.delete(0, trouble, after)


@pytest.mark.parametrize("trouble", ["full", "locked", "kill"])
@pytest.mark.parametrize("which", [0, 2], ids=["reviewed", "past"])
def test_a_ruling_is_saved_or_refused_and_outlasts_a_second_review(games, disk, which, trouble):
    games.review(CASTS[0])
    for after in each_step(disk, trouble):
        games.rule(which, 0, trouble, after)
    games.review(CASTS[1])
