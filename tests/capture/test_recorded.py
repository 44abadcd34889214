import os
import sys
from datetime import UTC, datetime

import av
import numpy as np
import pytest

from gawp.capture import encode_jpeg
from gawp.capture._video import open_source
from gawp.common._messages import GawpError
from tests.capture.filming import STEADY, film, film_colour, serving


def read(path, wanted=None, start=0.0):
    alerts = []
    with open_source(str(path), alerts.append, start=start) as source:
        return list(source.frames(wanted)), [alert.code for alert in alerts]


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".ts"])
def test_a_variable_rate_video_keeps_its_true_times(tmp_path, suffix):
    times = np.cumsum([0] + [0.033] * 20 + [0.25] * 10 + [0.1] * 10)
    frames, alerts = read(film(tmp_path / f"phone{suffix}", times))
    assert [frame.t for frame in frames] == pytest.approx(times, abs=0.002)
    assert alerts == []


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


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_selfie_cameras_mirror_is_not_taken_for_a_turn(tmp_path, rotation):
    plain, mirrored = (
        read(film(tmp_path / f"{mirrored}.mp4", STEADY[:3], rotation, mirrored=mirrored))[0][0].image
        for mirrored in (False, True)
    )
    assert np.array_equal(mirrored, np.fliplr(plain))


def test_a_video_whose_sound_starts_first_is_whole(tmp_path):
    frames, alerts = read(film(tmp_path / "late.mkv", [3 + t for t in STEADY[:30]], sound=6))
    assert (len(frames), alerts) == (30, [])


def test_a_cut_off_video_gives_what_it_has_and_one_alert(tmp_path, capfd):
    path = film(tmp_path / "cut.mp4", movflags="faststart")
    os.truncate(path, path.stat().st_size // 2)
    frames, alerts = read(path)
    assert 20 < len(frames) < 40
    assert alerts == ["cut_off"]
    assert capfd.readouterr() == ("", "")


def test_damage_in_the_middle_does_not_end_the_video(tmp_path):
    path = film(tmp_path / "scratched.mp4")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 6 // 10] = bytes(len(data) * 6 // 10 - len(data) // 2)
    path.write_bytes(data)
    assert read(path)[0][-1].t == pytest.approx(STEADY[-1])


def test_only_wanted_frames_are_given(tmp_path):
    frames, alerts = read(film(tmp_path / "game.mp4"), lambda t: 0.95 < t < 1.25)
    assert [frame.t for frame in frames] == pytest.approx([1.0, 1.1, 1.2])
    assert alerts == []


@pytest.mark.parametrize("name", ["Spieleabend März 桌.mp4", "game:1.mp4", "100%d.mp4", "caf\udce9.mp4"])
def test_any_file_name_opens(tmp_path, monkeypatch, name):
    if sys.platform != "linux" and (":" in name or "\udce9" in name):
        pytest.skip("only Linux allows such a name")
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "game.mp4", STEADY[:3]).rename(name)
    assert len(read(name)[0]) == 3


def test_a_file_on_a_server_is_read_whole_like_any_file(tmp_path):
    film(tmp_path / "game.mp4", movflags="faststart")
    with serving(tmp_path) as url:
        frames, _ = read(f"{url}/game.mp4")
    assert [frame.t for frame in frames] == pytest.approx(STEADY)


def test_closing_ends_the_iteration_with_no_complaint(tmp_path):
    alerts = []
    source = open_source(str(film(tmp_path / "game.mp4")), alerts.append)
    frames = iter(source)
    next(frames)
    source.close()
    assert (list(frames), alerts) == ([], [])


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


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("av1.mp4", "libsvtav1", {"preset": "12"}),
        ("interlaced.mp4", "libx264", {"flags": "+ildct+ilme"}),
        ("browser.webm", "libvpx", {}),
        ("camera.avi", "mjpeg", {}),
        ("old.avi", "mpeg4", {}),
    ],
)
def test_every_codec_gives_every_frame(tmp_path, name, codec, options):
    frames, alerts = read(film(tmp_path / name, STEADY[:12], codec=codec, encoding=options))
    assert ([frame.t for frame in frames], alerts) == (pytest.approx(STEADY[:12]), [])
    assert frames[-1].image[4, 4].min() > 200 > frames[-1].image[-4, -4].max()


