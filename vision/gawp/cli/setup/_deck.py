"""`gawp deck`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import argument, one_line
from gawp.common import GawpError
from gawp.rules import FACES
from gawp.store import write_whole


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def deck_command(
    out: Annotated[Path, argument("OUT.pdf")],
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the sheets.")] = Paper.A4,
    copies: Annotated[
        int, typer.Option(metavar="N", min=1, max=20, help="Copies of each of the 27 faces.")
    ] = 3,
    backs: Annotated[bool, typer.Option("--backs", help="Add backs, for printing on both sides.")] = False,
    marks: Annotated[
        bool,
        typer.Option("--marks", "--colour-blind", help="Letter each rectangle, for colour-blind players."),
    ] = False,
    low_ink: Annotated[bool, typer.Option("--low-ink", help="Paler colours, for less ink.")] = False,
) -> None:
    """Make a deck to print and cut out.

    OUT.pdf is the file to write.
    """
    from gawp.artwork import deck_pdf

    if out.suffix.lower() != ".pdf":
        raise GawpError(f"{out}: the deck is a PDF, so give a name that ends in .pdf")
    write_whole(out, deck_pdf(paper, copies, backs, marks, low_ink))
    sides = ", on both sides, flipped on the long edge" if backs else ""
    print(f"Wrote {one_line(str(out))}: {copies * len(FACES)} cards, help cards and the rules.")
    print(f"Print at 100% (actual size) on matt {paper.title()} card{sides}, and cut along the marks.")
