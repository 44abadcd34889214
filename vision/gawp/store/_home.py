"""Where users' data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_home() -> Path:
    """The folder of profiles, voices, games and recordings. It may not exist yet."""
    override = os.environ.get("GAWP_HOME")
    return Path(override).expanduser() if override else user_data_path("gawp", appauthor=False)
