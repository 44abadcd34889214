"""Players who have been renamed or merged. Games keep their old names, and are listed by the new."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from gawp.common import GawpError
from gawp.store._files import read_text, write_whole
from gawp.store._log import PastGame, games_folder

_MOST_BYTES = 1_000_000


class Renaming(BaseModel, frozen=True):
    old: str
    new: str


class _NamesFile(BaseModel):
    version: Literal[1] = 1
    renamings: list[Renaming]  # oldest first


def _path() -> Path:
    return games_folder() / "names.json"


def load_renamings() -> list[Renaming]:
    if not _path().is_file():
        return []
    try:
        return _NamesFile.model_validate_json(read_text(_path(), _MOST_BYTES)).renamings
    except ValidationError:
        raise GawpError(
            f"{_path()} is damaged, or from a newer Gawp. Move it away, and players have their old names."
        ) from None


def save_renamings(renamings: Sequence[Renaming]) -> None:
    write_whole(_path(), _NamesFile(renamings=list(renamings)).model_dump_json(indent=1).encode())


def present_name(name: str, renamings: Sequence[Renaming]) -> str:
    for renaming in renamings:
        if name.casefold() == renaming.old.casefold():
            name = renaming.new
    return name


def renamed(game: PastGame, renamings: Sequence[Renaming]) -> PastGame:
    """Return the game under its players' present names. Two who played each other stay two."""
    summary = game.summary
    wanted = {name: present_name(name, renamings) for name in summary.scores}
    folded = [name.casefold() for name in wanted.values()]
    names = {old: new if folded.count(new.casefold()) == 1 else old for old, new in wanted.items()}
    if len(set(names.values())) < len(names) or all(old == new for old, new in names.items()):
        return game
    scores = {names[name]: score for name, score in summary.scores.items()}
    winners = tuple(names.get(name, name) for name in summary.winners)
    return replace(
        game, summary=summary.model_copy(update={"scores": scores, "winners": winners}), renamed=names
    )
