"""Learns a profile from the user's own cards: as people name them, or as the reader does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np

from gawp.common import Array, Corners, GawpError, Image, median
from gawp.reading._advice import name_cards
from gawp.reading._design import learn_design
from gawp.reading._faces import FACE_INKS
from gawp.reading._geometry import as_quads, thickness
from gawp.reading._inks import ink_medians
from gawp.reading._inspector import Candidates, inspect
from gawp.reading._plane import plane_of
from gawp.reading._profile import Profile
from gawp.reading._pyramid import Pyramid
from gawp.reading._reader import read_table, reread
from gawp.reading._table import UNKNOWN_DECK, SeenCard, Table, TableWarning
from gawp.rules.cards import FACES, INK_NAMES, Card

FEWEST_CARDS = 6
_LEAST_READ = 0.8  # share of the cards seen
_FEWEST_RINGS = 2  # of each ink
_LEAST_DIFFERENCE = 10  # CIEDE2000 between two inks; about where people start to confuse printed colours
_LEAST_SEPARATION = 1.5  # that difference over the scatter within the two inks
_SPOILING = ("too_dark", "too_steep", "too_far", "blur")
_THINNEST_PIXELS = 10
_AT_EASE = 0.995  # confidence in each card of a deck whose design need not be learnt


@dataclass(frozen=True)
class LabelledPicture:
    """A picture, and the cards that lie in it."""

    image: Image
    cards: Sequence[Card]
    places: Sequence[Corners]
    numbers: Sequence[int]  # by which people know the cards
    name: str = ""  # of the picture, if there are several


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
    profile: Profile
    cards: int
    lab: Array  # ink × L*, a*, b*
    gaps: tuple[InkGap, ...]

    def summary(self) -> list[str]:
        profile = self.profile
        inks = zip(INK_NAMES.values(), self.lab, strict=True)
        middle, inner = profile.middle, profile.inner
        sizes = f"The middle rectangle is {middle:.0%} of the outer one, and the inner {inner:.0%}."
        return [
            f"Learnt from {self.cards} cards.",
            *(f"{name}: L* {light:.0f}, a* {a:.0f}, b* {b:.0f}" for name, (light, a, b) in inks),
            *(
                f"{gap.names}: {gap.difference:.0f} apart in CIEDE2000, {gap.separation:.0f} × their scatter"
                for gap in self.gaps
            ),
            "The profile holds where each rectangle lies on the card." if profile.design else sizes,
            f"A card is {profile.aspect:.2f} times as long as it is wide.",
        ]


@dataclass(frozen=True)
class _Trial:
    """A look, and how it read the cards that it was learnt from."""

    profile: Profile
    colours: Array  # card × ring × RGB
    wrong: Array
    confidence: Array  # 0 for a card that was not read rightly

    @property
    def merit(self) -> tuple[int, float]:
        return int(np.count_nonzero(self.confidence) - self.wrong.sum()), float(self.confidence.sum())


class CalibrationError(GawpError):
    """Nothing can be learnt from these pictures, for a `cause` or because of the reader's `warnings`."""

    def __init__(self, cause: str = "", warnings: Sequence[TableWarning] = ()) -> None:
        super().__init__(f"cannot calibrate: {cause}{' '.join(warning.message for warning in warnings)}")
        self.cause, self.warnings = cause, warnings


