"""Profiles: what Gawp was taught of a deck, as small JSON files that people can read and share."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gawp.common import Array, GawpError, command_line
from gawp.reading import SIDE, Colour, Design, Lesson, Profile
from gawp.rules import INK_NAMES, Card
from gawp.store._files import data_home, parse_edited_json, read_text, write_whole

VERSION = 2  # version 1 has no `design` and no `corrections`, and always has inks
DEFAULT = "default"  # the profile used when none is named
_MOST_BYTES = 100_000
_NAME = re.compile(r"\w([\w \-]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_HEX_COLOUR = re.compile(r"#[0-9a-f]{6}", re.IGNORECASE)
_RANGES = {"middle": (0.1, 1), "inner": (0.02, 1), "aspect": (1, 4), "misfit": (0, 2), "change": (-1, 2)}
_SHAPE = ("middle", "inner", "aspect")


def list_profiles() -> list[str]:
    return sorted(path.stem for path in (data_home() / "profiles").glob("*.json"))


def load_profile(name_or_file: str | None) -> Profile | None:
    """Return a saved profile or a file. With no name, the one called `default` if there is one."""
    name = DEFAULT if name_or_file is None else name_or_file
    if name in list_profiles():
        return _read(profile_path(name))
    if name == DEFAULT:
        return None
    if Path(name).is_file():
        return _read(Path(name))
    known = ", ".join(list_profiles()) or f"none; {command_line('calibrate')} makes one"
    raise GawpError(f"{name}: no such profile or file. Saved profiles: {known}")


def profile_path(name: str) -> Path:
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise GawpError(f"{name!r} cannot name a profile: use up to 60 letters, digits, spaces and hyphens")
    return data_home() / "profiles" / f"{name}.json"


def save_profile(name: str, profile: Profile, notes: Sequence[str] = ()) -> Path:
    """Save a profile, replacing an earlier one of that name unless it is damaged or newer.

    Of its lessons, only those that are kept for good are saved.
    """
    path = profile_path(name)
    if path.exists():
        try:
            _read(path)
        except GawpError as error:
            raise GawpError(f"{error}. It was left as it is: choose another name") from None
    stored: dict[str, object] = {"version": VERSION}
    if all(profile.inks):
        stored["inks"] = dict(zip(INK_NAMES.values(), map(_as_hex, profile.ink_array()), strict=True))
        stored |= {key: round(getattr(profile, key), 3) for key in _SHAPE} | {"recolour": profile.recolour}
    stored["notes"] = list(notes)
    if lessons := [lesson for lesson in profile.lessons if lesson.for_good]:
        stored["corrections"] = [
            {
                "card": str(each.card),
                "rings": list(map(_as_hex, each.colours)),
                "change": round(each.change, 3),
            }
            for each in lessons
        ]
    if design := profile.design or profile.spare_design:
        shares, paper = _as_base64(255 * design.shares), _as_base64(design.paper)
        stored["design"] = {
            "needed": bool(profile.design),
            "misfit": round(design.misfit, 4),
            "shares": shares,
            "paper": paper,
        }
    write_whole(path, (json.dumps(stored, indent=2, ensure_ascii=False) + "\n").encode())
    return path


def _as_hex(colour: Array) -> str:
    return "#" + colour.round().astype(np.uint8).tobytes().hex()


def _as_base64(picture: Array) -> str:
    return base64.b64encode(picture.round().astype(np.uint8).tobytes()).decode()


def _read(path: Path) -> Profile:
    try:
        return _parse(parse_edited_json(read_text(path, _MOST_BYTES)))
    except json.JSONDecodeError as error:
        raise GawpError(f"{path}: damaged profile: line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise GawpError(f"{path}: cannot use this profile: {error}") from None


def _parse(stored: Any) -> Profile:
    if not isinstance(stored, dict) or type(stored.get("version")) is not int or stored["version"] < 1:
        raise ValueError('it has no "version" number')
    if stored["version"] > VERSION:
        raise ValueError(f"its format ({stored['version']}) needs a newer Gawp")
    newer = stored if stored["version"] > 1 else {}
    lessons = _lessons(newer.get("corrections", []))
    inks, recolour = stored.get("inks"), stored.get("recolour", False)
    if inks is None and lessons:
        return Profile(lessons=lessons)
    if not isinstance(inks, dict):
        raise ValueError('it has no "inks"')
    if not isinstance(recolour, bool):
        raise ValueError('"recolour" must be true or false')
    middle, inner, aspect = (_number(stored, key) for key in _SHAPE)
    if inner >= middle:
        raise ValueError('"inner" must be less than "middle"')
    colours = tuple(_colour(inks.get(name), f'the ink "{name}"') for name in INK_NAMES.values())
    profile = Profile(colours, middle, inner, aspect, recolour, lessons=lessons)
    if (design := _design(newer.get("design"))) is None:
        return profile
    return (
        profile.by_design(design)
        if newer["design"].get("needed", True)
        else replace(profile, spare_design=design)
    )


def _design(fields: Any) -> Design | None:
    if fields is None:
        return None
    try:
        shares, paper = (
            np.frombuffer(base64.b64decode(fields[key]), np.uint8).reshape(SIDE, SIDE, 3)
            for key in ("shares", "paper")
        )
    except (ValueError, TypeError, KeyError):
        raise ValueError('its "design" is damaged: teach the deck again') from None
    return Design(shares / 255, paper.astype(float), _number(fields, "misfit"))


def _lessons(corrections: Any) -> tuple[Lesson, ...]:
    try:
        return tuple(
            Lesson(
                Card.parse(each["card"]),
                np.reshape([_colour(ring, "each ring") for ring in each["rings"]], (3, 3)).astype(float),
                _number(each, "change"),
            )
            for each in corrections
        )
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ValueError('each of its "corrections" needs a "card", three "rings" and a "change"') from None


def _number(fields: dict[str, Any], key: str) -> float:
    value, (low, high) = fields.get(key), _RANGES[key]
    if not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f'"{key}" must be a number from {low} to {high}')
    return float(value)


def _colour(text: object, name: str) -> Colour:
    if not isinstance(text, str) or not _HEX_COLOUR.fullmatch(text):
        raise ValueError(f'{name} must be a colour such as "#d02828"')
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue
