"""Which game is played, by whom, and under which house rules."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

GameName: TypeAlias = Literal[
    "basic",
    "advanced",
    "sudden_death",
    "sudden_death_extended",
    "solitaire_1",
    "solitaire_1_advanced",
    "solitaire_2",
]
MAX_PLAYERS = 8
MAX_NAMES = 2 * MAX_PLAYERS  # in one game, counting those who have left it
MIN_DECK = 6
MAX_DECK = 270  # ten copies of each face

_HINTS = ("hint_after", "hint_step")
_SHOUTS = ("dealer_plays", "reach_seconds", "shout_before_touch", "score_unshouted", "ties")
_GRID = ("wrong_cards", "short_penalty", "refill", "extra_again", "deal_last_cards", "referee_calls_no_match")
_PILES = ("won_cards", "wrong_shout_cards", "pairs_per_shout", "shout_without_pile")
_EXTENDED = ("out_when_empty", "stop_when_no_pair")
_RHYTHM = ("beat_seconds", "gather_piles", "stop_when_no_pair")
# Each completes the title of its house rule.
_CHOICE_LABELS = {
    "shared": "is shared",
    "first": "goes to who got there first",
    "table": "back on the table",
    "deck": "back into the deck",
    "layout": "up to the first layout",
    "taken": "as many as were taken",
    "under": "under your top card",
    "over": "over your top card",
    "one": "one pair",
    "all": "every pair that shows",
}


@dataclass(frozen=True, slots=True)
class Rules:
    """What the leaflet fixes for one game, and the names of the settings that it leaves open."""

    title: str
    blurb: str
    players: tuple[int, int]  # fewest and most
    options: tuple[str, ...]
    match_size: int = 2
    piles: bool = False

    @property
    def alone(self) -> bool:
        return self.players[1] == 1


GAMES: dict[GameName, Rules] = {
    "basic": Rules("Basic", "Spot pairs among 15 cards.", (2, MAX_PLAYERS), _HINTS + _SHOUTS + _GRID),
    "advanced": Rules(
        "Advanced", "Spot threes among 20 cards.", (2, MAX_PLAYERS), _HINTS + _SHOUTS + _GRID, match_size=3
    ),
    "sudden_death": Rules(
        "Sudden Death",
        "Turn cards onto your own pile. Spot a pair and win the pile.",
        (2, 6),
        _HINTS + _SHOUTS + _PILES,
        piles=True,
    ),
    "sudden_death_extended": Rules(
        "Sudden Death, extended",
        "Shuffle your pile and go on until one player has every card.",
        (2, 6),
        _HINTS + _SHOUTS + _PILES + _EXTENDED,
        piles=True,
    ),
    "solitaire_1": Rules("Solitaire 1", "Basic, alone.", (1, 1), _HINTS + _GRID),
    "solitaire_1_advanced": Rules(
        "Solitaire 1, advanced", "Advanced, alone.", (1, 1), _HINTS + _GRID, match_size=3
    ),
    "solitaire_2": Rules(
        "Solitaire 2",
        "Deal onto four piles to a beat, and lift each pair before it is covered.",
        (1, 1),
        _HINTS + _RHYTHM,
        piles=True,
    ),
}

PlayerName: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class Settings(BaseModel):
    """The terms of a game. Players are listed clockwise, and those who join later come last."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    game: GameName = "basic"
    players: tuple[PlayerName, ...] = Field(max_length=MAX_PLAYERS)
    dealer: int = Field(default=0, ge=0)
    deck_size: int = Field(default=81, ge=MIN_DECK, le=MAX_DECK)
    deck_counted: bool = True  # False: `deck_size` is a guess, so only people can say that the deck is empty
    seating: tuple[int, ...] = ()  # who is at the table, clockwise, once that differs from `players`
    shouts_in_use: bool = False

    hint_after: float | None = Field(default=20, ge=1, le=600, title="Seconds before the first hint")
    hint_step: float = Field(default=8, ge=1, le=600, title="Seconds between hints")

    dealer_plays: bool = Field(default=True, title="The dealer plays too")
    reach_seconds: float = Field(default=3, ge=1, le=30, title="Seconds to reach a card after a shout")
    shout_before_touch: bool = Field(default=False, title="A shout after the first touch is too late")
    score_unshouted: bool = Field(default=False, title="Score a take with no shout, even while listening")
    ties: Literal["shared", "first"] = Field(default="shared", title="A tie")

    wrong_cards: Literal["table", "deck"] = Field(default="table", title="Wrongly taken cards go")
    short_penalty: bool = Field(
        default=True, title="A player who is short of the penalty pays what they have"
    )
    refill: Literal["layout", "taken"] = Field(default="layout", title="After a take, deal")
    extra_again: bool = Field(default=True, title="Deal extra cards again while no match shows")
    deal_last_cards: bool = Field(default=True, title="Deal the last cards as extras, however few")
    referee_calls_no_match: bool = Field(default=True, title="The referee alone may call “no match”")

    won_cards: Literal["under", "over"] = Field(default="under", title="Won cards go")
    wrong_shout_cards: int = Field(default=0, ge=0, le=10, title="Cards that a wrong shout costs")
    pairs_per_shout: Literal["one", "all"] = Field(default="one", title="One shout takes")
    shout_without_pile: bool = Field(default=True, title="A player with no pile may shout")
    out_when_empty: bool = Field(default=True, title="A player with no cards is out")
    stop_when_no_pair: bool = Field(default=True, title="Stop when no pair can be made any more")

    beat_seconds: float = Field(default=2, ge=0.5, le=10, title="Seconds from one card to the next")
    gather_piles: bool = Field(default=True, title="When the hand runs out, gather the piles and go on")

    @model_validator(mode="after")
    def _check_players(self) -> Self:
        fewest, most = self.rules.players
        if self.dealer >= max(len(self.players), 1):
            raise ValueError("the dealer must be one of the players")
        if not fewest <= len(self.playing) <= most:
            wanted = "one player" if self.rules.alone else f"{fewest} to {most} players"
            raise ValueError(f"{self.rules.title} is for {wanted}, not {len(self.playing)}")
        return self

    @property
    def rules(self) -> Rules:
        return GAMES[self.game]

    @property
    def present(self) -> tuple[int, ...]:
        """The players at the table, clockwise."""
        return self.seating or tuple(range(len(self.players)))

    @property
    def playing(self) -> tuple[int, ...]:
        """The players who take part, clockwise from the dealer's left."""
        present = self.present
        first = present.index(self.dealer) + 1 if self.dealer in present else 0
        order = present[first:] + present[:first]
        return order if self.dealer_plays or self.rules.alone else order[:-1]


def next_game(settings: Settings) -> Settings:
    """Return the same game with the deal passed to the right, which is anticlockwise."""
    present = settings.present
    return settings.model_copy(update={"dealer": present[present.index(settings.dealer) - 1]})


def describe(game: GameName) -> list[dict[str, Any]]:
    """Return the house rules of one game, with what a form needs to offer them."""
    fields = Settings.model_json_schema()["properties"]
    return [_describe_field(name, fields[name]) for name in GAMES[game].options]


def _describe_field(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    value = schema.get("anyOf", [schema])[0]
    return {
        "name": name,
        "title": schema["title"],
        "type": {"boolean": "bool", "integer": "int", "number": "number", "string": "choice"}[value["type"]],
        "default": schema["default"],
        "choices": value.get("enum"),
        "labels": {choice: _CHOICE_LABELS[choice] for choice in value.get("enum", ())},
        "min": value.get("minimum"),
        "max": value.get("maximum"),
        "optional": "anyOf" in schema,
    }
