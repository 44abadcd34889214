"""The video again, with the cards, the hands and each call drawn on it, and the scores below."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw

from gawp.capture import VideoWriter, encode_jpeg, open_source, shrink_to
from gawp.common import Array, Image
from gawp.drawing import CHARCOAL, PINK, WHITE, Lettering, Rgb, draw_card, draw_hand, draw_highlight
from gawp.referee import View
from gawp.review._footage import Footage, Progress
from gawp.review._scoring import Review, ReviewedCall

_LONGEST_SIDE = 960  # pixels: every card can be read, and encoding costs half of what 1280 would
_LEAST_WIDTH = 640  # pixels, for the words
FRAME_SECONDS = 0.03  # at least, between frames: all of 30 a second, half of 60
_CAPTION_SECONDS = 5.0  # for which a call stays up
_POSTER_WIDTH, _POSTER_QUALITY = 480, 72
_TEXT, _LINE, _MARGIN = 19, 26, 10  # pixels
_CAPTION_LINES = 2
_ASKED: Rgb = (255, 201, 40)
_OUTCOMES: dict[str, Rgb] = {"right": (79, 220, 155), "wrong": (255, 138, 125), "asked": _ASKED}


def annotate_video(footage: Footage, review: Review, path: Path, progress: Progress) -> dict[int, bytes]:
    """Write the annotated video. Return a small JPEG of each call as it began, by move."""
    posters: dict[int, bytes] = {}
    strip = _Strip(review)
    with VideoWriter(path, preset="superfast") as video:
        for t, image, view in _viewed_frames(footage):
            picture = _fitted(image)
            scale = np.array(picture.shape[1::-1]) / (view.width, view.height)
            _draw_table(picture, view, scale)
            for moment in review.moments:
                if moment.span.start <= t <= moment.span.end:
                    _draw_take(picture, moment, t, scale)
            picture = np.vstack([picture, strip.at(t, picture.shape[1])])
            video.write(t, picture)
            for moment in review.moments:
                if t >= moment.span.began and moment.call.id not in posters:
                    posters[moment.call.id] = _poster(picture)
            progress("Drawing", t - footage.start, footage.seconds)
    return posters


def _viewed_frames(footage: Footage) -> Iterator[tuple[float, Image, View]]:
    """Yield each frame with the newest view by then, since the referee passes over still frames."""
    seen = footage.views()
    view, coming = next(seen), next(seen, None)
    due = 0.0

    def wanted(t: float) -> bool:
        return t >= due

    with open_source(str(footage.video.absolute()), start=footage.start) as source:
        for frame in takewhile(lambda frame: frame.t <= footage.end, source.frames(wanted)):
            due = frame.t + FRAME_SECONDS
            while coming and coming.t <= frame.t:
                view, coming = coming, next(seen, None)
            yield frame.t, frame.image, view


def _fitted(image: Image) -> Image:
    """Return a copy to draw on."""
    height, width = image.shape[:2]
    wide_enough = min(_LEAST_WIDTH * max(width, height) / width, 2 * _LONGEST_SIDE)
    longest = max(min(_LONGEST_SIDE, max(width, height)), wide_enough)
    scale = longest / max(width, height)
    size = [max(1, round(side * scale)) for side in (width, height)]
    return cv2.resize(shrink_to(image, round(longest)), size)


def _draw_table(picture: Image, view: View, scale: Array) -> None:
    for card in view.cards:
        if not card.covered:
            draw_card(picture, card.corners * scale, card.colours)
    for hand in view.hands:
        draw_hand(picture, hand.position * scale, hand.direction)


def _draw_take(picture: Image, moment: ReviewedCall, t: float, scale: Array) -> None:
    colour = _OUTCOMES[moment.outcome] if t >= moment.span.called else PINK
    for place in moment.span.take.places if moment.span.take else ():
        draw_highlight(picture, place * scale, colour)


def _poster(picture: Image) -> bytes:
    height = max(1, picture.shape[0] * _POSTER_WIDTH // picture.shape[1])
    return encode_jpeg(
        cv2.resize(picture, (_POSTER_WIDTH, height), interpolation=cv2.INTER_AREA), _POSTER_QUALITY
    )


class _Strip:
    """The scores and the latest call. It is drawn again only when they change."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._lettering = Lettering(review.names, _TEXT)
        self._called = sorted(review.moments, key=lambda moment: moment.span.called)
        self._drawn: tuple[object, Image] | None = None

    def at(self, t: float, width: int) -> Image:
        made = bisect_right(self._called, t, key=lambda moment: moment.span.called)
        latest = self._called[made - 1] if made else None
        shown = (
            self._review.scores_at(t),
            latest if latest and t < latest.span.called + _CAPTION_SECONDS else None,
            width,
        )
        if self._drawn is None or self._drawn[0] != shown:
            self._drawn = shown, self._draw(*shown)
        return self._drawn[1]

    def _draw(self, scores: tuple[int, ...], moment: ReviewedCall | None, width: int) -> Image:
        lettering, room = self._lettering, width - 2 * _MARGIN
        widest = "  ·  ".join(f"{name}: 000" for name in self._review.names)
        rows = len(lettering.lines(widest, room, len(scores)))
        standing = "  ·  ".join(
            f"{name}: {score}" for name, score in zip(self._review.names, scores, strict=True)
        )
        strip = PIL.Image.new("RGB", (width, (rows + _CAPTION_LINES) * _LINE + 2 * _MARGIN), CHARCOAL)
        pen = ImageDraw.Draw(strip)
        for row, line in enumerate(lettering.lines(standing, room, rows)):
            pen.text((_MARGIN, _MARGIN + row * _LINE), line, WHITE, lettering.font)
        if moment:
            for row, line in enumerate(lettering.lines(moment.call.text, room, _CAPTION_LINES), rows):
                pen.text((_MARGIN, _MARGIN + row * _LINE), line, _OUTCOMES[moment.outcome], lettering.font)
        return cv2.cvtColor(np.asarray(strip), cv2.COLOR_RGB2BGR)
