"""Streams, against a real MJPEG server on loopback. A frame's number is drawn in it as ten stripes."""

import socket
import threading
import time
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest

from gawp.capture._frames import Frame
from gawp.capture._health import PictureHealth
from gawp.capture._video import open_source
from gawp.common._messages import GawpError
from synthetic.devices.streams import MjpegServer, jpeg
from tests.capture.filming import film, serving

FPS = 25


def numbered(number):
    stripes = [200 if number >> bit & 1 else 60 for bit in range(10)]
    return np.tile(np.repeat(np.uint8(stripes), 16)[None, :, None], (96, 1, 3))


def number_of(frame):
    return sum(int(frame.image[48, 16 * bit + 8, 1] > 128) << bit for bit in range(10))


@pytest.fixture
def server():
    with MjpegServer(map(numbered, range(1024)), FPS, loop=True) as server:
        yield server


def codes_through(server, fault, cure):
    """Start a fault once frames flow, cure it when it is noticed, and return the alerts up to recovery."""
    codes = []

    def on_alert(alert):
        codes.append(alert.code)
        setattr(server, *cure)

    with open_source(server.url, on_alert, patience=30) as source:
        for count, frame in enumerate(source):
            if count == 3:
                setattr(server, *fault)
            if "back" in codes or frame.t > 30:
                return codes
    return codes


@pytest.mark.parametrize("boundary_last", [False, True])
def test_frames_come_in_order_and_the_source_says_what_it_gives(server, boundary_last):
    server.boundary_last = boundary_last
    with open_source(server.url) as source:
        frames = list(islice(source, 8))
    assert source.live
    assert source.description == f"{server.url}: 160 × 96, MJPG"
    for values in ([frame.t for frame in frames], list(map(number_of, frames))):
        assert values == sorted(set(values))


def test_a_slow_consumer_gets_the_newest_frame_and_no_backlog(server):
    with open_source(server.url) as source:
        frames = iter(source)
        next(frames)
        first = server.position
        while server.position < first + 2 * FPS:
            time.sleep(0.05)
        assert number_of(next(frames)) > first + FPS


def test_the_last_frame_before_a_stall_is_not_served_late(server):
    with open_source(server.url) as source:
        frames = iter(source)
        next(frames)
        time.sleep(0.2)
        server.stalled = True
        time.sleep(1.8)
        resumed_at = server.position
        threading.Timer(0.2, setattr, (server, "stalled", False)).start()
        assert number_of(next(frames)) >= resumed_at


@pytest.mark.parametrize(
    ("fault", "cure", "code"),
    [
        (("down", True), ("down", False), "lost"),
        (("stalled", True), ("stalled", False), "lost"),
        (("override", b"\xff\xd8 not a picture"), ("override", None), "lost"),
        (("override", np.zeros((96, 160, 3), np.uint8)), ("override", None), "black"),
    ],
    ids=["drops", "stalls", "sends rubbish", "goes black"],
)
def test_a_fault_is_said_once_and_recovered_from(server, fault, cure, code):
    assert codes_through(server, fault, cure) == [code, "back"]


@pytest.mark.parametrize("shape", [(240, 320, 3), (64, 48, 3)])
def test_a_change_of_size_is_followed(server, shape):
    alerts = []
    picture = np.full(shape, 200, np.uint8)
    picture[-16:, -16:] = 50
    with open_source(server.url, alerts.append, patience=30) as source:
        for frame in source:
            server.override = picture
            if alerts or frame.t > 10:
                break
    assert [alert.code for alert in alerts] == ["resized"]
    assert frame.image.shape == shape
    assert np.abs(frame.image.astype(int) - picture).mean() < 3


def test_a_picture_that_never_changes_is_called_frozen_until_it_does():
    health = PictureHealth("camera 0")
    frames = [Frame(t, numbered(0)) for t in range(15)] + [Frame(15, numbered(1))]
    said = [(frame.t, alert.code) for frame in frames for alert in health.see(frame)]
    assert said == [(11, "frozen"), (15, "back")]


def test_a_stream_that_stays_away_ends_quietly_with_an_alert(capfd):
    alerts = []
    with (
        MjpegServer(map(numbered, range(FPS)), FPS) as server,
        open_source(server.url, alerts.append, patience=1.5) as source,
    ):
        assert list(source)
    assert [alert.code for alert in alerts] == ["gone"]
    assert capfd.readouterr() == ("", "")


def test_unwanted_frames_are_passed_over_without_counting_as_a_fault(server):
    alerts = []
    with open_source(server.url, alerts.append) as source:
        frames = list(islice(source.frames(lambda t: t > 2.5), 10))
    assert frames[-1].t > 2.5
    assert alerts == []


def test_closing_from_another_thread_ends_the_iteration(server):
    source = open_source(server.url)
    threading.Timer(0.3, source.close).start()
    assert all(frame.t < 30 for frame in source)


def test_a_dead_address_is_refused_without_showing_its_password(server):
    server.down = True
    with pytest.raises(GawpError, match="no video stream answers") as error:
        open_source(server.url.replace("//", "//mum:secret@"))
    assert "secret" not in str(error.value)


def test_a_cameras_web_page_is_not_taken_for_its_video(tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html><img src=/video>" * 200)
    with serving(tmp_path) as url, pytest.raises(GawpError, match="no video stream answers"):
        open_source(url)


@pytest.mark.parametrize("kind", ["mjpeg", "h264"])
def test_a_bare_stream_on_a_socket_is_live_and_may_change_size(tmp_path, kind):
    """As a Raspberry Pi's `rpicam-vid --listen` serves it."""
    codec = {"mjpeg": "mjpeg", "h264": "libx264"}[kind]
    clips = [
        film(tmp_path / f"{width}.{kind}", codec=codec, size=(width, 64)).read_bytes() for width in (128, 192)
    ]
    widths = []

    def send(listener):
        with listener.accept()[0] as peer, suppress(OSError):
            while True:
                peer.sendall(clips[bool(widths)])
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=send, args=(listener,), daemon=True).start()
        with open_source(f"tcp://127.0.0.1:{listener.getsockname()[1]}", patience=30) as source:
            for frame in source:
                widths.append(frame.image.shape[1])
                if widths[-1] != widths[0]:
                    break
    assert (source.live, widths[0], widths[-1]) == (True, 128, 192)


def test_a_cameras_snapshot_is_fetched_again_and_again(tmp_path):
    (tmp_path / "shot.jpg").write_bytes(jpeg(numbered(5)))
    with serving(tmp_path) as url, open_source(f"{url}/shot.jpg", patience=30) as source:
        assert list(map(number_of, islice(source, 2))) == [5, 5]
