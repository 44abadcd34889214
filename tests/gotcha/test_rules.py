"""Each rule, on a hand-made position."""

from dataclasses import replace
from functools import reduce
from itertools import product

import pytest

from gawp.common._messages import GawpError
from gawp.gotcha._cards import GotchaCard
from gawp.gotcha._moves import (
    Accuse,
    Annul,
    Answer,
    Buzz,
    Deal,
    Draw,
    Excuse,
    Options,
    Play,
    Read,
    ShuffleIn,
    TakeOut,
    Vote,
    Withdraw,
)
from gawp.gotcha._rules import apply
from gawp.gotcha._state import GotchaGame

DECK = tuple(GotchaCard(kind, f"{kind} {n}") for kind in ("top", "bottom", "individual") for n in range(20))
TOP, BOTTOM, INDIVIDUAL = 0, 20, 40


def dealt(players="ABCD", **options):
    return apply(GotchaGame(), Deal(tuple(players), DECK, seed=1, options=Options(**options)))


def after(game, *moves):
    return reduce(apply, moves, game)


def played(game, card, read=True, **where):
    """The current player happens to draw this card, and plays it."""
    player = game.current
    game = after(replace(game, pile=(card, *game.pile)), Draw(player), Play(player, card, **where))
    return apply(game, Read(player)) if read and game.step == "read" else game


def buzzable(game):
    return [f"{rule.who}: {rule.what}" for rule in game.buzzable]


def accused(players="ABCD", breakers="BC", **options):
    game = played(dealt(players, **options), BOTTOM, pair=0)
    return after(game, Buzz("A"), Accuse("A", 0, tuple(breakers)))


def refused(game, move, cause):
    with pytest.raises(GawpError, match=cause):
        apply(game, move)


@pytest.mark.parametrize(
    ("players", "cause"), [("AB", "3 to 8"), ("ABCDEFGHI", "3 to 8"), ("ABA", "same name")]
)
def test_who_can_play(players, cause):
    refused(GotchaGame(), Deal(tuple(players), DECK, 1), cause)


def test_a_saved_seed_always_deals_the_same_hands():
    assert dealt("ABC").hands == {"A": (20, 16), "B": (21, 27), "C": (6, 36)}


def test_a_turn_is_draw_play_read_and_passes_clockwise():
    game = dealt("ABC")
    refused(game, Draw("B"), "A’s turn")
    refused(game, Play("A", game.hands["A"][0], pair=0, to="B"), "time to draw")
    drawn = apply(game, Draw("A"))
    refused(drawn, Draw("A"), "time to play")
    refused(drawn, Play("A", game.hands["B"][0], pair=0, to="B"), "not in your hand")
    order = [(game := played(game, BOTTOM + n, pair=0)).current for n in range(4)]
    assert order == list("BCAB")


def test_a_rule_is_active_only_once_read():
    game = played(dealt(printed_tops=("Cats", "Dogs")), BOTTOM, read=False, pair=1)
    refused(game, Buzz("B"), "no rule")
    game = played(apply(game, Read("A")), BOTTOM + 1, read=False, pair=0)
    assert buzzable(game) == ["Dogs: bottom 0"]
    refused(apply(game, Buzz("C")), Accuse("C", game.unread.id, ("A",)), "not active")


def test_a_top_beside_an_empty_bottom_makes_no_rule_until_a_bottom_joins_it():
    game = played(dealt(), TOP, read=False, pair=0)
    assert (game.current, game.step, buzzable(game), game.covered) == ("B", "draw", [], ())
    assert buzzable(played(game, BOTTOM, pair=0)) == ["top 0: bottom 0"]


def test_a_covered_rule_can_be_buzzed_for_one_turn_more():
    game = played(played(dealt(), TOP, pair=0), BOTTOM, pair=0)
    game = played(game, TOP + 1, read=False, pair=0)
    assert buzzable(game) == ["top 0: bottom 0"]
    game = apply(game, Read("C"))
    assert buzzable(apply(game, Draw("D"))) == ["top 1: bottom 0", "top 0: bottom 0"]
    assert buzzable(played(game, INDIVIDUAL, read=False, to="A")) == ["top 1: bottom 0"]


