"""What the pages are shown. Nothing here but `hand_view` reads a hand, and nothing shows the pile's order."""

from collections.abc import Sequence
from dataclasses import asdict

from gawp.gotcha._moves import Aside, Buzz, Deal, GotchaMove
from gawp.gotcha._state import Accusation, GotchaGame, Rule
from gawp.store import Entry

Entries = Sequence[Entry[GotchaGame, GotchaMove]]


def board_view(game: GotchaGame) -> dict[str, object]:
    """Return what everybody at the table can see."""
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
        "excused": sorted(excuse for excuse in game.excused if excuse[0] in game.players),
        "deck": {"name": game.deck_name, "cards": len(game.deck) - len(game.taken_out)},
        "pile": len(game.pile),
        "turn": game.turn,
        "current": game.current,
        "step": game.step,
        "call": game.call and _call_view(game, game.call),
        "ruling": game.settled and {"upheld": bool(game.settled.caught), "text": _ruling(game.settled)},
        "champ": game.champ,
    }


def hand_view(game: GotchaGame, player: str) -> list[dict[str, object]]:
    return [{"id": card, **asdict(game.deck[card])} for card in game.hands[player]]


def _call_view(game: GotchaGame, call: Accusation) -> dict[str, object]:
    return {**asdict(call), "rule": _rule_view(game, call.rule), "disputed": bool(call.disputing)}


def _rule_view(game: GotchaGame, rule: Rule | None) -> dict[str, object] | None:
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


def _ruling(call: Accusation) -> str:
    tallies = {each.player: f" ({each.ayes} for, {each.noes} against)" for each in call.findings}
    caught, cleared = (
        [player + tallies.get(player, "") for player in call.breakers if (player in call.caught) == guilty]
        for guilty in (True, False)
    )
    sentences = [
        caught and f"{call.buzzer} caught {_listed(caught)}.",
        cleared and f"No majority against {_listed(cleared)}.",
        not caught and "Nobody moves.",
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def standing(entries: Entries) -> Entries:
    """Return the moves that count. One beside the course of play does so only if it changed a call."""
    calls_before = [None, *(each.state.call for each in entries)]
    return [
        each
        for each, call in zip(entries, calls_before, strict=False)
        if not (each.undone or each.lapsed or (isinstance(each.event, Aside) and each.state.call == call))
    ]


def catch_ids(entries: Entries) -> list[int]:
    """Return the ids of the catches. The pages name each catch by the id of its buzz."""
    ids: list[int] = []
    buzz = 0
    for entry in standing(entries):
        buzz = entry.id if isinstance(entry.event, Buzz) else buzz
        ids += [buzz] * (len(entry.state.catches) - len(ids))
    return ids


def history_view(entries: Entries) -> dict[str, object]:
    """Return what can be undone: the last move, and any catch."""
    game, last = entries[-1].state, standing(entries)[-1]
    catches = [
        {"id": buzz, "text": _ruling(call), "rule": call.rule, "undone": number in game.annulled}
        for number, (buzz, call) in enumerate(zip(catch_ids(entries), game.catches, strict=True))
    ]
    undo = None if isinstance(last.event, Deal) else {"id": last.id, "type": last.event.type}
    return {"last": undo, "catches": catches[::-1]}
