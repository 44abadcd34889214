"""The table's plane, from the knowledge that every card on it is the same rectangle."""

from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array
from gawp._statistics import median
from gawp.reading._geometry import edges, project

_USUAL_FOCAL_LENGTH = 0.8  # picture diagonals: between a webcam's and a phone's
_SHAPE_NOISE = 0.03  # relative error of a measured side or angle
_PRIOR_SPREAD = np.array([2.0, 2.0, 0.4])  # radians of lean on each axis, and log of the focal length
_PROBES = np.vstack([np.zeros(3), 1e-4 * np.eye(3)])  # for derivatives
_LONGEST_STEP = 0.35
_CONVERGED = 0.01
_MOST_STEPS = 10


@dataclass(frozen=True)
class Plane:
    to_table: Array  # homography from pixels to the table seen from above, in card widths
    tilt: float  # degrees from overhead at which the camera sees the cards
    aspect: float  # of the cards

    def misfit(self, quads: Array) -> Array:
        """How unlike a card each quad is on the table: the worst of its skew and its sides' log errors."""
        axes = _axes(project(self.to_table, quads))
        lengths = np.abs(axes) + 1e-9
        skew = (axes[:, 0] * axes[:, 1].conj()).real / lengths.prod(axis=1)
        return np.asarray(np.abs(np.c_[np.log(np.sort(lengths) / (1, self.aspect)), skew]).max(axis=1))

    def card_at(self, quads: Array) -> Array:
        """The corners of a true card with each quad's centre and direction."""
        flat = project(self.to_table, quads)
        axes = _axes(flat)
        length = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
        outline = (np.array([-1, 1, 1, -1]) * self.aspect + np.array([-1j, -1j, 1j, 1j])) / 2
        corners = np.exp(1j * np.angle(length))[:, None] * outline
        corners = flat.mean(axis=1, keepdims=True) + np.stack([corners.real, corners.imag], axis=2)
        return project(np.linalg.inv(self.to_table), corners)


def _axes(quads: Array) -> Array:
    """Each quad's two mean sides, as complex numbers."""
    sides = edges(quads) @ np.array([1, 1j])
    return np.asarray((sides[:, :2] - sides[:, 2:]) / 2)


def fit_plane(quads: Array, centre: Array, diagonal: float) -> Plane:
    """Lean a pinhole camera until the quads (at least one) look like equal rectangles."""
    normalise = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, diagonal * _USUAL_FOCAL_LENGTH]])
    rays = quads.reshape(-1, 2) @ normalise[:, :2].T + normalise[:, 2]
    pose = np.zeros(3)
    for _ in range(_MOST_STEPS):
        errors = _shape_errors(rays @ _homographies(pose + _PROBES).swapaxes(1, 2))
        slopes = (errors[1:] - errors[0]) / _PROBES.max()
        # Weights fall with the error, so that a stray does not lean the table.
        spread = max(2.0, 3 * float(np.abs(errors[0]).mean()))
        weighted = slopes / (1 + (errors[0] / spread) ** 2)
        stiffness = 1 / _PRIOR_SPREAD**2
        step = -np.linalg.solve(
            weighted @ slopes.T + np.diag(stiffness), weighted @ errors[0] + stiffness * pose
        )
        pose += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < _CONVERGED:
            break
    camera = _homographies(pose[None])[0]
    sides = np.linalg.norm(edges(project(camera @ normalise, quads)), axis=2)
    width, length = median(np.sort(sides[:, :2] + sides[:, 2:], axis=1)) / 2
    sight = camera @ rays.mean(axis=0)
    tilt = np.degrees(np.arctan2(np.hypot(*sight[:2]), sight[2]))
    return Plane(np.diag([1, 1, width]) @ camera @ normalise, float(tilt), float(length / width))


def _homographies(poses: Array) -> Array:
    """For each pose, the rotation that turns rays through the lens to face the table squarely."""
    angle = np.hypot(poses[:, 0], poses[:, 1])[:, None, None] + 1e-9
    axis = np.zeros((len(poses), 3, 3))
    axis[:, 2, :2], axis[:, :2, 2] = poses[:, :2], -poses[:, :2]
    axis /= angle
    rotations: Array = np.eye(3) + np.sin(angle) * axis + (1 - np.cos(angle)) * axis @ axis
    rotations[:, :, 2] *= np.exp(poses[:, 2:])
    return rotations


def _shape_errors(rays: Array) -> Array:
    """For each pose, how far the cards are from being equal rectangles, in units of the noise."""
    corners = ((rays[..., 0] + 1j * rays[..., 1]) / np.maximum(rays[..., 2], 1)).reshape(len(rays), -1, 4)
    a, b, c, d = np.moveaxis(corners, 2, 0)
    across, down = b - a + c - d, d - a + c - b
    ratio = across / down
    size = np.sqrt(np.abs(across * down))
    taper = (a - b + c - d) / size
    shape = np.stack([2 * np.log(size), np.abs(np.log(np.abs(ratio)))], axis=1)
    shape -= shape.mean(axis=2, keepdims=True)
    skew = ratio.real / np.abs(ratio)
    return np.asarray(np.hstack([skew, taper.real, taper.imag, shape[:, 0], shape[:, 1]]) / _SHAPE_NOISE)
