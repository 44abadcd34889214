"""Properties of random whole games, in which players try legal and illegal moves alike."""

import json
import random
from collections import Counter
from functools import reduce
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter
from pydantic_core import to_json

from gawp.common._messages import GawpError
from gawp.gotcha import _moves as moves
from gawp.gotcha._cards import GotchaCard
from gawp.gotcha._rules import apply
from gawp.gotcha._state import MIN_DECK_SIZE, GotchaGame
from gawp.gotcha._views import board_view

KINDS = ("top", "bottom", "individual")
MAX_TRIES = 100_000


def random_move(game, dice):
    anyone = dice.choice(game.players)
    player = dice.choice([anyone, game.call.buzzer if game.call else game.current])
    taken = dice.choice([None, *(mat.player for mat in game.mats)])
    if not game.call and dice.random() < 0.9:
        play = moves.Play(player, dice.choice(game.hands[player]), dice.choice([0, 1]), anyone, taken)
        return dice.choice([moves.Draw(player), play, play, play, moves.Read(player)])
    breakers = tuple(dice.sample(game.players, dice.choice([1, 1, 2, 3])))
    accuse = moves.Accuse(player, game.turn - dice.randrange(6), breakers)
    common = [moves.Buzz(anyone), accuse, moves.Answer(anyone, dice.random() < 0.7)]
    common.append(moves.Vote(anyone, dice.random() < 0.6, dice.choice(game.players)))
    rare = [
        moves.Withdraw(player),
        moves.Draw(player),
        moves.TakeOut(dice.choice(game.deck)),
        moves.Excuse(anyone, dice.choice(game.deck).text, dice.random() < 0.3),
        moves.ShuffleIn(GotchaCard("bottom", f"<{len(game.deck)}>"))
        if len(game.deck) < 36
        else moves.Read(player),
    ]
    return dice.choice(common if dice.random() < 0.9 else rare)


def whole_game(seed, players):
    """Each accepted move and the game after it, from the deal to the Champ."""
    dice = random.Random(seed)
    deck = tuple(GotchaCard(KINDS[n % 3], f"<{n}>") for n in range(MIN_DECK_SIZE + dice.choice([0, 8])))
    options = moves.Options(champ=dice.randint(3, 15), wrong_way=dice.randint(1, 3))
    deal = moves.Deal(tuple("ABCDEFGH"[:players]), deck, seed, options)
    history = [(deal, game := apply(GotchaGame(), deal))]
    for _ in range(MAX_TRIES):
        try:
            game = apply(game, move := random_move(game, dice))
        except GawpError:
            continue
        history.append((move, game))
        if game.champ:
            return history
    raise AssertionError("The game is stuck.")


def check_position(game):
    held = [card for hand in game.hands.values() for card in hand]
    on_board = [card for pair in game.pairs for card in (pair.top, pair.bottom) if card is not None]
    on_mats = [mat.card for mat in game.mats]
    assert not game.taken_out & {*held, *game.pile}
    in_use = [
        card for card in (*held, *on_board, *on_mats, *game.pile, *game.covered) if card not in game.taken_out
    ]
    assert sorted([*in_use, *game.taken_out]) == list(range(len(game.deck)))
    for player, hand in game.hands.items():
        assert len(hand) == (3 if (player, game.step) == (game.current, "play") else 2)
    assert max(Counter(mat.player for mat in game.mats).values(), default=0) <= 1
    assert len(game.mats) <= (3 if len(game.players) == 3 else 4)
    assert all(game.deck[card].kind == "individual" for card in on_mats)
    assert all(game.deck[card].kind != "individual" for card in on_board)
    assert all(-game.options.wrong_way <= place <= game.options.champ for place in game.pawns.values())


def check_pawns(before, after):
    """Pawns move only as a buzz is upheld, and then by the book."""
    expected = dict(before.pawns)
    if before.call and not after.call and after.settled and after.settled.caught:
        buzzer = before.call.buzzer
        assert buzzer not in before.call.breakers
        expected[buzzer] = min(expected[buzzer] + 2, after.options.champ)
        for breaker in after.settled.caught:
            expected[breaker] -= expected[breaker] > -after.options.wrong_way
    assert after.pawns == expected


@settings(max_examples=20)
@given(seed=st.integers(0, 2**32), players=st.integers(3, 8))
def test_whole_games_keep_every_invariant(seed, players):
    history = whole_game(seed, players)
    read, plays, last_shown = set(), 0, {}
    for (_, before), (move, game) in pairwise(history):
        check_position(game)
        check_pawns(before, game)
        plays += isinstance(move, moves.Play)
        last_shown |= dict.fromkeys(game.showing, plays)
        if isinstance(move, moves.Read):
            read.add(before.unread)
        assert set(game.buzzable) == {rule for rule in read if plays - last_shown[rule] <= 1}


@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), players=st.integers(3, 8))
def test_stored_moves_replay_to_the_same_game_and_the_board_shows_no_held_card(seed, players):
    history = whole_game(seed, players)
    stored = TypeAdapter(list[moves.GotchaMove])
    played = stored.validate_json(stored.dump_json([move for move, _ in history]))
    assert reduce(apply, played, GotchaGame()) == history[-1][1]
    for _, game in history[::5]:
        board = json.loads(to_json(board_view(game)))
        del board["excused"]
        just_seen = f"{game.just_covered}"  # A reshuffle can put it straight back into a hand.
        hidden = [game.deck[card].text for hand in (*game.hands.values(), game.pile) for card in hand]
        assert not [text for text in hidden if text in f"{board}" and text not in just_seen]


def test_the_random_games_reach_the_corners_of_the_rules():
    games = [game for seed in range(6) for _, game in whole_game(seed, 3 + seed)]
    assert any(not game.pile for game in games)
    assert any(game.just_covered and game.just_covered.only for game in games)
    assert any(game.call and game.call.rule and game.call.rule == game.just_covered for game in games)
    assert any(game.settled and not game.settled.caught for game in games)
    assert any(min(game.pawns.values()) == -game.options.wrong_way for game in games)
