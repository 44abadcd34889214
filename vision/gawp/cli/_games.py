"""`gawp games`."""

from pathlib import Path
from typing import Annotated

import typer

from gawp._errors import GawpError
from gawp.cli._options import JsonFlag
from gawp.cli._output import BAD_INPUT, counted, one_line, print_error, print_json
from gawp.store._export import export_games, game_record, local_time
from gawp.store._log import Log, PastGame, games_folder


def command(
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to a .csv or .json file.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List past games, or export them."""
    games, all_read = _past_games()
    if export and (games or all_read):
        export_games(games, export)
        typer.echo(f"Wrote {counted(len(games), 'game')} to {one_line(str(export))}", err=True)
    elif as_json:
        for game in games:
            print_json(game_record(game))
    elif games:
        print("\n".join(map(_line, games)))
    elif all_read:
        print("No games yet. Start one with `gawp play`.")
    if not all_read:
        raise typer.Exit(BAD_INPUT)


def _past_games() -> tuple[list[PastGame], bool]:
    """The games of every log, oldest first, and whether every log could be read."""
    games, all_read = [], True
    for path in sorted(games_folder().glob("*.sqlite")):
        try:
            games += Log.past_games(path)
        except GawpError as error:
            print_error(error)
            all_read = False
    return sorted(games, key=lambda game: game.started), all_read


def _line(game: PastGame) -> str:
    summary = game.summary
    scores = ", ".join(f"{player} {score:g}" for player, score in summary.scores.items())
    result = f"won by {' and '.join(summary.winners)}" if summary.winners else "finished"
    outcome = result if summary.finished else "unfinished"
    return one_line(f"{local_time(game.started):%Y-%m-%d %H:%M}  {summary.game:<13} {scores} ({outcome})")
