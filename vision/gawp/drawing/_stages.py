"""A picture of each stage of a read, for `gawp scan --debug`."""

import cv2
import numpy as np

from gawp.common import Array, Image
from gawp.drawing._marks import draw_label, draw_outline
from gawp.drawing._palette import GREEN, ORANGE, PINK, Rgb
from gawp.reading import PATCH, PRESENT, NamedFaces, Reading, Vetted, ring_points

_PLAN_SIDE = 900  # pixels
_TILE = 4 * PATCH
_TILES_ACROSS = 6


def stage_pictures(image: Image, reading: Reading) -> dict[str, Image]:
    """Return the pictures by name, in order. Stages that the reading did not reach are left out."""
    inspected, vetted, faces = reading.inspected, reading.vetted, reading.faces
    present = inspected.presence > PRESENT
    checked = _outlined(_outlined(image, inspected.quads[~present], ORANGE), inspected.quads[present], GREEN)
    for quad, presence in zip(inspected.quads, inspected.presence, strict=True):
        draw_label(checked, f"{presence:.2f}", quad.mean(axis=0))
    stages = {"1-proposed": _outlined(image, reading.proposals, PINK), "2-inspected": checked}
    if vetted and faces:
        kept = _outlined(_outlined(image, vetted.cards.quads, GREEN), vetted.holes, ORANGE)
        stages["3-kept"] = _outlined(kept, vetted.suspects, PINK)
        stages["4-table-plane"] = _plan(image, vetted)
        stages["5-rings"] = _ring_sheet(vetted, faces)
    return stages


def _outlined(image: Image, quads: Array, colour: Rgb) -> Image:
    picture = image.copy()
    for quad in quads:
        draw_outline(picture, quad, colour)
    return picture


def _plan(image: Image, vetted: Vetted) -> Image:
    """Return the table from above, where every card should be the same rectangle."""
    flat = vetted.plane.flatten(vetted.cards.quads)
    zoom = _PLAN_SIDE / (np.ptp(flat, axis=(0, 1)).max() + 1)
    grid = np.indices((_PLAN_SIDE, _PLAN_SIDE)).T / zoom + flat.min(axis=(0, 1)) - 0.5
    x, y = np.moveaxis(vetted.plane.unflatten(grid).astype(np.float32), 2, 0)
    plan = cv2.remap(image, x, y, cv2.INTER_LINEAR)
    draw_label(plan, f"{vetted.plane.tilt:.0f} degrees from overhead", np.array([10, 24]))
    return plan


def _ring_sheet(vetted: Vetted, faces: NamedFaces) -> Image:
    """Return each card as the inspector saw it, with where its rings were sampled and the colours found
    there.
    """
    seen = vetted.cards
    sheet = np.zeros((-(-len(seen) // _TILES_ACROSS) * _TILE, _TILES_ACROSS * _TILE, 3), np.uint8)
    for index, points in enumerate(ring_points(seen.boxes, seen.moves)):
        tile = cv2.resize(seen.patches[index], (_TILE, _TILE), interpolation=cv2.INTER_NEAREST)
        for point in (points.reshape(-1, 2) * _TILE / PATCH).astype(int).tolist():
            cv2.circle(tile, point, 1, GREEN, -1)
        for ring, colour in enumerate(seen.colours[index]):
            tile[:20, 24 * ring : 24 * ring + 22] = colour[::-1]
        draw_label(
            tile,
            f"{index + 1} {faces.cards[index] or '?'} {faces.confidence[index]:.3f}",
            np.array([4, _TILE - 8]),
        )
        top, left = np.multiply(divmod(index, _TILES_ACROSS), _TILE)
        sheet[top : top + _TILE, left : left + _TILE] = tile
    return sheet
