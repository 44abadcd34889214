"""What people say at the table: checked, and completed with what only the scoresheet knows."""

from collections.abc import Sequence

from gawp.common import GawpError
from gawp.play._scoresheet import Scoresheet
from gawp.referee import Seat, Seating
from gawp.rules import MAX_NAMES, Game, moves, objection

# What people may say of any game, whether or not it is still being played.
RULINGS = (
    moves.Amend, moves.CardsTaken, moves.Recount, moves.DeckSize, moves.Finish, moves.Reopen, moves.Rename,
    moves.RemoveTime, moves.Join, moves.Leave, moves.Reseat,
)  # fmt: skip
_GUESS_SHORT_BY = 0.25, 6  # the share, or if more the cards, by which a guess at the deck may be too low


def checked(sheet: Scoresheet, seats: Sequence[Seat | None], move: moves.Move) -> moves.Move:
    """Return the move to play. Raises a GawpError if it could not do what people expect of it."""
    game = sheet.game
    if game is None:
        raise GawpError("No game is being played.")
    ends_it_again = isinstance(move, moves.Finish) and not game.state.fragment
    if game.over and (ends_it_again or not isinstance(move, RULINGS)):
        raise GawpError("The game is over. Reopen it first.")
    match move:
        case moves.CardsTaken():
            return _added(game, move)
        case moves.Amend():
            return _amendment(sheet, game, move)
        case moves.Join():
            # On piles, one more player would have changed every hand.
            throughout = game.over and not game.settings.rules.piles
            number = _number_for(sheet, game, move.name)
            move = move.model_copy(update={"player": number, "throughout": throughout})
        case moves.Rename():
            return _renaming(game, move)
        case moves.Recount():
            _check_count(game, move)
        case moves.Finish():
            return moves.Finish(t=move.t, vouched=game.over)
        case moves.Reseat():
            move = move.model_copy(update={"order": _order_after(game, seats, move)})
        case moves.Reopen() if not game.over:
            raise GawpError("The game is still going on.")
    if isinstance(move, moves.RosterMove) and (why := objection(game.settings, move)):
        raise GawpError(why)
    return move


def _amendment(sheet: Scoresheet, game: Game, amend: moves.Amend) -> moves.Amend:
    if not isinstance(sheet.line(amend.target).move, moves.CardsTaken | moves.Shout | moves.Turn):
        raise GawpError("That is not a call that can be changed.")
    call = game.verdicts.get(amend.target)
    kept = call is None or call.kind == "right" or call.asks == "player"
    return amend.model_copy(update={"overrules": not kept})


def _check_count(game: Game, recount: moves.Recount) -> None:
    board, deck = game.state.board, game.settings.deck_size
    counts = dict(enumerate(recount.counts))
    held = (score if (count := counts.get(at)) is None else count for at, score in enumerate(board.scores))
    share, cards = _GUESS_SHORT_BY
    most = deck if game.settings.deck_counted else deck + max(share * deck, cards)
    if (total := sum(held)) > max(most, board.cards_in_game):
        raise GawpError(
            f"That makes {total} cards, and the deck has {deck}. Count again, or change Deck size first."
        )


def _renaming(game: Game, move: moves.Rename) -> moves.Rename:
    """Return the move that renames a player.

    To give a player another's name is to say that the two are one.
    """
    settings = game.settings
    if move.player not in settings.present:
        raise GawpError("That player is not at the table.")
    alike = (at for at, name in enumerate(settings.players) if name.casefold() == move.name.casefold())
    into = next((at for at in alike if at != move.player), None)
    can_merge = game.over and not settings.rules.piles and into in settings.present
    if into is not None and (not can_merge or objection(settings, moves.Leave(t=0, player=move.player))):
        raise GawpError(f"{move.name} is already playing. Add an initial to tell the two apart.")
    return move.model_copy(update={"into": into})


def _added(game: Game, take: moves.CardsTaken) -> moves.CardsTaken:
    settings = game.settings
    player = 0 if settings.rules.alone else take.player
    if player not in settings.playing:
        raise GawpError("Say which of the players took it.")
    valid = take.valid is not False
    if settings.rules.piles and valid and not settings.rules.alone:
        board = game.state.board
        if not any(
            board.at_stake(pile) for pile in take.piles if pile != player and pile in settings.playing
        ):
            raise GawpError("Choose a pile that has cards. If none fits, use “Count the cards” instead.")
    return moves.CardsTaken(t=take.t, player=player, piles=take.piles, valid=valid, added=True)


def _number_for(sheet: Scoresheet, game: Game, name: str) -> int:
    """Return a joining player's old number if they have played, else one that no line has used, undone or
    not.
    """
    players = game.settings.players
    undone = (line.move for line in sheet.lines() if line.undone)
    numbers = {move.name.casefold(): move.player for move in undone if isinstance(move, moves.Join)}
    numbers |= {known.casefold(): player for player, known in enumerate(players)}
    number = numbers.get(name.casefold(), max(numbers.values()) + 1)
    if number >= MAX_NAMES:
        raise GawpError(
            f"One game can have {MAX_NAMES} names, counting those who have left. Start a new one."
        )
    return number


def _order_after(game: Game, seats: Sequence[Seat | None], move: moves.Reseat) -> tuple[int, ...]:
    moved = [move.seat if player == move.player else seat for player, seat in enumerate(seats)]
    return tuple(Seating.of(moved, game.settings.present).clockwise())
