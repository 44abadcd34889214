"""Runs the bundled networks, which `training/` makes."""

import threading
from importlib.resources import files

import cv2
import numpy as np

from gawp._arrays import Array

_loaded = threading.local()  # a cv2.dnn.Net keeps buffers, so threads cannot share one


def run_network(name: str, batch: Array) -> Array:
    """`batch` is count × channels × height × width, float32."""
    if not hasattr(_loaded, name):
        weights = files("gawp.reading").joinpath(f"{name}.onnx").read_bytes()
        setattr(_loaded, name, cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8)))
    network = getattr(_loaded, name)
    network.setInput(batch)
    return np.array(network.forward())


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
