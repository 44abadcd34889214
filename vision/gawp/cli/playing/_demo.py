"""`gawp demo`."""

import os
from functools import partial
from tempfile import TemporaryDirectory

from gawp.cli import NoOpen, Port

DEMO_PORT = 8660  # apart from the real game's, so that a page left open never turns from one into the other


def demo_command(port: Port = None, no_open: NoOpen = False) -> None:
    """Watch the referee on a bundled game. Needs no camera or cards."""
    from gawp.store import Log
    from gawp.web import serve
    from gawp.web.table import SETUP, VIDEO, TableSession, page_view, table_site

    with TemporaryDirectory(prefix="gawp-demo-") as home:
        os.environ["GAWP_HOME"] = home  # The demo neither reads nor adds to the user's games.
        with Log.open("demo") as log:
            site = table_site(TableSession(log, partial(page_view, demo=True), str(VIDEO), setup=SETUP))
            serve(site, port=port, default_port=DEMO_PORT, lan=False, open_browser=not no_open)
