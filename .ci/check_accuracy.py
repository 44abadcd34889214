"""Fail if accuracy has fallen below fixtures/baseline.json. With --update, write that file instead.

The fixtures are always scored. So is the larger set in ../shared/bench (or $GAWP_BENCH), when it is there;
its long videos only with --all.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypeAlias

Figures: TypeAlias = dict[str, int]

ROOT = Path(__file__).resolve().parents[1]
BASELINE = ROOT / "fixtures" / "baseline.json"
BENCH = Path(os.environ.get("GAWP_BENCH", ROOT.parent / "shared" / "bench"))

MUST_NOT_FALL = (
    "right", "perfect", "prompt", "seat_right", "stalls_called", "final_table_right", "player_right", "asked",
    "exact", "ended", "turns_right", "clean",
)  # fmt: skip
MUST_NOT_RISE = (
    "wrong", "ghost", "phantom", "silent", "needless_warning", "bad_matches", "false_calls", "misjudged",
    "missed", "interruptions", "unsure", "questions", "off_unasked", "awarded", "wrong_player", "misnamed",
    "no_player", "sure_ghost", "uncalled",
)  # fmt: skip
# Processors round differently, which can tip one borderline case in a large set or a long game.
SLACK = 1
# These figures count confident mistakes, and must be zero whatever the slack.
NEVER = {
    "bench/games": "misjudged",
    "bench/filmed": "misjudged",
    "bench/cameras": "misjudged",
    "bench/lively, reviewed": "off_unasked",
}


def output(*command: str | Path) -> list[str]:
    with tempfile.TemporaryDirectory() as home:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = os.environ | {"PATH": path, "GAWP_HOME": home}
        done = subprocess.run([sys.executable, *command], env=environment, check=True, stdout=subprocess.PIPE)
    return done.stdout.decode().splitlines()


def evaluate(folder: Path, videos: bool) -> Figures:
    totals = json.loads(output("-m", "gawp", "eval", folder, "--json")[-1])
    figures = totals["games"] if videos else totals
    return {
        name: count
        for name, count in figures.items()
        if isinstance(count, int) and count and name != "version"
    }


def score_fixtures() -> dict[str, Figures]:
    scores = {
        f"fixtures/{name}": evaluate(ROOT / "fixtures" / name, videos=name != "photos")
        for name in ("photos", "videos", "games")
    }
    return scores | {"fixtures/sounds": score_sounds()}


def score_sounds() -> Figures:
    sys.path.insert(0, str(ROOT))
    from benchmarks.hearing import score
    from synthetic.audio.sounds import write_evening

    with tempfile.TemporaryDirectory() as folder:
        write_evening(Path(folder))
        tally = score(Path(folder))
    return {
        name: tally[name] for name in ("shouts", "right", "player_right", "misnamed", "ghost") if tally[name]
    }


def score_bench(everything: bool) -> dict[str, Figures]:
    if not BENCH.is_dir():
        print(f"{BENCH} is not there, so only the fixtures are scored.")
        return {}
    photos = [*sorted((BENCH / "rendered").iterdir()), BENCH / "refaced", BENCH / "negatives"]
    photos += sorted((BENCH / "awkward").iterdir())
    voices = [BENCH / "shouts", *sorted((BENCH / "speakers").glob("*"))]
    sets = {"photos": photos, "games": [BENCH / "filmed", BENCH / "cameras"], "shouts": voices}
    scores = {"bench/decks": evaluate(BENCH / "decks", videos=False)}
    if everything:
        sets["games"] += [BENCH / name for name in ("games", "lively", "handled", "conditions")]
        sets["whole"] = [BENCH / "whole"]
        sets["reviews"] = [BENCH / "lively"]  # the same games again, with their seats given
        scores["bench/sudden-death"] = evaluate(BENCH / "sudden-death", videos=True)
    for kind, folders in sets.items():
        for folder, *figures in map(str.split, output(BENCH / "score.py", kind, *folders)):
            title = f"bench/{folder}, reviewed" if kind == "reviews" else f"bench/{folder}"
            scores[title] = {name: int(count) for name, count in (each.split("=") for each in figures)}
    return scores


def falls(now: Figures, baseline: Figures, slack: int) -> list[str]:
    """The figures that have got worse by more than the slack. An absent figure is zero."""
    return [
        f"{name} was {baseline.get(name, 0)}, is {now.get(name, 0)}"
        for names, worse in ((MUST_NOT_FALL, -1), (MUST_NOT_RISE, 1))
        for name in names
        if worse * (now.get(name, 0) - baseline.get(name, 0)) > slack
    ]


def faults_in(scores: dict[str, Figures], baseline: dict[str, Figures]) -> list[str]:
    """Return a line for each way in which these sets are worse than their baselines."""
    faults = [f"{folder}: {name}" for folder, name in NEVER.items() if scores.get(folder, {}).get(name)]
    for folder, figures in scores.items():
        if folder not in baseline:
            faults.append(f"{folder}: it has no baseline: run this with --update")
            continue
        slack = SLACK if folder.startswith(("bench/", "fixtures/games")) else 0
        faults += [f"{folder}: {fall}" for fall in falls(figures, baseline[folder], slack)]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="take today's figures as the baseline")
    parser.add_argument("--all", action="store_true", help="also the long videos, for about 15 minutes more")
    options = parser.parse_args()
    baseline = json.loads(BASELINE.read_text())
    scores = score_fixtures() | score_bench(options.all)
    for folder, figures in scores.items():
        print(folder, *(f"{name}={count}" for name, count in figures.items()))
    if options.update:
        lines = (
            f"  {json.dumps(folder)}: {json.dumps(figures)}"
            for folder, figures in (baseline | scores).items()
        )
        BASELINE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        return
    if faults := faults_in(scores, baseline):
        sys.exit("\n".join(["Accuracy has fallen:", *faults]))


if __name__ == "__main__":
    main()
