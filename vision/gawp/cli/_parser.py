"""Typer, held to the contract: a usage error is one line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperArgument

from gawp.common import GawpError, command_line, program

_HELP = ["-h", "--help"]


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


def _hide_types(command: Any) -> None:
    """Keep Typer from showing a flag as `--json <bool>`."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    for subcommand in getattr(command, "commands", {}).values():
        _hide_types(subcommand)


def parse_and_run(commands: Mapping[str, Callable[..., object]], arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, and return its exit status."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": _HELP})
    app.callback(help=f"A referee for the card game Gawp. New here? Try {command_line('demo')}.")(_root)
    for name, command in commands.items():
        app.command(name)(command)
    group = typer.main.get_command(app)
    _hide_types(group)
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
