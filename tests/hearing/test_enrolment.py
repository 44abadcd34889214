import numpy as np
import pytest

from gawp.common._messages import GawpError
from gawp.hearing._enrolment import CALM, CLIPPING, check_sample, measure_talk, split_samples
from gawp.hearing._spectra import RATE
from synthetic.audio.sounds import recording, scene

SHOUT = scene(2, [(0.7, "ann-gawp")], talking=False)


@pytest.mark.parametrize(
    ("sound", "warnings"),
    [
        (SHOUT, ()),
        (recording("ann-gawp"), ()),
        (SHOUT / np.abs(SHOUT).max(), ()),
        (np.clip(SHOUT * 8, -1, 1), (CLIPPING,)),
        (np.clip(SHOUT * 8, -1, 1) / 3, (CLIPPING,)),
        (SHOUT / 6, (CALM,)),
    ],
    ids=["good", "trimmed", "normalised", "clipped", "clipped and then turned down", "calm"],
)
def test_warnings(sound, warnings):
    assert check_sample(sound, RATE).warnings == warnings


def test_the_players_own_talk_decides_what_is_calm():
    talk = scene(4)
    assert check_sample(SHOUT / 10, RATE, measure_talk(talk / 10, RATE)).warnings == ()
    assert check_sample(SHOUT, RATE, measure_talk(talk * 8, RATE)).warnings == (CALM,)


def test_a_recording_of_several_shouts_gives_each():
    assert len(split_samples(scene(7, [(t, "ben-gawp") for t in (1, 2.5, 5)], talking=False), RATE)) == 3


@pytest.mark.parametrize("sound", [np.zeros(0), np.zeros(RATE), scene(2, talking=False) * 30])
def test_a_recording_with_no_word_is_refused(sound):
    with pytest.raises(GawpError, match="no shout"):
        check_sample(sound, RATE)


def test_a_recording_past_the_limit_is_refused():
    with pytest.raises(GawpError, match="limit is 60 seconds"):
        check_sample(np.zeros(61 * RATE), RATE)
