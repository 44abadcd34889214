"""Train the word net on what `training.shouts` made, and write it where hearing loads it.

python -m training.word EXAMPLES_FOLDER STEPS
"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

import gawp.hearing
from gawp._arrays import Array
from gawp.hearing._spectra import BANDS, REACH, compress
from gawp.hearing._word import RANGE_DB, STRIDES, WIDTH

CHANNELS = 48
BATCH = 64


def disguise(energies: Array, random: np.random.Generator) -> Array:
    """Another microphone, another pace and another size of throat, so that the net leans on none of them."""
    count = len(energies)
    middle, examples = REACH // 2, np.arange(count)[:, None, None]
    steps = middle + (np.arange(REACH) - middle) * random.uniform(0.75, 1.25, (count, 1))
    steps = np.clip(np.rint(steps + random.integers(-2, 3, (count, 1))), 0, REACH - 1).astype(int)
    bands = np.clip(np.arange(BANDS) + random.integers(-1, 2, (count, 1)), 0, BANDS - 1)
    ripples = np.cos(np.pi * np.arange(1, 7)[:, None] * np.linspace(0, 1, BANDS))
    decibels = (random.normal(size=(count, 6)) * [5, 3, 2, 2, 1.5, 1.5]) @ ripples
    decibels -= 40 * (np.arange(BANDS) > random.integers(30, 80, (count, 1)))  # a telephone's narrow band
    energies = energies[examples, steps[:, :, None], bands[:, None, :]] * 10 ** (decibels[:, None] / 10)
    return compress(energies, RANGE_DB).astype(np.float32).transpose(0, 2, 1)


def main(folder: Path, steps: int) -> None:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    with np.load(folder / "examples.npz") as stored:
        energies, gawp_said = stored["energies"], torch.tensor(stored["gawp"]).float()
    layers = [
        nn.Sequential(
            nn.Conv1d(CHANNELS if n else BANDS, CHANNELS, WIDTH, stride, WIDTH // 2),
            nn.BatchNorm1d(CHANNELS),
            nn.ReLU(),
        )
        for n, stride in enumerate(STRIDES)
    ]
    vote = nn.Linear(CHANNELS, 1)
    net = nn.Sequential(*layers, nn.AdaptiveMaxPool1d(1), nn.Flatten(), nn.Dropout(0.1), vote)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    mean_loss = 0.7
    for step in range(steps):
        batch = random.integers(len(energies), size=BATCH)
        odds = net(torch.from_numpy(disguise(energies[batch], random)))[:, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(odds, gawp_said[batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        mean_loss += (loss.item() - mean_loss) / 100
        if step % 1000 == 999:
            print(f"step {step + 1}: loss {mean_loss:.3f}", flush=True)
    net.eval()
    weights = {"vote": vote.weight[0], "vote_bias": vote.bias[0]}
    for n, (convolution, normalisation, _) in enumerate(layers):
        fused = nn.utils.fuse_conv_bn_eval(convolution, normalisation)
        weights |= {f"kernel{n}": fused.weight, f"bias{n}": fused.bias}
    path = Path(gawp.hearing.__file__).with_name("word.npz")
    np.savez_compressed(path, **{name: value.detach().half().numpy() for name, value in weights.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
