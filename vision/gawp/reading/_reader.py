"""One picture in, one Table out. Nothing is kept from one picture to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gawp.common import Array, Corners, Image, median
from gawp.reading._advice import measure_conditions, warn, warn_of_no_cards, warn_of_refusal
from gawp.reading._faces import FACE_INKS, NamedFaces, name_faces, weigh_inks
from gawp.reading._geometry import areas, as_corners, as_quads, thickness
from gawp.reading._inks import (
    INK_SPREAD,
    ORDINARY_INKS,
    PLENTY,
    ink_distances,
    ink_medians,
    nameable,
    recolouring,
)
from gawp.reading._inspector import HOPELESS, IN_VIEW, PRESENT, Candidates, inspect, inspect_once
from gawp.reading._layout import order_on, reading_order
from gawp.reading._learning import learn_profile, misleading_inks
from gawp.reading._lessons import apply_lessons
from gawp.reading._light import COLOURED, ONE_COLOURED, colour_fault, lamp_colour
from gawp.reading._outlines import whole_outlines
from gawp.reading._overlaps import containing
from gawp.reading._profile import Profile
from gawp.reading._pyramid import Pyramid
from gawp.reading._search import search
from gawp.reading._table import COLOURED_LIGHT, LIGHT_FAULTS, UNKNOWN_DECK, SeenCard, Table
from gawp.reading._unfamiliar import FEWEST_FOR_A_DESIGN, any_cards, are_faces, doubt, own_design
from gawp.reading._vetting import TRUE_SHAPE_ODDS, Vetted, held_to_size, resized, vet_all
from gawp.rules.cards import FACES

_NEARLY_AS_MANY = 0.7  # share of the cards read that recolouring must still read, since those may be wrong
_MUCH_DOUBT = 0.3  # share of the cards, beyond which it is the deck that is to blame
_NEARLY_ALL = 0.85  # share of the cards read that their own design must still read
_PART_OF = 1.4  # ratio of areas, beyond which what was taken for a card is only part of one
_OTHER_INKS = 3 * INK_SPREAD  # further than another room's light moves a deck's inks
_RAREST_INK = 0.08  # share of a table's rings
_SAME_PLACE = 0.3  # of a card's thickness


@dataclass(frozen=True)
class Reading:
    """A table, and the working behind it."""

    table: Table
    proposals: Array
    inspected: Candidates
    vetted: Vetted | None = None
    faces: NamedFaces | None = None

    @property
    def cards_read(self) -> int:
        return sum(seen.card is not None for seen in self.table.cards)

    @property
    def area_read(self) -> float:
        return float(areas(as_quads([seen.corners for seen in self.table.cards if seen.card])).sum())

    @property
    def patterned(self) -> bool:
        """Whether a card was read that has more than one ink."""
        return any(len(set(seen.colours or "")) > 1 for seen in self.table.cards)

    def ink_misfit(self, inks: Array) -> float:
        """Return how far the hue of a usual ring that was read lies from the nearest of those inks."""
        colours = self.rings()[0]
        return float(median(ink_distances(colours, inks).min(axis=1))) if len(colours) else np.inf

    def rings(self) -> tuple[Array, Array]:
        """Return the colour, and the index of the ink, of each ring of the cards that were read."""
        if not self.vetted or not self.faces:
            return np.empty((0, 3)), np.empty(0, int)
        read = self.faces.named
        return self.vetted.cards.colours[read].reshape(-1, 3), FACE_INKS[self.faces.best[read]].ravel()


def read_table(image: Image, profile: Profile | None = None) -> Table:
    """Return every card in a BGR picture."""
    return read_in_full(image, profile).table


def read_in_full(image: Image, profile: Profile | None = None, places: Array | None = None) -> Reading:
    """Read the picture by the profile's design if its cards have that, and otherwise unaided.

    With `places`, only cards at about those corners are read.
    """
    if not (profile and profile.design):
        reading = _read_unaided(image, profile, places)
        expected = max(len(reading.table.cards), 2) if places is None else len(reading.table.cards)
        if profile and profile.spare_design and reading.cards_read < expected:
            second = _read_in_any_light(image, profile.by_design(profile.spare_design), places)
            return max(reading, second, key=lambda each: each.cards_read)
        return reading
    taught = _read_in_any_light(image, profile, places)
    ink_misfit = taught.ink_misfit(profile.ink_array())
    if taught.patterned and ink_misfit < INK_SPREAD and 2 * taught.cards_read >= len(taught.table.cards):
        return taught
    # A design also fits some cards of another deck, and any solid patch of ink within them.
    unaided = _read_unaided(image, Profile(lessons=profile.lessons), places)
    trusted_area = taught.area_read if ink_misfit < _OTHER_INKS else 0
    return unaided if unaided.area_read > _PART_OF * trusted_area or not taught.vetted else taught


def read_or_guess(image: Image, profile: Profile | None = None) -> Table:
    """Return every card for people to check. Those of an unknown deck are all unread, each with a guess."""
    table = read_table(image, profile)
    if all(warning.code != UNKNOWN_DECK for warning in table.warnings):
        return table
    pyramid = Pyramid(image, any_card=True)
    quads = whole_outlines(image, any_cards(pyramid).quads)
    quads = quads[np.array(reading_order(list(map(as_corners, quads))), int)]
    cards = replace(inspect_once(pyramid, quads), quads=quads)
    guesses = name_faces(cards, Profile()).doubting(np.ones(len(cards), bool))
    return replace(table, cards=_seen_cards(cards, guesses))


def _read_unaided(image: Image, profile: Profile | None, places: Array | None) -> Reading:
    """Let the inspector read it. If that leaves doubts, learn the cards' design from the picture itself."""
    reading = _read_in_any_light(image, profile, places)
    vetted, faces = reading.vetted, reading.faces
    if places is not None or any(warning.code in LIGHT_FAULTS for warning in reading.table.warnings):
        return reading
    doubted = doubt(vetted.cards, faces) if vetted and faces and reading.cards_read else 1.0
    if not doubted:
        return reading
    pyramid = Pyramid(image, any_card=True)
    cards = any_cards(pyramid)
    if not reading.cards_read and len(cards) > 2 * len(reading.table.cards) and are_faces(cards):
        return _of_unknown_deck(reading)
    if not vetted or not faces:
        return reading
    holds = containing(cards.quads, vetted.cards.quads)
    outlines, found = cards.quads[holds.any(axis=1)], holds[holds.any(axis=1)].argmax(axis=1)
    parts = areas(outlines) > _PART_OF * areas(vetted.cards.quads[found])
    if parts.sum() > max(1, _MUCH_DOUBT * len(vetted.cards)):
        return _of_unknown_deck(reading)
    if len(outlines) < FEWEST_FOR_A_DESIGN:
        return reading
    if design := own_design(pyramid, outlines, FACE_INKS[faces.best[found]]):
        learnt = Profile(lessons=profile.lessons if profile else ()).by_design(design)
        return _better(reading, _read_in_any_light(image, learnt, None))
    return _of_unknown_deck(reading) if doubted >= _MUCH_DOUBT else reading


