"""Players who join, leave or change seats during a game. Each keeps their number throughout."""

from gawp.rules._board import padded, with_item
from gawp.rules._moves import Join, Leave, Reseat, RosterMove
from gawp.rules._settings import Settings

NOBODY = ""  # the name at the number of a player whose joining was undone


def objection(settings: Settings, move: RosterMove) -> str | None:
    """Why that cannot be."""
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