@pytest.mark.parametrize(("players", "mats"), [("ABC", 3), ("ABCD", 4), ("ABCDEFGH", 4)])
def test_mats_are_used_up_before_one_is_taken(players, mats):
    game = dealt(players)
    for n in range(mats):
        with pytest.raises(GawpError, match="unused mat"):
            played(game, INDIVIDUAL + n, to=players[n], taken="A")
        game = played(game, INDIVIDUAL + n, to=players[n])
    with pytest.raises(GawpError, match="Every mat is in use"):
        played(game, INDIVIDUAL + 9, to=players[-1])
    with pytest.raises(GawpError, match="B already has a mat"):
        played(game, INDIVIDUAL + 9, to="B", taken="A")
    game = played(game, INDIVIDUAL + 9, to="A", taken="A")
    assert game.covered == (INDIVIDUAL,)
    assert {"A: individual 9", "A: individual 0"} < set(buzzable(game))


def test_a_player_may_pass_on_their_own_mat():
    game = reduce(lambda game, n: played(game, INDIVIDUAL + n, to="BCDE"[n]), range(4), dealt("ABCDE"))
    assert game.current == "E"
    assert [mat.player for mat in played(game, INDIVIDUAL + 9, to="A", taken="E").mats] == list("BCDA")


def test_a_buzz_stops_play_and_names_only_opponents_whom_the_rule_binds():
    game = apply(played(played(dealt(), BOTTOM, pair=0), INDIVIDUAL, to="C"), Buzz("A"))
    refused(game, Buzz("B"), "buzzed first")
    refused(game, Draw("C"), "Settle the buzz")
    refused(game, Accuse("B", 0, ("C",)), "Only the buzzer")
    for rule, breakers in [(0, "A"), (0, "BA"), (0, ""), (0, "Z"), (1, "B")]:
        refused(game, Accuse("A", rule, tuple(breakers)), "Name opponents")
    assert apply(game, Accuse("A", 1, ("C", "C"))).call.breakers == ("C",)


def test_the_buzzer_gains_two_however_many_broke_it():
    game = apply(accused(), Answer("B", admits=True))
    assert set(game.pawns.values()) == {0}
    refused(game, Answer("D", admits=False), "nothing to answer")
    assert apply(game, Answer("C", admits=True)).pawns == {"A": 2, "B": -1, "C": -1, "D": 0}


def test_a_wrong_buzz_costs_nothing():
    refused(accused(), Withdraw("B"), "Only the buzzer")
    assert apply(accused(), Withdraw("A")) == played(dealt(), BOTTOM, pair=0)


@pytest.mark.parametrize("players", ["ABC", "ABCD", "ABCDE", "ABCDEFGH"])
def test_every_vote_needs_a_majority_of_all_players(players):
    disputed = apply(accused(players, breakers="C"), Answer("C", admits=False))
    refused(accused(players), Vote("A", broken=True), "Nobody has disputed")
    for votes in product((True, False), repeat=len(players)):
        game = disputed
        for player, vote in zip(players, votes, strict=True):
            game = apply(game, Vote(player, vote, about="C")) if game.call else game
        carried = votes.count(True) > votes.count(False)
        assert (game.call, bool(game.settled.caught)) == (None, carried)
        assert [game.pawns[player] for player in "ABC"] == ([2, 0, -1] if carried else [0, 0, 0])


@pytest.mark.parametrize("pleas", list(product(("owns up", "guilty", "cleared"), repeat=2)))
@pytest.mark.parametrize("answers_first", [True, False])
def test_each_of_the_accused_is_judged_alone(pleas, answers_first):
    plea_of = dict(zip("BC", pleas, strict=True))
    answer = {player: [Answer(player, plea == "owns up")] for player, plea in plea_of.items()}
    votes = {
        player: [
            Vote(voter, plea == "guilty", player)
            for voter in {"guilty": "ABD", "cleared": "AD"}.get(plea, "")
        ]
        for player, plea in plea_of.items()
    }
    middle = answer["C"] + votes["B"] if answers_first else votes["B"] + answer["C"]
    game = after(accused(), *answer["B"], *middle, *votes["C"])
    back = {player: -(plea != "cleared") for player, plea in plea_of.items()}
    assert (game.call, game.pawns) == (None, {"A": 2 * any(back.values()), **back, "D": 0})


