"""The routes of `gawp label`. Photos are known by their number, so no request names a file."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gawp.capture import encode_jpeg, load_photo
from gawp.common import GawpError
from gawp.evaluation import (
    MOST_LABELS,
    SIZE_LIMIT,
    Draft,
    Label,
    draft_of,
    own_photos_in,
    run_case,
    save_labels,
    sidecar_of,
    summary,
)
from gawp.reading import Profile
from gawp.store import Log
from gawp.web import Client, Message, Room, Site, parse_json

_STATIC = Path(__file__).with_name("static")


class Labels(Message):
    photo: int
    cards: list[Label] = Field(max_length=MOST_LABELS)
    checked: bool
    stamp: str


@dataclass(slots=True)
class _WhichPhoto:
    path: Path
    checked: bool = False
    certainty: tuple[int, int, float] | None = None  # None until it has been read
    fault: str | None = None  # why it cannot be labelled


class Labelling:
    """Reads the photos in the background, to put the least certain first."""

    def __init__(self, folder: Path, profile: Profile | None) -> None:
        self._folder, self._profile = folder, profile
        self._photos = [_WhichPhoto(path) for path in own_photos_in(folder)]
        if not self._photos:
            raise GawpError(f"{folder}: the folder holds no photos")
        owners: dict[Path, Path] = {}
        for photo in self._photos:
            if (owner := owners.setdefault(sidecar_of(photo.path), photo.path)) != photo.path:
                photo.fault = f"{self._name(photo.path)} would share a sidecar with {owner.name}: rename one"
        self._room = Room(Log.in_memory(), self._view)
        self._room.on_upload("labels", self._save, SIZE_LIMIT)
        routes = [
            Route("/queue", self._queue),
            Route("/score", self._score),
            Route("/photos/{number:int}", self._draft),
            Route("/photos/{number:int}/picture", self._picture),
        ]
        self.site = Site(self._room, _STATIC, routes, self._reading)

    def _view(self, _: Client) -> dict[str, object]:
        usable = [photo for photo in self._photos if not photo.fault]
        return {
            "folder": _printable(self._folder.absolute().name),
            "photos": len(usable),
            "read": sum(photo.certainty is not None for photo in usable),
            "checked": sum(photo.checked for photo in usable),
            "faults": [_printable(photo.fault) for photo in self._photos if photo.fault],
        }

    @asynccontextmanager
    async def _reading(self) -> AsyncIterator[None]:
        async def read_all() -> None:
            for photo in self._photos:
                if photo.certainty is None and not photo.fault:
                    await self._read(photo)

        task = asyncio.create_task(read_all())
        try:
            yield
        finally:
            task.cancel()

    async def _read(self, photo: _WhichPhoto) -> Draft | None:
        try:
            draft = await asyncio.to_thread(draft_of, photo.path, self._profile)
        except GawpError as error:
            photo.fault = str(error)
            return None
        else:
            photo.checked, photo.certainty = draft.checked, draft.certainty
            return draft
        finally:
            self._room.refresh()

    async def _queue(self, _: Request) -> Response:
        """List the photos that have been read: unchecked before checked, and the least certain first."""
        ranked = sorted(
            (photo.checked, photo.certainty, number)
            for number, photo in enumerate(self._photos)
            if photo.certainty and not photo.fault
        )
        return JSONResponse([{"number": number, "checked": checked} for checked, _, number in ranked])

    async def _draft(self, request: Request) -> Response:
        photo = self._numbered(request.path_params["number"])
        if (draft := await self._read(photo)) is None:
            raise GawpError(_printable(photo.fault or ""))
        return JSONResponse({
            "name": self._name(photo.path),
            "width": draft.table.width,
            "height": draft.table.height,
            "cards": draft.cards,
            "warnings": [warning.message for warning in draft.table.warnings],
            "checked": draft.checked,
            "stamp": draft.stamp,
        })  # fmt: skip

    def _picture(self, request: Request) -> Response:
        """Serve a photo as a JPEG.

        Not async, so it is decoded on another thread. Browsers cannot show every kind of photo.
        """
        photo = load_photo(self._numbered(request.path_params["number"]).path)
        return Response(encode_jpeg(photo.image), media_type="image/jpeg")

    def _score(self, _: Request) -> Response:
        results = (run_case(photo.path, self._profile) for photo in self._photos if photo.checked)
        return JSONResponse(summary([case for case in results if not isinstance(case, GawpError)]))

    async def _save(self, _: Client, body: bytes) -> object:
        labels = parse_json(Labels, body)
        photo = self._numbered(labels.photo)
        stamp = save_labels(photo.path, labels.cards, labels.checked, labels.stamp)
        photo.checked = labels.checked
        return {"stamp": stamp}

    def _numbered(self, number: int) -> _WhichPhoto:
        if not 0 <= number < len(self._photos):
            raise GawpError("There is no such photo. Reload the page.")
        if fault := self._photos[number].fault:
            raise GawpError(_printable(fault))
        return self._photos[number]

    def _name(self, path: Path) -> str:
        return _printable(path.relative_to(self._folder).as_posix())


def _printable(text: str) -> str:
    """Return text that can be sent to a page. A file's name may hold bytes that are no text."""
    return text.encode(errors="replace").decode()
