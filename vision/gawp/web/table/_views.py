"""What each page is shown."""

from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from gawp._errors import GawpError
from gawp.play._scoresheet import Scoresheet
from gawp.referee._view import View
from gawp.rules._calls import Instruction, count_cards
from gawp.rules._game import Game
from gawp.rules._settings import GAMES, describe
from gawp.rules._view import view
from gawp.web._room import Client
from gawp.web.table._session import Session

_NO_PICTURE = {
    "browser": "Waiting for the camera. If the browser asks, allow it.",
    "phone": "No picture is coming from the phone. Wake it and keep its camera page open.",
    "machine": "No picture is coming from the camera. Check its cable: I will carry on when it is back.",
    "recording": "The recording has stopped.",
}
_CATALOGUE = [
    {"name": name, "title": game.title, "blurb": game.blurb, "alone": game.alone, "size": game.match_size}
    for name, game in GAMES.items()
]
_CLEAR_FIRST = Instruction("gather", "First pick up all the cards.")
_house_rules = cache(describe)


def page_view(session: Session, client: Client, demo: bool = False) -> dict[str, Any]:
    game = session.game and _game(session.sheet, session.sheet.revision)
    if game and session.clearing:
        game = game | {"next": asdict(_CLEAR_FIRST), "clearing": True}
    phones = session.room.phones()
    names = session.game.settings.players if session.game else session.setup.names
    colours = list(dict.fromkeys([*session.setup.names, *names]))  # whose colour is which
    if not client.is_host:
        shown = ("title", "phase", "players", "lock", "summary")
        return {
            "seat": client.seat,
            "taken": list(phones),
            "names": names,
            "colours": colours,
            "game": game and {name: game[name] for name in shown},
        }
    return {
        "demo": demo,
        "colours": colours,
        "epoch": session.clock.epoch,
        "setup": _setup(session),
        "picture": _picture(session),
        "game": game,
        "phones": phones,
        "microphone": session.ears.open,
        "voices": session.ears.enrolled,
        "trouble": trouble(session),
    }


def trouble(session: Session) -> str | None:
    """What keeps the referee from working, and its cure."""
    feed, notice = session.lookout.feed, session.notice
    if fault := session.save_fault or feed.fault or session.lookout.fault:
        return fault
    if feed.silent:
        return _NO_PICTURE[feed.kind]
    lasting = ("blind",) if feed.kind == "recording" else ("blind", "frozen")
    return notice.message if notice and notice.code in lasting else None


def _setup(session: Session) -> dict[str, Any]:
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


def _picture(session: Session) -> dict[str, Any]:
    feed = session.lookout.feed
    seen = View() if feed.silent else session.lookout.view
    cards = [
        {
            "key": card.key,
            "id": card.id,
            "colours": card.card and card.card.colours,
            "corners": [[round(x), round(y)] for x, y in card.corners],
            "covered": card.covered,
        }
        for card in seen.cards
    ]
    return {
        "kind": feed.kind,
        "label": feed.label,
        "width": seen.width,
        "height": seen.height,
        "cards": cards,
        "advice": _advice(seen),
    }


def _advice(seen: View) -> dict[str, Any]:
    unread = sum(card.card is None for card in seen.cards)
    cures = [warning.message for warning in seen.warnings if warning.code != "no_cards"]
    if not seen.cards:
        return {"good": False, "text": "Lay some cards face up where I can see them.", "cures": cures}
    if unread:
        return {
            "good": False,
            "text": f"I can’t read {count_cards(unread)} of {len(seen.cards)}.",
            "cures": cures,
        }
    return {
        "good": True,
        "text": f"I see {count_cards(len(seen.cards))}, all clear.",
        "cures": cures,
    }


@lru_cache(maxsize=1)
def _game(sheet: Scoresheet, _revision: int) -> dict[str, Any]:
    """Kept from one move to the next, since the picture changes far more often than the game."""
    game = sheet.game
    assert game is not None
    return view(game) | {
        "number": sheet.number,
        "reach_seconds": game.settings.reach_seconds,
        "alone": game.settings.rules.alone,
        "piles": game.settings.rules.piles,
        "history": _history(sheet, game),
        "best_times": [time.model_dump() for time in sheet.best_times()],
    }


def _history(sheet: Scoresheet, game: Game) -> list[dict[str, Any]]:
    """Every move that people may want to undo or bring back, oldest first."""
    return [
        {"id": number, "move": line.move, "evidence": line.evidence, "undone": undone}
        for line in sheet.lines()
        for number, undone in [(line.number, line.undone)]
        if line.move.kind in ("take", "amend", "deck_empty", "finish")
        or (line.move.kind == "no_match" and line.move.agreed)
        or (
            line.move.kind == "shout"
            and (undone or (number in game.verdicts and not game.verdicts[number].quiet))
        )
    ]
