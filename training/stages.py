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

from gawp._arrays import Array, Image
from gawp.reading._networks import forget_networks
from gawp.reading._patches import as_batch
from gawp.store._files import write_whole
from synthetic.photos.tables import Render, Scene
from training import examples, scenes
from training.losses import finder_loss, inspector_loss
from training.networks import Finder, Inspector
from training.optimiser import Optimiser
from training.recipe import Course, Recipe

Figures = dict[str, object]
Cutter = Callable[[Generator, int], list[tuple[Array, Array]]]  # the examples of one shard
Loss = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]

_WARM_UP, _COOL_DOWN = 0.015, 0.8  # shares of the run over which the rate rises, and falls to nothing
_MOST_MISTAKES = 12  # from one scene
_EASY, _HARDEST = 0.4, 3  # bounds on how often an example is repeated, against one of mean loss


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
    return _train(folder, "finder", Finder(), recipe, cut, finder_loss)


def mine_proposals(folder: Path, recipe: Recipe) -> Figures:
    """The inspector learns from the misplaced outlines and false proposals of this run's own finder."""
    _mine(folder, recipe, range(recipe.shards), examples.proposals_in)
    return {}


def train_inspector(folder: Path, recipe: Recipe) -> Figures:
    torch.manual_seed(recipe.seed)
    return _train(folder, "inspector", Inspector(), recipe, partial(_patches, folder), inspector_loss)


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
    network.load_state_dict(torch.load(folder / "work" / "inspector.pt")[0])
    return _train(folder, "correction", network, recipe, cut, inspector_loss)


def _render(folder: Path, recipe: Recipe, shards: range, make: Callable[[int, int], object]) -> None:
    for shard in shards:
        path = _shard_path(folder, "scenes", shard)
        if not path.exists():
            indexes = range(shard * recipe.scenes, (shard + 1) * recipe.scenes)
            write_whole(path, pickle.dumps([make(recipe.seed, index) for index in indexes]))
            print(f"scenes: {shard + 1} of {shards.stop}", flush=True)


def _mine(folder: Path, recipe: Recipe, shards: range, find: Callable[[Generator, Image], Array]) -> None:
    for shard in shards:
        path, rng = _shard_path(folder, "proposals", shard), default_rng([recipe.seed, shard])
        if not path.exists():
            found = [find(rng, examples.decode(render)) for _, render in _scenes(folder, shard)]
            write_whole(path, pickle.dumps(found))


def _patches(folder: Path, rng: Generator, shard: int, most_lures: int = 5) -> list[tuple[Array, Array]]:
    proposed = pickle.loads(_shard_path(folder, "proposals", shard).read_bytes())
    return [
        examples.inspector_examples(rng, examples.decode(render), scene, render, proposals, most_lures)
        for (scene, render), proposals in zip(_scenes(folder, shard), proposed, strict=True)
    ]


def _shard_path(folder: Path, kind: str, shard: int) -> Path:
    return folder / "work" / f"{kind}-{shard:03}.pickle"


def _scenes(folder: Path, shard: int) -> list[tuple[Scene, Render]]:
    return pickle.loads(_shard_path(folder, "scenes", shard).read_bytes())


def _train(folder: Path, name: str, network: nn.Module, recipe: Recipe, cut: Cutter, loss: Loss) -> Figures:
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
        history.append(_round(rng, network, optimiser, loss, course, turn, pictures, answers))
        state = io.BytesIO()
        torch.save((network.state_dict(), optimiser.state_dict(), history), state)
        write_whole(saved, state.getvalue())
        print(f"{name}: {turn + 1} of {course.rounds}, losses {history[-1]}", flush=True)
    _export(network, folder / "weights" / f"{type(network).__name__.lower()}.onnx")
    return {"losses": history[-1]}


def _round(
    rng: Generator, network: nn.Module, optimiser: Optimiser, loss: Loss, course: Course, turn: int,
    pictures: Array, answers: Array,
) -> list[float]:  # fmt: skip
    """Returns the losses on first sight. Later passes turn the examples, and dwell on the hard ones."""
    count, steps = len(pictures), max(1, len(pictures) // course.batch)
    hardness, first_losses = np.ones(count), []
    for repeat in range(course.passes):
        odds = (hardness / hardness.mean()).clip(_EASY, _HARDEST)
        order = rng.permutation(_spread_evenly(rng, odds) if repeat else count)
        for step, batch in enumerate(np.array_split(order, steps)):
            batch = np.resize(batch, course.batch)  # each new shape costs PyTorch a new plan
            inputs, wanted = examples.relit(rng, pictures[batch], answers[batch])
            if repeat & 1:
                inputs, wanted = examples.transposed(inputs, wanted)
            if repeat & 2:
                inputs, wanted = examples.mirrored(inputs, wanted)
            terms, each = loss(network(_as_tensor(inputs)), torch.from_numpy(wanted))
            terms.sum().backward()
            progress = (turn + (repeat + (step + 0.5) / steps) / course.passes) / course.rounds
            optimiser.step(course.rate * min(progress / _WARM_UP, 1, (1 - progress) / _COOL_DOWN))
            hardness[batch] = each.detach().numpy()
            if not repeat:
                first_losses.append(terms.detach().numpy())
    return [round(float(term), 4) for term in np.mean(first_losses, axis=0)]


def _spread_evenly(rng: Generator, odds: Array) -> Array:
    """As many indexes as there are odds, each about as often as its odds say."""
    marks = (np.arange(len(odds)) + rng.random()) * odds.mean()
    return np.searchsorted(odds.cumsum(), marks).clip(max=len(odds) - 1)


def _as_tensor(pictures: Array) -> Tensor:
    return torch.from_numpy(as_batch(pictures)).contiguous(memory_format=torch.channels_last)


def _export(network: nn.Module, path: Path) -> None:
    is_finder = isinstance(network, Finder)
    free_axes = {0: "count", 2: "height", 3: "width"} if is_finder else {0: "count"}
    onnx = io.BytesIO()
    torch.onnx.export(
        network.eval(), (torch.zeros(2, 3, 48, 48),), onnx, input_names=["batch"],
        dynamic_axes={"batch": free_axes}, opset_version=13, dynamo=False,
    )  # fmt: skip
    write_whole(path, onnx.getvalue())
    forget_networks()