def calibrate(images: Sequence[Image]) -> Calibration:
    """Learn from pictures of one spread, as the reader names it. Those spoilt by a hand are left out."""
    if not images:
        raise CalibrationError("the source gave no picture")
    tables = [read_table(image) for image in images]
    faults = [_fault(table) for table in tables]
    good = [_as_read(*each[:2]) for each in zip(images, tables, faults, strict=True) if not each[2]]
    if not good:
        raise CalibrationError(warnings=faults[len(faults) // 2])
    return learn_deck([max(good, key=lambda sample: len(sample.cards))])


def learn_deck(samples: Sequence[LabelledPicture]) -> Calibration:
    """Learn from named cards. The design is only a spare if the inspector is at ease with them."""
    inks = FACE_INKS[[FACES.index(card) for sample in samples for card in sample.cards]]
    if lack := _lack(inks):
        raise CalibrationError(lack)
    samples, aspects = zip(*(_upright(sample) for sample in samples if sample.cards), strict=True)
    blank = Profile(aspect=float(np.median(aspects)))
    seen = [inspect(Pyramid(sample.image), as_quads(sample.places)) for sample in samples]
    cards = sum(seen[1:], seen[0])
    middle, inner = _sizes(cards, inks)
    best = _try(replace(blank, middle=middle, inner=inner), cards.colours, inks, samples)
    at_ease = best.confidence.min() >= _AT_EASE and all(
        _finds_all(sample, best.profile) for sample in samples
    )
    if learnt := learn_design([(Pyramid(each.image), as_quads(each.places)) for each in samples], inks):
        by_design = _try(blank.by_design(learnt[0]), learnt[1], inks, samples)
        if not at_ease:
            best = max(by_design, best, key=lambda trial: trial.merit[0])
        elif by_design.confidence.all():
            best = replace(best, profile=replace(best.profile, spare_design=learnt[0]))
    lab, gaps = _compare_inks([best.colours[inks == ink] for ink in range(len(INK_NAMES))])
    _accept(best, gaps, samples)
    return Calibration(best.profile, len(inks), lab, gaps)


def _as_read(image: Image, table: Table) -> LabelledPicture:
    read = [(seen.card, seen.corners, seen.id) for seen in table.cards if seen.card]
    cards, places, numbers = zip(*read, strict=True)
    return LabelledPicture(image, cards, places, numbers)


def _fault(table: Table) -> Sequence[TableWarning]:
    """Return the warnings that make this picture unfit to learn from, if any do."""
    spoilt = [warning for warning in table.warnings if warning.code in _SPOILING]
    read = sum(seen.card is not None for seen in table.cards)
    if spoilt or not table.cards or read < _LEAST_READ * len(table.cards):
        return spoilt or [each for each in table.warnings if each.code == UNKNOWN_DECK] or table.warnings
    return ()


def _lack(inks: Array) -> str | None:
    """Return what these cards cannot teach, if anything."""
    if len(inks) < FEWEST_CARDS:
        return f"too few cards ({len(inks)}). Spread out at least {FEWEST_CARDS}; a dozen is better."
    for ink, name in enumerate(INK_NAMES.values()):
        if np.count_nonzero(inks == ink) < _FEWEST_RINGS:
            return f"there is too little {name}. Add cards that show it."
    changes = np.diff(inks) != 0
    if not changes.all(axis=1).any() or (inks == inks[0]).all(axis=0).any():
        return "these cards are too alike to show all three rectangles. Add some that have all three colours."
    return None


def _upright(sample: LabelledPicture) -> tuple[LabelledPicture, float]:
    """Return the sample with corners that begin with a short side, and the cards' aspect."""
    quads = as_quads(sample.places)
    if thickness(quads).min() < _THINNEST_PIXELS:
        number = sample.numbers[int(thickness(quads).argmin())]
        raise CalibrationError(f"card {number} is too small.")
    plane = plane_of(Pyramid(sample.image), quads)
    places = [tuple(map(tuple, quad)) for quad in plane.upright(quads).tolist()]
    return replace(sample, places=places), plane.aspect


def _sizes(cards: Candidates, inks: Array) -> tuple[float, float]:
    """Return the sizes of the middle and inner rectangles, from where the ink first changes on each card."""
    to_middle, to_inner = (np.diff(inks) != 0).T
    middle = float(np.clip(median(cards.change[to_middle]), 0.2, 0.95))
    sizes = np.sqrt(np.abs(np.prod(cards.boxes[..., 2:] - cards.boxes[..., :2], axis=2)))
    alone = to_inner & ~to_middle
    inner = median(cards.change[alone] if alone.any() else sizes[to_inner, 2] / sizes[to_inner, 0])
    return middle, float(np.clip(inner, 0.05, middle - 0.05))


def _try(profile: Profile, colours: Array, inks: Array, samples: Sequence[LabelledPicture]) -> _Trial:
    """Give the look these inks, and recolouring if that reads the samples better."""
    profile, trials = profile.with_inks(ink_medians(colours.reshape(-1, 3), inks.ravel())), []
    true = [card for sample in samples for card in sample.cards]
    for each in (profile, replace(profile, recolour=True)):
        read = [seen for sample in samples for seen in reread(sample.image, sample.places, each)]
        pairs = list(zip(read, true, strict=True))
        wrong = np.array([bool(seen and seen.card and seen.card != card) for seen, card in pairs])
        sureness = np.array([seen.confidence if seen and seen.card == card else 0 for seen, card in pairs])
        trials.append(_Trial(each, colours, wrong, sureness))
        if sureness.min() >= _AT_EASE:
            break
    return max(trials, key=lambda trial: trial.merit)


def _finds_all(sample: LabelledPicture, profile: Profile) -> bool:
    found: Sequence[SeenCard] = read_table(sample.image, profile).cards
    return all(
        any(
            seen.card == card and np.abs(np.mean(seen.corners, 0) - quad.mean(0)).max() < reach
            for seen in found
        )
        for card, quad, reach in zip(
            sample.cards, as_quads(sample.places), thickness(as_quads(sample.places)) / 2, strict=True
        )
    )


def _accept(trial: _Trial, gaps: Sequence[InkGap], samples: Sequence[LabelledPicture]) -> None:
    """Raise a GawpError if the profile would not be safe to use."""
    if trial.wrong.any() or (trial.confidence > 0).mean() < _LEAST_READ:
        odd = trial.wrong if trial.wrong.any() else trial.confidence == 0
        numbered = list(compress([(sample, number) for sample in samples for number in sample.numbers], odd))
        first = numbered[0][0]
        cards = name_cards([number for sample, number in numbered if sample is first])
        raise CalibrationError(
            f"I cannot square {cards}{first.name and ' of ' + first.name} with the others. "
            "Check the colours and outlines given, and that the light is even."
        )
    for gap in gaps:
        if gap.difference < _LEAST_DIFFERENCE or gap.separation < _LEAST_SEPARATION:
            raise CalibrationError(f"{gap.names} look too alike here. Use whiter, more even light.")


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
