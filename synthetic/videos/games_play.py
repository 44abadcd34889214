"""Former names of `grid_games.py`. This goes when the referee's tests have moved."""

from synthetic.videos import grid_games
from synthetic.videos.games import Game, Room

TAKES = (
    "snatch", "wrong_take", "instant_refill", "too_many", "one_by_one", "two_hands", "take_past_a_hand",
    "lingering", "shaded",
)  # fmt: skip
UPSETS = (
    "lift_and_put_back", "extra_cards", "hover", "nudge", "bump", "lamp", "covered_lens", "new_deal", "stall",
)  # fmt: skip


class Players(grid_games.Players):
    right_take = grid_games.Players.snatch
    take_past_a_hand = grid_games.Players.past_a_hand


def random_game(seed: int) -> Game:
    game = Game(seed, Room((640, 480), fps=10, fill=0.62, surface="checked" if seed == 502 else "wood"))
    players = Players(game, seed)
    for episode in (players.snatch, players.new_deal, players.snatch):
        episode()
        game.wait(1.5)
    return game
