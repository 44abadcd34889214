import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gawp.common._messages import GawpError
from gawp.hearing._enrolment import check_sample
from gawp.hearing._spectra import RATE
from gawp.store._voices import forget_voice, load_voices, save_sample, voices_folder
from synthetic.audio.sounds import VOICES, recording, write_sound

SAMPLE = check_sample(recording("ann-gawp"), RATE)


def test_any_name_is_kept_whole_in_a_safe_folder_of_its_own():
    names = ["Ann", "ann", "../../up", "CON", "a/b\\c:d", "<img onerror=x>", "桌", "Zoë.", "..", "x" * 100]
    for name in names:
        save_sample(name, "gawp", SAMPLE)
    assert [voice.player for voice in load_voices()] == sorted(names)
    folders = [folder.name for folder in voices_folder().iterdir()]
    assert len(folders) == len(names)
    assert all(name.isascii() and name.replace("-", "").isalnum() and name.islower() for name in folders)


def test_samples_add_up_and_a_voice_can_be_forgotten():
    for player, word in (("Ann", "gawp"), ("Ann", "gawp"), ("Ann", "other"), ("Ben", "gawp")):
        save_sample(player, word, SAMPLE)
    assert [(len(voice.gawps), len(voice.others)) for voice in load_voices()] == [(2, 1), (1, 0)]
    assert load_voices()[0].gawps[0] == pytest.approx(SAMPLE.samples, abs=1e-4)
    assert (forget_voice("Ann"), forget_voice("Ann"), forget_voice("..")) == (True, False, False)
    assert [voice.player for voice in load_voices()] == ["Ben"]


@pytest.mark.parametrize("name", ["", "  ", "x" * 101])
def test_an_impossible_name_is_refused(name):
    with pytest.raises(GawpError, match="1 to 100 characters"):
        save_sample(name, "gawp", SAMPLE)


@pytest.mark.parametrize(("text", "cause"), [('{"version": 2, "who": 1}', "newer Gawp"), ("{", "damaged")])
def test_a_newer_or_damaged_voice_is_reported_and_never_written_to(text, cause):
    save_sample("Ann", "gawp", SAMPLE)
    (label,) = voices_folder().glob("*/voice.json")
    label.write_text(text)
    save_sample("Ben", "gawp", SAMPLE)
    warnings = []
    assert [voice.player for voice in load_voices(warn=warnings.append)] == ["Ben"]
    assert cause in warnings[0]
    with pytest.raises(GawpError, match=cause):
        save_sample("Ann", "gawp", SAMPLE)
    assert (label.read_text(), len(list(label.parent.iterdir()))) == (text, 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.binary()
    | st.dictionaries(st.sampled_from(["version", "player"]), st.integers() | st.text() | st.none())
    .map(json.dumps)
    .map(str.encode)
)
def test_any_label_gives_a_voice_or_a_warning(data):
    if not voices_folder().exists():
        save_sample("Ann", "gawp", SAMPLE)
    next(voices_folder().glob("*/voice.json")).write_bytes(data)
    warnings = []
    assert len(load_voices(warn=warnings.append)) + len(warnings) == 1


def test_a_folder_as_people_make_it_is_used_as_far_as_it_can_be(tmp_path):
    folder, warnings = shutil.copytree(VOICES, tmp_path / "voices"), []
    (folder / ".DS_Store").touch()
    (folder / "Ann" / "._gawp-1.flac").touch()
    (folder / "Ann" / "gawp-4.wav").write_text("not sound")
    write_sound(folder / "Zoë" / "Gawp 1.M4A", recording("stranger-gawp") / 8, "aac", 48000)
    voices = load_voices(folder, warnings.append)
    assert [(voice.player, len(voice.gawps)) for voice in voices] == [("Ann", 3), ("Ben", 3), ("Zoë", 1)]
    assert len(warnings) == 2
    assert "gawp-4.wav: not a sound recording" in warnings[0]
    assert "Zoë: That sounded calm" in warnings[1]


def test_a_given_folder_must_hold_a_voice(tmp_path):
    with pytest.raises(GawpError, match="a folder for each player"):
        load_voices(tmp_path)
