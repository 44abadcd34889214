"""When and where the reader is asked. It is dear, so it looks only at what has come to rest unexplained."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import as_corners, project
from gawp.reading._look import Look
from gawp.reading._reader import read_table, reread
from gawp.reading._table import Corners, SeenCard, Table
from gawp.tracking._backdrop import Backdrop, Difference
from gawp.tracking._cards import CALM_SECONDS, PATIENT_SECONDS, STILL_SECONDS, UNDER_ARM, Cards
from gawp.tracking._ink import Inks
from gawp.tracking._masks import points_of, share
from gawp.tracking._observation import STEADY
from gawp.tracking._places import PlaceTrack
from gawp.tracking._shapes import overlap, turned, warp

_RESURVEY_SECONDS = 30.0  # at most, between readings of the whole picture
_CARD_AREAS = 0.25, 0.5, 1.8  # of a change that may be one card: the least, the least with no ink, the most
_A_PLANE = 6  # cards: the plane of fewer misjudges the size of the next
_A_CARD = 0.5  # share of a place that is ink when a card lies there, though the reader finds none
_INKED = 0.12  # card areas of ink, in a change that may hold a card
_ASKEW_DEGREES = -30, 30  # the reader finds a card that has turned by up to half as much from a guess


@dataclass(frozen=True, slots=True)
class Frame:
    t: float
    image: Image
    pose: Array  # from the table to the image

    def in_picture(self, corners: Corners) -> Corners:
        return corners if self.pose is STEADY else warp(corners, self.pose)

    def on_table(self, seen: SeenCard) -> SeenCard:
        return (
            seen
            if self.pose is STEADY
            else replace(seen, corners=warp(seen.corners, np.linalg.inv(self.pose)))
        )


class Reading:
    """A survey reads the whole picture, and costs as much as decoding a second of video."""

    def __init__(self, profile: Look | None) -> None:
        self._profile = self._look = profile
        self._inks = Inks(profile)
        self.table = Table(0, 0, ())  # of the last survey
        self.surveyed_at = self._began = -math.inf
        self._tried_at: Array = np.empty((0, 0))  # when the reader last looked at each pixel

    def use_profile(self, profile: Look | None) -> None:
        lessons = profile.lessons if profile else ()
        self._profile, self._look = profile, replace(self._look, lessons=lessons) if self._look else profile

    def anchor(self, t: float, backdrop: Backdrop) -> None:
        self._began, self._tried_at = t, np.full(backdrop.moved_at.shape, -math.inf)

    def doubt(self) -> None:
        """A card may have gone unread into the backdrop, so surveys begin again."""
        self._began = self.surveyed_at

    def survey(self, frame: Frame) -> list[SeenCard]:
        self.surveyed_at, self.table = frame.t, read_table(frame.image, self._profile)
        look = self.table._look
        if look and len(self.table.cards) < _A_PLANE:
            look = replace(look, plane=None)
        self._look = look or self._look
        self._inks = Inks(self._look)
        return [frame.on_table(seen) for seen in self.table.cards]

    def ink(self, frame: Frame, cards: Cards, points: Array) -> float:
        """Card areas of it, at those points of the thumbnail."""
        inked = self._inks.share(frame.image, frame.pose @ cards.backdrop.to_table, points)
        return inked * len(points) / cards.size**2

    def update(self, frame: Frame, cards: Cards, difference: Difference, arms: Array, survey: bool) -> bool:
        """Read what is due, or all if `survey`. Returns whether a new card may be about to be found."""
        returning = cards.returning(difference)
        for place, seen in zip(returning, self._read(frame, [p.corners for p in returning]), strict=True):
            if seen.card == place.card if seen and seen.card else not difference.sharp:
                cards.restore(difference, place)
        strays = _strays(cards, difference, arms)
        if self._reread(frame, cards, difference, arms, strays):
            strays = _strays(cards, difference, arms)
        if survey or self._survey_due(frame, cards, difference, arms, strays):
            found = self.survey(frame)
            cards.admit(difference, found, arms)
            cards.retract(found)
            strays = _strays(cards, difference, arms)
        return any(
            len(stray) <= _CARD_AREAS[2] * cards.size**2
            and share(cards.zones.layout, stray) > 0.1
            and cards.backdrop.still(frame.t, stray) < 2 * CALM_SECONDS
            and self._inked(frame, cards, stray)
            for stray in strays
        )

    def _inked(self, frame: Frame, cards: Cards, stray: Array) -> bool:
        return self.ink(frame, cards, points_of(stray, cards.backdrop.size[0])) >= _INKED

    def _untried(self, t: float, backdrop: Backdrop, pixels: Array, wait: float = STILL_SECONDS) -> bool:
        tried_at = float(self._tried_at.take(pixels).min(initial=math.inf))
        return is_due(backdrop.still(t, pixels), t - tried_at, wait)

    def _needs_reading(
        self, difference: Difference, backdrop: Backdrop, place: PlaceTrack, arms: Array
    ) -> bool:
        t = difference.t
        if not place.hidden:  # A new card is read a second time, and an unread one again and again.
            wait = CALM_SECONDS if len(place.readings) < 2 else PATIENT_SECONDS
            return not place.confirmed and t - place.read_at >= wait and not share(arms, place.outline.ring)
        wait = CALM_SECONDS if _under_arm(place, difference, arms) else STILL_SECONDS
        return place.bare >= 1 or self._untried(t, backdrop, place.outline.pixels, wait)

    def _may_be_card(self, frame: Frame, cards: Cards, stray: Array) -> bool:
        area = len(stray) / cards.size**2
        if area > _CARD_AREAS[2] or not self._untried(frame.t, cards.backdrop, stray):
            return False
        return (area > _CARD_AREAS[1] and share(cards.zones.near, stray) > 0) or self._inked(
            frame, cards, stray
        )

    def _reread(
        self, frame: Frame, cards: Cards, difference: Difference, arms: Array, strays: list[Array]
    ) -> bool:
        """Look at the places that seem bare, have come to rest or are in doubt, and at each likely stray."""
        due = [
            place for place in cards.places if self._needs_reading(difference, cards.backdrop, place, arms)
        ]
        strays = [stray for stray in strays if self._may_be_card(frame, cards, stray)]
        if not due and not strays:
            return False
        for pixels in (*(place.outline.pixels for place in due), *strays):
            self._tried_at.put(pixels, frame.t)
        guesses = [place.corners for place in due] + [_guess(cards, stray) for stray in strays]
        readings, askew = self._read(frame, guesses), []
        for place, seen in zip(due, readings, strict=False):
            if seen and seen.card and overlap(place.corners, seen.corners) > 0.5:
                place.bare = 0.0  # it may be a card of the table's own colour
            elif place.bare >= 1 and place.reported_hidden:
                points = points_of(place.outline.core, cards.backdrop.size[0])
                inked = self.ink(frame, cards, points) * cards.size**2 > _A_CARD * len(points)
                (cards.lose_face if inked and not place.like_table else cards.vacate)(difference, place)
            elif not place.hidden:
                place.note(frame.t, SeenCard(0, None, place.corners, place.confidence))
            elif not place.bare and not _under_arm(place, difference, arms):
                askew += [turned(place.corners, degrees) for degrees in _ASKEW_DEGREES]
        for stray, guess, seen in zip(strays, guesses[len(due) :], readings[len(due) :], strict=True):
            if not seen and share(cards.zones.layout, stray) > 0.3:
                askew += [turned(guess, degrees) for degrees in _ASKEW_DEGREES]
        readings += self._read(frame, askew)
        cards.admit(difference, [s for s in readings if s and (s.card or cards.place_of(s.corners))], arms)
        return True

    def _read(self, frame: Frame, guesses: Sequence[Corners]) -> list[SeenCard | None]:
        readings = reread(frame.image, list(map(frame.in_picture, guesses)), self._look) if guesses else []
        return [seen and frame.on_table(seen) for seen in readings]

    def _survey_due(
        self, frame: Frame, cards: Cards, difference: Difference, arms: Array, strays: Sequence[Array]
    ) -> bool:
        """For what reading one place did not explain, and otherwise ever more seldom."""
        t, since = frame.t, frame.t - self.surveyed_at
        if since < CALM_SECONDS:
            return False
        hidden = [place for place in cards.places if place.hidden]
        for place in hidden:
            wait = PATIENT_SECONDS if _under_arm(place, difference, arms) else 3 * STILL_SECONDS
            if is_due(cards.backdrop.still(t, place.outline.pixels), since, wait):
                return True
        for stray in strays:
            still = cards.backdrop.still(t, stray)
            near = share(cards.zones.near, stray) > 0.5
            due = (
                is_due(still, since, 3 * STILL_SECONDS)
                if near
                else CALM_SECONDS <= still < since + CALM_SECONDS
            )
            if due and self._inked(frame, cards, stray):
                return True
        longest = _RESURVEY_SECONDS if cards.places else PATIENT_SECONDS
        return not hidden and since >= min(3 * max(CALM_SECONDS, self.surveyed_at - self._began), longest)


def is_due(still: float, since_tried: float, wait: float = STILL_SECONDS) -> bool:
    """Whether to try something that has lain still so long: once after `wait`, and then ever more seldom."""
    return still >= wait and (since_tried >= still or since_tried >= max(wait, 2 * STILL_SECONDS, still / 2))


def _under_arm(place: PlaceTrack, difference: Difference, arms: Array) -> bool:
    """With nothing changed round the place, what passes for an arm is only a new card and a shadow."""
    around = share(difference.tinted, place.outline.ring)
    return min(share(arms, place.outline.pixels), around) > UNDER_ARM / 2


def _strays(cards: Cards, difference: Difference, arms: Array) -> list[Array]:
    """The flat indexes of each change that no card or arm accounts for. A still arm may be a row of cards."""
    loose, least = difference.solid & ~cards.zones.cards, _CARD_AREAS[0] * cards.size**2
    if np.count_nonzero(loose) < least:
        return []
    loose &= ~arms | (cards.backdrop.moved_at < difference.t - 2 * CALM_SECONDS)
    closed = cv2.morphologyEx(loose.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    pixels = np.flatnonzero(closed)
    labels = cv2.connectedComponents(closed, ltype=cv2.CV_16U)[1].take(pixels)
    return [pixels[labels == label] for label in np.flatnonzero(np.bincount(labels) >= least)]


def _guess(cards: Cards, stray: Array) -> Corners:
    points, to_table = points_of(stray, cards.backdrop.size[0]).astype(np.float32), cards.backdrop.to_table
    x, y = project(to_table, points.mean(axis=0)).tolist()
    return cards.guess((x, y)) or as_corners(project(to_table, cv2.boxPoints(cv2.minAreaRect(points))))
