"""`gawp watch` on one short rendered game: as a file, with a sound track, and as a live stream."""

import errno
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp.capture._video import open_source
from gawp.cli.video._watch import parse_area
from gawp.common._messages import GawpError
from gawp.store._evidence import evidence_path
from synthetic.audio.sounds import VOICES, add_sound_track, scene
from synthetic.devices.microphones import remove_portaudio
from synthetic.devices.streams import MjpegServer, jpeg
from synthetic.videos.games import Game, Room

FPS = 10
RIGHT, WRONG = (["RYB", "YBR"], True, "bottom"), (["BBR", "RRB"], False, "left")
WATCH = [sys.executable, "-m", "gawp", "watch", "--json", "--no-sound"]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """The only pair lies for 3 s and is taken; then two other cards are, and no pair is left."""
    game = Game(1, Room(size=(640, 360), fps=FPS), grid=(2, 4))
    game.lay(["RYB", "YBR", "RRR", "RBY", "RRB", "BBR", "RYR", "RBR"])
    game.wait(3)
    game.take([0, 1], "bottom")
    game.wait(1.5)
    game.take([4, 5], "left")
    game.wait(4.5)
    return game.save(tmp_path_factory.mktemp("watch") / "game.mp4")


@pytest.fixture(scope="module")
def jpegs(clip):
    with open_source(str(clip)) as source:
        return [jpeg(frame.image) for frame in source]


@pytest.fixture
def watch(gawp):
    def watch(*arguments):
        status, out, _ = gawp("watch", "--json", *arguments)
        assert status == 0
        return [json.loads(line) for line in out.splitlines()]

    return watch


def only(name, events):
    return [event for event in events if event["event"] == name]


def verdicts(events):
    return [(sorted(take["cards"]), take["valid"], take["seat"]) for take in only("take", events)]


def with_sound(clip, folder, *calls):
    return add_sound_track(clip, scene(14, calls), folder / "sound.mp4")


def test_a_video_gives_every_event_and_replays_to_the_same_ones(watch, clip):
    events = watch(clip, "--missed-after", 1.5)
    assert [event["event"] for event in events] == [
        "table",
        "missed",
        "take",
        "table",
        "take",
        "table",
        "no_match",
    ]
    assert verdicts(events) == [RIGHT, WRONG]
    assert events[1]["match"] == [1, 2]
    assert watch(clip, "--missed-after", 1.5) == events


def test_the_same_clip_served_in_real_time_gives_the_same_verdicts(watch, clip, jpegs):
    with MjpegServer(jpegs, FPS) as server:
        live = watch(server.url, "--patience", 2, "--no-sound")
    recorded = watch(clip)
    assert verdicts(live) == verdicts(recorded) == [RIGHT, WRONG]
    final_colours = [
        [card["colours"] for card in only("table", run)[-1]["cards"]] for run in (live, recorded)
    ]
    assert final_colours[0] == final_colours[1]


def test_without_json_it_speaks_in_words(gawp, clip):
    status, out, err = gawp("watch", clip, "--missed-after", 1.5)
    assert (status, err) == (0, "")
    for words in (
        "You have missed a pair: 1 (red-yellow-blue) beats 2 (yellow-blue-red).",
        "A pair! The player at the bottom took",
        "Not a pair. The player at the left took",
        "There is no pair.",
    ):
        assert words in out


def test_threes_and_area_reach_the_referee(watch, clip):
    assert not any(take["valid"] for take in only("take", watch(clip, "--threes")))
    assert len(only("table", watch(clip, "--area", "0,0,0.5,1"))[0]["cards"]) == 4


