"""`gawp games`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gawp._durations import clock
from gawp._errors import GawpError
from gawp.cli._options import JsonFlag
from gawp.cli._output import BAD_INPUT, counted, one_line, print_error, print_json
from gawp.store._export import Takes, export_games, game_records, local_time
from gawp.store._log import PastGame
from gawp.store._standings import all_games, is_contest, standings


def command(
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to a .csv or .json file.")
    ] = None,
    as_json: JsonFlag = False,
    with_takes: Annotated[bool, typer.Option("--takes", help="Include every take of each game.")] = False,
    only_standings: Annotated[
        bool, typer.Option("--standings", help="Show only each player's wins across evenings.")
    ] = False,
) -> None:
    """List past games and the standings, or export them."""
    if only_standings and (export or with_takes):
        raise GawpError("--standings goes with --json, and not with --export or --takes")
    faults: list[str] = []
    logged = all_games(faults.append)
    games = [game for _, game in logged]
    takes = [_takes(log, game, faults.append) for log, game in logged] if with_takes else None
    for fault in faults:
        print_error(fault)
    if export and (games or not faults):
        export_games(games, export, takes)
        typer.echo(f"Wrote {counted(len(games), 'game')} to {one_line(str(export))}", err=True)
    elif as_json:
        for record in map(asdict, standings(games)) if only_standings else game_records(games, takes):
            print_json(record)
    elif games:
        lines = _standings(games) if only_standings else _listing(games, takes)
        print("\n".join(map(one_line, lines)))
    elif not faults:
        print("No games yet. Start one with `gawp play`.")
    if faults:
        raise typer.Exit(BAD_INPUT)


def _takes(log: str, game: PastGame, on_fault: Callable[[str], object]) -> Takes:
    from gawp.replay._records import take_records
    from gawp.replay._saved import has_takes, reading

    try:
        if has_takes(log):
            with reading(log, game.id) as saved:
                return take_records(saved)
    except GawpError as error:
        on_fault(str(error))
    return []


def _listing(games: Sequence[PastGame], takes: Sequence[Takes] | None) -> list[str]:
    lines = []
    for at, game in enumerate(games):
        lines.append(_line(game))
        lines += [f"{clock(take['t']):>16}  {take['text']}" for take in (takes[at] if takes else ())]
    return [*lines, "", *_standings(games)] if sum(map(is_contest, games)) > 1 else lines


def _line(game: PastGame) -> str:
    summary = game.summary
    scores = ", ".join(f"{player} {score:g}" for player, score in summary.scores.items())
    result = f"won by {' and '.join(summary.winners)}" if summary.winners else "finished"
    outcome = result if summary.finished else "unfinished"
    asked = f", {counted(summary.questions, 'open question')}" if summary.questions else ""
    return f"{local_time(game.started):%Y-%m-%d %H:%M}  {summary.game:<13} {scores} ({outcome}{asked})"


def _standings(games: Sequence[PastGame]) -> list[str]:
    rows = standings(games)
    if not rows:
        return ["No standings yet: they count the games that somebody has won against somebody else."]
    width = max(len("Standings"), *(len(row.player) for row in rows))
    return [
        f"{'Standings':<{width}}  wins  games  evenings",
        *(f"{row.player:<{width}}  {row.wins:>4}  {row.games:>5}  {row.evenings:>8}" for row in rows),
    ]
