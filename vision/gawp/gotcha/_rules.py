"""The rules of Gotcha!, as a pure function from a game and a move to the next game."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from typing import Any

from gawp.common import GawpError
from gawp.gotcha._moves import (
    Accuse,
    Annul,
    Answer,
    Aside,
    Buzz,
    Deal,
    Draw,
    Excuse,
    GotchaMove,
    Play,
    Read,
    ShuffleIn,
    TakeOut,
    Vote,
    Withdraw,
)
from gawp.gotcha._state import (
    HAND_SIZE,
    MAX_PLAYERS,
    MIN_DECK_SIZE,
    MIN_PLAYERS,
    Accusation,
    GotchaGame,
    Mat,
    VoteResult,
)

BUZZER_GAINS = 2  # spaces, however many broke the rule
BREAKER_LOSES = 1


def apply(game: GotchaGame, move: GotchaMove) -> GotchaGame:
    """Return the game after a move, or raise a GawpError in words for the players."""
    if isinstance(move, Deal):
        return _deal(move)
    _require(game.players, "The game has not started.")
    _require(not game.champ or isinstance(move, Aside | Annul), "The game is over.")
    if not isinstance(move, ShuffleIn | TakeOut | Annul):
        _require(move.player in game.players, "That player is not in this game.")
    return _HANDLERS[type(move)](game, move)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise GawpError(otherwise)


def _shuffled(cards: Iterable[int], seed: int, turn: int) -> tuple[int, ...]:
    """Return them shuffled by hash, since `random.shuffle` may change between Python versions and a saved
    game must not.
    """
    return tuple(sorted(cards, key=lambda card: sha256(f"{seed} {turn} {card}".encode()).digest()))


def _deal(deal: Deal) -> GotchaGame:
    players = deal.players
    _require(
        MIN_PLAYERS <= len(players) <= MAX_PLAYERS, f"Gotcha! is for {MIN_PLAYERS} to {MAX_PLAYERS} players."
    )
    _require(len(set(players)) == len(players), "Two players have the same name.")
    _require(len(deal.deck) >= MIN_DECK_SIZE, f"A deck needs at least {MIN_DECK_SIZE} cards.")
    cards = _shuffled(range(len(deal.deck)), deal.seed, 0)
    dealt = HAND_SIZE * len(players)
    hands = {player: cards[seat : dealt : len(players)] for seat, player in enumerate(players)}
    game = GotchaGame(
        players, deal.deck, deal.seed, deal.options, deal.excused, deal.deck_name, hands, cards[dealt:]
    )
    return _with_pawns(game)


def _require_turn(game: GotchaGame, player: str, step: str) -> None:
    _require(not game.call, "Settle the buzz first.")
    _require(player == game.current, f"It is {game.current}’s turn.")
    _require(step == game.step, f"It is time to {game.step}.")


def _draw(game: GotchaGame, move: Draw) -> GotchaGame:
    _require_turn(game, move.player, "draw")
    return replace(_deal_one(game, move.player), step="play", settled=None)


def _deal_one(game: GotchaGame, player: str) -> GotchaGame:
    if not game.pile:
        covered = (card for card in game.covered if card not in game.taken_out)
        game = replace(game, pile=_shuffled(covered, game.seed, game.turn), covered=())
    return replace(
        game, hands={**game.hands, player: (*game.hands[player], game.pile[0])}, pile=game.pile[1:]
    )


def _play(game: GotchaGame, move: Play) -> GotchaGame:
    _require_turn(game, move.player, "play")
    hand = game.hands[move.player]
    _require(move.card in hand, "That card is not in your hand.")
    game = _onto_mat(game, move) if game.deck[move.card].kind == "individual" else _onto_pair(game, move)
    hands = {**game.hands, move.player: tuple(card for card in hand if card != move.card)}
    game = replace(game, hands=hands, step="read", settled=None)
    return game if game.unread else _next_turn(game)  # A Top beside an empty Bottom makes no rule to read.


def _onto_pair(game: GotchaGame, move: Play) -> GotchaGame:
    if move.pair is None:
        raise GawpError("Choose one of the two pairs.")
    old = game.pairs[move.pair]
    if game.deck[move.card].kind == "top":
        beneath, new = old.top, replace(old, top=move.card, since=game.turn)
    else:
        beneath, new = old.bottom, replace(old, bottom=move.card, since=game.turn)
    return replace(
        game,
        pairs=tuple(new if index == move.pair else pair for index, pair in enumerate(game.pairs)),
        covered=game.covered if beneath is None else (*game.covered, beneath),
        just_covered=game.pair_rule(move.pair),
    )


def _onto_mat(game: GotchaGame, move: Play) -> GotchaGame:
    taken = next((mat for mat in game.mats if mat.player == move.taken), None)
    if len(game.mats) < game.mat_limit:
        _require(move.taken is None, "There is an unused mat: use that.")
    else:
        _require(taken, "Every mat is in use: take one from a player.")
    if move.to is None or move.to not in game.players:
        raise GawpError("Choose who gets the mat.")
    _require(all(mat.player != move.to for mat in game.mats if mat != taken), f"{move.to} already has a mat.")
    new = Mat(move.to, move.card, game.turn)
    if taken is None:
        return replace(game, mats=(*game.mats, new), just_covered=None)
    mats = tuple(new if mat == taken else mat for mat in game.mats)
    return replace(game, mats=mats, covered=(*game.covered, taken.card), just_covered=game.mat_rule(taken))


def _read(game: GotchaGame, move: Read) -> GotchaGame:
    _require_turn(game, move.player, "read")
    return _next_turn(game)


def _next_turn(game: GotchaGame) -> GotchaGame:
    return replace(game, turn=game.turn + 1, step="draw", settled=None)


def _buzz(game: GotchaGame, move: Buzz) -> GotchaGame:
    _require(not game.call, "Somebody else buzzed first.")
    _require(game.buzzable, "There is no rule to break yet.")
    return replace(game, call=Accusation(move.player), settled=None)


def _open_call(game: GotchaGame) -> Accusation:
    if game.call is None:
        raise GawpError("That buzz is already settled.")
    return game.call


def _accuse(game: GotchaGame, move: Accuse) -> GotchaGame:
    call = _open_call(game)
    _require(move.player == call.buzzer and not call.rule, "Only the buzzer names a rule, and only once.")
    rule = next((rule for rule in game.buzzable if rule.id == move.rule), None)
    if rule is None:
        raise GawpError("That rule is not active.")
    suspects = game.suspects(rule, call.buzzer)
    _require(move.breakers and set(move.breakers) <= set(suspects), "Name opponents whom that rule binds.")
    breakers = tuple(player for player in suspects if player in move.breakers)
    return replace(game, call=replace(call, rule=rule, breakers=breakers))


def _withdraw(game: GotchaGame, move: Withdraw) -> GotchaGame:
    call = _open_call(game)
    _require(move.player == call.buzzer, "Only the buzzer can take it back.")
    return replace(game, call=None)


def _answer(game: GotchaGame, move: Answer) -> GotchaGame:
    call = _open_call(game)
    _require(
        move.player in call.undecided and move.player not in call.disputing, "You have nothing to answer."
    )
    if move.admits:
        return _carry_on(game, replace(call, admitted=(*call.admitted, move.player)))
    return _carry_on(game, replace(call, disputing=(*call.disputing, move.player)))


def _vote(game: GotchaGame, move: Vote) -> GotchaGame:
    """Return the game after a vote. A vote ends as soon as those still to vote could not change it."""
    call = _open_call(game)
    _require(call.disputing, "Nobody has disputed this buzz.")
    _require(move.about in (call.disputing[0], None), f"This vote is about {call.disputing[0]}.")
    votes = {**call.votes, move.player: move.broken}
    ayes, half = sum(votes.values()), len(game.players) / 2
    noes = len(votes) - ayes
    if ayes <= half and noes < half:
        return replace(game, call=replace(call, votes=votes))
    judged = call.breakers if move.about is None else (move.about,)
    call = replace(
        call,
        admitted=tuple(player for player in call.admitted if player not in judged),
        disputing=call.disputing[1:],
        votes={},
        findings=(*call.findings, *(VoteResult(player, ayes > half, ayes, noes) for player in judged)),
    )
    return _carry_on(game, call)


def _carry_on(game: GotchaGame, call: Accusation) -> GotchaGame:
    """Return the game with this call, settled if it can be.

    Pawns move only once every one of the accused has owned up or been voted on.
    """
    if call.undecided:
        return replace(game, call=call)
    catches = (*game.catches, call) if call.caught else game.catches
    return _with_pawns(replace(game, call=None, settled=call, catches=catches))


def _annul(game: GotchaGame, move: Annul) -> GotchaGame:
    _require(0 <= move.catch < len(game.catches), "There is no such catch.")
    annulled = game.annulled | {move.catch} if move.annulled else game.annulled - {move.catch}
    return _with_pawns(replace(game, annulled=annulled, settled=None))


def _with_pawns(game: GotchaGame) -> GotchaGame:
    """Move the pawns from Start by each catch that stands, until one of them is Champ."""
    pawns, options = dict.fromkeys(game.players, 0), game.options
    for number, call in enumerate(game.catches):
        if number not in game.annulled and max(pawns.values()) < options.champ:
            pawns[call.buzzer] = min(pawns[call.buzzer] + BUZZER_GAINS, options.champ)
            for breaker in call.caught:
                pawns[breaker] = max(pawns[breaker] - BREAKER_LOSES, -options.wrong_way)
    return replace(game, pawns=pawns)


def _excuse(game: GotchaGame, move: Excuse) -> GotchaGame:
    """Return the game with a player excused, or bound again.

    Excusing a player who stands accused under that card also drops the charge against them.
    """
    excuse = {(move.player, move.text)}
    game = replace(game, excused=game.excused | excuse if move.excused else game.excused - excuse)
    call = game.call
    if not (call and call.rule) or set(call.breakers) <= set(game.suspects(call.rule, call.buzzer)):
        return game
    if move.keeps_call and len(call.breakers) > 1:
        return _carry_on(game, _without(call, move.player))
    return replace(game, call=Accusation(call.buzzer))


def _without(call: Accusation, player: str) -> Accusation:
    """Return the call with one of the accused left out. The others' pleas and votes stand."""
    return replace(
        call,
        breakers=tuple(other for other in call.breakers if other != player),
        admitted=tuple(other for other in call.admitted if other != player),
        disputing=tuple(other for other in call.disputing if other != player),
        votes={} if call.disputing[:1] == (player,) else call.votes,
        findings=tuple(finding for finding in call.findings if finding.player != player),
    )


