"""Train one network and write it where the reader loads it.

    python -m training.train {finder,inspector} SCENES_FOLDER STEPS

The weights are also saved in the scenes' folder, and a later run continues from them.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import gawp.reading
from gawp._arrays import Array
from gawp.reading._inspector import OUTPUT_SIZES, OUTPUT_UNIT
from gawp.reading._patches import as_batch
from synthetic.photos.tables import Render, Scene
from training import examples, scenes
from training.networks import Finder, Inspector

Batches = Iterator[tuple[Array, Array]]
_HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # elsewhere it is emulated, and slow


def finder_batches(rng: np.random.Generator, rendered: list[tuple[Scene, Render]]) -> Batches:
    while True:
        crops = []
        for index in rng.integers(len(rendered), size=64):
            _, render = rendered[index]
            picture = examples.decode(rng, render)
            crops += [examples.finder_example(rng, picture, render) for _ in range(2)]
        yield from _shuffled(rng, *map(np.array, zip(*crops, strict=True)), size=16, passes=2)


def inspector_batches(rng: np.random.Generator, rendered: list[tuple[Scene, Render]]) -> Batches:
    lures: dict[int, Array] = {}
    while True:
        parts = []
        for index in rng.integers(len(rendered), size=1000):
            scene, render = rendered[index]
            picture = examples.decode(rng, render)
            if index not in lures:
                lures[index] = examples.false_proposals(rng, picture, render)
            parts.append(examples.inspector_examples(rng, picture, scene, render, lures[index]))
        yield from _shuffled(rng, *map(np.concatenate, zip(*parts, strict=True)), size=128, passes=4)


def _shuffled(rng: np.random.Generator, pictures: Array, answers: Array, size: int, passes: int) -> Batches:
    """Cutting an example costs as much as learning from it, so each is used again, transposed."""
    for turn in range(passes):
        order = rng.permutation(len(pictures))
        for batch in order[: len(order) // size * size].reshape(-1, size):
            yield (
                examples.transposed(pictures[batch], answers[batch])
                if turn % 2
                else (pictures[batch], answers[batch])
            )


def finder_loss(output: Tensor, answer: Tensor) -> Tensor:
    score, outline, counted, weight = answer.split([1, 7, 1, 1], dim=1)
    surprise = functional.binary_cross_entropy_with_logits(output[:, :1], score, reduction="none")
    focus = (output[:, :1].sigmoid() - score).abs() + 0.05  # most cells are easy, empty table
    error = functional.smooth_l1_loss(output[:, 1:], outline, beta=0.05, reduction="none")
    importance = torch.tensor([1.5, 1.5, 2, 1, 1, 1, 1]).view(1, 7, 1, 1)
    losses = torch.stack([4 * (surprise * focus * counted).sum(), (error * importance * weight).sum()])
    return losses / (weight.sum() + 1)


def inspector_loss(output: Tensor, answer: Tensor) -> Tensor:
    is_card = answer[:, 0] > 0
    presence = functional.binary_cross_entropy_with_logits(output[:, 0], answer[:, 0])
    _, corners, inks, boxes, change, faults = output[is_card].split(OUTPUT_SIZES, dim=1)
    _, true_corners, true_inks, true_boxes, true_change, true_faults = answer[is_card].split(
        [1, 8, 3, 12, 1, 3], 1
    )

    def error(guess: Tensor, truth: Tensor) -> Tensor:
        return functional.smooth_l1_loss(guess, truth / OUTPUT_UNIT, beta=0.03)

    return torch.stack([
        2 * presence,
        2 * error(corners, true_corners),
        3 * functional.cross_entropy(inks.reshape(-1, 3), true_inks.reshape(-1).long()),
        error(boxes, true_boxes - 0.5),
        0.5 * error(change, true_change),
        functional.binary_cross_entropy_with_logits(faults, true_faults),
    ])  # fmt: skip


def train(name: str, folder: Path, steps: int) -> None:
    build, batches, loss_of = {
        "finder": (Finder, finder_batches, finder_loss),
        "inspector": (Inspector, inspector_batches, inspector_loss),
    }[name]
    torch.manual_seed(steps)
    network = build().to(memory_format=torch.channels_last)
    saved = folder / f"{name}.pt"
    if saved.exists():
        network.load_state_dict(torch.load(saved))
    rate = 1.8e-3 if saved.exists() else 4e-3
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.06, anneal_strategy="linear"
    )
    recent = []
    supply = batches(np.random.default_rng(steps), scenes.load(folder))
    for step, (pictures, answers) in zip(range(1, steps + 1), supply, strict=False):
        batch = torch.from_numpy(as_batch(pictures)).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", enabled=_HALF_PRECISION):
            output = network(batch)
        losses = loss_of(output.float(), torch.from_numpy(answers))
        optimiser.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        recent.append(losses.detach())
        if step % 500 == 0:
            print(step, torch.stack(recent).mean(dim=0).numpy().round(4), flush=True)
            recent.clear()
    torch.save(network.state_dict(), saved)
    free_axes = {0: "count", 2: "height", 3: "width"} if name == "finder" else {0: "count"}
    target = Path(gawp.reading.__file__).with_name(f"{name}.onnx")
    torch.onnx.export(
        network.eval(), (batch,), target, input_names=["batch"], dynamic_axes={"batch": free_axes},
        opset_version=13, dynamo=False,
    )  # fmt: skip


if __name__ == "__main__":
    cv2.setNumThreads(1)
    train(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
