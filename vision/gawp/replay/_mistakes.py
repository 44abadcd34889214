"""A call that people put right, kept as a fixture for `gawp eval`: the pictures, and the right answer."""

import hashlib
import io
import json
import platform
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gawp.capture import encode_jpeg
from gawp.common import SIDES, GawpError
from gawp.referee import Seating
from gawp.replay._marks import outline_of
from gawp.replay._recorder import SeenTable
from gawp.replay._replay import Replay
from gawp.replay._saved import SavedGame
from gawp.replay._spans import first_touch
from gawp.rules import Call, Card, judge, moves
from gawp.store import data_home, local_time, write_whole

SIDECAR_VERSION = 1
FILM, PHOTO, SIDECAR = "mistake.mp4", "mistake.jpg", "mistake.json"
_REACH_SECONDS = 1.0  # from an arm setting off until it touches a card
_PHOTO_QUALITY = 95


@dataclass(frozen=True, slots=True)
class Mistake:
    folder: Path

    @property
    def is_film(self) -> bool:
        return (self.folder / FILM).is_file()

    @property
    def is_whole(self) -> bool:
        return self.picture.is_file() and (self.folder / SIDECAR).is_file()

    @property
    def picture(self) -> Path:
        return self.folder / (FILM if self.is_film else PHOTO)

    @property
    def contents(self) -> str:
        """To be read before it is shared."""
        what = "a short silent video" if self.is_film else "one photo"
        return (
            f"The zip holds {what} of all that the camera saw: the table, hands, and any faces or parts of "
            "the room that were in view. With it go the right answer, and the versions of Gawp and of the "
            "system. No names and no sound are added."
        )

    def zipped(self) -> bytes:
        about = (
            f"{self.contents}\n\nTo score it: gawp eval {self.folder.name}\n"
            f"Gawp {version('gawp')}, {platform.system()} {platform.release()} {platform.machine()}\n"
        )
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr(f"{self.folder.name}/README.txt", about)
            for path in (self.picture, self.folder / SIDECAR):
                archive.writestr(f"{self.folder.name}/{path.name}", path.read_bytes())
        return data.getvalue()


def mistakes_folder() -> Path:
    return data_home() / "mistakes"


def save_misread(table: SeenTable) -> Mistake:
    """Save a picture with a corrected card as a mistake.

    The other cards are labelled as they were read, since people saw them on the page and let them be.
    """
    cards = [
        {
            "colours": seen.card.colours if seen.card else None,
            "corners": outline_of(seen.corners),
        }
        for seen in table.view.cards
    ]
    corrected = [number for number, seen in enumerate(table.view.cards, 1) if seen.corrected]
    photo = encode_jpeg(table.image, _PHOTO_QUALITY)
    name = f"{date.today()}-card-{hashlib.sha256(photo).hexdigest()[:6]}"
    return _save(name, PHOTO, photo, {"corrected": corrected, "cards": cards})


def save_take(saved: SavedGame, move: int, replay: Replay, clip: Path) -> Mistake:
    """Save a take's clip as a mistake.

    Every take in the clip is labelled as the game now has it. One that was undone never happened.
    """
    if not isinstance(saved.sheet.line(move).move, moves.CardsTaken):
        raise GawpError("Only a take or a card can be saved as a mistake.")
    settings, start, end = saved.game.settings, replay.frames[0].t, replay.frames[-1].t
    seating = replay.frames[0].around(Seating.of(saved.sheet.seats()))
    seats = {player: _seat_label(direction) for player, direction in seating.directions.items()}
    from_dealer = sorted(settings.playing, key=lambda player: player != settings.dealer)
    takes, contested = [], []
    for call in saved.game.verdicts.values():
        take = saved.sheet.line(call.id).move
        if not isinstance(take, moves.CardsTaken) or (take.added and call.id != move):
            continue
        reach = start if take.added else first_touch(take) - _REACH_SECONDS
        if take.t > start and reach + _REACH_SECONDS < end:
            times = {"reach": round(max(0.0, reach - start), 2), "t": round(min(take.t, end) - start, 2)}
            if call.kind == "void" or call.asks in ("contested", "verdict"):
                contested.append(times)
            else:
                takes.append(
                    times | _answer(call, seats, 0 if settings.rules.piles else settings.rules.match_size)
                )
    sidecar = {
        "game": settings.game,
        "threes": settings.rules.match_size == 3,
        "seats": [seats[player] for player in from_dealer if player in seats],
        "takes": takes,
        "contested": contested,
        "stalls": [],
    }
    name = f"{local_time(saved.sheet.started):%Y-%m-%d}-take-{saved.key[:6]}-{move}"
    return _save(name, FILM, clip.read_bytes(), sidecar)


def _seat_label(degrees: float) -> str | int:
    return next((side for side, at in SIDES.items() if at == degrees), round(degrees) % 360)


def _answer(call: Call, seats: Mapping[int, str | int], size: int) -> dict[str, object]:
    holds = bool(call.reasons) and all(reason.holds for reason in call.reasons)
    valid = call.kind == "right" or (call.kind != "wrong" and holds)
    cards: Sequence[str | None] = call.cards or [None] * size
    read = [Card(face) for face in cards if face]
    # People who overrule the verdict have said that the cards were others, but not which.
    if size and len(read) == len(cards) and valid != (len(read) == size and judge(read).valid):
        cards = [None] * size
    return {"cards": cards, "valid": valid, "seat": None if call.player is None else seats.get(call.player)}


def _save(name: str, file: str, picture: bytes, sidecar: dict[str, Any]) -> Mistake:
    """Write a mistake's folder. Saving the same mistake again only brings its answer up to date."""
    folder = mistakes_folder() / name
    write_whole(folder / file, picture)
    write_whole(folder / SIDECAR, json.dumps({"version": SIDECAR_VERSION, **sidecar}, indent=1).encode())
    return Mistake(folder)
