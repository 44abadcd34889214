"""Learns a profile from pictures of the user's own cards, and refuses a poor sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gawp._arrays import Array, Image
from gawp._errors import GawpError
from gawp.reading._look import Look
from gawp.reading._reader import Reading, read_in_full
from gawp.rules._cards import INK_NAMES, INKS

FEWEST_CARDS = 6
_LEAST_READ = 0.8  # share of the cards seen
_FEWEST_RINGS = 2  # of each ink in a picture
_LEAST_DIFFERENCE = 10  # CIEDE2000 between two inks; about where people start to confuse printed colours
_LEAST_SEPARATION = 1.5  # that difference over the scatter within the two inks
_SPOILING = ("too_dark", "too_steep", "too_far", "blur")


@dataclass(frozen=True)
class InkGap:
    """How well two inks can be told apart, in CIEDE2000 units."""

    names: str
    difference: float
    scatter: float

    @property
    def separation(self) -> float:
        return self.difference / max(self.scatter, 1)


@dataclass(frozen=True)
class Calibration:
    look: Look
    cards: int
    lab: Array  # ink × L*, a*, b*
    gaps: tuple[InkGap, ...]

    def summary(self) -> list[str]:
        look = self.look
        inks = zip(INK_NAMES.values(), self.lab, strict=True)
        return [
            f"Learnt from {self.cards} cards.",
            *(f"{name}: L* {light:.0f}, a* {a:.0f}, b* {b:.0f}" for name, (light, a, b) in inks),
            *(
                f"{gap.names}: {gap.difference:.0f} apart in CIEDE2000, {gap.separation:.0f} × their scatter"
                for gap in self.gaps
            ),
            f"The middle rectangle is {look.middle:.0%} of the outer one, and the inner {look.inner:.0%}.",
            f"A card is {look.aspect:.2f} times as long as it is wide.",
        ]


def calibrate(images: Sequence[Image]) -> Calibration:
    """Learn from one or more pictures of one spread. Those spoilt by a passing hand are left out."""
    if not images:
        raise GawpError("cannot calibrate: the source gave no picture")
    readings = [read_in_full(image) for image in images]
    faults = [_fault(reading) for reading in readings]
    good = [reading for reading, fault in zip(readings, faults, strict=True) if not fault]
    if not good:
        raise GawpError(f"cannot calibrate: {faults[len(faults) // 2]}")
    colours, inks = map(np.concatenate, zip(*(reading.rings() for reading in good), strict=True))
    samples = [colours[inks == ink] for ink in range(len(INKS))]
    lab, gaps = _compare_inks(samples)
    for gap in gaps:
        if gap.difference < _LEAST_DIFFERENCE or gap.separation < _LEAST_SEPARATION:
            raise GawpError(
                f"cannot calibrate: {gap.names} look too alike here. Use whiter, more even light."
            )
    looks = [reading.table._look for reading in good if reading.table._look]
    shapes = np.array([(look.middle, look.inner, look.aspect) for look in looks])
    middle, inner, aspect = np.median(shapes, axis=0).tolist()
    look = Look(middle=middle, inner=inner, aspect=aspect, recolour=any(look.recolour for look in looks))
    inks = np.array([np.median(sample, axis=0) for sample in samples])
    return Calibration(look.with_inks(inks), max(reading.cards_read for reading in good), lab, gaps)


def _fault(reading: Reading) -> str | None:
    table = reading.table
    spoilt = [warning for warning in table.warnings if warning.code in _SPOILING]
    if spoilt or not table.cards or reading.cards_read < _LEAST_READ * len(table.cards):
        return " ".join(warning.message for warning in spoilt or table.warnings)
    if reading.cards_read < FEWEST_CARDS:
        return f"too few cards were read ({reading.cards_read}). Spread out at least {FEWEST_CARDS}."
    printed = "".join(seen.colours or "" for seen in table.cards)
    for ink, name in INK_NAMES.items():
        if printed.count(ink) < _FEWEST_RINGS:
            return f"there is too little {name}. Add cards that show it."
    if table._look is None or table._look.middle is None:
        return "no card shows all three rectangles apart. Add one that has all three colours."
    return None


def _compare_inks(samples: Sequence[Array]) -> tuple[Array, tuple[InkGap, ...]]:
    from skimage.color import deltaE_ciede2000, rgb2lab

    labs = [rgb2lab(sample / 255) for sample in samples]
    centres = np.array([np.median(lab, axis=0) for lab in labs])
    scatters = [
        float(np.median(deltaE_ciede2000(lab, centre[None])))
        for lab, centre in zip(labs, centres, strict=True)
    ]
    names = list(INK_NAMES.values())
    return centres, tuple(
        InkGap(
            f"{names[a]} and {names[b]}",
            float(deltaE_ciede2000(centres[a], centres[b])),
            scatters[a] + scatters[b],
        )
        for a, b in combinations(range(len(names)), 2)
    )
