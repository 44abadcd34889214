"""`gawp play`."""

from typing import Annotated

import typer

from gawp.cli import Lan, NoOpen, Port, ProfileOption

SourceOption = Annotated[
    str | None,
    typer.Option(
        metavar="S", help="A camera number, stream URL or video file. Default: the browser's camera."
    ),
]


def play_command(
    source: SourceOption = None,
    port: Port = None,
    no_open: NoOpen = False,
    lan: Lan = False,
    profile: ProfileOption = None,
) -> None:
    """Referee a game on the table page."""
    from gawp.store import Log
    from gawp.web import serve
    from gawp.web.table import DEFAULT_PORT, TableSession, page_view, table_site

    with Log.open("gawp") as log:
        site = table_site(TableSession(log, page_view, source, profile))
        serve(site, port=port, default_port=DEFAULT_PORT, lan=lan, open_browser=not no_open)
