"""What each page is shown. It is a function of the present state alone, and does not grow with the game."""

from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from gawp.common import GawpError, program
from gawp.play import Scoresheet
from gawp.reading import LIGHT_FAULTS, UNKNOWN_DECK
from gawp.referee import View
from gawp.replay import SavedGame
from gawp.rules import GAMES, Instruction, count_cards, describe, view
from gawp.store import is_unnamed, local_time
from gawp.web import Client, warning_for_page
from gawp.web.table._disputes import check
from gawp.web.table._history import history
from gawp.web.table._session import TableSession

_CATALOGUE = [
    {"name": name, "title": game.title, "blurb": game.blurb, "alone": game.alone, "size": game.match_size}
    for name, game in GAMES.items()
]
_CLEAR_FIRST = Instruction("gather", "First pick up all the cards.")
_house_rules = cache(describe)


def page_view(session: TableSession, client: Client, demo: bool = False) -> dict[str, Any]:
    shown = session.shown if client.is_host else session.scorer
    game = shown and _game(shown.sheet, shown.sheet.revision, client.is_host and session.looking_back)
    phones, names = session.room.phones(), players_at_table(session)
    everyone = shown.game.settings.players if shown else ()
    shared = {
        "colours": list(dict.fromkeys([*session.setup.names, *filter(None, everyone)])),  # whose is which
        "photo": session.dispute.view(client, match_size(session)),
    }
    if not client.is_host:
        return shared | {
            "seat": client.seat,
            "taken": list(phones),
            "names": names,
            "game": game and _for_phone(game),
        }
    if game and shown:
        game = game | {"seats": shown.seats}
    if game and session.clearing and not session.looking_back:
        game = game | {"next": asdict(_CLEAR_FIRST), "clearing": True}
    return shared | {
        "demo": demo and {"program": program()},
        "epoch": session.clock.epoch,
        "setup": _setup(session),
        "picture": _picture(session),
        "game": game,
        "held_up": _held_up(session),
        "phones": phones,
        "microphone": session.hearing.open,
        "voices": session.hearing.enrolled,
        "trouble": None if session.looking_back else trouble(session),
        "notices": [] if session.looking_back else session.advice,
        "can_keep_corrections": session.has_passing_lessons,
    }


def players_at_table(session: TableSession) -> list[str]:
    game = session.game
    return (
        [game.settings.players[player] for player in sorted(game.settings.present)]
        if game
        else session.setup.names
    )


def match_size(session: TableSession) -> int | None:
    return session.game.settings.rules.match_size if session.game else None


def trouble(session: TableSession) -> str | None:
    """Return what keeps the referee from working, and its cure."""
    return (session.scorer.save_fault if session.scorer else None) or session.blindness


def _for_phone(game: dict[str, Any]) -> dict[str, Any]:
    """Return the game as a phone sees it. It has no card: a phone must not help its owner."""
    return {name: game[name] for name in ("title", "phase", "players", "lock")} | {
        "summary": game["summary"] and {"text": game["summary"]["text"]},
        "news": game["calls"][-1]["text"] if game["calls"] else None,
    }


def _held_up(session: TableSession) -> dict[str, Any] | None:
    table = session.referee_thread.report.held_up
    if table is None or session.referee_thread.feed.silent or session.looking_back:
        return None
    faces = [seen.colours for seen in table.cards if seen.colours]
    if len(faces) == len(table.cards):
        return check(faces, match_size(session))
    cures = [warning_for_page(warning) for warning in table.warnings]
    cards = [seen.colours for seen in table.cards]
    return {"valid": None, "text": "I can’t read them all", "cards": cards, "reasons": [], "cures": cures}


def _setup(session: TableSession) -> dict[str, Any]:
    setup, last = session.setup, session.sheet.game
    lacking = None
    try:
        setup.settings()
    except GawpError as error:
        lacking = str(error)
    return setup.model_dump(include={"game", "players", "area", "keys", "profile"}) | {
        "games": _CATALOGUE,
        "dealer": setup.dealer_name,
        "deck_size": setup.rule("deck_size"),
        "house_rules": [rule | {"value": setup.rule(rule["name"])} for rule in _house_rules(setup.game)],
        "lacking": lacking,
        "unfinished": last.settings.rules.title if last and not last.over else None,
    }


def _picture(session: TableSession) -> dict[str, Any]:
    feed = session.referee_thread.feed
    seen = View() if feed.silent else session.referee_thread.view
    cards = [
        {
            "key": card.key,
            "id": card.id,
            "colours": card.card and card.card.colours,
            "corners": [[round(x), round(y)] for x, y in card.corners],
            "covered": card.covered,
            "corrected": card.corrected,
        }
        for card in seen.cards
    ]
    return {
        "kind": feed.kind,
        "label": feed.label,
        "ended": session.referee_thread.report.ended,
        "width": seen.width,
        "height": seen.height,
        "cards": cards,
        "advice": _advice(seen),
    }


def _advice(seen: View) -> dict[str, Any]:
    unread = sum(card.card is None for card in seen.cards)
    cures = [warning_for_page(warning) for warning in seen.warnings if warning.code != "no_cards"]
    if not seen.cards and any(warning.code in LIGHT_FAULTS for warning in seen.warnings):
        return {"good": False, "text": "I can’t tell the colours apart.", "cures": cures}
    if any(warning.code == UNKNOWN_DECK for warning in seen.warnings):
        return {"good": False, "text": "I don’t know this deck yet.", "cures": [], "teach": True}
    if not seen.cards:
        return {"good": False, "text": "Lay some cards face up where I can see them.", "cures": cures}
    if unread:
        return {
            "good": False,
            "text": f"I can’t read {count_cards(unread)} of {len(seen.cards)}.",
            "teach": any(warning.code == "unclear" for warning in seen.warnings),
            "cures": cures,
        }
    return {
        "good": True,
        "text": f"I see {count_cards(len(seen.cards))}, all clear.",
        "cures": cures,
    }


@lru_cache(maxsize=2)
def _game(sheet: Scoresheet, revision: int, past: bool) -> dict[str, Any]:
    """Return the game as the page shows it.

    Kept from one move to the next, since the picture changes far more often than the game.
    """
    saved = SavedGame(sheet)
    game = saved.game
    return view(game, stopped=past) | {
        "number": saved.address,
        "revision": revision,
        "reach_seconds": game.settings.reach_seconds,
        "alone": game.settings.rules.alone,
        "piles": game.settings.rules.piles,
        "undoable": next((line for line in history(sheet) if line["undoable"] and not line["undone"]), None),
        "best_times": [time.model_dump() for time in sheet.best_times()],
        "past": _past(saved) if past else None,
        "unnamed": any(is_unnamed(game.settings.players[player]) for player in game.settings.present),
    }


def _past(saved: SavedGame) -> dict[str, Any]:
    return {
        "started": local_time(saved.sheet.started).isoformat(),
        "notes": saved.sheet.notes,
        "other_games": len(saved.other_games()),
    }
