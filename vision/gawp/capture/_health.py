"""Noticing that a live picture has stopped, frozen, gone black, changed size or come back."""

from typing import Literal

import numpy as np

from gawp.capture._frames import Frame, SourceAlert
from gawp.common import Array

LOST_AFTER = 2.0  # seconds with no frame; even a camera in the dark sends several a second
_FROZEN_AFTER = 10.0  # seconds of identical pixels: sensors are noisy, but compression can hide that a while
_BLACK_AFTER = 1.5  # seconds, since cameras start black and a sleeve may pass the lens
_BLACK_LEVEL = 20  # of 255, for all but stray pixels; video black is 16
_SAMPLE_STEP = 16  # pixels between those compared, which keeps this check far cheaper than decoding

_ADVICE = {
    "lost": "No picture is coming from {}. Check its cable or Wi-Fi; still trying.",
    "frozen": "The picture from {} seems frozen. If the table has changed, restart the camera.",
    "black": "The picture from {} is black. Uncover the lens or turn on a light.",
}


class PictureHealth:
    """Gives each fault once when it starts, and `back` once when it is over."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._fault: str | None = None
        self._size: tuple[int, int] | None = None
        self._sample: Array = np.empty(0)
        self._changed_at = self._lit_at = 0.0

    def silent(self) -> list[SourceAlert]:
        """Return the alerts that are due when no frame has come for `LOST_AFTER`."""
        return self._enter("lost")

    def see(self, frame: Frame) -> list[SourceAlert]:
        sample = frame.image[::_SAMPLE_STEP, ::_SAMPLE_STEP, 1].copy()
        if not np.array_equal(sample, self._sample):
            self._sample, self._changed_at = sample, frame.t
        if np.mean(sample > _BLACK_LEVEL) > 0.01:
            self._lit_at = frame.t
        if frame.t - self._lit_at > _BLACK_AFTER:
            alerts = self._enter("black")
        else:
            alerts = self._enter("frozen" if frame.t - self._changed_at > _FROZEN_AFTER else None)
        height, width = frame.image.shape[:2]
        if self._size not in (None, (width, height)):
            alerts.append(SourceAlert("resized", f"The picture from {self._name} is now {width} × {height}."))
        self._size = (width, height)
        return alerts

    def _enter(self, fault: Literal["lost", "frozen", "black"] | None) -> list[SourceAlert]:
        if fault == self._fault:
            return []
        self._fault = fault
        if fault is None:
            return [SourceAlert("back", f"The picture from {self._name} is back.")]
        return [SourceAlert(fault, _ADVICE[fault].format(self._name))]
