"""What a review is told: which game was played, with what deck, and by whom."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import ValidationError

from gawp.common import GawpError, checked_name
from gawp.reading import Profile
from gawp.referee import Area, RefereeCore, Seat, Seating, make_referee
from gawp.review._seats import SeatedPlayer, parse_seat
from gawp.rules import GAMES, MAX_DECK, MAX_PLAYERS, MIN_DECK, GameName, Settings

_LONGEST_NAME = 60  # characters that the rules allow; the page's own limit is lower
USUAL_DECK = Settings.model_fields["deck_size"].default


@dataclass(frozen=True, slots=True)
class ReviewSettings:
    """Players are listed clockwise, the dealer first. With none, they are found by their arms."""

    game: GameName | None = None  # None: it is to be worked out
    deck: int | None = None
    players: tuple[SeatedPlayer, ...] = ()
    shouts: bool = False  # a take needs one

    @classmethod
    def parse(cls, game: str | None, deck: int | None, players: Sequence[str], shouts: bool = False) -> Self:
        """Return the settings from what people typed. Each player is NAME=SEAT."""
        name = None if game is None else _parse_game(game)
        if deck is not None and not MIN_DECK <= deck <= MAX_DECK:
            raise GawpError(f"a deck has {MIN_DECK} to {MAX_DECK} cards, not {deck}")
        if len(players) > MAX_PLAYERS:
            raise GawpError(f"at most {MAX_PLAYERS} can play, not {len(players)}")
        alone = name is not None and GAMES[name].alone
        terms = cls(name, deck, tuple(_parse_player(text, alone) for text in players), shouts)
        for at, player in enumerate(terms.players):
            for other in terms.players[:at]:
                if player.name.casefold() == other.name.casefold():
                    raise GawpError(f"two players are called {player.name}")
                if player.seat == other.seat:
                    raise GawpError(
                        f"{other.name} and {player.name} have the same seat. Each needs their own"
                    )
        terms.settings(terms.players)
        return terms

    def of(self, game: GameName) -> Self:
        return replace(self, game=game)

    @property
    def seats(self) -> list[Seat]:
        return [player.seat for player in self.players]

    def referee(self, area: Area | None = None, profile: Profile | None = None) -> RefereeCore:
        return make_referee(self.settings(self.players), area, profile, self.seats)

    def clockwise(self) -> Self:
        """Return a copy with the players in the order of their seats, the first still first."""
        order = Seating.of(self.seats).clockwise()
        return replace(self, players=tuple(self.players[at] for at in order))

    def settings(self, players: Sequence[SeatedPlayer] = ()) -> Settings:
        """Return the game's settings.

        With no players they are for as few as the game allows: enough to choose its referee.
        """
        game = self.game or "basic"
        names = [player.name for player in players] or list(map(str, range(GAMES[game].players[0])))
        try:
            return Settings(
                game=game,
                players=tuple(names),
                deck_size=self.deck or USUAL_DECK,
                deck_counted=self.deck is not None,
                shouts_in_use=self.shouts,
                hint_after=None,  # nobody was there to hear one
            )
        except ValidationError as error:
            raise GawpError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _parse_game(text: str) -> GameName:
    wanted = "_".join(text.lower().replace("-", " ").split())
    if (name := next((name for name in GAMES if name == wanted), None)) is None:
        raise GawpError(f"no game is called {text!r}: choose from {', '.join(GAMES)}")
    return name


def _parse_player(text: str, alone: bool) -> SeatedPlayer:
    name, equals, seat = text.rpartition("=")
    if alone and not equals:
        name, seat = text, "bottom"
    if not name.strip():
        raise GawpError(f"{text!r} is not NAME=SEAT, such as Ann=left")
    return SeatedPlayer(checked_name(name, _LONGEST_NAME), parse_seat(seat))