def test_a_vote_counts_only_for_the_player_whom_it_is_about():
    refused(after(accused(), Answer("B", False), Answer("C", False)), Vote("A", True, "C"), "about B")


def test_annulling_a_catch_can_make_an_earlier_champ_and_loses_nothing():
    game = played(dealt(champ=4), BOTTOM, pair=0)
    for buzzer, breaker in ("AD", "BA", "AD", "BD"):
        game = after(game, Buzz(buzzer), Accuse(buzzer, 0, (breaker,)), Answer(breaker, admits=True))
    game = apply(game, Excuse("C", "bottom 0"))
    changed = apply(game, Annul(1))
    assert (game.champ, changed.champ, changed.pawns["B"], changed.excused) == ("B", "A", 0, game.excused)
    assert apply(changed, Annul(1, annulled=False)) == replace(game, settled=None)
    refused(game, Annul(4), "no such catch")


def test_a_card_taken_out_is_never_drawn_again():
    game = dealt()
    held = game.hands["B"][0]
    game = apply(game, TakeOut(DECK[held]))
    assert len(game.hands["B"]) == 2 and held not in (*game.hands["B"], *game.pile)
    game = apply(played(dealt(), BOTTOM, pair=0), TakeOut(DECK[BOTTOM]))
    assert game.pairs[0].bottom == BOTTOM
    game = played(played(game, BOTTOM + 1, pair=0), BOTTOM + 2, pair=0)
    game = apply(replace(game, pile=()), Draw("D"))
    assert (game.hands["D"][-1], game.pile) == (BOTTOM + 1, ())


def test_wrong_way_is_the_end_of_the_track_and_champ_ends_the_game():
    game = apply(accused(breakers="B", champ=5, wrong_way=1), Answer("B", admits=True))
    for _ in range(2):
        assert game.champ is None
        game = after(game, Buzz("A"), Accuse("A", 0, ("B",)), Answer("B", admits=True))
    assert (game.champ, game.pawns["A"], game.pawns["B"]) == ("A", 5, -1)
    refused(game, Buzz("B"), "over")


def test_an_empty_pile_is_remade_from_the_covered_cards_alone():
    game = played(played(played(dealt(), BOTTOM, pair=0), BOTTOM + 1, pair=0), BOTTOM + 2, pair=0)
    game = apply(replace(game, pile=()), Draw("D"))
    assert {*game.pile, game.hands["D"][-1]} == {BOTTOM, BOTTOM + 1}
    assert (game.covered, game.pairs[0].bottom) == ((), BOTTOM + 2)


def test_an_excused_player_cannot_be_caught_under_that_card():
    game = apply(accused(), Excuse("B", "bottom 0"))
    refused(game, Accuse("A", 0, ("B",)), "Name opponents")
    assert apply(game, Accuse("A", 0, ("C",))).call.breakers == ("C",)
    assert after(game, Excuse("B", "bottom 0", excused=False), Accuse("A", 0, ("B",))).call.breakers == ("B",)


def test_a_written_blank_goes_into_the_pile():
    game = apply(dealt(), ShuffleIn(GotchaCard("bottom", "must wink")))
    assert [game.deck[card].text for card in set(game.pile) - set(dealt().pile)] == ["must wink"]


def test_excusing_one_of_the_accused_keeps_the_others_pleas_and_votes():
    game = after(accused("ABCDEF", "BCD"), Answer("B", False), Answer("C", True), Vote("E", True, "B"))
    call = apply(game, Excuse("D", "bottom 0", keeps_call=True)).call
    assert call == replace(game.call, breakers=("B", "C"))
    assert (call.admitted, call.disputing, call.votes) == (("C",), ("B",), {"E": True})


def test_excusing_the_last_who_had_not_owned_up_settles_the_call():
    game = apply(accused(), Answer("B", True))
    alone = after(accused(breakers="B"), Answer("B", True))
    excused = apply(game, Excuse("C", "bottom 0", keeps_call=True))
    assert (excused.call, excused.pawns) == (None, alone.pawns)
