"""Reading photos: against decoding them, by stage, on every core, and at 48 megapixels."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import PIL.Image
import pillow_heif

from benchmarks.figures import Figure
from benchmarks.inputs import photo_sets
from benchmarks.meters import GAWP, cost_of, cpu_seconds, gawp, stage_shares
from gawp.cli.photos._scan import EXAMPLE

STAGES = {
    "gawp.capture._photos": "decoding",
    "gawp.reading._finder": "proposing places",
    "gawp.reading._inspector": "inspecting each place",
    "gawp.reading._vetting": "table plane and strays",
    "gawp.reading._learning": "learning the deck",
    "gawp.reading._faces": "naming the inks",
    "gawp.reading._reader": "reading order and warnings",
}
LARGE_FILES = {
    ".jpg": {},
    ".heic": {"enc_params": {"preset": "ultrafast"}},
    ".png": {"compress_level": 1},
    ".webp": {"method": 0},
    ".tif": {},
}


def scan(photos: list[Path]) -> None:
    gawp("scan", *photos, "--json", "--jobs", 1)


def decode(photos: list[Path]) -> None:
    for photo in photos:
        cv2.imread(str(photo))


def measure(scratch: Path) -> Iterator[Figure]:
    sets = photo_sets()
    every = [photo for photos in sets.values() for photo in photos]
    times = {
        name: cpu_seconds(partial(scan, photos), partial(decode, photos)) for name, photos in sets.items()
    }
    reading, decoding = (1000 * sum(seconds) / len(every) for seconds in zip(*times.values(), strict=True))
    each_set = ", ".join(f"{name} {read / decoded:.1f}×" for name, (read, decoded) in times.items())
    detail = f"{reading:.1f} ms and {decoding:.1f} ms a photo, {len(every)} photos: {each_set}"
    yield Figure("reading a photo, over `cv2.imread`", reading / decoding, "×", 4, 2.5, detail)
    for stage, share in stage_shares(partial(scan, every * 2), STAGES, "matches and output").items():
        yield Figure(f"stage: {stage}", share * reading, " ms")

    one, all_cores = (
        cost_of(*GAWP, "scan", "--json", *every * 3, *jobs).wall for jobs in (["--jobs", 1], [])
    )
    detail = f"{3 * len(every)} photos, {os.cpu_count()} cores, wall time with start-up"
    yield Figure("a folder: speed-up over `--jobs 1`", one / all_cores, "×", detail=detail)
    yield from large_photos(scratch)


def large_photos(scratch: Path) -> Iterator[Figure]:
    pillow_heif.register_heif_opener()
    large = PIL.Image.open(EXAMPLE).resize((8000, 6000))
    for suffix, options in LARGE_FILES.items():
        large.save(path := scratch / f"large{suffix}", **options)
        cost = cost_of(*GAWP, "scan", "--json", path)
        detail = f"{cost.cpu:.1f} s of CPU with start-up"
        yield Figure(f"peak memory, 48-megapixel `{suffix}`", cost.memory, " MB", 500, detail=detail)
