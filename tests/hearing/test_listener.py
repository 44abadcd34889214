import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gawp.common._messages import GawpError
from gawp.hearing._enrolment import Voice
from gawp.hearing._listener import Listener
from gawp.hearing._spectra import RATE
from gawp.store._voices import load_voices
from synthetic.audio.acoustics import at_level, mix, slap
from synthetic.audio.sounds import VOICES, recording, scene
from synthetic.audio.speech import hasten

ENROLLED = load_voices(VOICES)
CALLS = [(3, "ann-gawp"), (5, "ben-stop"), (7, "ben-gawp"), (9, "ann-stop"), (11, "ann-go"), (13, "ben-go")]
EVENING = scene(15, CALLS)


def hear(sound, voices=ENROLLED, rate=RATE):
    listener = Listener(voices)
    return listener.push(sound, rate) + listener.finish()


def shouts(bursts):
    return [(round(burst.t), burst.player) for burst in bursts if burst.gawp]


def test_gawp_is_named_and_other_cries_stay_unnamed_candidates():
    bursts = hear(EVENING)
    assert shouts(bursts) == [(3, "Ann"), (7, "Ben")]
    assert [burst.t for burst in bursts] == pytest.approx([t for t, _ in CALLS], abs=0.2)
    assert {burst.player for burst in bursts if not burst.gawp} == {None}


def test_the_word_is_known_with_nobody_enrolled():
    assert shouts(hear(EVENING, [])) == [(3, None), (7, None)]


def test_a_player_who_has_not_enrolled_is_heard_and_not_taken_for_another():
    assert shouts(hear(scene(5, [(3, "stranger-gawp")]))) == [(3, None)]


def test_other_words_need_not_be_enrolled():
    voices = [Voice(voice.player, voice.gawps) for voice in ENROLLED]
    assert shouts(hear(EVENING, voices)) == [(3, "Ann"), (7, "Ben")]


def test_a_player_who_says_it_their_own_way_is_known_by_their_recordings():
    own_way = Voice("Ben", ENROLLED[1].others[1:], ENROLLED[1].others[:1])
    assert shouts(hear(scene(8, [(3, "voices/Ben/other-2"), (6, "ben-go")]), [own_way])) == [(3, "Ben")]


@pytest.mark.parametrize("gain", [0.05, 6], ids=["faint", "clipping"])
def test_the_microphones_level_does_not_matter(gain):
    assert shouts(hear(np.clip(EVENING * gain, -1, 1))) == [(3, "Ann"), (7, "Ben")]


@pytest.mark.parametrize("rate", [22050, 44100, 48000, 96000])
def test_any_sample_rate_is_heard(rate):
    assert shouts(hear(hasten(EVENING[: 9 * RATE], RATE / rate), rate=rate)) == [(3, "Ann"), (7, "Ben")]


@pytest.mark.parametrize("rate", [8000, 11025])
def test_a_narrow_band_is_heard_though_it_may_lose_the_name(rate):
    sound = scene(9, [(3, "ann-gawp"), (7, "ben-gawp")])
    ann, ben = shouts(hear(hasten(sound, RATE / rate), rate=rate))
    assert ann in [(3, "Ann"), (3, None)]
    assert ben in [(7, "Ben"), (7, None)]


@settings(max_examples=8)
@given(st.lists(st.integers(0, 5 * RATE), max_size=30).map(sorted))
def test_how_the_sound_is_cut_into_pieces_changes_nothing(cuts):
    sound, listener = EVENING[: 5 * RATE], Listener(ENROLLED)
    bursts = [burst for piece in np.split(sound, cuts) for burst in listener.push(piece, RATE)]
    assert bursts == hear(sound) != []


def test_a_shout_is_given_within_a_second_of_its_start():
    assert shouts(Listener(ENROLLED).push(EVENING[: 4 * RATE], RATE)) == [(3, "Ann")]


def test_shouts_at_the_very_start_and_end_are_heard():
    sound = scene(4.45, [(0, "ben-gawp"), (4, "ben-gawp")], talking=False)
    assert shouts(hear(sound)) == [(0, "Ben"), (4, "Ben")]


def test_two_players_at_once_give_one_burst():
    assert len(hear(scene(5, [(3, "ann-gawp"), (3.15, "ben-gawp")]))) == 1


def test_talk_and_knocks_are_no_bursts_even_from_the_first_second():
    assert hear(scene(12, [(5, slap(np.random.default_rng(0)))]), []) == []


def test_a_long_cry_is_one_burst_timed_from_its_start():
    times = np.arange(2 * RATE) / RATE
    cry = np.sin(2 * np.pi * 700 * times) * (1 + 0.2 * np.sin(7 * times))
    assert [round(burst.t, 1) for burst in hear(scene(8, [(3, cry)]))] == [3.0]


def test_the_referees_own_voice_is_no_shout_and_leaves_it_no_deafer():
    sound, listener, bursts = scene(15, [(6, "ben-gawp"), (12, "ann-gawp")]), Listener(ENROLLED), []
    for t in (3, 4.5, 7, 8):
        mix(sound, t, at_level(recording("talk"), -8))
    for second, piece in enumerate(np.split(sound, 15)):
        listener.muted = 3 <= second <= 10
        bursts += listener.push(piece, RATE)
    assert [(round(burst.t), burst.player) for burst in bursts] == [(12, "Ann")]


@pytest.mark.parametrize("value", [0, 1, np.nan, np.inf, 1e30])
def test_silence_and_broken_samples_pass_harmlessly(value):
    sound = np.concatenate([np.full(RATE, value, np.float32), EVENING[: 5 * RATE]])
    assert shouts(hear(sound)) == [(4, "Ann")]


def test_an_impossible_rate_is_refused():
    with pytest.raises(GawpError, match="0 samples a second"):
        hear(EVENING, rate=0)
