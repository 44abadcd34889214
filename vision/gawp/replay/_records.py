"""A game's calls as plain data, for exports and scripts."""

from collections.abc import Mapping, Sequence

from gawp.replay._saved import SavedGame
from gawp.replay._spans import shown_calls
from gawp.rules._calls import Call


def call_record(call: Call, names: Sequence[str]) -> dict[str, object]:
    return {
        "t": round(call.t, 2),
        "player": None if call.player is None else names[call.player],
        "cards": list(call.cards),
        "verdict": "question" if call.asks else call.kind,
        "change": call.change,
        "text": call.text,
    }


def take_records(saved: SavedGame, renamed: Mapping[str, str]) -> list[dict[str, object]]:
    """Return every take as it now stands, and every penalty for a shout with none."""
    names, ruled = [renamed.get(name, name) for name in saved.game.settings.players], saved.ruled
    return [
        call_record(call, names) | {"t": round(call.t - saved.zero, 2), "ruled": call.id in ruled}
        for call in shown_calls(saved.sheet)
        if call.kind != "no_take"
    ]
