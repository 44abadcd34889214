"""`gawp demo`."""

import os
from functools import partial
from tempfile import TemporaryDirectory

from gawp.cli._serving import NoOpen, Port

DEMO_PORT = 8660  # apart from the real game's, so that a page left open never turns from one into the other


def command(port: Port = None, no_open: NoOpen = False) -> None:
    """Watch the referee on a bundled game. Needs no camera or cards."""
    from gawp.store._log import Log
    from gawp.web._server import serve
    from gawp.web.table._demo import SETUP, VIDEO
    from gawp.web.table._session import Session
    from gawp.web.table._site import table_site
    from gawp.web.table._views import page_view

    with TemporaryDirectory(prefix="gawp-demo-") as home:
        os.environ["GAWP_HOME"] = home  # The demo neither reads nor adds to the user's games.
        with Log.open("demo") as log:
            site = table_site(Session(log, partial(page_view, demo=True), str(VIDEO), setup=SETUP))
            serve(site, port=port, default_port=DEMO_PORT, lan=False, open_browser=not no_open)
