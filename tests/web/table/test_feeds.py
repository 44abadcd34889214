"""What `--source` names, as the page's camera."""

from itertools import islice, takewhile

import numpy as np
import pytest

from gawp.capture._frames import Frame
from gawp.cli._app import run
from gawp.referee._referee import RefereeCore
from gawp.web.table._clock import Clock
from gawp.web.table._demo import VIDEO
from gawp.web.table._feeds import SourceFeed
from synthetic.devices.streams import MjpegServer


def everything(_):
    return True


def test_a_recording_waits_for_the_game_and_starts_again_with_the_next():
    clock, playing = Clock(), []
    clock.reach = lambda t: setattr(clock, "now", lambda: t)
    feed = SourceFeed(clock, str(VIDEO), lambda: bool(playing))
    frames = feed.frames(everything)
    first, waiting = next(frames), next(frames)
    assert waiting.image is first.image
    playing.append(True)
    later = next(islice(frames, 65, None))
    assert later.t - waiting.t == pytest.approx(66 / 15)
    assert not np.array_equal(later.image, first.image)
    feed.cue(0)
    again = next(frames)
    assert np.array_equal(again.image, first.image)
    assert again.t > later.t
    feed.close()
    assert not list(frames)


def test_a_recording_is_resumed_after_a_run_up_and_its_end_is_noticed():
    clock, waited_at = Clock(), []
    feed = SourceFeed(clock, str(VIDEO), lambda: True)
    clock.reach = lambda t: waited_at.append(feed.position)
    feed.cue(45)
    positions = [feed.position for _ in takewhile(lambda _: not feed.ended, feed.frames(everything))]
    feed.close()
    assert (positions[0], waited_at[0]) == (pytest.approx(35, abs=0.1), pytest.approx(45, abs=0.1))
    assert positions == sorted(positions)


def test_a_stream_is_stamped_by_the_clock_of_a_resumed_game():
    pictures = [np.full((48, 64, 3), shade, np.uint8) for shade in (90, 160)] * 500
    with MjpegServer(pictures, 15) as server:
        feed = SourceFeed(Clock(1000), server.url, lambda: True)
        first, second = islice(feed.frames(everything), 2)
        feed.close()
    assert feed.kind == "machine"
    assert 1000 < first.t < second.t


def test_a_source_that_cannot_be_opened_is_refused_in_one_line(tmp_path, capsys):
    assert run(["play", "--no-open", "--source", str(tmp_path / "game.mp4")]) == 2
    assert "game.mp4" in capsys.readouterr().err


def test_frames_that_break_the_referee_are_reported_once_and_survived(evening, monkeypatch, caplog):
    referee_thread, troubles = evening.session.referee_thread, []

    def update(_, t, image):
        if t < 2:
            raise ValueError("a fault in the referee")
        return []

    def frames(_):
        for t in range(3):
            referee_thread.feed.last_frame = evening.t = t
            yield Frame(t, np.zeros((48, 64, 3), np.uint8))
            troubles.append(bool(evening.view()["trouble"]))

    monkeypatch.setattr(RefereeCore, "update", update)
    referee_thread.feed.frames = frames
    referee_thread.watch()
    assert (troubles, len(caplog.records)) == ([True, True, False], 1)
