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

from gawp.hearing._embedding import embed
from gawp.hearing._recogniser import THRESHOLDS_FILE, ShoutRecogniser, Thresholds
from gawp.store._files import write_whole
from synthetic.audio.speech import STOCK_VOICES, Speaker
from training import utterances
from training.calibration import fit_logistic
from training.families import KINDS, Family, families
from training.hubbub import Hubbub
from training.losses import embedder_loss
from training.networks import Embedder
from training.recipe import Recipe
from training.stages import Figures, load_shard, shard_path, train
from training.words import read_corpus

_EXAMPLES = 1024  # to a shard of the course
_FALSE_SHARE = 0.007  # of other words that may pass each of the two tests for GAWP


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
        partial(embedder_loss, network), lambda _, spectra, answers, __: (spectra, answers),
    )  # fmt: skip


def fit_thresholds(folder: Path, recipe: Recipe, words: Path) -> Figures:
    """Set how often other words may pass for GAWP, and what a likeness of voices is worth."""
    odds, likenesses, pairs = [], [], []
    for _, family in _trials(words, recipe, series=0):
        recogniser = ShoutRecogniser(family.voices, Thresholds(0, 0, 0, 0))
        for decoy in (embed(cry.clip) for cry in family.decoys):
            odds.append(decoy.gawp_odds)
            likenesses.append(recogniser.word_likeness(decoy))
        for player, clip in family.shouts:
            if (heard := embed(clip)).chance_alone > 0.5:
                pairs += [(each, name == player) for name, each in recogniser.voice_likenesses(heard).items()]
    if not odds or len({same for _, same in pairs}) < 2:
        sys.exit("Too few of the held-out speakers repeat a word. Give a folder with more speakers.")
    likeness, same = map(np.array, zip(*pairs, strict=True))
    (bias, slope), _ = fit_logistic(np.c_[np.ones(len(same)), 10 * likeness], same, np.zeros(2))
    prior = np.log(same.mean() / (1 - same.mean()))
    fitted = (
        *np.quantile([odds, likenesses], 1 - _FALSE_SHARE, axis=1),
        10 * slope,
        (prior - bias) / (10 * slope),
    )
    thresholds = asdict(Thresholds(*(round(float(number), 3) for number in fitted)))
    write_whole(folder / "weights" / THRESHOLDS_FILE, (json.dumps(thresholds, indent=1) + "\n").encode())
    return {}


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
