"""The table's plane and the lens's distortion, given that every card is the same rectangle."""

from dataclasses import dataclass

import numpy as np

from gawp.common import Array, median
from gawp.reading._geometry import areas, edges, project
from gawp.reading._patches import Levels

_USUAL_FOCAL_LENGTH = 0.8  # picture diagonals: between a webcam's and a phone's
_TOO_SQUARE = 1.15  # aspect; no playing card is
_FURTHER = 1.5  # how much more a camera must foreshorten a card to make it square
_SHAPE_NOISE = 0.03  # relative error of a measured side or angle
# Radians of lean on each axis, log of the focal length, and barrel distortion at the picture's corners.
_PRIOR_SPREAD = np.array([2.0, 2.0, 0.4, 0.12])
_PROBES = np.vstack([np.zeros(4), 1e-4 * np.eye(4)])  # for derivatives
_MOST_SQUEEZE = 0.2  # a lens shows nothing at less than this share of its true distance from the middle
_ENOUGH_TO_COMPARE = 4  # cards; fewer fix the plane only roughly
_LONGEST_STEP = 0.35
_CONVERGED = 0.01
_MOST_STEPS = 10


@dataclass(frozen=True)
class Plane:
    to_table: Array  # homography from undistorted pixels to the table seen from above, in card widths
    centre: Array  # of the lens, in pixels
    barrel: float  # k of the division model, in which r pixels from the centre are truly r / (1 - k r²)
    firm: bool  # enough cards agree on it for others to be held to it
    tilt: float  # degrees from overhead at which the camera sees the cards
    aspect: float  # of the cards

    def flatten(self, points: Array) -> Array:
        """Map points from the picture to the table."""
        offsets = points - self.centre
        squeeze = np.maximum(1 - self.barrel * np.square(offsets).sum(axis=-1, keepdims=True), _MOST_SQUEEZE)
        return project(self.to_table, self.centre + offsets / squeeze)

    def unflatten(self, points: Array) -> Array:
        """Map points from the table to the picture."""
        offsets = project(np.linalg.inv(self.to_table), points) - self.centre
        bulge = 1 + 4 * self.barrel * np.square(offsets).sum(axis=-1, keepdims=True)
        return np.asarray(self.centre + 2 * offsets / (1 + np.sqrt(bulge.clip(0))))

    def misfit(self, quads: Array) -> Array:
        """Return how unlike a card each quad is on the table: the worst of its skew and its sides' log
        errors.
        """
        axes = _axes(self.flatten(quads))
        lengths = np.abs(axes) + 1e-9
        skew = (axes[:, 0] * axes[:, 1].conj()).real / lengths.prod(axis=1)
        return np.asarray(np.abs(np.c_[np.log(np.sort(lengths) / (1, self.aspect)), skew]).max(axis=1))

    def size_misfit(self, quads: Array) -> Array:
        """Return the log error of each quad's size alone, which is right even if the camera's lean is not."""
        return np.asarray(np.abs(np.log(areas(self.flatten(quads)) / self.aspect + 1e-9)) / 2)

    def upright(self, quads: Array) -> Array:
        """Return the same quads, each beginning with a side that is short on the table."""
        lengths = np.abs(_axes(self.flatten(quads)))
        return np.where((lengths[:, 0] > lengths[:, 1])[:, None, None], np.roll(quads, 1, axis=1), quads)

    def card_at(self, quads: Array) -> Array:
        """Return the corners of a true card with each quad's centre and direction."""
        flat = self.flatten(quads)
        axes = _axes(flat)
        length = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
        outline = (np.array([-1, 1, 1, -1]) * self.aspect + np.array([-1j, -1j, 1j, 1j])) / 2
        corners = np.exp(1j * np.angle(length))[:, None] * outline
        corners = flat.mean(axis=1, keepdims=True) + np.stack([corners.real, corners.imag], axis=2)
        return self.unflatten(corners)


def _axes(quads: Array) -> Array:
    """Return each quad's two mean sides, as complex numbers."""
    sides = edges(quads) @ np.array([1, 1j])
    return np.asarray((sides[:, :2] - sides[:, 2:]) / 2)


def plane_of(pyramid: Levels, quads: Array) -> Plane:
    size = np.array([pyramid.width, pyramid.height])
    return fit_plane(quads, size / 2, float(np.linalg.norm(size)))


def fit_plane(quads: Array, centre: Array, diagonal: float) -> Plane:
    """Lean a camera and bend its lens until the quads (at least one) look like equal rectangles."""
    plane, pose = _fit_from(np.zeros(4), quads, centre, diagonal)
    if plane.firm and plane.aspect < _TOO_SQUARE:
        # From a low camera, cards in rows look wide. The fit can stick half way, where they are square.
        lean = np.hypot(*pose[:2]) + 1e-9
        pose[:2] *= np.arccos(np.cos(lean) / _FURTHER) / lean
        further, _ = _fit_from(pose, quads, centre, diagonal)
        if further.aspect > _TOO_SQUARE and median(further.misfit(quads)) < 2 * median(plane.misfit(quads)):
            return further
    return plane


def _fit_from(pose: Array, quads: Array, centre: Array, diagonal: float) -> tuple[Plane, Array]:
    normalise = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, diagonal * _USUAL_FOCAL_LENGTH]])
    rays = quads.reshape(-1, 2) @ normalise[:, :2].T + normalise[:, 2]
    outward = np.square(rays[:, :2]).sum(axis=1) * (2 / diagonal) ** 2
    for _ in range(_MOST_STEPS):
        errors = _shape_errors(_turned(rays, outward, pose + _PROBES))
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
    camera, turned = _homographies(pose[None])[0], _turned(rays, outward, pose[None])[0]
    sides = np.linalg.norm(edges((turned[:, :2] / turned[:, 2:]).reshape(-1, 4, 2)), axis=2)
    width, length = median(np.sort(sides[:, :2] + sides[:, 2:], axis=1)) / 2
    sight = turned.mean(axis=0)
    tilt = np.degrees(np.arctan2(np.hypot(*sight[:2]), sight[2]))
    to_table, barrel = np.diag([1, 1, width]) @ camera @ normalise, float(pose[3] * (2 / diagonal) ** 2)
    firm = len(quads) >= _ENOUGH_TO_COMPARE
    return Plane(to_table, centre, barrel, firm, float(tilt), float(length / width)), pose


def _turned(rays: Array, outward: Array, poses: Array) -> Array:
    """Return the rays as each pose turns them, pose × ray × 3.

    `outward` is each ray's squared distance from the centre, in half diagonals.
    """
    straight = np.repeat(rays[None], len(poses), axis=0)
    straight[..., 2] *= np.maximum(1 - poses[:, 3:] * outward, _MOST_SQUEEZE)
    return np.asarray(straight @ _homographies(poses).swapaxes(1, 2))


def _homographies(poses: Array) -> Array:
    """Return, for each pose, the rotation that turns rays through the lens to face the table squarely."""
    angle = np.hypot(poses[:, 0], poses[:, 1])[:, None, None] + 1e-9
    axis = np.zeros((len(poses), 3, 3))
    axis[:, 2, :2], axis[:, :2, 2] = poses[:, :2], -poses[:, :2]
    axis /= angle
    rotations: Array = np.eye(3) + np.sin(angle) * axis + (1 - np.cos(angle)) * axis @ axis
    rotations[:, :, 2] *= np.exp(poses[:, 2:3])
    return rotations


def _shape_errors(rays: Array) -> Array:
    """Return, for each pose, how far the cards are from being equal rectangles, in units of the noise."""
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
