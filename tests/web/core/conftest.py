import pytest
from starlette.testclient import TestClient

from gawp.store._log import Log
from gawp.web._joining import Invitation
from gawp.web._site import build_app
from tests.web.core.tally.game import tally_site


@pytest.fixture
def site():
    with Log.open("tally") as log:
        yield tally_site(log)


@pytest.fixture
def host(site):
    """The laptop's browser, wired straight to the application: no packet is sent."""
    app = build_app(site, Invitation("192.168.1.2", "TOKEN", 8640))
    with TestClient(app, "http://127.0.0.1:8640", client=("127.0.0.1", 5000)) as client:
        yield client
