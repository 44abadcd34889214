"""`gawp launcher`."""

from typing import Annotated

import typer

from gawp.cli import Lan


def launcher_command(
    lan: Lan = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the launcher away again.")] = False,
) -> None:
    """Add a desktop launcher that opens the table page."""
    from gawp.store import add_launchers, remove_launchers

    if remove:
        print("\n".join(f"Removed {path}" for path in remove_launchers()) or "There is no launcher.")
    else:
        print("\n".join(f"Added {path}" for path in add_launchers(["play", *["--lan"] * lan])))
