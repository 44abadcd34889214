"""The networks. The modules that run them, such as `gawp.reading._finder`, say what their outputs mean."""

import torch
from torch import Tensor, nn

from gawp.reading._inspector import OUTPUT_SIZES
from gawp.tracking._segmenter import OUTPUTS as SEGMENTER_OUTPUTS

FINDER_OUTPUTS = 9
INSPECTOR_OUTPUTS = sum(OUTPUT_SIZES)


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2 * dilation, dilation, bias=False),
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


class Segmenter(nn.Module):
    """A thumbnail and its change from the background in; out, what each cell of 4 × 4 pixels is.

    The dilated layers let a hand see the whole of its arm.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(6, 16, 2, 2), _layer(16, 32, 2))
        self.middle = nn.Sequential(_layer(32, 48, 2), _layer(48, 48))
        self.coarse = nn.Sequential(_layer(48, 64, 2), _layer(64, 64))
        self.context = nn.Sequential(_layer(64, 64, dilation=2), _layer(64, 64, dilation=3), _layer(64, 64))
        self.from_coarse = _layer(64, 48, kernel=1)
        self.from_middle = nn.Sequential(_layer(48, 48), _layer(48, 32, kernel=1))
        self.head = nn.Sequential(_layer(32, 32), nn.Conv2d(32, SEGMENTER_OUTPUTS, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = self.from_coarse(coarse + self.context(coarse))
        middle = self.from_middle(middle + nn.functional.interpolate(coarse, scale_factor=2.0))
        return self.head(fine + nn.functional.interpolate(middle, scale_factor=2.0))
