"""Runs the bundled networks, which `training/` makes."""

import os
import threading
from pathlib import Path

import cv2
import numpy as np

from gawp.common._arrays import Array

WEIGHTS_VARIABLE = "GAWP_WEIGHTS"  # names a folder that `python -m training` made, to try in their place
BUNDLED = Path(__file__).parents[1] / "weights"
_loaded = threading.local()  # a cv2.dnn.Net keeps buffers, so threads cannot share one


def weights_file(name: str) -> Path:
    """Return the path of that file among the weights being tried or, if they lack it, the bundled ones."""
    tried = Path(os.environ.get(WEIGHTS_VARIABLE) or BUNDLED, name)
    return tried if tried.exists() or not tried.parent.exists() else BUNDLED / name


def run_network(name: str, batch: Array) -> Array:
    """Return a bundled network's output. `batch` is count × channels × height × width, float32."""
    networks, key = vars(_loaded), f"{name} {os.environ.get(WEIGHTS_VARIABLE)}"
    if key not in networks:  # from bytes, since OpenCV on Windows cannot open every path
        networks[key] = cv2.dnn.readNetFromONNX(np.fromfile(weights_file(f"{name}.onnx"), np.uint8))
    network = networks[key]
    network.setInput(batch)
    return np.array(network.forward())


def forget_networks() -> None:
    """Load them afresh in this thread, since their files have changed."""
    vars(_loaded).clear()


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
