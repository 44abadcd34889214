"""The stages that make the networks. Each saves as it goes, and draws its seeds from where it has got to, so
that a run which was interrupted ends with the same weights as one which was not."""

import io
import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor, nn

from gawp.common._arrays import Array, Image
from gawp.common._networks import forget_networks
from gawp.reading._patches import as_batch
from gawp.store._files import write_whole
from synthetic.photos.tables import Render, Scene
from training import examples, moments, scenes, thumbnails
from training.losses import finder_loss, inspector_loss, segmenter_loss
from training.networks import Embedder, Finder, Inspector, Segmenter
from training.optimiser import Optimiser
from training.recipe import Course, Recipe

Figures = dict[str, object]
Cutter = Callable[[Generator, int], list[tuple[Array, Array]]]  # the examples of one shard
Loss = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
Vary = Callable[[Generator, Array, Array, int], tuple[Array, Array]]  # a batch, as one pass shows it

_COOL_DOWN = 0.8  # share of the run over which the rate falls to nothing
_SHARDS_OF_FILMS = 4  # from which each round of the segmenter is cut
_MOST_MISTAKES = 12  # from one scene
_EASY, _HARDEST = 0.4, 3  # bounds on how often an example is repeated, against one of mean loss


def render_scenes(folder: Path, recipe: Recipe) -> Figures:
    _render(folder, recipe, range(recipe.shards), scenes.make, "scenes")
    return {}


def train_finder(folder: Path, recipe: Recipe) -> Figures:
    def cut(rng: Generator, shard: int) -> list[tuple[Array, Array]]:
        crops = []
        for _, render in _scenes(folder, shard):
            picture = examples.decode(render)
            crops += [examples.finder_example(rng, picture, render) for _ in range(2)]
        return [(crop[None], answer[None]) for crop, answer in crops]

    torch.manual_seed(recipe.seed)
    return train(folder, "finder", Finder(), recipe, cut, finder_loss)


def mine_proposals(folder: Path, recipe: Recipe) -> Figures:
    """The inspector learns from the misplaced outlines and false proposals of this run's own finder."""
    _mine(folder, recipe, range(recipe.shards), examples.proposals_in)
    return {}


def train_inspector(folder: Path, recipe: Recipe) -> Figures:
    torch.manual_seed(recipe.seed)
    return train(folder, "inspector", Inspector(), recipe, partial(_patches, folder), inspector_loss)


def mine_mistakes(folder: Path, recipe: Recipe) -> Figures:
    """And then from its own mistakes, in scenes that it has not seen."""
    shards = range(recipe.shards, recipe.shards + recipe.hard_shards)
    _render(folder, recipe, shards, scenes.make_hard, "scenes")
    _mine(folder, recipe, shards, lambda _, picture: examples.settled_in(picture))
    return {}


