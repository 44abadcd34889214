"""The `gawp` command: finds the subcommand and turns errors into exit codes."""

import sys
from importlib import import_module

import typer

from gawp._errors import GawpError

# Command NAME is the function `command` of `gawp.cli._NAME`. Only the one that runs is imported.
COMMANDS = (
    "demo", "play", "scan", "check", "watch", "listen", "doctor", "calibrate", "deck", "record", "eval",
    "games", "launcher", "gotcha",
)  # fmt: skip


def main() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="A referee for the card game Gawp.")(lambda: None)
    for name in [name for name in COMMANDS if name in sys.argv[1:2]] or COMMANDS:
        app.command(name)(import_module(f"gawp.cli._{name}").command)
    try:
        app()
    except GawpError as error:
        print(f"gawp: {error}", file=sys.stderr)
        sys.exit(2)
