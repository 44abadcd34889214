"""The one place that marks a picture, and the frame of every HTML report."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.drawing._beliefs import draw_beliefs
    from gawp.drawing._lettering import Lettering
    from gawp.drawing._marks import draw_card, draw_hand, draw_highlight, draw_outline
    from gawp.drawing._overlay import annotate
    from gawp.drawing._palette import (
        CHARCOAL,
        INK_COLOURS,
        LETTER_COLOURS,
        PALE_INK_COLOURS,
        PINK,
        WHITE,
        Rgb,
    )
    from gawp.drawing._reports import render_report
    from gawp.drawing._stages import stage_pictures
    from gawp.drawing._stills import marked_still
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "CHARCOAL", "INK_COLOURS", "LETTER_COLOURS", "PALE_INK_COLOURS", "PINK", "WHITE", "Lettering", "Rgb",
    "annotate", "draw_beliefs", "draw_card", "draw_hand", "draw_highlight", "draw_outline", "marked_still",
    "render_report", "stage_pictures",
]  # fmt: skip
