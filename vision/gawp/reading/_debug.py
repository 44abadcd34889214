"""A picture of each stage of a read, for `gawp scan --debug`."""

from pathlib import Path

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._company import Company
from gawp.reading._faces import Faces
from gawp.reading._geometry import project
from gawp.reading._inspector import PRESENT, Sightings
from gawp.reading._patches import PATCH
from gawp.reading._rings import ring_points
from gawp.store._files import write_whole

_GREEN, _ORANGE, _PINK, _WHITE = (80, 230, 80), (0, 150, 255), (255, 80, 255), (255, 255, 255)
_PLAN_SIDE = 900  # pixels
_TILE = 4 * PATCH
_TILES_ACROSS = 6


def write_stages(
    folder: Path,
    image: Image,
    proposals: Array,
    inspected: Sightings,
    company: Company | None,
    faces: Faces | None,
) -> None:
    present = inspected.presence > PRESENT
    checked = _outlined(
        _outlined(image, inspected.quads[~present], _ORANGE), inspected.quads[present], _GREEN
    )
    for quad, presence in zip(inspected.quads, inspected.presence, strict=True):
        _label(checked, f"{presence:.2f}", quad.mean(axis=0))
    stages = {"1-proposed": _outlined(image, proposals, _PINK), "2-inspected": checked}
    if company and faces:
        kept = _outlined(_outlined(image, company.cards.quads, _GREEN), company.holes, _ORANGE)
        stages["3-kept"] = _outlined(kept, company.suspects, _PINK)
        stages["4-table-plane"] = _plan(image, company)
        stages["5-rings"] = _ring_sheet(company, faces)
    for name, picture in stages.items():
        write_whole(folder / f"{name}.jpg", cv2.imencode(".jpg", picture)[1].tobytes())


def _outlined(image: Image, quads: Array, colour: tuple[int, int, int]) -> Image:
    return cv2.polylines(image.copy(), list(quads.round().astype(np.int32)), True, colour, 2, cv2.LINE_AA)


def _label(picture: Image, text: str, origin: Array) -> None:
    x, y = origin.astype(int).tolist()
    (width, height), drop = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.55, 1)
    cv2.rectangle(picture, (x - 2, y - height - 2), (x + width + 2, y + drop), (0, 0, 0), -1)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.55, _WHITE, 1, cv2.LINE_AA)


def _plan(image: Image, company: Company) -> Image:
    """The table from above, where every card should be the same rectangle."""
    flat = project(company.plane.to_table, company.cards.quads)
    left, top = flat.min(axis=(0, 1)) - 0.5
    zoom = _PLAN_SIDE / (np.ptp(flat, axis=(0, 1)).max() + 1)
    frame = np.array([[zoom, 0, -zoom * left], [0, zoom, -zoom * top], [0, 0, 1]])
    plan = cv2.warpPerspective(image, frame @ company.plane.to_table, (_PLAN_SIDE, _PLAN_SIDE))
    _label(plan, f"{company.plane.tilt:.0f} degrees from overhead", np.array([10, 24]))
    return plan


def _ring_sheet(company: Company, faces: Faces) -> Image:
    """Each card as the inspector saw it, with where its rings were sampled and the colours found there."""
    seen = company.cards
    sheet = np.zeros((-(-len(seen) // _TILES_ACROSS) * _TILE, _TILES_ACROSS * _TILE, 3), np.uint8)
    for index, points in enumerate(ring_points(seen.boxes, seen.moves)):
        tile = cv2.resize(seen.patches[index], (_TILE, _TILE), interpolation=cv2.INTER_NEAREST)
        for point in (points.reshape(-1, 2) * _TILE / PATCH).astype(int).tolist():
            cv2.circle(tile, point, 1, _GREEN, -1)
        for ring, colour in enumerate(seen.colours[index]):
            tile[:20, 24 * ring : 24 * ring + 22] = colour[::-1]
        _label(
            tile,
            f"{index + 1} {faces.cards[index] or '?'} {faces.confidence[index]:.3f}",
            np.array([4, _TILE - 8]),
        )
        top, left = np.multiply(divmod(index, _TILES_ACROSS), _TILE)
        sheet[top : top + _TILE, left : left + _TILE] = tile
    return sheet
