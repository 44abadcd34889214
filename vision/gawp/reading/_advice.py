"""Says why a card is unread or may be missing, and what to do about it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gawp.common import Array, Image, command_line, median, quantile
from gawp.reading._faces import NamedFaces
from gawp.reading._finder import MOST_CARDS
from gawp.reading._geometry import thickness
from gawp.reading._inspector import Candidates
from gawp.reading._table import COLOURED_LIGHT, NO_COLOUR, UNKNOWN_DECK, Conditions, TableWarning
from gawp.reading._vetting import Vetted


class _Advice(NamedTuple):
    cure: str
    of_cards: str  # with a place for their numbers
    of_picture: str = ""


_TEACHING = (
    f"Press Teach the deck in {command_line('play')}; "
    f"or check a photo of a dozen cards with {command_line('label')}, "
    f"and give it to {command_line('calibrate')}."
)
_ADVICE = {
    "cut_off": _Advice("Move the camera back, or the cards in.", "The edge of the picture cuts off {}."),
    "glare": _Advice("Move the lamp or tilt the camera.", "Glare hides {}."),
    "covered": _Advice("Move hands and other cards clear.", "Something covers {}."),
    "too_dark": _Advice("Turn on another light.", "It is too dark to read {}.", "The picture is very dark."),
    "too_steep": _Advice(
        "Raise it, so that it looks further down.",
        "The camera is too low to read {}.",
        "The camera sees the table almost edge on.",
    ),
    "too_far": _Advice(
        "Move the camera closer.", "The camera is too far away to read {}.", "The cards are very small."
    ),
    "blur": _Advice(
        "Hold the camera still, wipe the lens and let it focus. "
        "Switch off any background blur or Portrait effect.",
        "Blur hides {}.",
        "The picture is blurred.",
    ),
    COLOURED_LIGHT: _Advice(
        "Use a white lamp, or daylight.",
        "The light is too strongly coloured to read {}.",
        "The light is too strongly coloured to tell red, yellow and blue apart.",
    ),
    NO_COLOUR: _Advice(
        "Use a colour picture. If the camera has switched to night vision, turn on a light.",
        "",
        "The picture has no colour, as from an infrared camera or a black-and-white photo.",
    ),
    "gap": _Advice("If a card lies there, clear it of glare and hands.", "The grid has a gap beside {}."),
    "possible_card": _Advice("If so, move it into clear view.", "There may be another card beside {}."),
    "unclear": _Advice(f"Try more even light. If it is the deck: {_TEACHING}", "I am not sure of {}."),
    UNKNOWN_DECK: _Advice(_TEACHING, "", "I see cards, but of a deck that I do not know."),
}

# Each pair is where a condition explains an unread card, and where it is bad enough to lose cards unnoticed.
_DARK = (70, 40)  # grey level of the brightest ink
_STEEP = (62, 74)  # degrees from overhead
_THIN = (26, 16)  # pixels across a card
_BLURRED = (0.22, 0.38)  # tenths of a card's width
_CROWD = 0.8 * MOST_CARDS  # cards; near this many, the finder may have stopped early
_GLARING = 0.3  # opacity
_PARTLY_COVERED = 0.4  # share of a ring


def measure_conditions(seen: Candidates, tilt: float) -> Conditions:
    return Conditions(
        tilt=tilt,
        card_pixels=float(quantile(thickness(seen.quads), 0.2)),
        brightness=float(quantile(seen.colours.max(axis=2).ravel(), 0.8)),
        blur=float(median(seen.blur)),
        glare=float(seen.glare.max()),
    )


def warn(
    vetted: Vetted, faces: NamedFaces, conditions: Conditions, size: Array, coloured_lamp: bool
) -> tuple[TableWarning, ...]:
    """Return the warnings about a reading.

    `vetted.cards` are in reading order; `size` is the picture's width and height.
    """
    seen = vetted.cards
    unread: defaultdict[str, list[int]] = defaultdict(list)
    for index, card in enumerate(faces.cards):
        if card is None:
            cause = _cause(seen[np.array([index])], conditions.tilt, size)
            unread[cause or (COLOURED_LIGHT if coloured_lamp else "unclear")].append(index + 1)
    warnings = [warn_of_cards(code, ids) for code, ids in unread.items()]
    severe = _failing(
        conditions.brightness, conditions.tilt, conditions.card_pixels, conditions.blur, level=1
    )
    warnings += [_whole_picture(code) for code in severe if code not in unread]
    if len(seen) >= _CROWD:
        warnings.append(TableWarning("too_many", "There are too many cards to be sure of all. Show fewer."))
    if len(vetted.holes):
        warnings.append(warn_of_cards("gap", _beside(vetted.holes, seen.quads)))
    elif len(vetted.suspects):
        warnings.append(warn_of_cards("possible_card", _beside(vetted.suspects, seen.quads)))
    return tuple(warnings)


def warn_of_no_cards(image: Image) -> tuple[TableWarning, ...]:
    message = "No Gawp cards were found. Lay them face up, with the camera close and in focus."
    dark = np.quantile(image[::8, ::8], 0.99) < _DARK[1]
    return (TableWarning("no_cards", message), *[_whole_picture("too_dark")] * bool(dark))


def warn_of_refusal(code: str) -> TableWarning:
    """Return the warning that says why no card at all is named."""
    return TableWarning(code, f"{_ADVICE[code].of_picture} {_ADVICE[code].cure}")


def warn_of_cards(code: str, ids: Sequence[int]) -> TableWarning:
    """Return the warning of that code about the cards with those numbers."""
    advice = _ADVICE[code]
    return TableWarning(code, f"{advice.of_cards.format(name_cards(ids))} {advice.cure}", tuple(ids))


def _cause(card: Candidates, tilt: float, size: Array) -> str | None:
    if card.glare[0] > _GLARING:
        return "glare"
    if card.covered[0] > _PARTLY_COVERED:
        return "cut_off" if ((card.quads < 0) | (card.quads > size)).any() else "covered"
    return next(
        iter(_failing(card.colours.max(), tilt, thickness(card.quads)[0], card.blur[0], level=0)), None
    )


def _failing(brightness: float, tilt: float, pixels: float, blur: float, level: int) -> list[str]:
    faults = {
        "too_dark": brightness < _DARK[level],
        "too_steep": tilt > _STEEP[level],
        "too_far": pixels < _THIN[level],
        "blur": blur > _BLURRED[level] and pixels >= _THIN[0],  # a small card is always blurred
    }
    return [code for code, present in faults.items() if present]


def _whole_picture(code: str) -> TableWarning:
    return TableWarning(code, f"{_ADVICE[code].of_picture} Cards may be missed. {_ADVICE[code].cure}")


def _beside(places: Array, cards: Array) -> list[int]:
    distances = np.linalg.norm(places.mean(axis=1)[:, None] - cards.mean(axis=1), axis=2)
    return sorted({int(nearest) + 1 for nearest in distances.argmin(axis=1)})


def name_cards(ids: Sequence[int]) -> str:
    *others, last = map(str, ids)
    return f"cards {', '.join(others)} and {last}" if others else f"card {last}"
