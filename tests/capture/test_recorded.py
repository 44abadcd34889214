import os
import threading
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

from gawp._errors import GawpError
from gawp.capture._video import open_source

STEADY = [n / 10 for n in range(60)]


def film(path, times=STEADY, rotation=0, **options):
    """A noisy 128 × 64 video with a white top left corner, its frames at the given seconds."""
    random = np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream("libx264", rate=10, width=128, height=64, options={"g": "5"})
        stream.codec_context.time_base = Fraction(1, 1000)
        for t in times:
            image = random.integers(0, 100, (64, 128, 3), np.uint8)
            image[:16, :16] = 255
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts, frame.time_base = round(t * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    if rotation:
        data = bytearray(path.read_bytes())
        cos, sin = round(np.cos(np.radians(rotation))) << 16, round(np.sin(np.radians(rotation))) << 16
        matrix = data.rindex(b"tkhd") + 44  # where a phone notes how it was held
        data[matrix : matrix + 20] = np.array([cos, sin, 0, -sin, cos], ">i4").tobytes()
        path.write_bytes(data)
    return path


def read(path, wanted=None):
    notices = []
    with open_source(str(path), notices.append) as source:
        return list(source.frames(wanted)), [notice.code for notice in notices]


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".ts"])
def test_a_variable_rate_video_keeps_its_true_times(tmp_path, suffix):
    times = np.cumsum([0] + [0.033] * 20 + [0.25] * 10 + [0.1] * 10)
    frames, notices = read(film(tmp_path / f"phone{suffix}", times))
    assert [frame.t for frame in frames] == pytest.approx(times, abs=0.002)
    assert notices == []


def test_a_video_without_timestamps_still_moves_forward(tmp_path):
    frames, _ = read(film(tmp_path / "raw.h264"))
    assert len(frames) == len(STEADY)
    assert np.diff([frame.t for frame in frames]).min() > 0


@pytest.mark.parametrize(
    ("rotation", "shape", "white"),
    [(90, (128, 64), (4, -4)), (180, (64, 128), (-4, -4)), (270, (128, 64), (-4, 4))],
)
def test_a_rotated_video_comes_upright(tmp_path, rotation, shape, white):
    image = read(film(tmp_path / "phone.mp4", STEADY[:3], rotation))[0][0].image
    assert image.shape[:2] == shape
    assert image[white].min() > 200


def test_a_cut_off_video_gives_what_it_has_and_one_notice(tmp_path, capfd):
    path = film(tmp_path / "cut.mp4", movflags="faststart")
    os.truncate(path, path.stat().st_size // 2)
    frames, notices = read(path)
    assert 20 < len(frames) < 40
    assert notices == ["cut_off"]
    assert capfd.readouterr() == ("", "")


def test_damage_in_the_middle_does_not_end_the_video(tmp_path):
    path = film(tmp_path / "scratched.mp4")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 6 // 10] = bytes(len(data) * 6 // 10 - len(data) // 2)
    path.write_bytes(data)
    assert read(path)[0][-1].t == pytest.approx(STEADY[-1])


def test_only_wanted_frames_are_given(tmp_path):
    frames, notices = read(film(tmp_path / "game.mp4"), lambda t: 0.95 < t < 1.25)
    assert [frame.t for frame in frames] == pytest.approx([1.0, 1.1, 1.2])
    assert notices == []


@pytest.mark.parametrize("name", ["Spieleabend März 桌.mp4", "game:1.mp4", "100%d.mp4", "caf\udce9.mp4"])
def test_any_file_name_opens(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "game.mp4", STEADY[:3]).rename(name)
    assert len(read(name)[0]) == 3


def test_a_file_on_a_server_is_read_whole_like_any_file(tmp_path):
    film(tmp_path / "game.mp4", movflags="faststart")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        frames, _ = read(f"http://127.0.0.1:{server.server_port}/game.mp4")
        server.shutdown()
    assert [frame.t for frame in frames] == pytest.approx(STEADY)


def test_closing_ends_the_iteration_with_no_complaint(tmp_path):
    notices = []
    source = open_source(str(film(tmp_path / "game.mp4")), notices.append)
    frames = iter(source)
    next(frames)
    source.close()
    assert (list(frames), notices) == ([], [])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("absent.mp4", lambda path: None, "no such file"),
        ("folder", lambda path: path.mkdir(), "is a folder"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("notes.txt", lambda path: path.write_text("scores\n" * 500), "not a video"),
        ("unfinished.mp4", lambda path: os.truncate(film(path), 9000), "cut off"),
    ],
)
def test_what_is_no_video_is_refused_with_its_cause(tmp_path, capfd, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(GawpError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)
    assert capfd.readouterr() == ("", "")