def correct_inspector(folder: Path, recipe: Recipe) -> Figures:
    def cut(rng: Generator, shard: int) -> list[tuple[Array, Array]]:
        if shard % 2:  # half are ordinary, so that nothing is forgotten
            return _patches(folder, rng, shard)
        return _patches(folder, rng, recipe.shards + shard // 2 % recipe.hard_shards, _MOST_MISTAKES)

    network = Inspector()
    network.load_state_dict(torch.load(folder / "work" / "inspector.pt")[0])
    return train(folder, "correction", network, recipe, cut, inspector_loss)


def render_films(folder: Path, recipe: Recipe) -> Figures:
    _render(folder, recipe, range(recipe.shards), moments.make, "films")
    return {}


def train_segmenter(folder: Path, recipe: Recipe) -> Figures:
    def cut(rng: Generator, _: int) -> list[tuple[Array, Array]]:
        size = thumbnails.SIZES[rng.integers(len(thumbnails.SIZES))]
        shards = rng.permutation(recipe.shards)[:_SHARDS_OF_FILMS]
        films = [film for shard in shards for film in load_shard(folder, "films", shard)]
        made = (thumbnails.example(rng, film, size) for film in 3 * films)
        return [(picture[None].astype(np.float16), answer[None]) for picture, answer in made]

    torch.manual_seed(recipe.seed)
    return train(folder, "segmenter", Segmenter(), recipe, cut, segmenter_loss, thumbnails.varied)


def _render(
    folder: Path, recipe: Recipe, shards: range, make: Callable[[int, int], object], kind: str
) -> None:
    """`kind` is the name of the recipe's count of them to a shard."""
    count = getattr(recipe, kind)
    for shard in shards:
        path = shard_path(folder, kind, shard)
        if not path.exists():
            indexes = range(shard * count, (shard + 1) * count)
            write_whole(path, pickle.dumps([make(recipe.seed, index) for index in indexes]))
            print(f"{kind}: {shard + 1} of {shards.stop}", flush=True)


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


def _relit_and_turned(rng: Generator, pictures: Array, answers: Array, repeat: int) -> tuple[Array, Array]:
    pictures, answers = examples.relit(rng, pictures, answers)
    if repeat & 1:
        pictures, answers = examples.transposed(pictures, answers)
    if repeat & 2:
        pictures, answers = examples.mirrored(pictures, answers)
    return as_batch(pictures), answers


def train(
    folder: Path, name: str, network: nn.Module, recipe: Recipe, cut: Cutter, loss: Loss,
    vary: Vary = _relit_and_turned,
) -> Figures:  # fmt: skip
    """`name` is that of a course in the recipe."""
    course, network = getattr(recipe, name), network.to(memory_format=torch.channels_last)
    optimiser, saved, history = Optimiser(network), folder / "work" / f"{name}.pt", []
    if saved.exists():
        weights, momenta, history = torch.load(saved)
        network.load_state_dict(weights)
        optimiser.load_state_dict(momenta)
    for turn in range(len(history), course.rounds):
        rng = default_rng([recipe.seed, turn, *name.encode()])
        shards = np.arange(turn * course.shards, (turn + 1) * course.shards) % recipe.shards
        parts = [part for shard in shards for part in cut(rng, shard)]
        pictures, answers = map(np.concatenate, zip(*parts, strict=True))
        history.append(_round(rng, network, optimiser, loss, course, turn, pictures, answers, vary))
        state = io.BytesIO()
        torch.save((network.state_dict(), optimiser.state_dict(), history), state)
        write_whole(saved, state.getvalue())
        print(f"{name}: {turn + 1} of {course.rounds}, losses {history[-1]}", flush=True)
    _export(network, folder / "weights" / f"{type(network).__name__.lower()}.onnx")
    return {"losses": history[-1]}


def _round(
    rng: Generator, network: nn.Module, optimiser: Optimiser, loss: Loss, course: Course, turn: int,
    pictures: Array, answers: Array, vary: Vary,
) -> list[float]:  # fmt: skip
    """Returns the losses on first sight. Later passes turn the examples, and dwell on the hard ones."""
    count, steps = len(pictures), max(1, len(pictures) // course.batch)
    hardness, first_losses = np.ones(count), []
    for repeat in range(course.passes):
        odds = (hardness / hardness.mean()).clip(_EASY, _HARDEST)
        order = rng.permutation(_spread_evenly(rng, odds) if repeat else count)
        for step, batch in enumerate(np.array_split(order, steps)):
            batch = np.resize(batch, course.batch)  # each new shape costs PyTorch a new plan
            inputs, wanted = vary(rng, pictures[batch], answers[batch], repeat)
            terms, each = loss(network(_as_tensor(inputs)), torch.from_numpy(wanted))
            terms.sum().backward()
            progress = (turn + (repeat + (step + 0.5) / steps) / course.passes) / course.rounds
            optimiser.step(course.rate * min(progress / course.warm_up, 1, (1 - progress) / _COOL_DOWN))
            hardness[batch] = each.detach().numpy()
            if not repeat:
                first_losses.append(terms.detach().numpy())
    return [round(float(term), 4) for term in np.mean(first_losses, axis=0)]


def _spread_evenly(rng: Generator, odds: Array) -> Array:
    """As many indexes as there are odds, each about as often as its odds say."""
    marks = (np.arange(len(odds)) + rng.random()) * odds.mean()
    return np.searchsorted(odds.cumsum(), marks).clip(max=len(odds) - 1)


def _as_tensor(batch: Array) -> Tensor:
    return torch.from_numpy(batch).contiguous(memory_format=torch.channels_last)


def _export(network: nn.Module, path: Path) -> None:
    free_axes, shape = {0: "count", 2: "height", 3: "width"}, (48, 48)
    if isinstance(network, Inspector | Embedder):
        free_axes, shape = {0: "count"}, network.INPUT
    channels = next(weights for weights in network.parameters() if weights.ndim == 4).shape[1]
    onnx = io.BytesIO()
    torch.onnx.export(
        network.eval(), (torch.zeros(2, channels, *shape),), onnx, input_names=["batch"],
        dynamic_axes={"batch": free_axes}, opset_version=13, dynamo=False,
    )  # fmt: skip
    write_whole(path, onnx.getvalue())
    forget_networks()
