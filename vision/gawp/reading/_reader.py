"""One picture in, one Table out. Nothing is kept from one picture to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._advice import measure_conditions, warn, warn_of_no_cards
from gawp.reading._company import Company, gather
from gawp.reading._debug import write_stages
from gawp.reading._faces import Faces, name_faces, weigh_inks
from gawp.reading._geometry import as_corners, as_quads
from gawp.reading._inks import recolouring
from gawp.reading._inspector import PRESENT, Sightings, inspect
from gawp.reading._layout import order_on
from gawp.reading._learning import learn_look, misleading_inks
from gawp.reading._look import Look
from gawp.reading._patches import Pyramid
from gawp.reading._search import search
from gawp.reading._table import Corners, SeenCard, Table


@dataclass(frozen=True)
class Reading:
    """A table, and the working behind it."""

    table: Table
    proposals: Array
    inspected: Sightings
    company: Company | None = None
    faces: Faces | None = None

    @property
    def cards_read(self) -> int:
        return sum(seen.card is not None for seen in self.table.cards)


def read_table(image: Image, profile: Look | None = None, debug: Path | None = None) -> Table:
    """Every card in a BGR picture. `debug` is a folder for a picture of each stage."""
    reading = read_in_full(image, profile)
    if debug:
        write_stages(debug, image, reading.proposals, reading.inspected, reading.company, reading.faces)
    return reading.table


def read_in_full(image: Image, profile: Look | None = None) -> Reading:
    """Read the picture as it is, and again recoloured if its inks are unlike any that the networks know."""
    plain = _read(image, profile, None)
    inks = misleading_inks(plain.company.cards if plain.company else None, profile)
    if inks is None:
        return plain
    recoloured = _read(image, profile, inks)
    return recoloured if recoloured.cards_read >= max(plain.cards_read, 1) else plain


def reread(image: Image, places: Sequence[Corners], look: Look | None) -> list[SeenCard | None]:
    """The card that now lies at about each place, if any. Ids count the places from 1."""
    look = look or Look()
    seen = inspect(_pyramid(image, look.ink_array() if look.recolour else None), as_quads(places))
    seen = weigh_inks(seen, look)
    cards = _seen_cards(seen, name_faces(seen, look))
    return [card if presence > PRESENT else None for card, presence in zip(cards, seen.presence, strict=True)]


def _pyramid(image: Image, odd_inks: Array | None) -> Pyramid:
    return Pyramid(image if odd_inks is None else cv2.transform(image, recolouring(odd_inks)))


def _read(image: Image, profile: Look | None, odd_inks: Array | None) -> Reading:
    height, width = image.shape[:2]
    pyramid = _pyramid(image, odd_inks)
    proposals, inspected = search(pyramid)
    company = gather(pyramid, inspected)
    if company is None:
        return Reading(Table(width, height, (), warn_of_no_cards(image)), proposals, inspected)
    seen = company.cards[np.array(order_on(company.plane, company.cards.quads))]
    company = replace(company, cards=seen)
    look = replace(learn_look(seen, profile), aspect=company.plane.aspect)
    if odd_inks is not None:
        look = replace(look.with_inks(odd_inks), recolour=True)
    faces = name_faces(seen, look)
    conditions = measure_conditions(seen, company.plane.tilt)
    warnings = warn(company, faces, conditions, np.array([width, height]))
    table = Table(width, height, _seen_cards(seen, faces), warnings, look, conditions)
    return Reading(table, proposals, inspected, company, faces)


def _seen_cards(seen: Sightings, faces: Faces) -> tuple[SeenCard, ...]:
    return tuple(
        SeenCard(index + 1, faces.cards[index], as_corners(quad), float(faces.confidence[index]))
        for index, quad in enumerate(seen.quads)
    )
