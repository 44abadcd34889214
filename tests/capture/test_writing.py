import av
import numpy as np
import pytest

from gawp import GawpError
from gawp.capture import _writing
from gawp.capture._writing import FAITHFUL, VideoWriter

INKS = [(38, 32, 222), (0, 214, 255), (200, 88, 16)]


def flat(ink, size=(48, 64)):
    return np.full((*size, 3), ink, np.uint8)


def read(path):
    with av.open(str(path)) as video:
        frames = [(frame.time, frame.to_ndarray(format="bgr24")) for frame in video.decode(video=0)]
        return video.streams.video[0].codec_context.name, video.duration / av.time_base, frames


@pytest.mark.parametrize(
    ("encoders", "codec"), [(_writing._ENCODERS, "h264"), (("absent", "libvpx-vp9"), "vp9")]
)
def test_frames_keep_their_times_and_colours(tmp_path, monkeypatch, encoders, codec):
    monkeypatch.setattr(_writing, "_ENCODERS", encoders)
    path = tmp_path / "new folder" / "clip.mp4"
    with VideoWriter(path, FAITHFUL) as video:
        for t, ink in zip((70.0, 70.04, 70.5), INKS, strict=True):
            video.write(t, flat(ink))
        assert not path.exists()
    name, seconds, frames = read(path)
    assert name == codec
    assert [t for t, _ in frames] == pytest.approx([0, 0.04, 0.5])
    assert seconds > 0.5
    np.testing.assert_allclose([image[20, 20] for _, image in frames], INKS, atol=5)
    data = path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")  # a browser can start before it has the whole file
    assert [file.name for file in path.parent.iterdir()] == ["clip.mp4"]


@pytest.mark.parametrize("size", [(1, 1), (47, 64), (47, 63)])
def test_odd_sizes_changing_sizes_views_and_repeated_times(tmp_path, size):
    with VideoWriter(tmp_path / "odd.mp4") as video:
        video.write(0, flat(INKS[0], size)[:, ::-1])
        video.write(0, flat(INKS[1], (90, 120)))
    frames = read(tmp_path / "odd.mp4")[2]
    assert [image.shape[:2] for _, image in frames] == [tuple(side + side % 2 for side in size)] * 2


def test_an_interrupted_video_leaves_the_old_file(tmp_path):
    path = tmp_path / "clip.mp4"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), VideoWriter(path) as video:
        video.write(0, flat(INKS[0]))
        raise KeyboardInterrupt
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(GawpError, match=r"clip\.mp4: cannot write"),
        VideoWriter(tmp_path / "file/clip.mp4") as v,
    ):
        v.write(0, flat(INKS[0]))
