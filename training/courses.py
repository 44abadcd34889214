"""Takes a network through a course, on a graphics processor if there is one.

It saves after each round, and draws its seeds from where it has got to, so that a course which was
interrupted ends with the same weights as one which was not.
"""

import io
import math
import multiprocessing
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor, nn
from torch.utils.data import DataLoader

from gawp.common._arrays import Array
from gawp.common._networks import forget_networks
from gawp.store._files import write_whole
from training.networks import Embedder, Inspector
from training.optimiser import Optimiser
from training.recipe import Course, Recipe

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Figures = dict[str, object]
Examples = tuple[Tensor, Tensor]  # inputs and answers, all of one size
Cutter = Callable[[Generator, int], list[tuple[Array, Array]]]  # the examples of one shard
Loss = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
Vary = Callable[[Generator, Examples, int], Examples]  # a batch, as one pass shows it

_COOL_DOWN = 0.8  # share of the course over which the rate falls to nothing
_EASY, _HARDEST = 0.4, 3  # bounds on how often an example is repeated, against one of mean loss


def train(
    folder: Path, name: str, network: nn.Module, recipe: Recipe, cut: Cutter, loss: Loss, vary: Vary
) -> Figures:
    """Train the network and export it. `name` is that of a course in the recipe."""
    course, network = getattr(recipe, name), network.to(DEVICE, memory_format=torch.channels_last)
    optimiser, saved, history, seconds = Optimiser(network), folder / "work" / f"{name}.pt", [], 0.0
    if saved.exists():
        weights, momenta, history, seconds = torch.load(saved, DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(momenta)
    started = time.monotonic() - seconds
    shards = _cut_ahead(name, recipe, cut, len(history))
    for turn in range(len(history), course.rounds):
        rng = default_rng([recipe.seed, turn, *name.encode()])
        groups = _by_size(islice(shards, course.shards))
        history.append(_round(rng, network, optimiser, loss, vary, course, turn, groups))
        state, seconds = io.BytesIO(), time.monotonic() - started
        torch.save((network.state_dict(), optimiser.state_dict(), history, seconds), state)
        write_whole(saved, state.getvalue())
        print(f"{name}: {turn + 1} of {course.rounds}, {seconds:.0f} s, losses {history[-1]}", flush=True)
    export(network.cpu(), folder)
    return {"seconds": round(seconds), "losses": history[-1]}


def _cut_ahead(name: str, recipe: Recipe, cut: Cutter, first_round: int) -> Iterator[Examples]:
    """Yield the examples of each shard of a course. The other cores cut a round's worth in advance."""
    course = getattr(recipe, name)

    def joined(number: int) -> Examples:
        parts = cut(default_rng([recipe.seed, *name.encode(), number]), number % recipe.shards)
        return tuple(torch.from_numpy(np.concatenate(each)) for each in zip(*parts, strict=True))

    # Only a forked process can be handed a closure.
    workers = (os.cpu_count() or 1) - 1 if "fork" in multiprocessing.get_all_start_methods() else 0
    numbers = range(first_round * course.shards, course.rounds * course.shards)
    if not workers:
        return map(joined, numbers)
    loader = DataLoader(
        numbers, batch_size=None, collate_fn=joined, num_workers=workers, multiprocessing_context="fork",
        prefetch_factor=math.ceil(course.shards / workers),
    )  # fmt: skip
    return iter(loader)


def _by_size(shards: Iterable[Examples]) -> list[Examples]:
    """Move the shards to the device, and join those whose inputs are of one size."""
    groups = defaultdict(list)
    for inputs, answers in shards:
        groups[inputs.shape[1:]].append((inputs.to(DEVICE), answers.to(DEVICE)))
    return [tuple(map(torch.cat, zip(*group, strict=True))) for group in groups.values()]


def _round(
    rng: Generator, network: nn.Module, optimiser: Optimiser, loss: Loss, vary: Vary, course: Course,
    turn: int, groups: list[Examples],
) -> list[float]:  # fmt: skip
    """Return the losses on first sight. Later passes turn the examples, and dwell on the hard ones."""
    torch.manual_seed(rng.integers(1 << 62))
    losses, first_terms = [torch.ones(len(inputs), device=DEVICE) for inputs, _ in groups], []
    for repeat in range(course.passes):
        batches = [
            (group, rows) for group, each in enumerate(losses) for rows in _batches(rng, each, course.batch)
        ]
        for step, index in enumerate(rng.permutation(len(batches))):
            group, rows = batches[index]
            progress = (turn + (repeat + (step + 0.5) / len(batches)) / course.passes) / course.rounds
            network.train(progress < 1 - course.settling)
            inputs, answers = vary(rng, tuple(part[rows] for part in groups[group]), repeat)
            with torch.autocast(DEVICE.type, torch.bfloat16, course.bfloat16):
                outputs = network(inputs.contiguous(memory_format=torch.channels_last))
            terms, each = loss(outputs.float().contiguous(), answers)
            terms.sum().backward()
            optimiser.step(course.rate * min(progress / course.warm_up, 1, (1 - progress) / _COOL_DOWN))
            losses[group][rows] = each.detach()
            if not repeat:
                first_terms.append(terms.detach())
    return [round(term, 4) for term in torch.stack(first_terms).mean(dim=0).tolist()]


def _batches(rng: Generator, losses: Tensor, size: int) -> Tensor:
    """Return steps × size indexes of examples, each about as often as its last loss deserves."""
    odds = (losses / losses.mean()).clamp(_EASY, _HARDEST).double().cpu().numpy()
    marks = (np.arange(len(odds)) + rng.random()) * odds.mean()
    order = rng.permutation(np.searchsorted(odds.cumsum(), marks).clip(max=len(odds) - 1))
    # Every batch is full, since each new shape costs PyTorch a new plan.
    return torch.from_numpy(np.resize(order, (max(1, round(len(order) / size)), size))).to(DEVICE)


def export(network: nn.Module, folder: Path) -> None:
    """Write the network among the weights of the run in that folder."""
    free_axes, shape = {0: "count", 2: "height", 3: "width"}, (48, 48)
    if isinstance(network, Inspector | Embedder):
        free_axes, shape = {0: "count"}, network.INPUT
    channels = next(weights for weights in network.parameters() if weights.ndim == 4).shape[1]
    onnx = io.BytesIO()
    torch.onnx.export(
        network.eval(), (torch.zeros(2, channels, *shape),), onnx, input_names=["batch"],
        dynamic_axes={"batch": free_axes}, opset_version=13, dynamo=False,
    )  # fmt: skip
    write_whole(folder / "weights" / f"{type(network).__name__.lower()}.onnx", onnx.getvalue())
    forget_networks()
