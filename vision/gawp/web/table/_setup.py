"""What people choose before a game. It is remembered from one evening to the next."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError

from gawp.common import GawpError, Point
from gawp.referee import Seat, Seating
from gawp.rules import GAMES, MAX_PLAYERS, GameName, Settings
from gawp.web import Name, in_words

Fraction = Annotated[float, Field(ge=0, le=1)]  # of the picture
_NAMELESS = "Player"  # Solitaire needs no introductions.


class Player(BaseModel, frozen=True):
    name: Name
    seat: tuple[Fraction, Fraction] | None = None


class Setup(BaseModel, frozen=True):
    """`rules` holds the fields of Settings that people have changed, for whichever game."""

    game: GameName = "basic"
    players: tuple[Player, ...] = ()
    dealer: Name | None = None  # and the one who plays Solitaire; None is the first player
    rules: dict[str, Any] = Field(default_factory=dict)
    deck_counted: bool = False  # A family's deck never is: cards get lost, and boxes differ.
    area: tuple[Fraction, Fraction, Fraction, Fraction] | None = None
    keys: bool = False  # everyone buzzes on the keyboard
    profile: str | None = None
    playing: bool = False  # the page shows a game, not this set-up

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def dealer_name(self) -> str:
        return next((name for name in self.names if name == self.dealer), [*self.names, _NAMELESS][0])

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def with_player(self, name: str) -> Self:
        if name.casefold() in map(str.casefold, self.names):
            raise GawpError(f"{name} is already playing. Add an initial to tell the two apart.")
        if len(self.players) == MAX_PLAYERS:
            raise GawpError(f"The table is full: {MAX_PLAYERS} can play.")
        return self.changed(players=(*self.players, Player(name=name)))

    def without_player(self, name: str) -> Self:
        return self.changed(players=tuple(player for player in self.players if player.name != name))

    def with_seat(self, seated: Player) -> Self:
        """Return a copy with a player seated. Whoever had that very seat gets the mover's old one."""
        vacated = self._seats.get(seated.name)

        def moved(player: Player) -> Player:
            if player.name == seated.name:
                return seated
            return Player(name=player.name, seat=vacated) if player.seat == seated.seat else player

        return self.changed(players=tuple(map(moved, self.players))) if seated.name in self.names else self

    def with_rule(self, name: str, value: object) -> Self:
        if name not in ("deck_size", *GAMES[self.game].options):
            raise GawpError(f"{GAMES[self.game].title} has no such house rule.")
        trial = _validated({"game": "solitaire_1", "players": [_NAMELESS], name: value})
        return self.changed(rules=self.rules | {name: getattr(trial, name)})

    def rule(self, name: str) -> Any:
        return self.rules.get(name, Settings.model_fields[name].default)

    def seats_of(self, names: tuple[str, ...]) -> list[Point | None]:
        return [self._seats.get(name) for name in names]

    def seated_as(self, settings: Settings, seats: Sequence[Seat | None]) -> Self:
        """Return a copy with the players of a game, as they now sit."""
        points = [seat if isinstance(seat, tuple) else None for seat in seats]
        present = {settings.players[player]: points[player] for player in settings.present}
        names = [name for name in dict.fromkeys([*self.names, *present]) if name in present]
        return self.changed(players=tuple(Player(name=name, seat=present[name]) for name in names))

    def settings(self) -> Settings:
        """Return the game's settings, or raise a GawpError that says what is lacking."""
        game = GAMES[self.game]
        names = [self.dealer_name] if game.alone else self.names
        seating = Seating.of(self.seats_of(tuple(names)), range(len(names)))
        names = [names[index] for index in seating.clockwise()] or names
        rules = {name: self.rule(name) for name in ("deck_size", *game.options)}
        rules["deck_counted"] = self.deck_counted
        dealer = names.index(self.dealer_name) if names else 0
        return _validated({"game": self.game, "players": names, "dealer": dealer, **rules})

    @property
    def _seats(self) -> dict[str, Point | None]:
        return {player.name: player.seat for player in self.players}


def _validated(fields: dict[str, object]) -> Settings:
    try:
        return Settings.model_validate(fields)
    except ValidationError as error:
        raise GawpError(in_words(error)) from None