def _better(unaided: Reading, by_design: Reading) -> Reading:
    """Return the better of two readings. The design has the last word, if it has anything new to say."""
    before, after = (
        Counter(seen.card for seen in each.table.cards if seen.card) for each in (unaided, by_design)
    )
    return by_design if after - before and after.total() >= _NEARLY_ALL * before.total() else unaided


def _of_unknown_deck(reading: Reading) -> Reading:
    cards = tuple(replace(seen, card=None, confidence=0.0) for seen in reading.table.cards)
    warnings = warn_of_refusal(UNKNOWN_DECK), *(() if cards else reading.table.warnings)
    return replace(reading, table=replace(reading.table, cards=cards, warnings=warnings))


def _read_in_any_light(image: Image, profile: Profile | None, places: Array | None) -> Reading:
    """Read the picture as it is, and again recoloured if the deck or the lamp gives it unusual inks."""
    design = profile.design if profile else None
    pyramid = Pyramid(image, design=design)
    plain = _read(pyramid, profile, places)
    if fault := colour_fault(pyramid, plain.inspected):
        return _refused(plain, fault)
    seen = plain.vetted.cards if plain.vetted else plain.inspected[plain.inspected.presence > PRESENT]
    lamp = lamp_colour(pyramid, seen) if seen else np.ones(3)
    coloured = bool((lamp < COLOURED).any())
    inks = misleading_inks(seen, profile, coloured)
    if inks is not None:
        recoloured = _read(Pyramid(image, recolouring(inks), design), profile, places, inks)
        if (
            recoloured.ink_misfit(inks) < INK_SPREAD
            and recoloured.cards_read >= _NEARLY_AS_MANY * plain.cards_read
        ):
            return recoloured
    if not coloured:
        return plain
    inks = ORDINARY_INKS * np.maximum(lamp, ONE_COLOURED)
    return _under_lamp(plain, _read(Pyramid(image, recolouring(inks), design), profile, places, inks), lamp)


def reread(image: Image, places: Sequence[Corners], learnt: Profile | None) -> list[SeenCard | None]:
    """Return the card that now lies at about each place, if any. Ids count the places from 1.

    Places are taken to be the size of a card. What turns out otherwise is vetted as in a whole picture.
    A card that is in view and cannot be named is read again with the inks, if they are known, made ordinary.
    """
    learnt = learnt or Profile()
    cards = _reread(image, as_quads(places), learnt)
    doubted = [seen for seen in cards if seen and not seen.card and seen._covered < IN_VIEW]
    if doubted and not learnt.recolour and nameable(learnt.ink_array()):
        again = _reread(image, as_quads([seen.corners for seen in doubted]), replace(learnt, recolour=True))
        for first, second in zip(doubted, again, strict=True):
            if second and second.card:
                cards[first.id - 1] = replace(second, id=first.id)
    return cards


