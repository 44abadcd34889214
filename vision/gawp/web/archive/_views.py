"""Past games and replays, as the page's scripts get them."""

from dataclasses import asdict
from typing import Any

from gawp.referee import Seating, View
from gawp.replay import Replay, SavedGame, address_of, has_takes, shown_calls
from gawp.rules import CardsTaken, view
from gawp.store import Logged, all_games, evidence_path, is_contest, is_unnamed, local_time, standings


def past_view() -> dict[str, Any]:
    faults: list[str] = []
    games = all_games(faults.append)
    rows = standings(game for _, game in games)
    return {"standings": list(map(asdict, rows)), "games": listed(games), "faults": faults}


def listed(games: Logged) -> list[dict[str, Any]]:
    """Return them newest first. Games of another kind have no `key` to open them by."""
    return [
        game.summary.model_dump()
        | {
            "key": address_of(log, game.id) if has_takes(log) else None,
            "started": local_time(game.started).isoformat(),
            "scores": list(game.summary.scores.items()),  # an object would put a player called "7" first
            "counts": is_contest(game),
            "unnamed": any(map(is_unnamed, game.summary.scores)),
        }
        for log, game in reversed(games)
    ]


def game_view(saved: SavedGame) -> dict[str, Any]:
    """Return a game with all its calls, for scripts."""
    game, ruled = saved.game, saved.ruled
    calls = [
        call.to_json()
        | {
            "seconds": call.t - saved.zero,
            "mistake": call.id in ruled and isinstance(saved.sheet.line(call.id).move, CardsTaken),
        }
        for call in shown_calls(saved.sheet)
    ]
    return view(game) | {
        "started": local_time(saved.sheet.started).isoformat(),
        "alone": game.settings.rules.alone,
        "piles": game.settings.rules.piles,
        "calls": calls,
        "notes": saved.sheet.notes,
    }


def replay_view(saved: SavedGame, move: int, replay: Replay | None) -> dict[str, Any]:
    if replay is None:
        key = saved.sheet.line(move).evidence or ""
        stills = {side: f"stills/{key}/{side}" for side in ("before", "after") if evidence_path(key, side)}
        return {"stills": stills or None}
    names = saved.game.settings.players
    seating = replay.frames[0].around(Seating.of(saved.sheet.seats(), saved.game.settings.playing))

    def owner(direction: float) -> str | None:
        players = seating.towards(direction)
        return names[players[0]] if len(players) == 1 else None

    def frame(view: View) -> dict[str, Any]:
        return {
            "t": view.t,
            "width": view.width,
            "height": view.height,
            "busy": view.busy,
            "cards": [
                {"colours": card.colours, "outline": card.corners, "covered": card.covered}
                for card in view.cards
            ],
            "hands": [
                {
                    "x": hand.position[0],
                    "y": hand.position[1],
                    "direction": hand.direction,
                    "player": owner(hand.direction),
                }
                for hand in view.hands
            ],
        }

    return {
        "start": replay.start,
        "called": replay.called,
        "take": replay.take and replay.take._asdict(),
        "frames": [frame(view) for view in replay.frames],
    }
