"""What the pages are shown. Nothing here but `hand_view` reads a hand, and nothing shows the pile's order."""

from collections.abc import Sequence
from dataclasses import asdict

from gawp.gotcha._moves import Answer, Buzz, Deal, Move, Vote
from gawp.gotcha._state import Game, Rule, Ruling
from gawp.store._journal import Entry

Entries = Sequence[Entry[Game, Move]]


def board_view(game: Game) -> dict[str, object]:
    """What everybody at the table can see."""
    return {
        "pawns": [{"name": player, "place": game.pawns[player]} for player in game.players],
        "options": game.options,
        "pairs": [
            {"top": game.top_text(pair), "rule": _rule_view(game, game.pair_rule(pair))} for pair in (0, 1)
        ],
        "mats": [_rule_view(game, game.mat_rule(mat)) for mat in game.mats],
        "mat_limit": game.mat_limit,
        "buzzable": [_rule_view(game, rule) for rule in game.buzzable],
        "just_covered": _rule_view(game, game.just_covered),
        "unread": _rule_view(game, game.unread),
        "excused": sorted(game.excused),
        "pile": len(game.pile),
        "turn": game.turn,
        "current": game.current,
        "step": game.step,
        "call": game.call and {**asdict(game.call), "rule": _rule_view(game, game.call.rule)},
        "ruling": game.ruling and {"upheld": game.ruling.upheld, "text": _ruling_text(game.ruling)},
        "champ": game.champ,
    }


def hand_view(game: Game, player: str) -> list[dict[str, object]]:
    return [{"id": card, **asdict(game.deck[card])} for card in game.hands[player]]


def _rule_view(game: Game, rule: Rule | None) -> dict[str, object] | None:
    if rule is None:
        return None
    return {
        **asdict(rule),
        "text": f"{rule.who} {rule.what}",
        "excused": [p for p in game.players if (p, rule.what) in game.excused and rule.only in (None, p)],
        "suspects": game.suspects(rule, game.call.buzzer) if game.call else [],
    }


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _ruling_text(ruling: Ruling) -> str:
    call = ruling.call
    ayes = sum(call.votes.values())
    tally = f"{ayes} for, {len(call.votes) - ayes} against"
    if not ruling.upheld:
        return f"No majority for {call.buzzer} ({tally}). Nobody moves."
    return f"{call.buzzer} caught {_listed(call.breakers)}{f' ({tally})' if call.disputed else ''}."


def history_view(entries: Entries) -> dict[str, object]:
    """What can be undone: the last move, and any buzz that moved pawns."""
    standing = [entry for entry in entries if not (entry.undone or entry.lapsed)]
    catches, buzz = [], None
    for entry in standing:
        ruling = entry.state.ruling
        if isinstance(entry.event, Buzz):
            buzz = entry.id
        elif isinstance(entry.event, Answer | Vote) and ruling and ruling.upheld:
            catches.append({"id": buzz, "text": _ruling_text(ruling), "rule": ruling.call.rule})
    last = standing[-1]
    undo = None if isinstance(last.event, Deal) else {"id": last.id, "type": last.event.type}
    return {"last": undo, "catches": catches[::-1]}
