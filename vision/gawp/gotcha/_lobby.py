"""What is settled between games, and kept for next time: players, pawns, options and written blanks."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from gawp.common import GawpError
from gawp.gotcha._cards import BLANK_KINDS, GotchaCard
from gawp.gotcha._moves import Options
from gawp.gotcha._state import MAX_PLAYERS
from gawp.store import Log, damaged

SETTING = "lobby"

Colour = Annotated[int, Field(ge=0, lt=MAX_PLAYERS)]


class Lobby(BaseModel, frozen=True):
    version: Literal[1] = 1
    open: bool = True
    players: tuple[str, ...] = ()
    colours: dict[str, Colour] = {}  # of the pawns that players have chosen
    options: Options = Options()
    blanks: tuple[str, ...] = Field(("",) * len(BLANK_KINDS), min_length=len(BLANK_KINDS))

    @classmethod
    def load(cls, log: Log) -> Self:
        try:
            return cls.model_validate(log.recall(SETTING) or {})
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("version",):
                raise GawpError(f"{log.path} was saved by a newer Gawp. Update Gawp to use it.") from None
            raise damaged(log.path, "its players and blank cards cannot be read") from None

    def saved(self, log: Log, **changes: object) -> Self:
        """Return a changed copy, once it is on disk."""
        changed = self.model_copy(update=changes)
        log.remember(SETTING, changed.model_dump(mode="json"))
        return changed

    def with_player(self, name: str) -> tuple[str, ...]:
        if name.casefold() in map(str.casefold, self.players):
            raise GawpError(f"{name} is already playing. Choose another name.")
        if len(self.players) == MAX_PLAYERS:
            raise GawpError(f"The table is full: Gotcha! takes {MAX_PLAYERS} players.")
        return (*self.players, name)

    def colours_of(self, players: Sequence[str]) -> dict[str, int]:
        """Return each player's colour.

        Each has the colour that they chose, unless another at this table had it first.
        """
        chosen = {self.colours[name]: name for name in reversed(players) if name in self.colours}
        colours = {name: colour for colour, name in chosen.items()}
        spare = (colour for colour in range(MAX_PLAYERS) if colour not in chosen)
        return {name: colours[name] if name in colours else next(spare) for name in players}

    def slot_for(self, slot: int, was: str | None) -> int:
        """Return where to write a card begun over the words `was`.

        If those have changed, on a spare blank.
        """
        if was in (None, self.blanks[slot]):
            return slot
        for spare, kind in enumerate(BLANK_KINDS):
            if kind == BLANK_KINDS[slot] and not self.blanks[spare]:
                return spare
        raise GawpError("Somebody else has just written that card, and no blank of its kind is left.")

    def written_cards(self) -> list[GotchaCard]:
        return [GotchaCard(kind, text) for kind, text in zip(BLANK_KINDS, self.blanks, strict=False) if text]
