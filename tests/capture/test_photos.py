import io
import os
import struct
import zlib

import av
import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import GawpError
from gawp.capture._formats import photos_in
from gawp.capture._photos import load_photo

QUARTERS = np.uint8([[(220, 30, 40), (250, 210, 20)], [(20, 90, 200), (240, 240, 240)]])  # RGB
ORIENTATION = 0x0112


def picture(size=(96, 64)):
    return PIL.Image.fromarray(QUARTERS).resize(size, PIL.Image.Resampling.NEAREST)


def saved(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def assert_upright(photo, size=(96, 64)):
    assert (photo.width, photo.height) == size
    height, width, channels = photo.image.shape
    assert (photo.image.dtype, channels) == (np.uint8, 3)
    middles = photo.image[height // 4 :: height // 2, width // 4 :: width // 2][:2, :2, ::-1]
    assert np.abs(middles.astype(int) - QUARTERS).max() < 16


FILES = {
    **{kind: saved(picture(), kind) for kind in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "HEIF", "AVIF")},
    "GIF": saved(picture().quantize(), "GIF"),
    "progressive": saved(picture(), "JPEG", progressive=True),
    "CMYK": saved(picture().convert("CMYK"), "JPEG"),
    "CMYK TIFF": saved(picture().convert("CMYK"), "TIFF"),
    "alpha": saved(picture().convert("RGBA"), "PNG"),
    "alpha HEIF": saved(picture().convert("RGBA"), "HEIF"),
    "palette": saved(picture().quantize(), "PNG"),
    "16-bit": cv2.imencode(".png", np.asarray(picture())[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "16-bit TIFF": cv2.imencode(".tif", np.asarray(picture())[..., ::-1].astype(np.uint16) * 257)[
        1
    ].tobytes(),
    "motion photo": saved(picture(), "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(range(200)),
    "two pictures": saved(picture(), "MPO", save_all=True, append_images=[picture().rotate(180)]),
    "animated": saved(picture(), "WEBP", save_all=True, append_images=[picture().rotate(180)]),
    "broken EXIF": saved(picture(), "JPEG", exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_picture_whatever_its_name(kind, tmp_path):
    path = tmp_path / "Spieleabend März 桌 (1).JPG"
    path.write_bytes(FILES[kind])
    assert_upright(load_photo(path))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(kind, orientation):
    stored = picture()
    stored.getexif()[ORIENTATION] = {6: 8, 8: 6}.get(orientation, orientation)  # the turn that undoes it
    stored = PIL.ImageOps.exif_transpose(stored)
    exif = PIL.Image.Exif()
    exif[ORIENTATION] = orientation
    assert_upright(load_photo(saved(stored, kind, exif=exif.tobytes())))


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "RGB"), ("JPEG", "CMYK"), ("BMP", "RGB"), ("TIFF", "RGBA")]
)
def test_a_large_photo_is_reduced_but_keeps_its_size(kind, mode):
    photo = load_photo(saved(picture((2601, 1951)).convert(mode), kind))
    assert_upright(photo, (2601, 1951))
    assert photo.image.shape == (976, 1301, 3)


def test_transparent_pixels_show_no_hidden_ink():
    clear = picture()
    clear.putalpha(0)
    assert (load_photo(saved(clear, "PNG")).image == 128).all()


def test_deep_grey_is_scaled_not_clipped():
    assert (
        load_photo(cv2.imencode(".png", np.full((8, 8), 100 * 257, np.uint16))[1].tobytes()).image == 100
    ).all()


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIB4x", width, height, 8)) + chunk(b"IDAT")


def claiming(jpeg, width, height):
    size = jpeg.index(b"\xff\xc2") + 5
    return jpeg[:size] + struct.pack(">HH", height, width) + jpeg[size + 4 :]


NOISE = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8))
THUMBNAIL = b"Exif\0\0" + saved(picture(), "JPEG")
REFUSED = {
    "empty": (b"", "empty"),
    "web page": (b"\n<!doctype html>", "web page"),
    "text": (b"RYB YBR\r\n", "it is text"),
    "PDF": (b"%PDF-1.7\n", "PDF"),
    "video": (b"\0\0\0\x18ftypmp42\0\0\0\0", "gawp watch"),
    "unknown": (bytes(range(99)), "the formats read are JPEG"),
    # These hold no pixels, so only a check of the header can call them too large.
    "just over the limit": (png_header(16000, 15626), "limit of 250 megapixels"),
    "far over the limit": (png_header(40000, 40000), "limit of 250 megapixels"),
    "one long column": (png_header(1, 65501), "limit of 65,500 pixels a side"),
    "one long row": (png_header(200_000_000, 1), "limit of 65,500 pixels a side"),
    "far too short for its size": (claiming(FILES["progressive"], 15000, 15000), "cut short"),
    "cut progressive": (saved(NOISE, "JPEG", progressive=True)[:-999], "cut short"),
    "cut between two passes": (
        saved(NOISE, "JPEG", progressive=True).rpartition(b"\xff\xc4")[0],
        "cut short",
    ),
    "cut after its thumbnail's end": (saved(NOISE, "JPEG", exif=THUMBNAIL)[:-2000], "cut short"),
    "padded with zeros": (saved(NOISE, "JPEG")[:3000] + bytes(50_000), "cut short"),
    **{
        f"cut {kind}": (saved(NOISE, kind)[:-999], "cut short")
        for kind in ("JPEG", "PNG", "WEBP", "TIFF", "HEIF")
    },
}


HOLED_JPEG = saved(NOISE, "JPEG")[:1500] + saved(NOISE, "JPEG")[2500:]


def test_a_jpeg_that_lost_data_in_the_middle_is_refused():
    with pytest.raises(GawpError, match="damaged"):
        load_photo(HOLED_JPEG)


def test_a_jpeg_with_spare_bytes_before_its_end_is_read_without_a_word(capfd):
    assert_upright(load_photo(saved(picture(), "JPEG")[:-2] + b"spare" * 9 + b"\xff\xd9"))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("size", [(96, 64), (97, 65), (2601, 1951), (4003, 3001)])
@pytest.mark.parametrize("options", [{}, {"restart_marker_blocks": 4}, {"subsampling": 0}])
def test_a_jpeg_with_no_end_marker_is_read_only_if_it_is_whole(size, options):
    data = saved(picture(size), "JPEG", **options)
    assert_upright(load_photo(data[:-2]), size)
    with pytest.raises(GawpError, match="cut short"):
        load_photo(data[: len(data) * 9 // 10])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "padded.jpg"
    path.write_bytes(FILES["JPEG"])
    os.truncate(path, 250_000_001)
    with pytest.raises(GawpError, match="251 MB is over the limit of 250 MB"):
        load_photo(path)


@pytest.mark.parametrize("sampling", ["411", "420", "422", "440", "444"])
def test_a_jpeg_opens_however_its_colour_is_sampled(sampling):
    options = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{sampling}")
    assert_upright(load_photo(cv2.imencode(".jpg", np.asarray(picture())[..., ::-1], options)[1].tobytes()))


@pytest.mark.parametrize("layout", ["yuvj420p", "yuvj422p", "yuvj444p"])
def test_a_still_that_ffmpeg_saved_opens(layout):
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 96, 64, layout
    (packet,) = encoder.encode(av.VideoFrame.from_image(picture()))
    assert_upright(load_photo(bytes(packet)))


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_no_photo_is_refused_with_its_cause_and_no_other_noise(case, capfd):
    data, cause = REFUSED[case]
    with pytest.raises(GawpError, match=f"^upload: .*{cause}"):
        load_photo(data, "upload")
    assert capfd.readouterr() == ("", "")


def test_a_200_megapixel_phone_is_within_the_limit():
    photo = load_photo(cv2.imencode(".jpg", np.zeros((12240, 16320), np.uint8))[1].tobytes())
    assert (photo.width, photo.height, photo.image.shape) == (16320, 12240, (1530, 2040, 3))


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.jpg", "no such file"), (".", "folder"), ("a\0b", "name")]
)
def test_a_path_that_is_no_file(name, cause, tmp_path):
    with pytest.raises(GawpError, match=cause):
        load_photo(tmp_path / name)


@given(st.sampled_from(sorted(FILES)), st.integers(0, 400), st.binary(max_size=4))
def test_a_damaged_file_gives_a_picture_or_an_error(kind, place, damage):
    try:
        photo = load_photo(FILES[kind][:place] + damage + FILES[kind][place + 2 :])
    except GawpError as error:
        assert "\n" not in str(error)
    else:
        assert photo.image.shape[2] == 3


def test_a_folder_gives_its_photos_in_natural_order(tmp_path):
    for name in (
        "10.jpg",
        "2.HEIC",
        "2.json",
        "._2.jpg",
        "Thumbs.db",
        "sub/1.png",
        "out/1.jpg",
        ".git/1.jpg",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = photos_in(tmp_path, skip=[(tmp_path / "out").resolve()])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == ["2.HEIC", "10.jpg", "sub/1.png"]
