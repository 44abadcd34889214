"""Whether a picture is good enough to referee a whole game by, topic by topic."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gawp.cli import counted
from gawp.common import Image
from gawp.reading import LIGHT_FAULTS, Conditions, Table

# These are stricter than the limits at which the reader warns, since play adds hands, shadows and motion.
_BRIGHT_ENOUGH = 90  # grey level of the brighter inks, or with no cards of the brightest things
_WASHED_OUT = 0.4  # share of the picture that is pure white
_WIDE_ENOUGH = 32  # pixels across a card
_UPRIGHT_ENOUGH = 55  # degrees from overhead
_SHARP_ENOUGH = 0.28  # the reader's measure of blur, which is about 0.1 for a sharp card
_SMOOTH_ENOUGH = 8  # frames a second; with fewer, a quick hand comes and goes between two


@dataclass(frozen=True, slots=True)
class CheckResult:
    topic: str
    state: Literal["good", "fix", "note"]
    text: str


def judge_picture(image: Image, table: Table) -> Iterator[CheckResult]:
    conditions = table._conditions
    yield _light(image, conditions)
    if conditions and table.cards:
        yield from _geometry(conditions)
        read = sum(seen.card is not None for seen in table.cards)
        yield _finding(
            "Cards", read == len(table.cards), f"{read} of {counted(len(table.cards), 'card')} read"
        )
    for warning in table.warnings:
        yield CheckResult("Colour" if warning.code in LIGHT_FAULTS else "Cards", "fix", warning.message)


def judge_rate(fps: float) -> CheckResult:
    cure = "Add light, since cameras slow down in the dark, or lower the stream's resolution"
    return _finding("Speed", fps >= _SMOOTH_ENOUGH, f"{fps:.0f} frames a second arrive", cure)


def _light(image: Image, conditions: Conditions | None) -> CheckResult:
    sample = image[::8, ::8]
    brightness = conditions.brightness if conditions else float(np.quantile(sample.max(axis=2), 0.95))
    if brightness < _BRIGHT_ENOUGH:
        return _finding(
            "Light", False, "too dark", "Uncover the lens, or add a lamp to one side of the table"
        )
    glaring = np.mean(sample.min(axis=2) > 250) > _WASHED_OUT and not conditions
    cure = "Move the lamp, or turn the camera away from the window"
    return _finding("Light", not glaring, "washed out" if glaring else "bright enough", cure)


def _geometry(conditions: Conditions) -> Iterator[CheckResult]:
    pixels, tilt = conditions.card_pixels, conditions.tilt
    closer = f"Move the camera closer, until they have {_WIDE_ENOUGH} or more"
    yield _finding(
        "Distance", pixels >= _WIDE_ENOUGH, f"the smaller cards are {pixels:.0f} pixels across", closer
    )
    higher = f"Raise the camera, as on a box, to bring that under {_UPRIGHT_ENOUGH}"
    yield _finding("Angle", tilt <= _UPRIGHT_ENOUGH, f"about {tilt:.0f} degrees from overhead", higher)
    if pixels >= _WIDE_ENOUGH:  # a small card always measures as blurred
        sharp = conditions.blur <= _SHARP_ENOUGH
        yield _finding("Focus", sharp, "sharp" if sharp else "blurred", "Wipe the lens and steady the camera")


def _finding(topic: str, good: bool, fact: str, cure: str = "") -> CheckResult:
    return (
        CheckResult(topic, "good", f"{fact}.")
        if good
        else CheckResult(topic, "fix", f"{fact}. {cure}".rstrip(". ") + ".")
    )
