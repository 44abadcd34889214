"""Turns the signs of a good reading into the chance that it is right.

A reading is right if a card lies within its corners and has that face. Each has a logistic model, fitted by
`python -m training` to renders that the networks never saw, and kept beside the weights.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from gawp.common import Array, sigmoid, weights_file
from gawp.reading._inspector import Candidates

# Chances below which a card is left unread. A plain solid card can never be so sure of its place.
_SURE_OF_FACE, _SURE_OF_PLACE, _SURE_OF_SOLID = 0.97, 0.9, 0.75
FILE = "confidence.json"
LAPSE = "lapse"  # in that file, the share of readings that are wrong with no sign of it
_LONGEST_ODDS = 1e-5  # the networks' chances mean no more beyond this

Signs = dict[str, dict[str, Array]]  # for "place" and for "face", each sign's value for each card


def read_signs(seen: Candidates, joint: Array, own: Array, rings_known: bool) -> Signs:
    """Return the signs from which confidence is worked out.

    `joint` is the three witnesses' chance for the best face, and `own` the inspector's alone.
    """
    always = np.ones(len(seen))
    both = {
        "always": always,
        "presence": _log_odds(seen.presence),
        "covered": seen.covered,
        "drift": 10 * seen.drift,
    }
    witnesses = {"joint": _log_odds(joint), "inspector": _log_odds(own), "rings_known": always * rings_known}
    return {"place": both, "face": both | witnesses | {"glare": seen.glare}}


def confidence(signs: Signs, solid: Array) -> tuple[Array, Array]:
    """Return each card's chance of being right, and whether that is enough to name it."""
    models = load_models(weights_file(FILE).parent)
    place, face = (_chance(models[part], signs[part]) for part in ("place", "face"))
    return place * face, (place >= np.where(solid, _SURE_OF_SOLID, _SURE_OF_PLACE)) & (face >= _SURE_OF_FACE)


def _chance(model: dict[str, float], signs: dict[str, Array]) -> Array:
    odds = sum(weight * signs[name] for name, weight in model.items() if name != LAPSE)
    return (1 - model.get(LAPSE, 0)) * sigmoid(np.asarray(odds))


@cache
def load_models(folder: Path) -> dict[str, dict[str, float]]:
    return dict(json.loads((folder / FILE).read_bytes()))


def _log_odds(chance: Array) -> Array:
    chance = chance.astype(float).clip(_LONGEST_ODDS, 1 - _LONGEST_ODDS)
    return np.asarray(np.log(chance / (1 - chance)))
