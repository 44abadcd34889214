"""Checked labels in the COCO format, which other tools for object detection read."""

from collections import Counter
from typing import Any

import numpy as np

from gawp.capture import load_photo
from gawp.evaluation._fixtures import Fixtures
from gawp.evaluation._sidecars import Sidecar, load_sidecar, sidecar_of
from gawp.reading import areas
from gawp.rules import FACES

_CATEGORIES = [*(face.colours for face in FACES), "unreadable"]  # their ids count from 1


def as_coco(fixtures: Fixtures) -> tuple[dict[str, Any], Counter[str]]:
    """Return the document, and how many `photos` (unchecked) and `cards` (with no corners) it leaves out."""
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    left_out = Counter[str]()
    for path in fixtures.photos:
        sidecar = load_sidecar(sidecar_of(path), Sidecar)
        if not sidecar.checked:
            left_out["photos"] += 1
            continue
        photo = load_photo(path)
        size = {"width": photo.width, "height": photo.height}
        images.append({"id": len(images) + 1, "file_name": fixtures.name(path), **size})
        for label in sidecar.cards:
            if label.corners is None:
                left_out["cards"] += 1
                continue
            quad = np.array(label.corners) + 0.5  # COCO counts from the corner of a pixel, not its centre
            low, high = (np.clip(bound(quad, axis=0), 0, list(size.values())) for bound in (np.min, np.max))
            annotations.append({
                "id": len(annotations) + 1,
                "image_id": len(images),
                "category_id": 1 + _CATEGORIES.index(label.colours or "unreadable"),
                "bbox": np.r_[low, high - low].round(1).tolist(),
                "segmentation": [quad.ravel().round(1).tolist()],
                "area": round(float(areas(quad)), 1),
                "iscrowd": 0,
            })  # fmt: skip
    document = {
        "info": {"description": "Gawp cards. A category is a face's colours, outer to inner."},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": [
            {"id": number, "name": name, "supercategory": "card"}
            for number, name in enumerate(_CATEGORIES, 1)
        ],
    }
    return document, left_out