def test_each_take_leaves_two_pictures(watch, clip):
    key = only("take", watch(clip))[0]["evidence"]
    before, after = (cv2.imread(str(evidence_path(key, side))) for side in ("before", "after"))
    assert cv2.absdiff(before, after).max() > 100


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failing_disk_is_said_once_and_costs_no_verdict(gawp, clip, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    status, out, err = gawp("watch", clip, "--json")
    assert status == 0
    assert verdicts(map(json.loads, out.splitlines())) == [RIGHT, WRONG]
    assert len(err.splitlines()) == 1
    assert os.strerror(code) in err


def test_a_sound_track_names_the_shouter_and_a_shout_alone_is_only_offered(watch, clip, tmp_path):
    video = with_sound(clip, tmp_path, (2.5, "ann-gawp"), (8.4, "ben-gawp"))
    events = watch(video, "--voices", VOICES)
    shouts = only("shout", events)
    assert [shout["player"] for shout in shouts] == ["Ann", "Ben"]
    assert shouts[0]["began"] == pytest.approx(2.5, abs=0.2)
    assert 0 < shouts[0]["t"] - shouts[0]["began"] < 1.2
    assert only("take", events)[0]["shout"]["player"] == "Ann"
    assert [offer["shout"]["player"] for offer in only("idle_shout", events)] == ["Ben"]
    assert verdicts(events) == [RIGHT, WRONG]
    assert not only("shout", watch(video, "--no-sound"))


@pytest.mark.parametrize(("options", "shouts"), [((), 2), (("--voices", VOICES), 1)])
def test_any_loud_burst_before_a_take_is_its_shout_and_offers_no_penalty(
    watch, clip, tmp_path, options, shouts
):
    events = watch(with_sound(clip, tmp_path, (2.5, "ann-go"), (8.4, "ben-go")), *options)
    assert [shout["player"] for shout in only("shout", events)] == [None] * shouts
    assert only("take", events)[0]["shout"]["t"] == pytest.approx(2.5, abs=0.2)
    assert not only("idle_shout", events)


def test_a_cut_off_video_keeps_its_verdicts(gawp, clip, tmp_path):
    whole = add_sound_track(clip, scene(14), tmp_path / "cut.mkv")
    os.truncate(whole, whole.stat().st_size * 3 // 4)
    status, out, err = gawp("watch", whole, "--json")
    assert (status, verdicts(map(json.loads, out.splitlines()))[0]) == (0, RIGHT)
    assert "is cut off" in err


def test_a_missing_microphone_does_not_stop_the_referee(gawp, jpegs, monkeypatch):
    remove_portaudio(monkeypatch)
    with MjpegServer(jpegs[:25], FPS) as server:
        status, out, err = gawp("watch", server.url, "--json", "--patience", 1)
    assert (status, json.loads(out.splitlines()[0])["event"]) == (0, "table")
    assert "Going on without sound" in err
    assert "640 × 360, MJPG" in err


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it


@contextmanager
def watching(jpegs, stdin=subprocess.DEVNULL):
    """A real process on a still table, from its first event on."""
    with (
        MjpegServer(jpegs[:20], FPS, loop=True) as server,
        subprocess.Popen(
            [*WATCH, server.url, "--voices", VOICES, "--missed-after", "3"],
            stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            preexec_fn=heed_ctrl_c if os.name == "posix" else None,
        ) as process,
    ):  # fmt: skip
        try:
            assert json.loads(process.stdout.readline())["event"] == "table"
            yield process
        finally:
            with suppress(OSError):
                process.kill()


def test_a_closed_pipe_ends_it_quietly(jpegs):
    with watching(jpegs) as process:
        process.stdout.close()
        assert process.wait(60) == 141
        assert b"Error" not in process.stderr.read()


if os.name == "posix":  # Windows has no pseudo-terminal for a test to type into

    def test_a_key_is_a_shout_and_ctrl_c_puts_the_terminal_back(jpegs):
        import termios

        keyboard, terminal = os.openpty()
        settings = termios.tcgetattr(terminal)
        with watching(jpegs, terminal) as process:
            os.write(keyboard, b"2")
            shout = next(event for event in map(json.loads, process.stdout) if event["event"] == "shout")
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert b"Traceback" not in process.stderr.read()
        assert shout["player"] == "Ben"
        assert termios.tcgetattr(terminal) == settings
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.mp4"], "absent.mp4: no such file"),
        ([Path(__file__).parents[2] / "fixtures/photos/plain.jpg"], "is a photo"),
        (["x.mp4", "--area", "0,0,1"], "four numbers"),
        (["x.mp4", "--area", "100,100,400,300"], "fractions"),
        (["x.mp4", "--area", "0,0,nan,1"], "fractions"),
        (["x.mp4", "--missed-after", "-1"], "--missed-after -1"),
        (["x.mp4", "--missed-after", "nan"], "--missed-after nan"),
        (["x.mp4", "--voices", "nowhere"], "nowhere: no such folder"),
    ],
)
def test_bad_input_gets_one_line(gawp, arguments, cause):
    status, out, err = gawp("watch", *arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


@given(
    st.text() | st.lists(st.floats(-0.1, 1) | st.floats(), max_size=5).map(lambda xs: ", ".join(map(str, xs)))
)
def test_any_area_is_refused_or_lies_in_the_picture(text):
    with suppress(GawpError):
        x, y, width, height = parse_area(text)
        assert 0 <= x < x + width + 1e-9 <= 1.02
        assert 0 <= y < y + height + 1e-9 <= 1.02
