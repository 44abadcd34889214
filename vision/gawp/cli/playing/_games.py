"""`gawp games`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import BAD_INPUT, JsonFlag, counted, one_line, print_error, print_json
from gawp.common import GawpError, checked_name, clock, command_line
from gawp.store import (
    Logged,
    PastGame,
    Takes,
    all_games,
    evening_of,
    export_games,
    export_standings,
    game_id,
    game_records,
    is_contest,
    local_time,
    name_in,
    rename_player,
    standings,
)


def games_command(
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to a .csv or .json file.")
    ] = None,
    as_json: JsonFlag = False,
    with_takes: Annotated[bool, typer.Option("--takes", help="Include every take of each game.")] = False,
    only_standings: Annotated[
        bool, typer.Option("--standings", help="Show only each player's wins across evenings.")
    ] = False,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="NAME", help="Only games that they played in. It may be repeated."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only from this evening on, such as 2026-03-31.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only up to this evening.")] = None,
    delete: Annotated[
        str | None, typer.Option(metavar="ID", help="Delete the game with this id, and its replays.")
    ] = None,
    rename: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="Rename a player in every game, or merge them with another."),
    ] = None,
) -> None:
    """List, export or delete past games, or show the standings."""
    if only_standings and with_takes:
        raise GawpError("--standings does not go with --takes")
    listing = export or as_json or with_takes or only_standings or players or since or until
    if sum(map(bool, (listing, delete is not None, rename))) > 1:
        raise GawpError("--delete and --rename each go with no other option")
    first, last = _date("--since", since, date.min), _date("--until", until, date.max)
    faults: list[str] = []
    every = all_games(faults.append)
    if delete is not None:
        return _delete(every, delete)
    if rename:
        rename_player([game for _, game in every], rename[0], new := checked_name(rename[1]))
        return typer.echo(one_line(f"{rename[0]}'s games now count for {new}."), err=True)
    logged = [
        (log, game)
        for log, game in every
        if first <= evening_of(game) <= last and all(name_in(game, player) for player in players or ())
    ]
    games = [game for _, game in logged]
    takes = _takes(logged, faults.append) if with_takes else None
    for fault in faults:
        print_error(fault)
    if export and (games or not faults):
        _export(logged, export, takes, only_standings)
    elif as_json:
        for record in map(asdict, standings(games)) if only_standings else game_records(logged, takes):
            print_json(record)
    elif games:
        print("\n".join(map(one_line, _standings(games) if only_standings else _listing(logged, takes))))
    elif not faults:
        print("No game fits that." if every else f"No games yet. Start one with {command_line('play')}.")
    if faults:
        raise typer.Exit(BAD_INPUT)
    return None


def _export(logged: Logged, path: Path, takes: Sequence[Takes] | None, only_standings: bool) -> None:
    if only_standings:
        export_standings(standings(game for _, game in logged), path)
    else:
        export_games(logged, path, takes)
    what = "the standings" if only_standings else counted(len(logged), "game")
    typer.echo(f"Wrote {what} to {one_line(str(path))}", err=True)


def _date(option: str, text: str | None, otherwise: date) -> date:
    try:
        return otherwise if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise GawpError(
            f"{option}: {text!r} is not a date. Give year-month-day, such as 2026-03-31"
        ) from None


def _delete(logged: Logged, wanted: str) -> None:
    from gawp.replay import delete_game

    found = [(log, game) for log, game in logged if game_id(log, game) == wanted.strip().lower()]
    if not found:
        raise GawpError(
            f"no game has the id {wanted!r}. {command_line('games')} gives each one's, after its time"
        )
    if len(found) > 1:
        raise GawpError(f"two games have the id {wanted!r}. Delete yours on the page, under Past games")
    ((log, game),) = found
    delete_game(log, game.id)
    typer.echo(one_line(f"Deleted {_line(log, game)}"), err=True)


def _takes(logged: Logged, on_fault: Callable[[str], object]) -> list[Takes]:
    from gawp.replay import replayed, take_records

    takes = {
        (log, game.id): take_records(saved, game.renamed) for log, game, saved in replayed(logged, on_fault)
    }
    return [takes.get((log, game.id), []) for log, game in logged]


def _listing(logged: Logged, takes: Sequence[Takes] | None) -> list[str]:
    lines, games = [], [game for _, game in logged]
    for at, (log, game) in enumerate(logged):
        lines.append(_line(log, game))
        lines += [f"{clock(take['t']):>16}  {take['text']}" for take in (takes[at] if takes else ())]
    return [*lines, "", *_standings(games)] if sum(map(is_contest, games)) > 1 else lines


def _line(log: str, game: PastGame) -> str:
    summary = game.summary
    scores = ", ".join(f"{player} {score:g}" for player, score in summary.scores.items())
    result = f"won by {' and '.join(summary.winners)}" if summary.winners else "finished"
    outcome = result if summary.finished else "unfinished"
    asked = f", {counted(summary.questions, 'open question')}" if summary.questions else ""
    which = f"{local_time(game.started):%Y-%m-%d %H:%M}  {game_id(log, game)}"
    return f"{which}  {summary.game:<13} {scores} ({outcome}{asked})"


def _standings(games: Sequence[PastGame]) -> list[str]:
    rows = standings(games)
    if not rows:
        return ["No standings yet: they count finished games between people who have names."]
    width = max(len("Standings"), *(len(row.player) for row in rows))
    return [
        f"{'Standings':<{width}}  wins  games  evenings",
        *(f"{row.player:<{width}}  {row.wins:>4}  {row.games:>5}  {row.evenings:>8}" for row in rows),
    ]
