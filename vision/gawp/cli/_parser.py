"""Typer, held to the contract: a usage error is one line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

import typer

from gawp.common import GawpError, command_line, program


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("gawp", version("gawp"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Declare the options that come before any command."""


def parse_and_run(commands: Mapping[str, Callable[..., object]], arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, and return its exit status."""
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(help=f"A referee for the card game Gawp. New here? Try {command_line('demo')}.")(_root)
    for name, command in commands.items():
        app.command(name)(command)
    group = typer.main.get_command(app)
    try:
        # Not `app()`: that would end a closed pipe with status 1, which `check` uses for a verdict.
        with group.make_context(program(), list(arguments)) as context:
            group.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        asking = f"{arguments[0]} --help" if arguments[0] in commands else "--help"
        raise GawpError(f"{error.format_message()} (see {command_line(asking)})") from None
    return 0
