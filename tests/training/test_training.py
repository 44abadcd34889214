import hashlib
import json
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from gawp.common._networks import BUNDLED, WEIGHTS_VARIABLE, run_network, sigmoid
from gawp.reading._patches import as_batch
from synthetic.audio.sounds import recording, write_sound
from synthetic.audio.speech import hasten
from synthetic.photos.tables import Scene, render
from training import examples
from training.calibration import fit_logistic
from training.recipe import QUICK


def hashes(folder):
    files = [file for file in folder.iterdir() if file.name != "record.json"]
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def record_in(folder):
    return json.loads((folder / "record.json").read_text())


def test_the_bundled_weights_are_those_that_their_record_describes():
    record = record_in(BUNDLED)
    assert record["sha256"] == hashes(BUNDLED)
    assert all(len(stage["commit"]) == 40 for stage in record["stages"].values())  # none has "-dirty"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of the exporter that OpenCV 4 can read
def test_a_run_that_is_interrupted_ends_as_one_that_is_not(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    pytest.importorskip("onnx")
    pytest.importorskip("parselmouth")
    from training import courses
    from training.__main__ import run

    bundled, one_round = hashes(BUNDLED), courses._round
    monkeypatch.setenv(WEIGHTS_VARIABLE, "")  # so that it is put back
    for speaker, word, number in product(range(16), ("go", "stop"), range(2)):
        sound = hasten(recording(f"{('ann', 'ben')[speaker % 2]}-{word}"), 1 + speaker / 50)
        write_sound(tmp_path / "words" / word / f"{speaker}_nohash_{number}.wav", sound, "pcm_s16le")
    run = partial(run, words=tmp_path / "words")
    run(tmp_path / "whole", QUICK)
    rounds = iter(range(QUICK.finder.rounds + 1))
    monkeypatch.setattr(courses, "_round", lambda *given: (next(rounds), one_round(*given))[1])
    with pytest.raises(StopIteration):  # in the inspector's second round
        run(tmp_path / "broken", QUICK)
    left = QUICK.inspector, QUICK.correction, QUICK.segmenter, QUICK.thumbs, QUICK.embedder
    rounds = iter(range(sum(course.rounds for course in left) - 1))
    run(tmp_path / "broken", QUICK)
    made = tmp_path / "broken" / "weights"
    assert record_in(made)["sha256"] == hashes(made) == hashes(tmp_path / "whole" / "weights")
    assert hashes(made).keys() == bundled.keys()
    assert hashes(BUNDLED) == bundled
    with pytest.raises(SystemExit, match="other settings"):
        run(tmp_path / "broken", replace(QUICK, seed=1))


@pytest.mark.parametrize("turn", [examples.transposed, examples.mirrored])
def test_the_answers_turn_with_their_pictures(turn):
    rng, scene = np.random.default_rng(0), Scene(size=(640, 480))
    picture = render(scene, rng)
    patches, answers = turn(
        *examples.inspector_examples(rng, picture.image, scene, picture, np.empty((0, 4, 2)), 0)
    )
    cards = answers[:, 0] == 1
    moves = run_network("inspector", as_batch(patches[cards]))[:, 1:9]
    assert np.corrcoef(moves.ravel(), answers[cards, 1:9].ravel())[0, 1] > 0.9


def test_a_logistic_fit_recovers_the_weights_that_made_the_outcomes():
    rng, weights = np.random.default_rng(0), np.array([3, 0.5, -1])
    values = np.c_[np.ones(20_000), rng.normal(0, 2, (20_000, 2))]
    outcomes = rng.random(len(values)) < 0.98 * sigmoid(values @ weights)
    found, lapse = fit_logistic(values, outcomes, np.zeros(3))
    assert found == pytest.approx(weights, abs=0.2)
    assert lapse == pytest.approx(0.02, abs=0.006)
