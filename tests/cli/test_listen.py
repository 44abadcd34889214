import json
import os

import numpy as np
import pytest

from gawp.store._voices import load_voices
from synthetic.audio.acoustics import at_level, mix
from synthetic.audio.sounds import FOLDER, VOICES, add_sound_track, recording, scene, write_sound
from synthetic.devices.microphones import FakeSoundDevice, remove_portaudio
from synthetic.videos.games import Game, Room

EVENING = scene(9, [(3, "ann-gawp"), (5, "ben-stop"), (7, "ben-gawp")])


def heard(out):
    events = [json.loads(line) for line in out.splitlines()]
    assert all(list(event) == ["event", "t", "player"] and event["event"] == "shout" for event in events)
    return [(pytest.approx(event["t"], abs=0.2), event["player"]) for event in events]


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.flac", "flac", 16000, "mono"),
        ("Abend 桌.wav", "pcm_s24le", 48000, "stereo"),
        ("a.wav", "pcm_u8", 22050, "mono"),
        ("a.wav", "pcm_f32le", 44100, "5.1"),
        ("a.m4a", "aac", 44100, "stereo"),
        ("a.mp3", "mp3", 48000, "stereo"),  # PyAV 19.2 fails to write this one at 44,100 Hz
        ("a.webm", "libopus", 48000, "mono"),
    ],
)
def test_recordings_as_people_have_them(gawp, tmp_path, name, codec, rate, layout):
    path = write_sound(tmp_path / name, EVENING, codec, rate, layout)
    status, out, err = gawp("listen", path, "--voices", VOICES, "--json")
    assert (status, heard(out), err) == (0, [(3, "Ann"), (7, "Ben")], "")


def test_with_no_voices_any_loud_burst_is_a_shout(gawp, tmp_path):
    path = write_sound(tmp_path / "a.flac", EVENING)
    assert heard(gawp("listen", path, "--json")[1]) == [(3, None), (5, None), (7, None)]
    assert "Somebody shouts GAWP!" in gawp("listen", path)[1]


def test_a_videos_sound_is_timed_from_its_first_picture(gawp, tmp_path):
    game = Game(room=Room(size=(64, 48), fps=2))
    game.wait(11)
    silent = game.save(tmp_path / "silent.mp4")
    late = add_sound_track(silent, EVENING, tmp_path / "late.mp4", delay=1.5)
    assert heard(gawp("listen", late, "--voices", VOICES, "--json")[1]) == [(4.5, "Ann"), (8.5, "Ben")]
    assert gawp("listen", silent) == (2, "", f"gawp: {silent}: it has no sound track\n")


def test_a_cut_off_recording_gives_what_it_has(gawp, tmp_path):
    path = write_sound(tmp_path / "a.flac", EVENING)
    os.truncate(path, path.stat().st_size // 2)
    assert heard(gawp("listen", path, "--voices", VOICES, "--json")[1]) == [(3, "Ann")]


def test_the_microphone_is_heard_until_it_stops(gawp, monkeypatch):
    FakeSoundDevice(EVENING, monkeypatch)
    status, out, err = gawp("listen", "--voices", VOICES, "--json")
    assert (status, heard(out)) == (2, [(3, "Ann"), (7, "Ben")])
    assert "the microphone has stopped" in err


def test_players_are_enrolled_from_recordings_and_forgotten(gawp, tmp_path):
    memo = scene(6, [(2 * n - 1, f"voices/Ann/gawp-{n}") for n in (1, 2, 3)], talking=False)
    assert gawp("listen", "--enrol", "Ann", write_sound(tmp_path / "memo.flac", memo))[1:] == (
        "Learnt 3 shouts of Ann.\n",
        "",
    )
    assert gawp("listen", "--enrol", "Ann", "--other", FOLDER / "ann-go.flac")[0] == 0
    assert [(len(voice.gawps), len(voice.others)) for voice in load_voices()] == [(3, 1)]
    evening = write_sound(tmp_path / "a.flac", EVENING)
    assert heard(gawp("listen", evening, "--json")[1]) == [(3, "Ann"), (7, None)]
    assert gawp("listen", "--forget", "Ann")[0] == 0
    assert load_voices() == []


def test_enrolling_at_the_microphone_asks_again_after_a_calm_shout(gawp, monkeypatch):
    words = ["gawp", "gawp", "gawp", "stop", "go", "go"]
    shouts = scene(19, [(3.3 + 2.5 * n, f"ann-{word}") for n, word in enumerate(words)], talking=False)
    mix(shouts, 0.8, at_level(recording("ann-gawp"), -32))
    FakeSoundDevice(np.concatenate([scene(4), shouts]), monkeypatch)
    status, out, _ = gawp("listen", "--enrol", "Ann")
    assert (status, out.count("Now shout: GAWP!"), out.count("sounded calm")) == (0, 4, 1)
    assert [(len(voice.gawps), len(voice.others)) for voice in load_voices()] == [(3, 3)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "libportaudio2"),
        (["absent.wav"], "absent.wav: no such file"),
        ([FOLDER], str(FOLDER)),
        ([FOLDER / "README.md"], "README.md: not a sound recording"),
        ([os.devnull], "not a sound recording"),
        ([FOLDER / "talk.flac", "--voices", VOICES / "Ann"], "a folder for each player"),
        (["--forget", "Nobody"], "nobody called Nobody"),
        (["--other"], "goes with --enrol"),
    ],
)
def test_bad_input_gets_one_line(gawp, monkeypatch, arguments, cause):
    remove_portaudio(monkeypatch)
    status, out, err = gawp("listen", *arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
