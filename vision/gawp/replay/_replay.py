"""A replay on disk: NAME.mp4 holds the frames as they were filmed, and NAME.json what to draw over them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeAlias
from urllib.parse import quote, unquote_to_bytes

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from gawp.capture import Frame, VideoWriter, encode_jpeg, open_source, shrink_to
from gawp.common import GawpError
from gawp.referee import CardView, HandView, View
from gawp.replay._marks import Outline, TakeMark, outline_of
from gawp.rules import Card
from gawp.store import write_whole, writing_evidence

LONGEST_SIDE = 1280  # pixels: the reader does no better with more, and the encoder's memory grows with it
_QUALITY = 21  # x264's rate factor: good enough to be refereed again
_PRESET = "ultrafast"  # A clip is written for every call while the game goes on, and few are watched.
_STILL_QUALITY = 85
_SAME_FRAME_SECONDS = 0.002  # two passes over one video may round its times differently

# A stored frame has its time, width, height and `busy`; each card's colours, outline and `covered`;
# and each hand's x, y and direction.
_Row: TypeAlias = tuple[
    float, int, int, bool, list[tuple[str | None, Outline, bool]], list[tuple[int, int, int]]
]
_ROW = TypeAdapter[_Row](_Row)


def _as_row(view: View) -> _Row:
    cards = [(card.colours, outline_of(card.corners), card.covered) for card in view.cards]
    hands = [(round(hand.position[0]), round(hand.position[1]), round(hand.direction)) for hand in view.hands]
    return view.t, view.width, view.height, bool(view.busy), cards, hands


def _as_view(frame: object) -> View:
    """Return a frame as a view. A stored one has no keys, so its cards and hands are numbered afresh."""
    if isinstance(frame, View):
        return frame
    t, width, height, busy, stored_cards, stored_hands = _ROW.validate_python(frame)
    cards = tuple(
        CardView(key, None, Card(colours) if colours else None, corners, covered)
        for key, (colours, corners, covered) in enumerate(stored_cards)
    )
    hands = tuple(HandView(key, (x, y), direction) for key, (x, y, direction) in enumerate(stored_hands))
    return View(width, height, cards, busy=busy, hands=hands, t=t)


class Original(BaseModel, frozen=True):
    """A reviewed video, from which the clip is cut when it is first wanted."""

    path: str  # percent-encoded, since a file's name need not be text
    size: int  # bytes, to tell it from another of the same name


class Replay(BaseModel, frozen=True):
    """Times are the game's. The clip has one picture for each of `frames`, and starts at the first."""

    version: Literal[1] = 1
    start: float  # where watching begins; what comes before lets a referee read the table
    called: float
    take: TakeMark | None = None
    frames: tuple[Annotated[View, PlainValidator(_as_view), PlainSerializer(_as_row)], ...] = Field(
        min_length=1
    )
    original: Original | None = None


def save_replay(name: Path, replay: Replay) -> None:
    write_whole(name.with_suffix(".json"), replay.model_dump_json().encode())


def load_replay(name: Path) -> Replay | None:
    """Return a replay, or None if there never was one or it has been pruned."""
    path = name.with_suffix(".json")
    try:
        replay = Replay.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValidationError, GawpError):
        raise GawpError(f"{path}: this replay is damaged, or was made by a newer Gawp") from None
    return replay if replay.original or name.with_suffix(".mp4").is_file() else None


def write_clip(
    name: Path, frames: Iterable[Frame], longest_side: int = LONGEST_SIDE, quality: int = _QUALITY
) -> None:
    with VideoWriter(name.with_suffix(".mp4"), quality, _PRESET) as clip:
        for frame in frames:
            clip.write(frame.t, shrink_to(frame.image, longest_side))


def clip_of(name: Path, replay: Replay) -> Path:
    """Return the clip's file, which is cut from the reviewed video if this is the first time that it is
    wanted.
    """
    clip = name.with_suffix(".mp4")
    if replay.original and not clip.is_file():
        with writing_evidence():
            # While this waited its turn, the clip may have been cut, or its game deleted.
            if name.with_suffix(".json").is_file() and not clip.is_file():
                write_clip(name, original_frames(replay.original, [frame.t for frame in replay.frames]))
    if not clip.is_file():
        raise GawpError("The pictures of this call are no longer kept.")
    return clip


def still_of(clip: Path, replay: Replay) -> bytes:
    """Return as a JPEG the clip's frame in which most hands are seen."""
    frame = max(replay.frames, key=lambda frame: len(frame.hands))
    with open_source(str(clip), start=frame.t - replay.frames[0].t - _SAME_FRAME_SECONDS) as video:
        for shown in video:
            return encode_jpeg(shown.image, _STILL_QUALITY)
    raise GawpError("The pictures of this call are no longer kept.")


def original_of(video: Path) -> Original:
    return Original(path=quote(os.fsencode(video.resolve())), size=video.stat().st_size)


def original_frames(original: Original, times: list[float]) -> Iterator[Frame]:
    path = Path(os.fsdecode(unquote_to_bytes(original.path)))
    if not path.is_file() or path.stat().st_size != original.size:
        raise GawpError(
            f"This replay comes from {path}, which has been moved or changed. Put it back to see it."
        )
    owed = times[::-1]
    with open_source(str(path), start=times[0]) as video:
        for frame in video.frames(lambda t: t >= owed[-1] - _SAME_FRAME_SECONDS):
            yield Frame(owed.pop(), frame.image)
            if not owed:
                return
