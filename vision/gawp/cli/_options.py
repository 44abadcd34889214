"""Options that several commands share, as annotations: `def command(as_json: JsonFlag = False)`."""

from typing import Annotated, TypeAlias

import typer

from gawp.common import command_line

JsonFlag: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ThreesFlag: TypeAlias = Annotated[
    bool, typer.Option("--threes", help="Look for threes, as in the Advanced game, not for pairs.")
]
ProfileOption: TypeAlias = Annotated[
    str | None,
    typer.Option("--profile", metavar="NAME_OR_FILE", help=f"A profile made by {command_line('calibrate')}."),
]
JobsOption: TypeAlias = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", min=1, help="Files to work on at once. Default: one for each core."),
]


Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve on this port; 0 takes any free one.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]
Lan = Annotated[
    bool, typer.Option("--lan", help="Allow phones from the start. The page has a button for it.")
]


def argument(name: str) -> object:
    """Declare an argument that its command's docstring explains: Typer's list would give Python's types."""
    return typer.Argument(metavar=name, hidden=True)
