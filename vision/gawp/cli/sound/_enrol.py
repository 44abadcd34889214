"""Learning a player's voice at the command line, for `gawp listen --enrol`."""

from pathlib import Path

from gawp.capture import Microphone, read_whole_sound
from gawp.cli import counted, one_line, print_error
from gawp.common import GawpError, command_line
from gawp.hearing import LONGEST_RECORDING, VoiceSample, check_sample, measure_talk, split_samples
from gawp.store import Word, check_name, forget_voice, save_sample

_CALLS = ("GAWP", "GAWP", "GAWP", "STOP", "GO", "GOT IT")  # the others are the cries most like it
_TALK_SECONDS = 4.0
_SHOUT_SECONDS = 2.5  # time to read the word and shout it
_TRIES = 3


def from_file(player: str, path: Path, word: Word) -> None:
    """Add every shout in a recording to the player's voice."""
    sound = read_whole_sound(path, LONGEST_RECORDING)
    try:
        samples = split_samples(sound.samples, sound.rate)
    except GawpError as error:
        raise GawpError(f"{path}: {error}") from None
    for sample in samples:
        save_sample(player, word, sample)
    for warning in sorted({warning for sample in samples for warning in sample.warnings}):
        print_error(f"{path}: {warning}")
    print(one_line(f"Learnt {counted(len(samples), 'shout')} of {player}."))


def from_microphone(player: str) -> None:
    """Prompt for each shout. Nothing is saved until all are in."""
    check_name(player)
    with Microphone() as microphone:
        print(one_line(f"{player}, sit where you will play, and count to ten in your ordinary voice."))
        talk = microphone.record(_TALK_SECONDS)
        talk_db = measure_talk(talk.samples, talk.rate)
        samples = [_record(microphone, call, talk_db) for call in _CALLS]
    for call, sample in zip(_CALLS, samples, strict=True):
        save_sample(player, "gawp" if call == "GAWP" else "other", sample)
    print(one_line(f"Learnt {counted(len(samples), 'shout')} of {player}."))


def forget(player: str) -> None:
    if not forget_voice(player):
        raise GawpError(f"nobody called {player} is enrolled; {command_line('doctor')} lists who is")
    print(one_line(f"Forgot the voice of {player}."))


def _record(microphone: Microphone, call: str, talk_db: float) -> VoiceSample:
    """Return the first try with no warning, or else the last that held a shout at all."""
    sample = None
    for _ in range(_TRIES):
        print(f"Now shout: {call}!")
        sound = microphone.record(_SHOUT_SECONDS)
        try:
            sample = check_sample(sound.samples, sound.rate, talk_db)
        except GawpError:
            print("  I heard nothing.")
            continue
        if not sample.warnings:
            break
        print(" ", *sample.warnings)
    if sample is None:
        raise GawpError(
            f"no shout was heard, so nothing was saved. {command_line('doctor')} checks the microphone"
        )
    return sample
