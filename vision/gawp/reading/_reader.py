"""One picture in, one Table out. Nothing is kept from one picture to the next."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gawp._arrays import Image
from gawp.reading._faces import learn_look, name_faces
from gawp.reading._geometry import as_corners, as_quads
from gawp.reading._inspector import inspect
from gawp.reading._layout import order_on
from gawp.reading._look import Look
from gawp.reading._patches import Pyramid
from gawp.reading._search import PRESENT, search
from gawp.reading._table import Corners, SeenCard, Table, TableWarning


def read_table(image: Image, profile: Look | None = None, debug: Path | None = None) -> Table:
    found = search(Pyramid(image))
    height, width = image.shape[:2]
    if found.plane is None:
        return Table(width, height, (), (TableWarning("no_cards", "No Gawp cards were found."),))
    seen = found.cards[np.array(order_on(found.plane, found.cards.quads))]
    look = replace(learn_look(seen, profile), aspect=found.plane.aspect)
    faces = name_faces(seen, look)
    cards = tuple(
        SeenCard(index + 1, faces.cards[index], as_corners(quad), float(faces.confidence[index]))
        for index, quad in enumerate(seen.quads)
    )
    return Table(width, height, cards, (), look)


def reread(image: Image, places: Sequence[Corners], look: Look | None) -> list[SeenCard | None]:
    """The card that now lies at about each place, if any. Ids count the places from 1."""
    seen = inspect(Pyramid(image), as_quads(places))
    faces = name_faces(seen, look or Look())
    return [
        SeenCard(index + 1, faces.cards[index], as_corners(quad), float(faces.confidence[index]))
        if seen.presence[index] > PRESENT
        else None
        for index, quad in enumerate(seen.quads)
    ]