def _shuffle_in(game: GotchaGame, move: ShuffleIn) -> GotchaGame:
    pile = _shuffled((*game.pile, len(game.deck)), game.seed, game.turn)
    return replace(game, deck=(*game.deck, move.card), pile=pile)


def _take_out(game: GotchaGame, move: TakeOut) -> GotchaGame:
    """Return the game without a card.

    Whoever holds the card gets another. On the board it stays until it is covered.
    """
    copies = [n for n, card in enumerate(game.deck) if card == move.card and n not in game.taken_out]
    if not copies or len(game.deck) - len(game.taken_out) <= MIN_DECK_SIZE:
        return game
    card = copies[-1]
    game = replace(game, taken_out=game.taken_out | {card}, pile=tuple(n for n in game.pile if n != card))
    for player, hand in game.hands.items():
        if card in hand:
            hands = {**game.hands, player: tuple(n for n in hand if n != card)}
            return _deal_one(replace(game, hands=hands), player)
    return game


_HANDLERS: dict[type, Callable[[GotchaGame, Any], GotchaGame]] = {
    Draw: _draw,
    Play: _play,
    Read: _read,
    Buzz: _buzz,
    Accuse: _accuse,
    Withdraw: _withdraw,
    Answer: _answer,
    Vote: _vote,
    Excuse: _excuse,
    ShuffleIn: _shuffle_in,
    TakeOut: _take_out,
    Annul: _annul,
}