@pytest.mark.parametrize("full_range", [False, True], ids=["limited", "full"])
@pytest.mark.parametrize("matrix", ["bt470bg", "bt709", "bt2020nc"])
@pytest.mark.parametrize("name", ["h264.mp4", "vp9.webm"])
def test_colours_follow_the_videos_own_matrix_and_range(tmp_path, name, matrix, full_range):
    (frame,), _ = read(film_colour(tmp_path / name, (200, 30, 40), matrix, full_range))
    assert frame.image[20, 20, ::-1].tolist() == pytest.approx((200, 30, 40), abs=3)


def test_frames_are_plain_arrays_whatever_their_width(tmp_path):
    frames, _ = read(film(tmp_path / "odd.mp4", STEADY[:3], size=(138, 64)))
    assert all(frame.image.flags.c_contiguous and frame.image.flags.writeable for frame in frames)


def test_a_video_that_changes_size_is_followed(tmp_path):
    parts = [
        film(tmp_path / f"{width}.ts", STEADY[:10], size=(width, 64)).read_bytes() for width in (128, 192)
    ]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    frames, _ = read(tmp_path / "joined.ts")
    assert [frame.image.shape[1] for frame in frames] == [128] * 10 + [192] * 10
    assert np.diff([frame.t for frame in frames]).min() > 0


@pytest.mark.parametrize("name", ["game.mp4", "game.mkv", "game.ts", "game.h264"])
def test_starting_midway_gives_the_same_frames_at_the_same_times(tmp_path, name):
    whole, _ = read(film(tmp_path / name))
    for first in (1, 23, 25, 59):
        rest, alerts = read(tmp_path / name, start=whole[first].t)
        assert ([frame.t for frame in rest], alerts) == ([frame.t for frame in whole[first:]], [])
        assert np.array_equal(rest[0].image, whole[first].image)
    assert read(tmp_path / name, start=99) == ([], [])


def test_a_video_says_how_long_it_is_and_when_it_was_filmed(tmp_path):
    path = film(tmp_path / "game.mp4", tags={"creation_time": "2025-03-01T18:30:00Z"})
    with open_source(str(path)) as source:
        assert source.duration == pytest.approx(6, abs=0.11)
        assert source.created == datetime(2025, 3, 1, 18, 30, tzinfo=UTC)


def test_a_video_with_no_date_takes_that_of_its_file(tmp_path):
    saved = datetime(2024, 12, 25, tzinfo=UTC)
    os.utime(film(tmp_path / "game.mp4", STEADY[:3]), (saved.timestamp(),) * 2)
    with open_source(str(tmp_path / "game.mp4")) as source:
        assert source.created == saved


def test_sound_that_outlasts_the_picture_is_not_a_cut(tmp_path):
    assert read(film(tmp_path / "game.mkv", STEADY[:5], sound=4))[1] == []


def test_sound_alone_is_no_video(tmp_path):
    with av.open(str(tmp_path / "talk.wav"), "w") as container:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
        frame.rate = 8000
        container.mux(container.add_stream("pcm_s16le", 8000, layout="mono").encode(frame))
    with pytest.raises(GawpError, match="not a video"):
        read(tmp_path / "talk.wav")


@pytest.mark.parametrize("name", ["wide.mp4", "wide.ts", "wide.h264"])
def test_a_frame_past_the_limit_is_refused(tmp_path, name):
    assert len(read(film(tmp_path / name, STEADY[:2], size=(8192, 16)))[0]) == 2
    with pytest.raises(GawpError, match="too large: its frames are 8200 × 16, and the limit is 8192"):
        read(film(tmp_path / name, STEADY[:2], size=(8200, 16)))


def test_colour_tags_that_mean_nothing_do_no_harm(tmp_path):
    tags = {"color_primaries": "3", "color_trc": "3", "colorspace": "3"}  # reserved numbers
    assert len(read(film(tmp_path / "game.mp4", STEADY[:3], encoding=tags))[0]) == 3


def test_jpeg_frames_past_the_limit_are_refused_though_none_is_wanted(tmp_path):
    jpeg = bytearray(encode_jpeg(np.zeros((16, 16, 3), np.uint8)))
    size = jpeg.index(b"\xff\xc0") + 5
    jpeg[size : size + 4] = (16000).to_bytes(2) * 2
    (tmp_path / "huge.mjpeg").write_bytes(jpeg * 3)
    with pytest.raises(GawpError, match="limit of 8192"):
        read(tmp_path / "huge.mjpeg", lambda t: False)


def test_a_title_in_an_old_code_page_does_no_harm(tmp_path):
    path = film(tmp_path / "game.mkv", STEADY[:3], tags={"title": "Spiel im Marz"})
    path.write_bytes(path.read_bytes().replace(b"Marz", "März".encode("cp1252")))
    assert len(read(path)[0]) == 3
