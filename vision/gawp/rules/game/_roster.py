"""Players who join, leave or change seats during a game. Each keeps their number throughout."""

from collections.abc import Mapping

from gawp.rules.boards import padded, with_item
from gawp.rules.terms import (
    CardsTaken,
    Join,
    Leave,
    Move,
    Recount,
    Rename,
    Reseat,
    RosterMove,
    Settings,
    Shout,
)

NOBODY = ""  # the name at the number of a player whose joining was undone, or who turned out to be another


def objection(settings: Settings, move: RosterMove) -> str | None:
    """Return why that cannot be."""
    rules, count = settings.rules, len(settings.playing)
    fewest, most = rules.players
    if isinstance(move, Join):
        if move.name.casefold() in (settings.players[player].casefold() for player in settings.present):
            return f"{move.name} is already playing. Add an initial to tell the two apart."
        if rules.alone or count >= most or move.player in settings.present:
            return f"{rules.title} has no room for another player."
    elif move.player not in settings.present:
        return "That player is not at the table."
    elif isinstance(move, Leave) and count <= fewest:
        return f"{rules.title} cannot go on with fewer players. End the game instead."
    return None


def after(settings: Settings, move: RosterMove) -> Settings:
    if objection(settings, move):
        return settings
    present = settings.present
    match move:
        case Join():
            players = with_item(padded(settings.players, move.player + 1, NOBODY), move.player, move.name)
            return settings.model_copy(update={"players": players, "seating": (*present, move.player)})
        case Leave():
            dealer = (
                present[present.index(move.player) - 1] if move.player == settings.dealer else settings.dealer
            )
            seating = tuple(player for player in present if player != move.player)
            return settings.model_copy(update={"seating": seating, "dealer": dealer})
        case Reseat():
            seating = tuple(player for player in dict.fromkeys(move.order + present) if player in present)
            return settings.model_copy(update={"seating": seating})


def reaches_back(move: Move) -> bool:
    """Return whether the move changes who was playing from the start."""
    return isinstance(move, Rename) or (isinstance(move, Join) and move.throughout)


def recast(settings: Settings, moves: Mapping[int, Move]) -> tuple[Settings, Mapping[int, Move]]:
    """Return the first settings and the moves as if every player had been known rightly from the start."""
    for move in list(moves.values()):
        if isinstance(move, Join) and move.throughout:
            settings = after(settings, move)
        elif isinstance(move, Rename) and move.into is not None:
            without = after(settings, Leave(t=move.t, player=move.player))
            if without != settings and move.into in without.present:
                settings = _named(without, move.player, NOBODY)
                moves = {key: _merged(each, move.player, move.into) for key, each in moves.items()}
        elif isinstance(move, Rename) and _is_free(settings, move):
            settings = _named(settings, move.player, move.name)
            moves = {key: _renamed(each, move) for key, each in moves.items()}
    return settings, moves


def _is_free(settings: Settings, move: Rename) -> bool:
    """Return whether a name is free.

    Somebody else may have the name again, since their own renaming was undone.
    """
    others = (name for player, name in enumerate(settings.players) if player != move.player)
    return move.name.casefold() not in map(str.casefold, others)


def _named(settings: Settings, player: int, name: str) -> Settings:
    players = tuple(name if at == player and old else old for at, old in enumerate(settings.players))
    return settings.model_copy(update={"players": players})


def _renamed(move: Move, rename: Rename) -> Move:
    joins = isinstance(move, Join) and move.player == rename.player
    return move.model_copy(update={"name": rename.name}) if joins else move


def _merged(move: Move, player: int, into: int) -> Move:
    match move:
        case CardsTaken():
            claimants = tuple(dict.fromkeys(into if each == player else each for each in move.claimants))
            if player in move.claimants and len(claimants) == 1 and move.player is None:
                return move.model_copy(update={"player": into, "claimants": (), "contested": False})
            taker = into if move.player == player else move.player
            return move.model_copy(update={"player": taker, "claimants": claimants})
        case Shout() if move.player == player:
            return move.model_copy(update={"player": into})
        case Join() if move.player == player:
            return Leave(t=move.t, player=player)  # which does nothing
        case Recount():
            counts = padded(move.counts, max(player, into) + 1, None)
            own, other = counts[player], counts[into]
            total = None if own is None or other is None else own + other
            return move.model_copy(update={"counts": with_item(with_item(counts, player, None), into, total)})
    return move
