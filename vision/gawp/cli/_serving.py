"""The options of every command that serves a page."""

from typing import Annotated

import typer

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve on this port; 0 takes any free one.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]
Lan = Annotated[
    bool, typer.Option("--lan", help="Allow phones from the start. The page has a button for it.")
]
