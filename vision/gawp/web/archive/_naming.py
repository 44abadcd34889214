"""The names from one game of a video, given to whoever sat in the same seats in its other games."""

from gawp.common import angle_between
from gawp.play import Scorer
from gawp.replay import SavedGame
from gawp.rules import Rename
from gawp.store import is_unnamed
from gawp.web.archive._open_games import OpenGames

_SAME_SEAT_DEGREES = 35.0  # by which one person's arms may differ from game to game


def name_other_games(open_games: OpenGames, named: Scorer) -> int:
    """Name the players who have no name yet. Return how many are left, since nobody sat near them."""
    names = named.game.settings.players
    seats = {names[player]: direction for player, direction in named.seating.directions.items()}
    left = 0
    for address in SavedGame(named.sheet).other_games():
        with open_games.borrow(str(address)) as scorer:
            for player, direction in scorer.seating.directions.items():
                players = scorer.game.settings.players
                if not is_unnamed(players[player]):
                    continue
                near = [name for name in seats if angle_between(seats[name], direction) < _SAME_SEAT_DEGREES]
                if len(near) == 1 and near[0] not in players and not is_unnamed(near[0]):
                    scorer.rule(Rename(t=scorer.game.time, player=player, name=near[0]))
                else:
                    left += 1
    return left
