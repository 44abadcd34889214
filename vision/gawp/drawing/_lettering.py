"""Players' names in a video, in whichever of this machine's fonts can spell them."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files

from PIL import ImageFont

# Pillow looks for these among the system's fonts. The last comes with ReportLab, so there is always one.
_FONTS = (
    "DejaVuSans.ttf", "Arial Unicode.ttf", "segoeui.ttf", "NotoSansCJK-Regular.ttc", "msyh.ttc", "malgun.ttf",
    str(files("reportlab") / "fonts" / "Vera.ttf"),
)  # fmt: skip
_IN_NO_FONT = "\uffff"


class Lettering:
    """A name that no font here can spell is written as "Player 2", and not as a row of boxes."""

    def __init__(self, names: Sequence[str], size: int) -> None:
        fonts = []
        for file in _FONTS:
            with suppress(OSError):
                fonts.append(ImageFont.truetype(file, size))
        self.font = max(fonts, key=lambda font: sum(_spells(font, name) for name in names))
        self._stand_ins = {
            name: f"Player {number}" for number, name in enumerate(names, 1) if not _spells(self.font, name)
        }

    def spelt(self, text: str) -> str:
        for name in sorted(self._stand_ins, key=len, reverse=True):
            text = text.replace(name, self._stand_ins[name])
        return text

    def lines(self, text: str, width: float, most: int) -> list[str]:
        """Return the text wrapped to a width in pixels, and cut short after `most` lines."""
        lines = [""]
        for word in self.spelt(text).split():
            if lines[-1] and self.font.getlength(f"{lines[-1]} {word}") > width:
                lines.append(word)
            else:
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1]}…"]


def _spells(font: ImageFont.FreeTypeFont, text: str) -> bool:
    box = bytes(font.getmask(_IN_NO_FONT))
    return all(letter.isspace() or bytes(font.getmask(letter)) != box for letter in set(text))
