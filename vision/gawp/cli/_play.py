"""`gawp play`."""

from typing import Annotated

import typer

from gawp.cli._options import ProfileOption
from gawp.cli._serving import Lan, NoOpen, Port

SourceOption = Annotated[
    str | None,
    typer.Option(
        metavar="S", help="A camera number, stream URL or video file. Default: the browser's camera."
    ),
]


def command(
    source: SourceOption = None,
    port: Port = None,
    no_open: NoOpen = False,
    lan: Lan = False,
    profile: ProfileOption = None,
) -> None:
    """Referee a game on the table page."""
    from gawp.store._log import Log
    from gawp.web._server import serve
    from gawp.web.table._session import Session
    from gawp.web.table._site import DEFAULT_PORT, table_site
    from gawp.web.table._views import page_view

    with Log.open("gawp") as log:
        site = table_site(Session(log, page_view, source, profile))
        serve(site, port=port, default_port=DEFAULT_PORT, lan=lan, open_browser=not no_open)
