"""Typer, held to the contract: a usage error is one line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperArgument

from gawp._errors import GawpError
from gawp._invocation import program, respell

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
    """A referee for the card game Gawp. New here? Try `gawp demo`."""


def _mend_help(command: Any) -> None:
    """Respell it before it is laid out. Typer would also show a flag as `--json <bool>`."""
    command.help = command.help and respell(command.help)
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        parameter.help = parameter.help and respell(parameter.help)
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    for subcommand in getattr(command, "commands", {}).values():
        _mend_help(subcommand)


def parse_and_run(commands: Mapping[str, Callable[..., object]], arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, and return its exit status."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": _HELP})
    app.callback()(_root)
    for name, command in commands.items():
        app.command(name)(command)
    group = typer.main.get_command(app)
    _mend_help(group)
    try:
        # Not `app()`: that would end a closed pipe with status 1, which `check` uses for a verdict.
        with group.make_context(program(), list(arguments)) as context:
            group.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        topic = f"gawp {arguments[0]}" if arguments[0] in commands else "gawp"
        raise GawpError(f"{error.format_message()} (see `{topic} --help`)") from None
    return 0
