"""`gawp label`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import NoOpen, Port, ProfileOption, argument, counted, one_line, print_error
from gawp.common import GawpError, command_line

DEFAULT_PORT = 8680  # clear of the games' ports and their spares


def label_command(
    folder: Annotated[Path, argument("DIR")],
    port: Port = None,
    no_open: NoOpen = False,
    profile: ProfileOption = None,
    coco: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Open no page: write the checked labels to a new COCO file."),
    ] = None,
) -> None:
    """Check and correct the labels of photos, on a page.

    DIR holds the photos, in it and below it.
    """
    if coco:
        return _export(folder, coco)
    from gawp.store import load_profile
    from gawp.web import serve
    from gawp.web.label import Labelling

    if folder.is_file():
        raise GawpError(f"{folder} is a file: name the folder that holds the photos")
    site = Labelling(folder, load_profile(profile)).site
    return serve(site, port=port, default_port=DEFAULT_PORT, lan=False, open_browser=not no_open)


def _export(folder: Path, path: Path) -> None:
    from gawp.evaluation import as_coco, fixtures_in
    from gawp.store import write_new

    with fixtures_in(folder) as fixtures:
        document, left_out = as_coco(fixtures)
    if not document["images"]:
        raise GawpError(f"{folder}: no photo here has been checked yet; {command_line('label')} does that")
    write_new(path, json.dumps(document).encode())
    cards, photos = counted(len(document["annotations"]), "card"), counted(len(document["images"]), "photo")
    print(one_line(f"Wrote {cards} in {photos} to {path}."))
    if unchecked := left_out["photos"] + len(fixtures.bare):
        print_error(f"left out {counted(unchecked, 'file')} that nobody has checked")
    if left_out["cards"]:
        print_error(f"left out {counted(left_out['cards'], 'card')} with no corners")
