"""Events and rulings become a game, with or without a log."""

import random
from dataclasses import replace

import pytest

from gawp.play._scorer import Scorer
from gawp.play._scoresheet import Position, Scoresheet
from gawp.rules.terms._moves import Amend, CardsTaken, DeckEmpty, Finish, Turn
from gawp.rules.terms._settings import Settings
from gawp.store._log import Log
from tests.web.table.true_tables import DIRECTIONS, SEATS, TrueGrid, TrueSuddenDeath

NAMES = tuple(SEATS)
CHRISTMAS = 1_766_664_000.0


def at(t, events):
    return [replace(event, t=t) for event in events]


def test_a_game_with_no_log_is_saved_under_a_date_and_its_question_answered_later():
    table, scorer = TrueGrid(random.Random(0), 3, 2), Scorer.begin(Settings(players=NAMES), DIRECTIONS)
    scorer.see(at(1, table.carry_on()))
    scorer.see(at(60, [replace(table.take(1, True), direction=None, claimants=DIRECTIONS[1:])]))
    scorer.finish(90)
    with Log.open("gawp") as log:
        sheet = Scoresheet(log, scorer.sheet.save_to(log, CHRISTMAS))
        (past,), (question,) = Log.past_games(log.path), sheet.game.questions
        assert (past.started, past.last_played, past.summary.winners) == (CHRISTMAS, CHRISTMAS + 90, ())
        assert question.text == "That is a pair. Was it Bob or Cat?"
        Scorer(sheet).rule(Amend(t=90, target=question.id, player=1))
        assert Log.past_games(log.path)[0].summary.winners == ()  # One take is no whole game,
        Scorer(sheet).rule(Finish(t=90))  # unless people say so.
        assert Log.past_games(log.path)[0].summary.winners == ("Bob",)
        sheet.delete()
        assert (Log.past_games(log.path), Scoresheet(log).game) == ([], None)


@pytest.mark.parametrize("drift", [-1.0, 0.0, 1.0])
def test_a_take_that_a_resumed_video_shows_again_counts_once(drift):
    table, first = TrueGrid(random.Random(0), 3, 2), Scorer.begin(Settings(players=NAMES), DIRECTIONS)
    film = [(1, table.carry_on())] + [(t, [table.take(0, True), *table.sight()]) for t in (10, 20, 21.5)]
    for scorer, scenes, late in ((first, film[:3], 0), (Scorer(first.sheet), film, drift)):
        scorer.resume("film")
        for t, events in scenes:
            scorer.position = Position("film", t + late)
            scorer.see(at(t, events))
    assert first.game.state.board.scores == (6, 0, 0)
    assert Scorer(first.sheet).resume("another film") == 0


def sudden_death(**settings):
    return Scorer.begin(Settings(game="sudden_death", players=NAMES, **settings), DIRECTIONS)


@pytest.mark.parametrize("guess", [6, 10, 11, 81])
def test_sudden_death_comes_to_the_true_count_whatever_the_deck_was_guessed_to_hold(guess):
    table, scorer = (
        TrueSuddenDeath(random.Random(5), 3, False),
        sudden_death(deck_size=guess, deck_counted=False),
    )
    while not table.over:
        take = table.take(0, True)
        scorer.see(table.witness(take) if take else table.carry_on())
    assert not scorer.game.over
    scorer.rule(DeckEmpty(t=0))
    assert (scorer.game.over, list(scorer.game.state.board.scores)) == (True, table.scores)


def turn(scorer, *cards):
    for pile, card in cards:
        scorer.rule(Turn(t=0, pile=pile, card=card))


def test_a_pile_given_to_its_own_owner_wins_them_the_pile_that_it_pairs_with():
    scorer = sudden_death(deck_size=9)
    turn(scorer, (1, "RYY"), (2, "YBB"))
    scorer.game.play(3, CardsTaken(t=0, player=1, piles=(2,), cards=("YBB",)))
    (call,) = scorer.game.play(4, Amend(t=0, target=3, player=2))
    assert (call.kind, scorer.game.state.board.scores) == ("right", (3, 2, 4))


def test_an_added_take_moves_the_pile_as_it_was_when_it_went():
    table, scorer = TrueSuddenDeath(random.Random(5), 3, False), sudden_death(deck_counted=False)
    while not (take := table.take(0, True)):
        scorer.see(table.carry_on())
    lost, before = table.lifted, scorer.game.state.board.scores[0]
    won = sum(len(scorer.game.state.board.piles[pile]) for pile in lost)
    scorer.see(table.sight())
    for _ in range(3):
        scorer.see(table.carry_on())
    scorer.rule(CardsTaken(t=0, player=0, piles=lost))
    assert take and scorer.game.state.board.scores[0] == before + won
    assert [len(pile) for pile in scorer.game.state.board.piles] == [len(pile) for pile in table.piles]


def test_a_card_on_its_own_double_after_a_take_is_inferred_at_a_table_that_keeps_its_order():
    scorer = sudden_death(deck_size=9)
    turn(scorer, (1, "RYY"), (2, "YBB"))
    scorer.rule(CardsTaken(t=0, player=2, piles=(1,)))
    turn(scorer, (0, "RRR"), (1, "YYY"))
    scorer.rule(CardsTaken(t=0, player=0, piles=(1,)))
    turn(scorer, (0, "RRY"), (1, "RRB"), (2, "RRB"), (0, "RRB"))  # Cat's second YBB went unseen.
    assert scorer.game.over


def test_a_card_beyond_the_count_stays_on_top_when_its_owner_wins_a_pile():
    scorer = sudden_death(deck_size=6)
    turn(scorer, (1, "RRY"), (2, "RRB"), (0, "RRR"), (1, "RYY"), (2, "YBB"), (0, "RRY"), (0, "BRR"))
    scorer.rule(CardsTaken(t=0, player=0, piles=(1,)))
    assert (scorer.game.state.board.showing, scorer.game.over) == (("BRR", "", "YBB"), False)
