"""One player's record across games: how quick they were each evening, and the patterns that they miss."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from statistics import median
from typing import Any

from gawp.replay._saved import replayed
from gawp.rules import PATTERNS, reaction_times, tally_patterns
from gawp.store import PastGame, evening_of, name_in

LATEST_GAMES = 100  # that are replayed for a record, which takes a few seconds


def player_record(
    player: str, games: Sequence[tuple[str, PastGame]], on_fault: Callable[[str], object]
) -> dict[str, Any]:
    """Return the `evenings` of these games, oldest first, and the `patterns`, most missed first."""
    reactions: defaultdict[date, list[float]] = defaultdict(list)
    found, missed = Counter[str](), Counter[str]()
    for _, past, saved in replayed(games[-LATEST_GAMES:], on_fault):
        names = [past.renamed.get(name, name) for name in saved.game.settings.players]
        if (name := name_in(past, player)) in names:
            number = names.index(name)
            reactions[evening_of(past)] += reaction_times(saved.game, number)
            more_found, more_missed = tally_patterns(saved.game, number)
            found, missed = found + more_found, missed + more_missed
    evenings = [
        {"date": day.isoformat(), "takes": len(times), "fastest": min(times), "typical": median(times)}
        for day, times in sorted(reactions.items())
        if times
    ]
    met = sorted(found + missed, key=lambda key: -missed[key] / (missed[key] + found[key]))
    patterns = [{**PATTERNS[key]._asdict(), "found": found[key], "missed": missed[key]} for key in met]
    return {"evenings": evenings, "patterns": patterns}
