import math

import pytest

from gawp.play._scorer import Scorer
from gawp.reading._table import SeenCard, Table
from gawp.referee._events import MissedEvent, NoMatchEvent, NoticeEvent, ShoutEvent, TableEvent, TakeEvent
from gawp.referee._pile_events import TopChange, TopsSettled
from gawp.referee._seating import Seating
from gawp.rules.cards._cards import Card
from gawp.rules.terms._moves import Amend, Turn
from gawp.rules.terms._settings import Settings
from synthetic.videos.players import NAMES

PAIR = Card("RYY"), Card("YBB")
BOTTOM, LEFT, TOP, RIGHT = (0.5, 1), (0, 0.5), (0.5, 0), (1, 0.5)


def square(x, y):
    return (x - 30, y - 30), (x + 30, y - 30), (x + 30, y + 30), (x - 30, y + 30)


def table(*points):
    return Table(1000, 1000, tuple(SeenCard(n, PAIR[0], square(*at), 1) for n, at in enumerate(points, 1)))


class Translator:
    """Gives the moves that a scorer makes of each event."""

    def __init__(self, settings, seats):
        self._scorer = Scorer.begin(settings, seats)

    @property
    def piles(self):
        return self._scorer._translator._piles.of

    def moves_of(self, event):
        known = self._scorer.sheet.length
        self._scorer.see([event])
        return [line.move for line in self._scorer.sheet.lines() if line.number >= known]


def translator(seats, players=None, **settings):
    made = Translator(Settings(players=NAMES[: players or len(seats)], **settings), seats)
    made.moves_of(TopsSettled(0, table()) if "game" in settings else TableEvent(0, table()))
    return made


def taker(translator, **fields):
    return translator.moves_of(TakeEvent(1, PAIR, True, "", **fields))[0].player


def change(translator, key, x, y, old, new, direction=None):
    hand = () if direction is None else ((direction, 1.0),)
    seen = TopChange(key, square(x, y), old, new, -60, hand, hand, 1)
    return translator.moves_of(TopsSettled(1, table((x, y)), (key,), (seen,)))


def lay(translator, key, x, y, direction=None, face="RYY"):
    return [
        move.pile for move in change(translator, key, x, y, "", face, direction) if isinstance(move, Turn)
    ]


@pytest.mark.parametrize("count", range(2, 9))
def test_each_arm_names_its_player_unless_it_comes_from_between_two(count):
    angles = [2 * math.pi * seat / count for seat in range(count)]
    seated = translator([(0.5 + math.sin(angle) / 2, 0.5 - math.cos(angle) / 2) for angle in angles])
    step = 360 / count
    for player in range(count):
        assert taker(seated, direction=step * (player + 0.25)) == player
        assert taker(seated, direction=step * (player - 0.25) % 360) == player
        assert taker(seated, direction=step * (player + 0.45)) is None


def test_directions_are_seen_from_the_cards_not_from_the_middle_of_the_picture():
    seated = translator([(0.1, 0), (0.5, 0)])
    assert taker(seated, direction=0) == 1
    assert taker(seated, direction=0, middle=(100, 500)) == 0


def test_nobody_is_named_without_a_direction_and_every_seat():
    assert taker(translator([BOTTOM, None]), direction=180) is None
    assert taker(translator([BOTTOM, TOP])) is None
    assert taker(translator([], players=2), direction=0) is None


def test_seats_are_listed_clockwise_from_the_first():
    assert Seating.of([BOTTOM, RIGHT, LEFT, TOP]).clockwise() == [0, 2, 3, 1]


@pytest.mark.parametrize(
    ("fields", "player", "claimants"),
    [
        ({"doubt": "contested", "claimants": (85, 265)}, None, (1, 3)),
        ({"doubt": "contested", "claimants": (85, 225)}, None, ()),  # one arm could be either of two players'
        ({"doubt": "contested", "claimants": (85, 95)}, None, ()),
        ({"claimants": (0, 180)}, None, (0, 2)),
        ({"claimants": (85, 95)}, 1, ()),
        ({"direction": 45}, None, (0, 1)),
    ],
)
def test_a_take_in_doubt_names_the_players_between_whom_it_lies(fields, player, claimants):
    (take,) = translator([0.0, 90.0, 180.0, 270.0]).moves_of(TakeEvent(1, PAIR, None, "", **fields))
    assert (take.player, take.claimants, take.contested) == (player, claimants, "doubt" in fields)


