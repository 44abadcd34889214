"""Voices that are learnt from play."""

import numpy as np

from gawp.hearing._evening import Claim, EveningVoices
from gawp.hearing._listener import Burst

VOICE = np.ones(3)


def learnt(bursts, *games):
    evening = EveningVoices()
    for burst in bursts:
        evening.hear(burst)
    for game, claims in games:
        evening.follow(game, claims)
    return {player: len(samples) for player, samples in evening.samples().items()}


def test_the_one_shout_before_a_take_is_the_takers():
    bursts = [Burst(t, None, True, VOICE) for t in (1, 11, 21)]
    assert learnt(bursts, (1, [Claim("Ann", 0, 3), Claim("Ben", 10, 13), Claim("Ben", 30, 33)])) == {
        "Ann": 1,
        "Ben": 1,
    }


def test_a_shout_that_may_be_anothers_teaches_nothing():
    for bursts in (
        [Burst(1, None, True, VOICE), Burst(2, None, False)],  # two cries
        [Burst(1, None, True, None)],  # two at once
        [Burst(1, "Ben", True, VOICE)],
    ):
        assert learnt(bursts, (1, [Claim("Ann", 0, 3)])) == {}


def test_a_ruling_moves_a_sample_and_earlier_games_keep_theirs():
    bursts = [Burst(t, None, True, VOICE) for t in (1, 11)]
    games = (1, [Claim("Ann", 0, 3)]), (2, [Claim("Ann", 10, 13)]), (2, [Claim("Ben", 10, 13)])
    assert learnt(bursts, *games) == {"Ann": 1, "Ben": 1}
