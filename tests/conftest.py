import pytest
from hypothesis import settings

pytest_plugins = ["tests.browsing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own profiles or games."""
    monkeypatch.setenv("GAWP_HOME", str(tmp_path / "home"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m "not browser"` leaves out the tests that start Chromium."""
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
