"""What people say at the table: checked, and completed with what only the scoresheet knows."""

from collections.abc import Sequence

from gawp._errors import GawpError
from gawp.play._scoresheet import Scoresheet
from gawp.referee._seating import Seat, Seating
from gawp.rules import _moves as moves
from gawp.rules._game import Game
from gawp.rules._roster import objection
from gawp.rules._settings import MAX_NAMES

_AFTER_THE_END = (moves.Amend, moves.Take, moves.Recount, moves.DeckSize, moves.Reopen, moves.RosterMove)


def checked(sheet: Scoresheet, seats: Sequence[Seat | None], move: moves.Move) -> moves.Move:
    """The move to play. Raises a GawpError if it could not do what people expect of it."""
    game = sheet.game
    if game is None:
        raise GawpError("No game is being played.")
    if game.over and not isinstance(move, _AFTER_THE_END):
        raise GawpError("The game is over. Reopen it first.")
    match move:
        case moves.Take():
            return _added(game, move)
        case moves.Amend():
            return _amendment(sheet, game, move)
        case moves.Join():
            move = move.model_copy(update={"player": _number_for(sheet, game, move.name)})
        case moves.Reseat():
            move = move.model_copy(update={"order": _order_after(game, seats, move)})
        case moves.Reopen() if not game.over:
            raise GawpError("The game is still going on.")
    if isinstance(move, moves.RosterMove) and (why := objection(game.settings, move)):
        raise GawpError(why)
    return move


def _amendment(sheet: Scoresheet, game: Game, amend: moves.Amend) -> moves.Amend:
    if not isinstance(sheet.line(amend.target).move, moves.Take | moves.Shout | moves.Turn):
        raise GawpError("That is not a call that can be changed.")
    call = game.verdicts.get(amend.target)
    kept = call is None or call.kind == "right" or call.asks == "player"
    return amend.model_copy(update={"overrules": not kept})


def _added(game: Game, take: moves.Take) -> moves.Take:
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
    return moves.Take(t=take.t, player=player, piles=take.piles, valid=valid, added=True)


def _number_for(sheet: Scoresheet, game: Game, name: str) -> int:
    """Their old one if they have played, else one that no line has used, undone or not."""
    numbers = {known.casefold(): player for player, known in enumerate(game.first_settings.players)}
    numbers |= {
        line.move.name.casefold(): line.move.player
        for line in sheet.lines()
        if isinstance(line.move, moves.Join)
    }
    number = numbers.get(name.casefold(), max(numbers.values()) + 1)
    if number >= MAX_NAMES:
        raise GawpError(
            f"One game can have {MAX_NAMES} names, counting those who have left. Start a new one."
        )
    return number


def _order_after(game: Game, seats: Sequence[Seat | None], move: moves.Reseat) -> tuple[int, ...]:
    moved = [move.seat if player == move.player else seat for player, seat in enumerate(seats)]
    return tuple(Seating.of(moved, game.settings.present).clockwise())
