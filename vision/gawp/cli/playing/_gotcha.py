"""`gawp gotcha`."""

from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import Lan, NoOpen, Port, one_line

DEFAULT_PORT = 8660  # clear of the table page's port and its spares


def gotcha_command(
    port: Port = None,
    no_open: NoOpen = False,
    lan: Lan = False,
    deck: Annotated[Path | None, typer.Option(metavar="FILE", help="Play with your own deck.")] = None,
    save_deck: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the built-in deck to a new CSV file, to edit.")
    ] = None,
) -> None:
    """Play Gotcha!, the party game of rules and slips."""
    # Imported here so that `gawp --help`, which loads every command, loads neither the game nor a server.
    from gawp.gotcha import BUILT_IN_DECK, GotchaSession, load_deck, save_built_in_deck
    from gawp.store import Log
    from gawp.web import serve

    if save_deck:
        save_built_in_deck(save_deck)
        typer.echo(f"Wrote {one_line(str(save_deck))}. Edit it, then play it with --deck.", err=True)
        return
    cards = load_deck(deck or BUILT_IN_DECK)
    with Log.open("gotcha") as log:
        site = GotchaSession(log, cards, one_line(deck.name) if deck else "built-in").site
        serve(site, port=port, default_port=DEFAULT_PORT, lan=lan, open_browser=not no_open)
