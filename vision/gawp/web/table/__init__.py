"""The table page, where Gawp is played."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.web.table._demo import SETUP, VIDEO
    from gawp.web.table._session import TableSession
    from gawp.web.table._site import DEFAULT_PORT, table_site
    from gawp.web.table._views import page_view
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["DEFAULT_PORT", "SETUP", "VIDEO", "TableSession", "page_view", "table_site"]
