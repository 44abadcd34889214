"""The colours of our own artwork, as sRGB from 0 to 255."""

from typing import TypeAlias

Rgb: TypeAlias = tuple[int, int, int]

WHITE: Rgb = (255, 255, 255)
CHARCOAL: Rgb = (24, 24, 28)
# For marks on pictures: none is like an ink.
GREEN: Rgb = (80, 230, 80)
GREY: Rgb = (160, 160, 160)
ORANGE: Rgb = (255, 150, 40)
PINK: Rgb = (255, 110, 230)
SKY: Rgb = (130, 225, 255)
INK_COLOURS: dict[str, Rgb] = {"R": (222, 32, 38), "Y": (255, 214, 0), "B": (16, 88, 200)}
# Tints that a printer makes mostly of one or two of its own inks, with no black.
PALE_INK_COLOURS: dict[str, Rgb] = {"R": (255, 100, 100), "Y": (255, 236, 100), "B": (90, 165, 255)}
LETTER_COLOURS: dict[str, Rgb] = {"R": WHITE, "Y": CHARCOAL, "B": WHITE}  # legible on each ink
