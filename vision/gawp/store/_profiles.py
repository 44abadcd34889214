"""Profiles: what `gawp calibrate` learnt, as small JSON files that people can read and share."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gawp._errors import GawpError
from gawp.reading._look import Colour, Look
from gawp.rules._cards import INK_NAMES
from gawp.store._edited_json import parse_edited_json
from gawp.store._files import read_text, write_whole
from gawp.store._home import data_home

if TYPE_CHECKING:
    from gawp.reading._calibration import Calibration

VERSION = 1
DEFAULT = "default"  # the profile used when none is named
_MOST_BYTES = 100_000
_NAME = re.compile(r"\w([\w \-]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_HEX_COLOUR = re.compile(r"#[0-9a-f]{6}", re.IGNORECASE)
_RANGES = {"middle": (0.1, 1), "inner": (0.02, 1), "aspect": (1, 4)}


def list_profiles() -> list[str]:
    return sorted(path.stem for path in (data_home() / "profiles").glob("*.json"))


def load_profile(name_or_file: str | None) -> Look | None:
    """A saved profile or a file. With no name, the one called `default` if there is one."""
    name = DEFAULT if name_or_file is None else name_or_file
    if name in list_profiles():
        return _read(profile_path(name))
    if name == DEFAULT:
        return None
    if Path(name).is_file():
        return _read(Path(name))
    known = ", ".join(list_profiles()) or "none; `gawp calibrate` makes one"
    raise GawpError(f"{name}: no such profile or file. Saved profiles: {known}")


def profile_path(name: str) -> Path:
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise GawpError(f"{name!r} cannot name a profile: use up to 60 letters, digits, spaces and hyphens")
    return data_home() / "profiles" / f"{name}.json"


def save_profile(name: str, calibration: "Calibration") -> Path:
    """Save a profile, replacing an earlier one of that name unless it is damaged or newer."""
    path, look = profile_path(name), calibration.look
    if path.exists():
        try:
            _read(path)
        except GawpError as error:
            raise GawpError(f"{error}. It was left as it is: choose another name") from None
    inks = ["#" + bytes(round(level) for level in ink).hex() for ink in look.inks if ink]
    profile = {
        "version": VERSION,
        "inks": dict(zip(INK_NAMES.values(), inks, strict=True)),
        **{key: round(getattr(look, key), 3) for key in _RANGES},
        "recolour": look.recolour,
        "notes": calibration.summary(),
    }
    write_whole(path, (json.dumps(profile, indent=2, ensure_ascii=False) + "\n").encode())
    return path


def _read(path: Path) -> Look:
    try:
        return _parse(parse_edited_json(read_text(path, _MOST_BYTES)))
    except json.JSONDecodeError as error:
        raise GawpError(f"{path}: damaged profile: line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise GawpError(f"{path}: cannot use this profile: {error}") from None


def _parse(profile: Any) -> Look:
    if not isinstance(profile, dict) or type(profile.get("version")) is not int or profile["version"] < 1:
        raise ValueError('it has no "version" number')
    if profile["version"] > VERSION:
        raise ValueError(f"its format ({profile['version']}) needs a newer Gawp")
    inks, recolour = profile.get("inks"), profile.get("recolour", False)
    if not isinstance(inks, dict):
        raise ValueError('it has no "inks"')
    if not isinstance(recolour, bool):
        raise ValueError('"recolour" must be true or false')
    middle, inner, aspect = (_number(profile, key) for key in _RANGES)
    if inner >= middle:
        raise ValueError('"inner" must be less than "middle"')
    return Look(tuple(_colour(inks, name) for name in INK_NAMES.values()), middle, inner, aspect, recolour)


def _number(profile: dict[str, Any], key: str) -> float:
    value, (low, high) = profile.get(key), _RANGES[key]
    if not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f'"{key}" must be a number from {low} to {high}')
    return float(value)


def _colour(inks: dict[str, Any], name: str) -> Colour:
    text = inks.get(name)
    if not isinstance(text, str) or not _HEX_COLOUR.fullmatch(text):
        raise ValueError(f'the ink "{name}" must be a colour such as "#d02828"')
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue
