"""Renders the game that `gawp demo` plays: python -m synthetic.videos.demo_game"""

from gawp.web.table._demo import VIDEO
from synthetic.photos.decks import Deck
from synthetic.videos.games import Game, Room

FOX, OWL, HARE = "left", "top", "right"  # as the demo seats them; Owl deals
LAYOUT = (
    "BRB", "RYY", "BYR", "RRB", "YYY",
    "YBR", "RBB", "BBR", "YRY", "BRB",
    "RRB", "BYR", "BRY", "YBB", "RBB",
)  # fmt: skip
LOOK_SECONDS = 2.5  # to take in a verdict
STALL_SECONDS = 16  # with the put-back before it, long enough for all four hints
LAST_CALL_SECONDS = 4.5  # for the referee to be sure that no pair is left


def demo_game(room: Room) -> Game:
    """Two right takes, a wrong one, a pair that needs every hint, and Fox's winning pair."""
    game = Game(seed=2, room=room, deck=Deck(aspect=1.4, keyline=(30, 28, 28)))
    game.lay(LAYOUT)
    game.wait(3.5)
    _win(game, FOX, {1: "BRR", 13: "YRY"})
    _win(game, HARE, {5: "BBR", 12: "RYY"})
    game.take([8, 9], HARE)
    game.wait(LOOK_SECONDS)
    game.put_back()
    game.wait(STALL_SECONDS)
    _win(game, OWL, {1: "RYB", 12: "YBR"})
    game.take([1, 12], FOX)
    game.wait(LOOK_SECONDS)
    game.deal({1: "YYY"}, OWL)
    game.wait(LAST_CALL_SECONDS)
    return game


def _win(game: Game, seat: str, refill: dict[int, str]) -> None:
    game.take(list(refill), seat)
    game.wait(LOOK_SECONDS)
    game.deal(refill, OWL)
    game.wait(1.5)


if __name__ == "__main__":
    demo_game(Room(size=(1280, 720), fps=15, tilt=22, fill=0.78, noise=0)).save(
        VIDEO, quality=27, preset="slow"
    )
    VIDEO.with_suffix(".json").unlink()
