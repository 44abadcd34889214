"""The photos of one `gawp scan`: which they are, where their pictures go, and the scan of each."""

import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gawp.capture import PhotoError, encode_jpeg, load_photo, photos_in
from gawp.drawing import stage_pictures
from gawp.reading import Profile, Table, at_full_size, read_in_full
from gawp.store import make_folder, write_new, write_whole

_LONGEST_STEM = 200  # bytes: file systems allow 255 for the whole name


@dataclass(frozen=True, slots=True)
class Scan:
    source: str
    profile: Profile | None = None
    threes: bool = False
    annotated: Path | None = None
    debug: Path | None = None
    error: str | None = None  # known before any photo is read


@dataclass(frozen=True, slots=True)
class ScanResult:
    table: Table | None = None
    annotated: Path | None = None
    error: str | None = None

    def to_json(self, source: str) -> dict[str, object]:
        return {
            "source": source,
            **(self.table.to_json() if self.table else {}),
            **({"annotated": str(self.annotated)} if self.annotated else {}),
            **({"error": self.error} if self.error else {}),
        }


def plan_scans(
    sources: Sequence[str], profile: Profile | None, threes: bool, annotate: Path | None, debug: Path | None
) -> list[Scan]:
    """Return one scan for each photo.

    A lone photo's stages go straight into `debug`, else each gets a folder.
    """
    outputs = [folder.resolve() for folder in (annotate, debug) if folder]
    photos = [photo for source in sources for photo in _expand(source, outputs)]
    pictures, folders = FreeNames(annotate, ".jpg"), FreeNames(debug, "")
    return [
        Scan(photo, error=error)
        if error
        else Scan(
            photo, profile, threes, pictures.take(photo), debug if len(photos) == 1 else folders.take(photo)
        )
        for photo, error in photos
    ]


def run_scan(scan: Scan) -> ScanResult:
    if scan.error:
        return ScanResult(error=scan.error)
    try:
        photo = load_photo(scan.source)
    except PhotoError as error:
        return ScanResult(error=error.advice)
    reading = read_in_full(photo.image, scan.profile)
    table = at_full_size(reading.table, photo)
    if scan.debug:
        for name, picture in stage_pictures(photo.image, reading).items():
            write_whole(make_folder(scan.debug) / f"{name}.jpg", encode_jpeg(picture))
    if scan.annotated:
        from gawp.drawing import annotate

        write_new(scan.annotated, encode_jpeg(annotate(photo.image, table, scan.threes)))
    return ScanResult(table, scan.annotated)


def _expand(source: str, outputs: Sequence[Path]) -> Iterator[tuple[str, str | None]]:
    """Yield each photo that an argument names, with any error. Windows' shells leave `*` for us to expand."""
    names = [source] if os.path.lexists(source) else sorted(glob.glob(source)) or [source]  # noqa: PTH207
    for name in names:
        if not os.path.isdir(name):  # noqa: PTH112 (Path("") would be this folder)
            yield name, None
            continue
        try:
            photos = photos_in(Path(name), outputs)
        except OSError as error:
            yield name, f"cannot list {error.filename}: {error.strerror}"
        else:
            yield from ((str(photo), None) for photo in photos)
            if not photos:
                yield name, "the folder holds no photos"


class FreeNames:
    """Names in a folder that belong to no file there and to no earlier photo, so nothing is overwritten."""

    def __init__(self, folder: Path | None, suffix: str) -> None:
        self._folder, self._suffix = folder, suffix
        self._tries: Counter[str] = Counter()
        # Case is ignored because Windows and macOS ignore it.
        self._taken = {path.name.casefold() for path in make_folder(folder).iterdir()} if folder else set()

    def take(self, photo: str) -> Path | None:
        stem = os.fsencode(Path(photo).stem)[:_LONGEST_STEM].decode(errors="ignore")
        while self._folder:
            self._tries[stem] += 1
            name = stem + (f"-{self._tries[stem]}" if self._tries[stem] > 1 else "") + self._suffix
            if name.casefold() not in self._taken:
                self._taken.add(name.casefold())
                return self._folder / name
        return None
