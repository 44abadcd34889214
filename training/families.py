"""Trials of the listener: families of held-out speakers enrol a word, and then say it among other words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from numpy.random import Generator

from gawp.common._arrays import Array
from gawp.hearing._enrolment import Voice
from gawp.hearing._spectra import RATE, clip_at, levels
from synthetic.audio.acoustics import at_level, mix, pink_noise
from synthetic.audio.speech import hasten, strain
from training.utterances import UNHEARD_WORD, in_a_room, raised
from training.words import GAWP, Words, spliced_gawps

_PLAYERS = 6
_FEWEST_REPEATS, _MOST_REPEATS = 2, 4  # of the word: the last is played, and the others are enrolled
_OTHER_WORDS = 2  # that each player enrols
_DECOYS = 4  # that each says
_LEVEL_SPREAD_DB = 12.0  # from the weakest shout to the loudest
_TALKING = 0.6  # share of moments with words behind them
_TALK_DB = (-22, -10)  # against a middling shout


@dataclass(frozen=True)
class Kind:
    word: str = GAWP  # which is spliced from a speaker's "go" and "stop"
    shouted: bool = True  # made to sound like shouts, and half of the speakers like children
    calm_enrolment: bool = False
    rival_after: float | None = None  # seconds until a second player shouts too
    strangers: int = 0  # players who do not enrol


KINDS = {
    "spliced GAWP, spoken": Kind(shouted=False),
    "spliced GAWP, as if shouted": Kind(),
    "a word that was never trained on, spoken": Kind(UNHEARD_WORD, shouted=False),
    "calm enrolment": Kind(calm_enrolment=True),
    "two at once": Kind(rival_after=0.15),
    "two of six not enrolled": Kind(strangers=2),
}


class Cry(NamedTuple):
    player: str
    clip: Array


@dataclass
class Family:
    voices: list[Voice] = field(default_factory=list)
    shouts: list[Cry] = field(default_factory=list)
    decoys: list[Cry] = field(default_factory=list)


class _Player:
    def __init__(self, name: str, words: Words, kind: Kind, rng: Generator) -> None:
        self.name, self._kind, self._rng = name, kind, rng
        self._size = rng.choice([1.0, rng.uniform(1.1, 1.3)]) if kind.shouted else 1.0
        self._rise = rng.uniform(1.2, 1.6)
        repeats = _repeats(words, kind.word, rng)[:_MOST_REPEATS]
        self.played, *self.enrolled = repeats
        others = [sound for word, sounds in words.items() if word != kind.word for sound in sounds]
        self.others = [others[at] for at in rng.permutation(len(others))]

    def say(self, sound: Array, calmly: bool = False) -> Array:
        rng = self._rng
        if self._kind.shouted and not calmly:
            sound = strain(raised(sound, self._rise * rng.uniform(0.88, 1.12), rng), rng)
        return in_a_room(hasten(sound, self._size), rng)


def families(speakers: dict[str, Words], kind: Kind, count: int, rng: Generator) -> Iterator[Family]:
    able = [
        name for name, words in speakers.items() if len(_repeats(words, kind.word, rng)) >= _FEWEST_REPEATS
    ]
    noise = at_level(pink_noise(20, rng), 0)
    for _ in range(count if len(able) > 1 else 0):
        players = [
            _Player(name, speakers[name], kind, rng) for name in map(str, rng.permutation(able)[:_PLAYERS])
        ]
        yield _family(players, kind, noise, rng)


def _family(players: list[_Player], kind: Kind, noise: Array, rng: Generator) -> Family:
    talk = [sound for player in players for sound in player.others]

    def clip(first: Array, second: Array | None = None, in_play: bool = True) -> Array:
        sound = noise[rng.integers(len(noise) - 3 * RATE) :][: 3 * RATE] * 10 ** (rng.uniform(-48, -32) / 20)
        for after, voice in ((0, first), (kind.rival_after, second)):
            if voice is not None:
                mix(sound, 0.7 + after, voice * 10 ** (rng.uniform(-0.5, 0.5) * _LEVEL_SPREAD_DB / 20))
        for t in rng.uniform(0, 1.4, 2 * (in_play and rng.random() < _TALKING)):
            mix(sound, t, in_a_room(talk[rng.integers(len(talk))], rng) * 10 ** (rng.uniform(*_TALK_DB) / 20))
        return clip_at(sound, int(levels(sound).argmax()))

    family = Family()
    for seat, player in enumerate(players):
        gawps, others = (
            tuple(clip(player.say(sound, kind.calm_enrolment), in_play=False) for sound in sounds)
            for sounds in (player.enrolled, player.others[:_OTHER_WORDS])
        )
        if seat >= kind.strangers:
            family.voices.append(Voice(player.name, gawps, others))
        rival = players[seat - 1].say(players[seat - 1].played) if kind.rival_after else None
        family.shouts.append(Cry(player.name, clip(player.say(player.played), rival)))
        decoys = player.others[_OTHER_WORDS:][:_DECOYS]
        family.decoys += [Cry(player.name, clip(player.say(sound))) for sound in decoys]
    return family


def _repeats(words: Words, word: str, rng: Generator) -> list[Array]:
    """Return a speaker's recordings of a word, in any order. No two spliced ones share their vowel."""
    if word != GAWP:
        sounds = words.get(word, [])
    else:
        stops = words.get("stop", []) if "go" in words else []
        sounds = [spliced_gawps({"go": words["go"], "stop": [stop]}, rng)[0] for stop in stops]
    return [sounds[at] for at in rng.permutation(len(sounds))]