def test_doubt_and_sound_are_carried_over():
    seated = translator([BOTTOM, TOP])
    (take,) = seated.moves_of(TakeEvent(2, (PAIR[0], None), None, "", reached=1))
    assert (take.cards, take.sure, take.reached) == (("RYY", None), False, 1)
    assert [seated.moves_of(ShoutEvent(1, name))[0].player for name in ("Bob", "Zed", None)] == [
        1,
        None,
        None,
    ]
    assert seated.moves_of(ShoutEvent(1, "Bob"))[0].by_voice
    assert seated.moves_of(NoMatchEvent(3))[0].kind == "no_match"
    assert seated.moves_of(MissedEvent(3, (1, 2))) + seated.moves_of(NoticeEvent(3, "swept", "")) == []


def test_a_pile_belongs_to_the_player_who_sits_behind_it():
    seated = translator([BOTTOM, LEFT, RIGHT], game="sudden_death")
    assert lay(seated, 7, 700, 500, 90) + lay(seated, 8, 500, 700) + lay(seated, 9, 300, 500) == [2, 0, 1]
    assert seated.moves_of(TopsSettled(2, table((700, 500)), (7,)))[0].cards == ("", "", "RYY")
    assert lay(seated, 11, 200, 400, 270) == [1]  # started again, somewhere else


def test_a_back_that_is_misread_and_fingered_does_not_take_over_its_owners_pile():
    seated = translator([BOTTOM, LEFT, RIGHT], game="sudden_death")
    assert lay(seated, 7, 700, 500, 90) == [2]
    fingered = TopChange(8, square(950, 500), "BBB", "BBB", -60, ((90, 1.0),), ((90, 1.0),), 1)
    seated.moves_of(TopsSettled(2, table((700, 500), (950, 500)), (7, 8), (fingered,)))
    assert seated.piles == {7: 2}


def test_without_seats_piles_are_numbered_in_the_order_of_play():
    unseated = translator([], players=3, game="sudden_death", dealer=1)
    assert lay(unseated, 1, 700, 500) + lay(unseated, 2, 500, 700) + lay(unseated, 3, 300, 500) == [2, 0, 1]
    tops = TopsSettled(2, table((700, 500), (500, 700), (300, 500)), (1, 2, 3))
    assert unseated.moves_of(tops)[0].cards == ("RYY",) * 3


def test_gathered_piles_are_numbered_afresh():
    alone = translator([BOTTOM], game="solitaire_2")
    assert [lay(alone, key, 200 * key, 500)[0] for key in range(1, 5)] == [0, 1, 2, 3]
    assert alone.moves_of(NoticeEvent(2, "swept", ""))[0].kind == "gather"
    assert [lay(alone, key, 200 * (9 - key), 500)[0] for key in range(5, 9)] == [0, 1, 2, 3]


def two_piles_lifted(chances):
    """Return the scorer after piles that pair have gone from the left and right. The top one stays."""
    scorer = Scorer.begin(Settings(game="sudden_death", players=NAMES[:3]), [LEFT, TOP, RIGHT])
    piles = {1: (100, 500, "RYY", 270), 2: (500, 100, "RRR", 0), 3: (900, 500, "YBB", 90)}
    tops = {}

    def see(t, changes):
        cards = tuple(
            SeenCard(key, Card(face), square(*piles[key][:2]), 1) for key, face in tops.items() if face
        )
        keys = tuple(card.id for card in cards)
        scorer.see([TopsSettled(t, Table(1000, 1000, cards), keys, changes)])

    def changed(t, key, new, hand):
        old, tops[key] = tops.get(key, ""), new
        return TopChange(key, square(*piles[key][:2]), old, new, t, hand, hand, 1, shifted=old != new)

    for key, (*_, face, direction) in piles.items():
        see(10 * key, (changed(10 * key, key, face, ((direction, 1.0),)),))
    see(40, (changed(39, 3, "", chances), changed(39.5, 1, "", chances), changed(40, 2, "RRR", chances)))
    see(50, ())
    return scorer


@pytest.mark.parametrize(
    ("from_the_top", "player", "claimants"), [(0.02, 2, set()), (0.15, None, {1, 2}), (0.9, 1, set())]
)
def test_two_piles_that_either_an_owner_or_a_third_player_won_are_asked_about(
    from_the_top, player, claimants
):
    (call,) = two_piles_lifted(((0, from_the_top), (90, 1 - from_the_top))).game.verdicts.values()
    assert (call.player, set(call.claimants)) == (player, claimants)


@pytest.mark.parametrize(("answer", "won"), [(1, [-1, 2, -1]), (2, [-1, 0, 1])])
def test_either_answer_about_two_piles_gives_that_player_their_due(answer, won):
    scorer = two_piles_lifted(((0, 0.15), (90, 0.85)))
    (question,), before = scorer.game.questions, scorer.game.state.board.scores
    scorer.rule(Amend(t=60, target=question.id, player=answer))
    assert [now - was for now, was in zip(scorer.game.state.board.scores, before, strict=True)] == won
