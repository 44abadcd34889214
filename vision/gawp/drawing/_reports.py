"""Web pages that open from the disk and load nothing. Each has a Jinja template that extends report.html."""

from base64 import b64encode
from pathlib import Path

from gawp.common import clock
from gawp.drawing._palette import INK_COLOURS, LETTER_COLOURS


def render_report(template: str, **values: object) -> bytes:
    """Return a page as UTF-8. `template` is a path within Gawp's package, and every value is escaped."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters.update(clock=clock, base64=lambda data: b64encode(data).decode())
    environment.globals.update(inks=INK_COLOURS, letters=LETTER_COLOURS)
    return environment.get_template(template).render(values).encode(errors="replace")
