"""The stages that make the listener's network from a folder of spoken words."""

import json
import pickle
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import default_rng

from gawp.common import Array
from gawp.hearing._embedding import embed
from gawp.hearing._recogniser import THRESHOLDS_FILE, ShoutRecogniser, Thresholds
from gawp.store._files import write_whole
from synthetic.audio.speech import STOCK_VOICES, Speaker
from training import utterances
from training.calibration import fit_logistic
from training.courses import Figures, train
from training.families import KINDS, Family, families
from training.hubbub import Hubbub
from training.losses import embedder_loss
from training.networks import Embedder
from training.recipe import Recipe
from training.stages import load_shard, shard_path
from training.words import read_corpus

_EXAMPLES = 1024  # to a shard of the course
# The shares of other words that may pass each test for GAWP. The trials' words are nearly all close to it:
# among them are the very recordings of "go" and "stop" from which its GAWPs are spliced.
_FALSE_BY_NETWORK, _FALSE_BY_ENROLMENT = 0.015, 0.025
_STRETCH = 10  # brings likenesses to the size of value that the regression expects


def prepare_speech(folder: Path, recipe: Recipe, words: Path, piper: Path | None) -> Figures:
    """`piper` is a folder of Piper voices, which sound more like people than the other synthesisers do."""
    corpus = read_corpus(words)
    speakers = [partial(utterances.said_by_a_person, own) for own in corpus.training.values()]
    models = sorted(piper.rglob("*.onnx")) if piper else []
    voices = [*3 * STOCK_VOICES, *5 * [Speaker("piper", str(model), 1, 1) for model in models]]
    if count := recipe.synthesised_words:
        speakers += [partial(utterances.said_by_a_synthesiser, voice, count) for voice in voices]
    for number, speak in enumerate(speakers):
        path, rng = shard_path(folder, "speech", number), default_rng([recipe.seed, number])
        if not path.exists():
            write_whole(path, pickle.dumps(utterances.utterances(speak(rng), rng)))
            print(f"speech: {number + 1} of {len(speakers)}", flush=True)
    return corpus.provenance | {"piper": [model.stem for model in models]}


def train_embedder(folder: Path, recipe: Recipe) -> Figures:
    speakers = len(list((folder / "work").glob("speech-*.pickle")))
    hubbub = Hubbub([load_shard(folder, "speech", number) for number in range(speakers)])
    torch.manual_seed(recipe.seed)
    network = Embedder(hubbub.words, hubbub.voices)
    return train(
        folder, "embedder", network, recipe, lambda rng, _: [hubbub.examples(rng, _EXAMPLES)],
        partial(embedder_loss, network), lambda _, batch, __: batch,
    )  # fmt: skip


def fit_thresholds(folder: Path, recipe: Recipe, words: Path) -> Figures:
    """Weigh the clues, set how often other words may pass for GAWP, and say what a like voice is worth."""
    odds, clues, said, pairs = [], [], [], []
    for _, family in _trials(words, recipe, series=0):
        recogniser = ShoutRecogniser(family.voices, Thresholds(0, (), 0, 0, 0))
        for cries, is_shout in ((family.shouts, True), (family.decoys, False)):
            for player, clip in cries:
                heard = embed(clip)
                odds.append(heard.gawp_odds)
                clues.append(recogniser.clues(heard))
                said.append(is_shout)
                if is_shout and heard.chance_alone > 0.5:
                    pairs += [
                        (each, name == player) for name, each in recogniser.voice_likenesses(heard).items()
                    ]
    if len(set(said)) < 2 or len({same for _, same in pairs}) < 2:
        sys.exit("Too few of the held-out speakers repeat a word. Give a folder with more speakers.")
    odds, clues, said = map(np.array, (odds, clues, said))
    weights = _fit(clues, said)[1]
    likeness, same = map(np.array, zip(*pairs, strict=True))
    bias, (slope,) = _fit(likeness[:, None], same)
    thresholds = Thresholds(
        gawp_odds=np.quantile(odds[~said], 1 - _FALSE_BY_NETWORK),
        clue_weights=weights,
        enrolled_odds=np.quantile(clues[~said] @ weights, 1 - _FALSE_BY_ENROLMENT),
        voice_slope=slope,
        voice_even=(np.log(same.mean() / (1 - same.mean())) - bias) / slope,
    )
    rounded = {name: np.round(np.float64(value), 3).tolist() for name, value in asdict(thresholds).items()}
    write_whole(folder / "weights" / THRESHOLDS_FILE, (json.dumps(rounded, indent=1) + "\n").encode())
    return {}


def _fit(likenesses: Array, truth: Array) -> tuple[float, Array]:
    """Return the bias and the weights of a logistic regression."""
    values = np.c_[np.ones(len(truth)), _STRETCH * likenesses]
    fitted, _ = fit_logistic(values, truth, np.zeros(values.shape[1]))
    return fitted[0], _STRETCH * fitted[1:]


def measure(_: Path, recipe: Recipe, words: Path) -> Figures:
    """Try it on other families of the same held-out speakers."""
    tallies = {kind: Counter[str]() for kind in KINDS}
    for kind, family in _trials(words, recipe, series=1):
        recogniser, tally = ShoutRecogniser(family.voices), tallies[kind]
        tally.update(shouts=len(family.shouts), other_words=len(family.decoys))
        tally["false"] += sum(recogniser.is_gawp(embed(cry.clip)) for cry in family.decoys)
        for player, clip in family.shouts:
            if recogniser.is_gawp(heard := embed(clip)):
                named = recogniser.player(heard)
                tally.update(heard=1, named=int(named == player), misnamed=int(named not in (player, None)))
    return {"figures": {kind: dict(tally) for kind, tally in tallies.items()}}


def _trials(words: Path, recipe: Recipe, series: int) -> Iterator[tuple[str, Family]]:
    speakers, rng = read_corpus(words).held_out, default_rng([recipe.seed, series])
    for name, kind in KINDS.items():
        print(f"trials: {name}", flush=True)
        yield from ((name, family) for family in families(speakers, kind, recipe.families, rng))
