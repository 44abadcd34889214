"""History: every line of the scoresheet that people may want to see again, undo or bring back."""

from collections.abc import Iterator
from typing import Any

from gawp.play import Line, Scoresheet
from gawp.replay import SavedGame
from gawp.rules import INK_NAMES, Game, list_words, match_name, moves

_PLAIN = {
    moves.DeckEmpty: "The deck is empty",
    moves.RemoveTime: "A best time removed",
    moves.Reopen: "Game reopened",
}


def history(sheet: Scoresheet) -> Iterator[dict[str, Any]]:
    """Yield the lines of History, newest first."""
    return filter(None, (history_line(sheet, line) for line in sheet.lines(backwards=True)))


def history_line(sheet: Scoresheet, line: Line) -> dict[str, Any] | None:
    """Return a line as History shows it, or None if it is only the camera's bookkeeping."""
    game, move = sheet.game, line.move
    if game is None or (text := _text(sheet, game, line)) is None:
        return None
    about = sheet.line(move.target) if isinstance(move, moves.Amend) else line
    call = game.verdicts.get(about.number)
    own = call if about is line and call and not call.quiet else None
    return {
        "id": line.number,
        "kind": move.kind,
        **_when(sheet, line),
        "undone": line.undone,
        "undoable": not (isinstance(move, moves.Finish) and move.video_ended),
        "added": isinstance(move, moves.CardsTaken) and move.added,
        "text": text,
        "cards": call.cards if call else _cards(about.move),
        "call": own and own.to_json(),
        "about": None
        if about is line
        else {"id": about.number, "kind": about.move.kind, **_when(sheet, about)},
        "mistake": about.number if _was_mistaken(game, about) else None,
    }


def _when(sheet: Scoresheet, line: Line) -> dict[str, float | None]:
    """Return the time of day and, for a reviewed game, the seconds into its video."""
    return {"at": line.at or None, "seconds": line.move.t if SavedGame(sheet).reviewed else None}


def _was_mistaken(game: Game, line: Line) -> bool:
    """Return whether this is a take that people had to put right."""
    return isinstance(line.move, moves.CardsTaken) and (
        line.undone or line.move.added or line.number in game.amended
    )


def _cards(move: moves.Move) -> tuple[moves.Face, ...]:
    if isinstance(move, moves.Correct):
        return move.was, move.card
    return move.cards if isinstance(move, moves.CardsTaken) else ()


def _text(sheet: Scoresheet, game: Game, line: Line) -> str | None:
    match move := line.move:
        case moves.CardsTaken():
            return "A take, added by hand" if move.added else "A take"
        case moves.Shout():
            call = game.verdicts.get(line.number)
            return "A shout with no take" if line.undone or (call and not call.quiet) else None
        case moves.Amend():
            return _ruling(sheet, game, move)
        case moves.NoMatchLeft(agreed=True):
            return f"All agreed: no {match_name(game.settings.rules.match_size)}"
        case moves.Correct():
            return f"A card on the table corrected to {_in_words(move.card)}"
        case moves.Finish():
            return _ending(move)
        case moves.DeckSize():
            return f"The deck has {move.size} cards"
        case moves.Recount():
            counts = [
                f"{_name(game, at)} {count}" for at, count in enumerate(move.counts) if count is not None
            ]
            how = "Scores kept from an earlier Gawp" if move.carried_over else "Counted"
            return f"{how}: {', '.join(counts)}"
    return _roster_change(game, move) or _PLAIN.get(type(move))


def _ending(move: moves.Finish) -> str:
    if move.video_ended:
        return "The video ended"
    if move.carried_over:
        return "Result kept from an earlier Gawp"
    return "Counted as a whole game" if move.vouched else "Game ended by hand"


def _roster_change(game: Game, move: moves.Move) -> str | None:
    match move:
        case moves.Join():
            return f"{move.name} joined"
        case moves.Leave():
            return f"{_name(game, move.player)} left"
        case moves.Rename():
            return f"A player named {move.name}" if move.into is None else f"Two seats made one: {move.name}"
        case moves.Reseat():
            return f"{_name(game, move.player)} took a seat"
    return None


def _ruling(sheet: Scoresheet, game: Game, move: moves.Amend) -> str:
    if move.void:
        return "Put back at no cost"
    if move.cards is not None:
        return f"Cards corrected to {list_words([_in_words(face) for face in move.cards])}"
    if isinstance(sheet.line(move.target).move, moves.Shout):
        return "Penalty given" if move.valid else "Let go" if move.valid is False else "Shouter named"
    if move.player is not None:
        return f"Given to {_name(game, move.player)}"
    return f"Ruled {'a' if move.valid else 'not a'} {match_name(game.settings.rules.match_size)}"


def _name(game: Game, player: int) -> str:
    return dict(enumerate(game.settings.players)).get(player) or "Somebody"


def _in_words(face: moves.Face) -> str:
    return "-".join(INK_NAMES[ink] for ink in face) if face else "unread"
