"""Finds the labelled photos and videos in a folder, a single file or a zip."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gawp.capture import VIDEO_SUFFIXES, photos_in
from gawp.common import GawpError, command_line
from gawp.evaluation._recording import NUMBERED
from gawp.evaluation._sidecars import sidecar_of
from gawp.evaluation._video_cases import videos_in

_MOST_ZIPPED_BYTES, _MOST_ZIPPED_FILES = 1_000_000_000, 5000


@dataclass(frozen=True, slots=True)
class Fixtures:
    given: Path  # the folder or zip as people named it
    root: Path  # where its files are
    photos: list[Path]
    videos: list[Path]
    bare: list[Path]  # left out, for want of a sidecar

    def name(self, file: Path) -> str:
        """Return the file's path within the set, which is the same wherever the set is kept."""
        return file.relative_to(self.root).as_posix()

    def source(self, file: Path) -> str:
        return str(self.given / self.name(file))


@contextmanager
def fixtures_in(path: Path) -> Iterator[Fixtures]:
    """Give the labelled photos and videos of a folder, a zip or one file.

    A zip is unpacked into a temporary folder, which lasts as long as the context.
    """
    if not path.is_file():
        yield _sorted_out(path, path, _files_in(path))
    elif path.suffix.lower() != ".zip":
        yield _sorted_out(path.parent, path.parent, [path], named=path)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, path.name)
            _unpack(path, folder)
            yield _sorted_out(path, folder, _files_in(folder))


def own_photos_in(folder: Path) -> list[Path]:
    """Return the photos in a folder and below it, without the annotated copies that `gawp record` makes."""
    return [
        photo
        for photo in photos_in(folder)
        if photo.parent.name != NUMBERED or photo.parent == folder or sidecar_of(photo).exists()
    ]


def _files_in(folder: Path) -> list[Path]:
    photos = own_photos_in(folder)
    theirs = set(map(sidecar_of, photos))  # a phone saves a moment of video beside a photo, under its name
    return [*photos, *(video for video in videos_in(folder) if sidecar_of(video) not in theirs)]


def _sorted_out(given: Path, root: Path, files: list[Path], named: Path | None = None) -> Fixtures:
    labelled = [file for file in files if file != sidecar_of(file) and sidecar_of(file).exists()]
    if not labelled:
        raise GawpError(
            f"{named or given}: no photo or video here has a .json sidecar; "
            f"{command_line('label')} and {command_line('record')} make them"
        )
    photos = [file for file in labelled if file.suffix.lower() not in VIDEO_SUFFIXES]
    videos = [file for file in labelled if file.suffix.lower() in VIDEO_SUFFIXES]
    return Fixtures(given, root, photos, videos, sorted(set(files) - set(labelled)))


def _unpack(path: Path, folder: Path) -> None:
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if size > _MOST_ZIPPED_BYTES or len(members) > _MOST_ZIPPED_FILES:
                raise GawpError(
                    f"{path}: a zip may hold {_MOST_ZIPPED_FILES:,} files and "
                    f"{_MOST_ZIPPED_BYTES // 10**9} GB. Unpack it, and name the folder"
                )
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise GawpError(f"{path}: cannot open this zip: {error}") from None
