"""How well shouts are heard on what `synthetic.audio.voices` wrote: `python -m benchmarks.hearing DIR`."""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from gawp.capture._sound import read_sound
from gawp.hearing._listener import Listener
from gawp.store._voices import load_voices

ON_TIME = 0.5  # seconds between a shout's start and its reported time
COLUMNS = {
    "shouts": "shouts", "right": "heard", "player_right": "named", "misnamed": "misnamed",
    "burst": "only a loud burst",
}  # fmt: skip


def score(evening: Path, enrolled: bool = True) -> Counter[str]:
    truth = json.loads((evening / "play.json").read_text())
    listener = Listener(load_voices(evening / "voices") if enrolled else [])
    sounds, started = list(read_sound(evening / "play.wav")), time.process_time()
    bursts = [burst for sound in sounds for burst in listener.push(sound.samples, sound.rate)]
    tally = Counter(shouts=len(truth["shouts"]), seconds=truth["seconds"], cpu=time.process_time() - started)
    for shout in truth["shouts"]:
        near = [burst for burst in bursts if abs(burst.t - shout["t"]) <= ON_TIME]
        if call := next((burst for burst in near if burst.gawp), None):
            bursts.remove(call)
            tally["right"] += 1
            tally["player_right" if call.player == shout["player"] else "misnamed"] += call.player is not None
        else:
            tally["burst"] += bool(near)
    tally["ghost"] = sum(burst.gawp for burst in bursts)
    return tally


def main(folder: Path) -> None:
    rows = [(condition.name, condition, True) for condition in sorted(folder.iterdir())]
    print("| condition", *COLUMNS.values(), "false a minute", "of a core |", sep=" | ")
    for name, condition, enrolled in [*rows, ("nobody enrolled", folder / "plain", False)]:
        total = sum((score(evening, enrolled) for evening in condition.iterdir()), Counter())
        rates = f"{60 * total['ghost'] / total['seconds']:.2f}", f"{total['cpu'] / total['seconds']:.2%} |"
        print(f"| {name}", *(total[column] for column in COLUMNS), *rates, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