def _reread(image: Image, quads: Array, learnt: Profile) -> list[SeenCard | None]:
    pyramid = Pyramid(image, learnt.recolouring(), learnt.design)
    seen = inspect(pyramid, quads)
    changed = resized(quads, seen.quads)
    if learnt.plane and (odd := changed & (seen.presence > HOPELESS)).any():
        seen = seen.replacing(odd, held_to_size(pyramid, learnt.plane, seen[odd]))
    seen = weigh_inks(seen, learnt)
    seen = seen.weighed(TRUE_SHAPE_ODDS * (~changed & (seen.presence > PRESENT)))
    cards = _seen_cards(seen, _name(seen, learnt))
    return [card if presence > PRESENT else None for card, presence in zip(cards, seen.presence, strict=True)]


def _read(
    pyramid: Pyramid, profile: Profile | None, places: Array | None, odd_inks: Array | None = None
) -> Reading:
    proposals, inspected, votes = (
        search(pyramid) if places is None else (places, inspect(pyramid, places), None)
    )
    vetted = vet_all(pyramid, inspected, votes, odd_inks)
    if vetted is None:
        table = Table(pyramid.width, pyramid.height, (), warn_of_no_cards(pyramid.level(0)))
        return Reading(table, proposals, inspected)
    vetted = replace(vetted, cards=vetted.cards[np.array(order_on(vetted.plane, vetted.cards.quads))])
    learnt = replace(
        learn_profile(vetted.cards, odd_inks, profile),
        aspect=vetted.plane.aspect,
        plane=vetted.plane,
        design=pyramid.design,
    )
    blank = Reading(Table(pyramid.width, pyramid.height, (), (), learnt), proposals, inspected)
    return _with_cards(blank, vetted, _name(vetted.cards, learnt), coloured_lamp=False)


def _under_lamp(plain: Reading, balanced: Reading, lamp: Array) -> Reading:
    """Return what can be trusted when the picture's own inks were not found, and the lamp's colour is a
    guess.
    """
    colours, inks = balanced.rings()
    if np.bincount(inks, minlength=3).min() > _RAREST_INK * len(inks) and nameable(
        ink_medians(colours, inks)
    ):
        return balanced
    if not plain.vetted or not plain.faces:
        return _refused(plain, COLOURED_LIGHT) if balanced.vetted else plain
    if 3 * len(plain.table.cards) >= PLENTY or lamp.min() < ONE_COLOURED:
        return _refused(plain, COLOURED_LIGHT)
    # A few cards may simply lack an ink. They are named if the lamp, real or not, makes no difference.
    quads, agreed = plain.vetted.cards.quads, np.zeros(len(plain.table.cards), bool)
    if balanced.vetted and balanced.faces:
        apart = np.linalg.norm(quads.mean(axis=1)[:, None] - balanced.vetted.cards.quads.mean(axis=1), axis=2)
        same = (apart < _SAME_PLACE * thickness(quads)[:, None]) & (
            plain.faces.best[:, None] == balanced.faces.best
        )
        agreed = same.any(axis=1)
    return _with_cards(plain, plain.vetted, plain.faces.doubting(~agreed), coloured_lamp=True)


def _refused(reading: Reading, code: str) -> Reading:
    table = Table(reading.table.width, reading.table.height, (), (warn_of_refusal(code),))
    return Reading(table, reading.proposals, reading.inspected)


def _name(seen: Candidates, learnt: Profile) -> NamedFaces:
    return apply_lessons(name_faces(seen, learnt), seen, learnt.lessons)


def _with_cards(reading: Reading, vetted: Vetted, faces: NamedFaces, coloured_lamp: bool) -> Reading:
    table, conditions = reading.table, measure_conditions(vetted.cards, vetted.plane.tilt)
    warnings = warn(vetted, faces, conditions, np.array([table.width, table.height]), coloured_lamp)
    table = replace(table, cards=_seen_cards(vetted.cards, faces), warnings=warnings, _conditions=conditions)
    return replace(reading, table=table, vetted=vetted, faces=faces)


def _seen_cards(seen: Candidates, faces: NamedFaces) -> tuple[SeenCard, ...]:
    columns = faces.cards, seen.quads, faces.confidence.tolist(), seen.covered.tolist(), faces.best
    return tuple(
        SeenCard(number, card, as_corners(quad), chance, covered, FACES[best])
        for number, (card, quad, chance, covered, best) in enumerate(zip(*columns, strict=True), 1)
    )
