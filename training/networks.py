"""The two networks. `gawp.reading._finder` and `gawp.reading._inspector` say what their outputs mean."""

import torch
from torch import Tensor, nn

FINDER_OUTPUTS = 8
INSPECTOR_OUTPUTS = 34


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Finder(nn.Module):
    """Picture in; out, for each cell of 8 × 8 pixels, a vote for the card that covers it."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 4, 6), _layer(16, 16), _layer(16, 32, 2), _layer(32, 32))
        self.coarse = nn.Sequential(
            _layer(32, 64, 2), _layer(64, 64), _layer(64, 64), _layer(64, 32, kernel=1)
        )
        self.head = nn.Sequential(_layer(32, 32), _layer(32, 48, kernel=1), nn.Conv2d(48, FINDER_OUTPUTS, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        return self.head(fine + nn.functional.interpolate(self.coarse(fine), scale_factor=2.0))


class Inspector(nn.Module):
    """A roughly rectified card in; out, its corners, its rectangles and their inks."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2), _layer(64, 64),
            _layer(64, 32, kernel=1),
        )  # fmt: skip
        self.head = nn.Sequential(
            nn.Linear(32 * 6 * 6, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(inplace=True),
            nn.Linear(192, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(inplace=True),
            nn.Linear(192, INSPECTOR_OUTPUTS),
        )  # fmt: skip

    def forward(self, patches: Tensor) -> Tensor:
        return self.head(torch.flatten(self.body(patches), 1))
