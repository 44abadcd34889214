"""The networks. The modules that run them, such as `gawp.reading._finder`, say what their outputs mean."""

import torch
from torch import Tensor, nn

from gawp.hearing._embedding import VOICE_SIZE, WORD_SIZE
from gawp.hearing._spectra import BANDS, REACH
from gawp.reading._inspector import OUTPUT_SIZES
from gawp.tracking._segmenter import OUTPUTS as SEGMENTER_OUTPUTS

FINDER_OUTPUTS = 9
INSPECTOR_OUTPUTS = sum(OUTPUT_SIZES)


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2 * dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs, momentum=0.02),  # slow, since batches of different sizes differ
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

    INPUT = (48, 48)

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
        self.more_context = nn.Sequential(_layer(64, 64, dilation=2), _layer(64, 64))
        self.from_coarse = _layer(64, 48, kernel=1)
        self.from_middle = nn.Sequential(_layer(48, 48), _layer(48, 32, kernel=1))
        self.head = nn.Sequential(
            _layer(32, 32), _layer(32, 48, kernel=1), nn.Conv2d(48, SEGMENTER_OUTPUTS, 1)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.context(coarse)
        coarse = self.from_coarse(coarse + self.more_context(coarse))
        middle = self.from_middle(middle + nn.functional.interpolate(coarse, scale_factor=2.0))
        return self.head(fine + nn.functional.interpolate(middle, scale_factor=2.0))


def _along_time(inputs: int, outputs: int, stride: int = 1, kernel: int = 5) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (1, kernel), (1, stride), (0, kernel // 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Embedder(nn.Module):
    """A second of sound in; out, where it lies among words and among voices, and two odds.

    The centres of the words and voices that it is trained on serve only the loss, and are not exported.
    """

    INPUT = (BANDS, REACH)

    def __init__(self, words: int, voices: int) -> None:
        super().__init__()
        self.front = nn.Sequential(_layer(1, 16, 2, 5), _layer(16, 24, (2, 1)))
        self.across_bands = _layer(24 * BANDS // 4, 128, kernel=1)
        self.word = nn.Sequential(
            _along_time(128, 96),
            _along_time(96, 96, 2),
            _along_time(96, 112, 2),
            _along_time(112, 128),
        )
        self.voice = nn.Sequential(
            _along_time(128, 96, kernel=3), _along_time(96, 96, 2, 3), _along_time(96, 256, kernel=3)
        )
        self.word_head = nn.Sequential(nn.BatchNorm1d(128), nn.Linear(128, WORD_SIZE + 1))
        self.voice_head = nn.Sequential(nn.BatchNorm1d(256), nn.Linear(256, VOICE_SIZE))
        self.overlap = nn.Sequential(nn.Linear(128 + 256, 48), nn.ReLU(inplace=True), nn.Linear(48, 1))
        # They are kept flat, so that the optimiser does not take them for hidden layers.
        self.word_centres = nn.Parameter(0.1 * torch.randn(words * WORD_SIZE))
        self.voice_centres = nn.Parameter(0.1 * torch.randn(voices * VOICE_SIZE))
        self.manner_centres = nn.Parameter(0.1 * torch.randn(2 * voices * VOICE_SIZE))

    def forward(self, spectra: Tensor) -> Tensor:
        steps = self.across_bands(self.front(spectra).reshape(-1, 24 * BANDS // 4, 1, REACH // 2))
        word_steps, voice_steps = self.word(steps), self.voice(steps)
        word = torch.flatten(nn.functional.adaptive_max_pool2d(word_steps, 1), 1)
        voice = torch.flatten(nn.functional.adaptive_avg_pool2d(voice_steps, 1), 1)
        overlap = self.overlap(torch.cat([word, voice], 1))
        return torch.cat([self.word_head(word), self.voice_head(voice), overlap], 1)
