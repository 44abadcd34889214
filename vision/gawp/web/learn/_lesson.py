"""How to play, taught by asking. The rules engine says which answers are right."""

from dataclasses import dataclass, replace
from typing import Literal

from gawp.rules import INKS, Card
from gawp.web.learn._coaching import Explanation, explain, explain_ink


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Literal["ink", "card", "words"]
    value: str
    explanation: Explanation


@dataclass(frozen=True, slots=True)
class Question:
    topic: str
    teaching: str
    asks: str
    choices: tuple[Choice, ...]
    cards: tuple[str, ...] = ()  # on show. The right answer goes where there is a "?".


def _beaten_by(ink: str) -> tuple[Choice, ...]:
    return tuple(Choice("ink", other, explain_ink(ink, other)) for other in INKS)


def _that_beat(ink: str) -> tuple[Choice, ...]:
    return tuple(Choice("ink", other, explain_ink(other, ink)) for other in INKS)


def _to_match(topic: str, teaching: str, asks: str, cards: str, choices: str) -> Question:
    shown = cards.split()
    knows_patterns = topic != _PAIRS  # They are the next topic.
    offered = (
        Choice("card", face, explain([*map(Card, shown), Card(face)], knows_patterns))
        for face in choices.split()
    )
    return Question(topic, teaching, asks, tuple(offered), (*shown, "?"))


def _yes_or_no(topic: str, teaching: str, asks: str, cards: str) -> Question:
    truth = explain(list(map(Card, cards.split())))
    answers = {"Yes": truth, "No": replace(truth, right=not truth.right)}
    choices = tuple(Choice("words", word, explanation) for word, explanation in answers.items())
    return Question(topic, teaching, asks, choices, tuple(cards.split()))


def _say(words: str, right: bool, why: str) -> Choice:
    return Choice("words", words, Explanation(right, why))


_COLOURS, _PAIRS = "The circle of colours", "Making a pair"
LESSON = (
    Question(
        _COLOURS,
        "Each colour beats the one that its arrow points at.",
        "What does red beat?",
        _beaten_by("R"),
    ),
    Question(
        _COLOURS,
        "It goes round and round, so no colour is the best.",
        "Which colour beats red?",
        _that_beat("R"),
    ),
    Question(
        _PAIRS,
        "A card has three rectangles. Let’s paint a card that this one beats, from the outside in.",
        "The outer one is yellow. What does yellow beat?",
        _beaten_by("Y"),
        ("YBR", "?  "),
    ),
    Question(
        _PAIRS,
        "Now the next one in.",
        "The middle one is blue. What does blue beat?",
        _beaten_by("B"),
        ("YBR", "B? "),
    ),
    Question(
        _PAIRS,
        "When one card wins in all three rectangles, the two are a pair.",
        "The inner one is red. What does red beat?",
        _beaten_by("R"),
        ("YBR", "BR?"),
    ),
    _to_match(
        _PAIRS,
        "Either card can be the winner.",
        "Which card makes a pair with this one?",
        "YYB",
        "RRB BBY RRY",
    ),
    _to_match(
        "Hint 1: look for the pattern",
        "A pair always shares a pattern. On this card, the outer and inner rectangles are alike.",
        "Which card could be its pair?",
        "RBR",
        "YRR YRY YYR",
    ),
    _yes_or_no(
        "Hint 2: beware of swaps",
        "These two share a pattern. But look closely!",
        "Are they a pair?",
        "RYY YRR",
    ),
    _to_match(
        "Threes",
        "In the harder game you look for threes: each card beats the next, and the last beats the first.",
        "Which card finishes this three?",
        "RYY YBB",
        "BYY BRR BRB",
    ),
    Question(
        "At the table",
        "Fifteen cards lie face up, and everyone looks at once. Most cards at the end wins.",
        "You spot a pair. What do you do first?",
        (
            _say("Grab it", False, "Shout first! Cards that are taken with no shout do not count."),
            _say(
                "Shout “GAWP!”",
                True,
                "Then take it straight away. A wrong pair costs you a card, so be sure.",
            ),
            _say("Wait for my turn", False, "There are no turns. The first to shout gets the pair."),
        ),
    ),
)
