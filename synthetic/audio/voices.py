"""Synthesised game nights to measure hearing on: table talk, shouts, loud decoys and each player's enrolment.

`python -m synthetic.audio.voices DIR` writes one folder for each condition and family.
"""

import argparse
import json
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gawp.common._arrays import Array
from gawp.hearing._spectra import RATE
from synthetic.audio.acoustics import at_level, echo, mix, pink_noise, reverberate, slap
from synthetic.audio.speech import Speaker, random_speakers, shout, talk

ENROLLED_WORDS = ("No!", "Hey!", "Wow!", "Come on!", "Mine!", "Not that!")
DECOYS = (
    "Stop!", "Go!", "Got it!", "Snap!", "What!", "Yes!", "Oh no!", "Caught you!", "Wait!", "Mum!", "Oops!",
    "Look!", "Ha ha ha!", "Not fair!", "Oh!", "Dad!",
)  # fmt: skip
SENTENCES = (
    "Whose deal is it now?", "I thought I saw one over there.", "Put the corner card back.",
    "We ought to stop for supper.", "That top row is all yellow.", "Has the dog been out for a walk?",
    "You always talk when I am thinking.", "There is more water in the jug.",
)  # fmt: skip

TALK_DB = (-33, -23)  # the loudest 50 ms of a sentence, against full scale
SHOUT_DB = (-23, -11)  # so a weak shout is no louder than the loudest talk


@dataclass(frozen=True, slots=True)
class Condition:
    calm_enrolment: bool = False
    other_words: bool = True  # whether players enrol words other than GAWP
    strangers: int = 0  # players who do not enrol
    overdrive_db: float = 0  # microphone gain during play, into clipping
    echo: tuple[float, float] = (0.3, -10)  # seconds to fade by 60 dB; dB against the direct sound
    noise_db: float = -55
    rival_after: float | None = None  # seconds until a second player shouts too
    talking: bool = True


CONDITIONS = {
    "plain": Condition(),
    "hushed": Condition(talking=False),
    "noisy": Condition(noise_db=-38),
    "echoing": Condition(echo=(0.7, -1)),
    "calm": Condition(calm_enrolment=True),
    "gawp-only": Condition(other_words=False),
    "clipping": Condition(overdrive_db=20),
    "strangers": Condition(strangers=2),
    "rivals": Condition(rival_after=0.15),
}


class Room:
    """Each seat has its own echo."""

    def __init__(self, speakers: list[Speaker], condition: Condition, random: np.random.Generator) -> None:
        self.speakers, self.condition, self.random = speakers, condition, random
        fade, strength = condition.echo
        self._echoes = [echo(fade, strength + random.uniform(-3, 3), random) for _ in speakers]

    def silence(self, seconds: float) -> Array:
        return at_level(pink_noise(seconds, self.random), self.condition.noise_db + 2)

    def say(self, sound: Array, t: float, seat: int, text: str, loud: bool = True) -> float:
        """Add speech to `sound` at `t`, and give the time at which it ends."""
        speech = (shout if loud else talk)(self.speakers[seat], text, self.random)
        level = self.random.uniform(*(SHOUT_DB if loud else TALK_DB))
        mix(sound, t, at_level(reverberate(speech, self._echoes[seat]), level))
        return t + len(speech) / RATE

    def knock(self, sound: Array, t: float) -> None:
        heard = reverberate(slap(self.random), self._echoes[0])
        mix(sound, t, at_level(heard, self.random.uniform(*SHOUT_DB)))

    def sample(self, seat: int, text: str, loud: bool = True) -> Array:
        sound = self.silence(2.0)
        self.say(sound, 0.6, seat, text, loud)
        return sound


def play(room: Room, seconds: float) -> tuple[Array, dict]:
    """A recording and its sidecar. Something loud happens every five seconds or so."""
    random, condition, seats = room.random, room.condition, len(room.speakers)
    sound, t = room.silence(seconds), 0.2
    while condition.talking and t < seconds:
        t = room.say(sound, t, random.integers(seats), random.choice(SENTENCES), False) + random.uniform(
            0, 1.5
        )
    truth = {"shouts": [], "decoys": [], "seconds": seconds}
    for slot in np.arange(2, seconds - 4, 5):
        t, (seat, rival), luck = slot + random.uniform(0, 2), random.permutation(seats)[:2], random.random()
        if luck < 0.08:
            room.knock(sound, t)
            continue
        text = "Gawp!" if luck > 0.45 else str(random.choice(DECOYS))
        event = {"t": t, "end": room.say(sound, t, seat, text), "player": f"player-{seat + 1}", "text": text}
        truth["shouts" if text == "Gawp!" else "decoys"].append(event)
        if text == "Gawp!" and condition.rival_after:
            room.say(sound, t + condition.rival_after, rival, text)
    return sound * 10 ** (condition.overdrive_db / 20), truth


def write_evening(folder: Path, room: Room, seconds: float) -> None:
    """`play.wav`, its sidecar, and `voices/` as `gawp listen --voices` takes it."""
    condition = room.condition
    for seat in range(len(room.speakers) - condition.strangers):
        for kind, words in (("gawp", ["Gawp!"] * 3), ("other", ENROLLED_WORDS * condition.other_words)):
            for number, text in enumerate(words, 1):
                path = folder / "voices" / f"player-{seat + 1}" / f"{kind}-{number}.wav"
                write_wav(path, room.sample(seat, text, loud=not condition.calm_enrolment))
    sound, truth = play(room, seconds)
    write_wav(folder / "play.wav", sound)
    (folder / "play.json").write_text(json.dumps(truth, indent=1))


def write_wav(path: Path, sound: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="one family for each")
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    parser.add_argument("--piper", type=Path, help="a folder of Piper voices to use instead; needs piper-tts")
    args = parser.parse_args()
    for seed in args.seeds:
        speakers = random_speakers(np.random.default_rng(seed), 6, args.piper)
        for name in args.conditions:
            room = Room(
                speakers, CONDITIONS[name], np.random.default_rng([seed, list(CONDITIONS).index(name)])
            )
            write_evening(args.folder / name / str(seed), room, args.seconds)


if __name__ == "__main__":
    main()
