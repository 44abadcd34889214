"""The stages that make the reader's networks and the segmenter. Each saves as it goes."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator, default_rng

from gawp.common._arrays import Array, Image
from gawp.reading._patches import as_batch
from gawp.store._files import write_whole
from synthetic.photos.tables import Render, Scene
from training import examples, moments, scenes, thumbnails
from training.courses import DEVICE, Examples, Figures, export, train
from training.losses import finder_loss, inspector_loss, segmenter_loss
from training.networks import Finder, Inspector, Segmenter
from training.recipe import Recipe

_MOST_MISTAKES = 12  # from one scene
_THUMBNAILS = 36  # from one game


def render_scenes(folder: Path, recipe: Recipe) -> Figures:
    _render(folder, recipe, range(recipe.shards), scenes.make)
    return {}


def train_finder(folder: Path, recipe: Recipe) -> Figures:
    def cut(rng: Generator, shard: int) -> list[tuple[Array, Array]]:
        crops = []
        for _, render in _scenes(folder, shard):
            picture = examples.decode(render)
            crops += [examples.finder_example(rng, picture, render) for _ in range(2)]
        return [(crop[None], answer[None]) for crop, answer in crops]

    torch.manual_seed(recipe.seed)
    return train(folder, "finder", Finder(), recipe, cut, finder_loss, _relit_and_turned)


def mine_proposals(folder: Path, recipe: Recipe) -> Figures:
    """The inspector learns from the misplaced outlines and false proposals of this run's own finder."""
    _mine(folder, recipe, range(recipe.shards), examples.proposals_in)
    return {}


def train_inspector(folder: Path, recipe: Recipe) -> Figures:
    torch.manual_seed(recipe.seed)
    cut = partial(_patches, folder)
    return train(folder, "inspector", Inspector(), recipe, cut, inspector_loss, _relit_and_turned)


def mine_mistakes(folder: Path, recipe: Recipe) -> Figures:
    """And then from its own mistakes, in scenes that it has not seen."""
    shards = range(recipe.shards, recipe.shards + recipe.hard_shards)
    _render(folder, recipe, shards, scenes.make_hard)
    _mine(folder, recipe, shards, lambda _, picture: examples.settled_in(picture))
    return {}


def correct_inspector(folder: Path, recipe: Recipe) -> Figures:
    def cut(rng: Generator, shard: int) -> list[tuple[Array, Array]]:
        if shard % 2:  # half are ordinary, so that nothing is forgotten
            return _patches(folder, rng, shard)
        return _patches(folder, rng, recipe.shards + shard // 2 % recipe.hard_shards, _MOST_MISTAKES)

    network = Inspector()
    network.load_state_dict(torch.load(folder / "work" / "inspector.pt", DEVICE)[0])
    return train(folder, "correction", network, recipe, cut, inspector_loss, _relit_and_turned)


def train_segmenter(folder: Path, recipe: Recipe) -> Figures:
    """Every game is rendered as it is needed, and serves for one round."""
    torch.manual_seed(recipe.seed)
    cut = partial(_thumbnails, recipe.films, True)
    return train(folder, "segmenter", Segmenter(), recipe, cut, segmenter_loss, _tinted_and_mirrored)


def unlearn_thumbs(folder: Path, recipe: Recipe) -> Figures:
    """Go on with thumbs on either side, and keep the mean of the weights before and after.

    A drawn thumb tells which side of an arm its owner sits, but real ones are misread with confidence.
    """
    network, before = Segmenter(), torch.load(folder / "work" / "segmenter.pt", "cpu")[0]
    network.load_state_dict(before)
    cut = partial(_thumbnails, recipe.films, False)
    figures = train(folder, "thumbs", network, recipe, cut, segmenter_loss, _tinted_and_mirrored)
    network.load_state_dict(
        {name: (before[name] + after) / 2 for name, after in network.state_dict().items()}
    )
    export(network, folder)
    return figures


def _thumbnails(films: int, true_thumbs: bool, rng: Generator, shard: int) -> list[tuple[Array, Array]]:
    size, made = thumbnails.SIZES[shard % len(thumbnails.SIZES)], []
    for _ in range(films):
        film = moments.make(rng, true_thumbs)
        made += [thumbnails.example(rng, film, size) for _ in range(_THUMBNAILS)]
    return [(picture[None].astype(np.float16), answer[None].astype(np.float16)) for picture, answer in made]


def _render(folder: Path, recipe: Recipe, shards: range, make: Callable[[int, int], object]) -> None:
    for shard in shards:
        path = shard_path(folder, "scenes", shard)
        if not path.exists():
            indexes = range(shard * recipe.scenes, (shard + 1) * recipe.scenes)
            write_whole(path, pickle.dumps([make(recipe.seed, index) for index in indexes]))
            print(f"scenes: {shard + 1} of {shards.stop}", flush=True)


def _mine(folder: Path, recipe: Recipe, shards: range, find: Callable[[Generator, Image], Array]) -> None:
    for shard in shards:
        path, rng = shard_path(folder, "proposals", shard), default_rng([recipe.seed, shard])
        if not path.exists():
            found = [find(rng, examples.decode(render)) for _, render in _scenes(folder, shard)]
            write_whole(path, pickle.dumps(found))


def _patches(folder: Path, rng: Generator, shard: int, most_lures: int = 5) -> list[tuple[Array, Array]]:
    proposed = load_shard(folder, "proposals", shard)
    return [
        examples.inspector_examples(rng, examples.decode(render), scene, render, proposals, most_lures)
        for (scene, render), proposals in zip(_scenes(folder, shard), proposed, strict=True)
    ]


def shard_path(folder: Path, kind: str, shard: int) -> Path:
    return folder / "work" / f"{kind}-{shard:03}.pickle"


def _scenes(folder: Path, shard: int) -> list[tuple[Scene, Render]]:
    return load_shard(folder, "scenes", shard)


def load_shard(folder: Path, kind: str, shard: int) -> list:
    return pickle.loads(shard_path(folder, kind, shard).read_bytes())


def _relit_and_turned(rng: Generator, batch: Examples, repeat: int) -> Examples:
    pictures, answers = examples.relit(rng, *(part.cpu().numpy() for part in batch))
    if repeat & 1:
        pictures, answers = examples.transposed(pictures, answers)
    if repeat & 2:
        pictures, answers = examples.mirrored(pictures, answers)
    return torch.from_numpy(as_batch(pictures)).to(DEVICE), torch.from_numpy(answers).to(DEVICE)


def _tinted_and_mirrored(_: Generator, batch: Examples, repeat: int) -> Examples:
    """Vary the contrast and cast of the segmenter's examples, and mirror them on every other pass.

    They are never turned upside down: a raised arm shows above its place, and that tells its owner.
    """
    pictures, answers = (part.float() for part in batch)
    if repeat & 1:
        pictures, answers = pictures.flip(3), answers.flip(3)
        for plane in thumbnails.SIDEWAYS:
            answers[:, plane] *= -1
    pictures *= (0.12 * torch.randn_like(pictures[:, :1, :1, :1])).exp()
    pictures[:, :3] += 0.06 * torch.randn_like(pictures[:, :3, :1, :1])
    return pictures, answers
