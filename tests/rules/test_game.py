"""Properties that hold for every game, whatever moves arrive in whatever order."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gawp.common._messages import GawpError
from gawp.rules.boards._grid import Grid
from gawp.rules.boards._sudden_death import SuddenDeath
from gawp.rules.game import _game
from gawp.rules.game._game import Game
from gawp.rules.game._view import view
from gawp.rules.terms import _moves
from gawp.rules.terms._moves import Amend, CardsTaken, parse_move
from gawp.rules.terms._settings import GAMES, describe
from synthetic.videos.players import Evening

FACE = st.sampled_from(["RYY", "YBB", "BRR", "RYY", "YBB", "RRR", None])
PLAYER = st.integers(0, 3)
PERHAPS = st.none() | st.booleans()


def move(kind, **fields):
    return st.tuples(
        st.just(kind), st.fixed_dictionaries({"after": st.sampled_from([-1, 0, 1, 7]), **fields})
    )


TURN = move(_moves.Turn, pile=PLAYER, card=FACE)
TAKE = move(
    CardsTaken,
    player=st.none() | PLAYER,
    cards=st.lists(FACE, max_size=3) | st.just(["RYY", "YBB"]) | st.just(["RYY", "YBB", "BRR"]),
    piles=st.lists(PLAYER, max_size=2),
    heard=st.booleans(),
    valid=PERHAPS,
)
OTHER = st.one_of(
    move(_moves.Layout, cards=st.lists(FACE, max_size=6)),
    move(_moves.Shout, player=st.none() | PLAYER, by_voice=st.booleans(), valid=PERHAPS),
    move(_moves.NoMatchLeft, agreed=st.booleans()),
    move(
        Amend,
        target=st.integers(1, 9),
        player=st.none() | PLAYER,
        cards=st.none() | st.lists(FACE, max_size=2),
        valid=PERHAPS,
    ),
    *(
        move(getattr(_moves, name))
        for name in ("Gather", "DeckEmpty", "Pause", "Resume", "AskAny", "AskHint", "Tick")
    ),
)
SCRIPT = st.lists(
    st.sampled_from([TURN, TAKE, OTHER, OTHER]).flatmap(lambda kind: kind), min_size=12, max_size=24
)


@st.composite
def evenings(draw):
    game = draw(st.sampled_from(list(GAMES)))
    choices = {"bool": [True, False], "int": [0, 2]}
    rules = {
        rule["name"]: draw(st.sampled_from(rule["choices"] or choices.get(rule["type"], [rule["default"]])))
        for rule in describe(game)
    }
    return Evening(game, deck_size=draw(st.sampled_from([6, 81])), shouts_in_use=draw(st.booleans()), **rules)


def accounted_for(board):
    if isinstance(board, Grid):
        return sum(board.won) + len(board.showing) + board.cards_left + board.held + len(board.away)
    if board.settings.rules.alone:
        return board.paired + sum(board.holding(0))
    return sum(board.scores)


@settings(max_examples=100)
@given(evenings(), SCRIPT)
def test_cards_are_conserved_and_replay_agrees(evening, script):
    deck, ran_out = evening.game.settings.deck_size, False
    for kind, fields in script:
        evening.play(kind, **fields)
        board = evening.game.state.board
        assert accounted_for(board) == board.cards_in_game
        if isinstance(board, SuddenDeath):
            assert board.cards_in_game == deck
        elif not board.emptied:  # The camera may have seen more cards than the deck was said to hold.
            ran_out |= not board.cards_left
            assert board.cards_in_game >= deck if ran_out else board.cards_in_game == deck
        assert min(board.scores) >= 0
    stored = json.dumps([(move_id, move.model_dump(mode="json")) for move_id, move in evening.log])
    replayed = Game(
        evening.game.settings, [(move_id, parse_move(data)) for move_id, data in json.loads(stored)]
    )
    assert replayed.state == evening.game.state
    assert json.dumps(view(replayed)) == json.dumps(evening.view)
    evening.wait(3600)
    assert evening.game.due is None


@settings(max_examples=30)
@given(evenings(), SCRIPT)
def test_undo_restores(evening, script):
    history = []
    for kind, fields in script:
        history.append((evening.game.state, evening.view))
        evening.play(kind, **fields)
    for count, before in enumerate(history):
        undone = Game(evening.game.settings, evening.log[:count])
        assert (undone.state, view(undone)) == before


def test_replay_takes_one_step_a_move_however_many_are_amended(monkeypatch):
    steps, step = [], _game.step
    monkeypatch.setattr(_game, "step", lambda *arguments: steps.append(1) or step(*arguments))
    takes = [(index, CardsTaken(t=index, player=0, cards=("RYY", "YBB"))) for index in range(30)]
    amendments = [(30 + index, Amend(t=30, target=index, player=1)) for index in range(30)]
    game = Game(Evening().game.settings, takes + amendments)
    assert (len(steps), game.state.board.scores) == (30, (0, 60, 0))


JUNK = st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=4), st.lists, max_leaves=4)


@given(
    st.dictionaries(st.sampled_from(["t", "cards", "player", "target", "x"]), JUNK, max_size=3),
    st.sampled_from(["take", "layout", "amend", "shout", "nonsense"]),
)
def test_junk_is_a_move_or_one_line_of_error(fields, kind):
    try:
        parsed = parse_move({"t": 1, **fields, "kind": kind})
    except GawpError as error:
        assert "\n" not in str(error)
    else:
        assert parse_move(parsed.model_dump(mode="json")) == parsed


def test_a_bad_card_is_named_in_the_error():
    with pytest.raises(GawpError, match=r"take\.cards"):
        parse_move({"kind": "take", "t": 0, "cards": ["RYG"]})
