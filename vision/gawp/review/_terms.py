"""What a review is told: which game was played, with what deck, and by whom."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import ValidationError

from gawp._errors import GawpError
from gawp.reading._look import Look
from gawp.referee._choice import make_referee
from gawp.referee._referee import Referee
from gawp.referee._seating import Seating
from gawp.referee._view import Area
from gawp.review._seats import Player, parse_seat
from gawp.rules._settings import GAMES, MAX_DECK, MAX_PLAYERS, MIN_DECK, GameName, Settings

USUAL_DECK = Settings.model_fields["deck_size"].default


@dataclass(frozen=True, slots=True)
class Terms:
    """Players are listed clockwise, the dealer first. With none, they are found by their arms."""

    game: GameName = "basic"
    deck: int | None = None
    players: tuple[Player, ...] = ()
    shouts: bool = False  # a take needs one

    @classmethod
    def parse(cls, game: str, deck: int | None, players: Sequence[str], shouts: bool = False) -> Self:
        """From what people typed. Each player is NAME=SEAT."""
        wanted = "_".join(game.lower().replace("-", " ").split())
        name = next((name for name in GAMES if name == wanted), None)
        if name is None:
            raise GawpError(f"no game is called {game!r}: choose from {', '.join(GAMES)}")
        if deck is not None and not MIN_DECK <= deck <= MAX_DECK:
            raise GawpError(f"a deck has {MIN_DECK} to {MAX_DECK} cards, not {deck}")
        if len(players) > MAX_PLAYERS:
            raise GawpError(f"at most {MAX_PLAYERS} can play, not {len(players)}")
        terms = cls(name, deck, tuple(_parse_player(text, GAMES[name].alone) for text in players), shouts)
        for at, player in enumerate(terms.players):
            for other in terms.players[:at]:
                if player.name.casefold() == other.name.casefold():
                    raise GawpError(f"two players are called {player.name}")
                if player.seat == other.seat:
                    raise GawpError(
                        f"{other.name} and {player.name} have the same seat: give theirs in degrees"
                    )
        terms.settings(terms.players)
        return terms

    @property
    def seats(self) -> list[float]:
        return [player.seat for player in self.players]

    def referee(self, area: Area | None = None, profile: Look | None = None) -> Referee:
        return make_referee(self.settings(self.players), area, profile, self.seats)

    def clockwise(self) -> Self:
        """With the players in the order of their seats, the first still first."""
        order = Seating.of(self.seats).clockwise()
        return replace(self, players=tuple(self.players[at] for at in order))

    def settings(self, players: Sequence[Player] = ()) -> Settings:
        """With no players, for as few as the game allows: enough to choose its referee."""
        names = [player.name for player in players] or [
            str(number) for number in range(GAMES[self.game].players[0])
        ]
        try:
            return Settings(
                game=self.game,
                players=tuple(names),
                deck_size=self.deck or USUAL_DECK,
                deck_counted=self.deck is not None,
                shouts_in_use=self.shouts,
                hint_after=None,  # nobody was there to hear one
            )
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            match fault["loc"]:
                case ("players", int(at)):
                    raise GawpError(
                        f"{names[at][:80]!r} cannot be a player's name: {cause.lower()}"
                    ) from None
            raise GawpError(cause) from None


def _parse_player(text: str, alone: bool) -> Player:
    name, equals, seat = text.rpartition("=")
    if alone and not equals:
        name, seat = text, "bottom"
    if not name.strip():
        raise GawpError(f"{text!r} is not NAME=SEAT, such as Ann=left")
    return Player(" ".join(name.split()), parse_seat(seat))
