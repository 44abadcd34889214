"""The server that every page shares: sockets, phones, seats and buzzers. Each subpackage is a page."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.web._buzzer import attach_buzzer
    from gawp.web._room import Client, Message, Name, Named, Room, parse, parse_json
    from gawp.web._server import serve
    from gawp.web._site import Site
    from gawp.web._wording import error_for_page, in_words, warning_for_page
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "Client", "Message", "Name", "Named", "Room", "Site", "attach_buzzer", "error_for_page", "in_words",
    "parse", "parse_json", "serve", "warning_for_page",
]  # fmt: skip
