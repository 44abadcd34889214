"""Muon for the hidden layers and AdamW for the rest.

PyTorch's own Muon takes no convolutions, and works in bfloat16, which most processors only emulate.
"""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.93
_DECAY = 0.06
_LIKE_ADAM = 0.2  # the root mean square of an AdamW step, so that one rate serves both
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the coefficients that Muon was published with


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self._parameters = list(network.parameters())
        self._hidden = [weights for weights in self._parameters if weights.ndim > 1][:-1]
        rest = [
            weights for weights in self._parameters if all(weights is not other for other in self._hidden)
        ]
        self._adam = torch.optim.AdamW(rest, weight_decay=0.01, fused=True)
        self._momenta = [weights.new_zeros(weights.shape) for weights in self._hidden]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        nn.utils.clip_grad_norm_(self._parameters, 5)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weights, momentum in zip(self._hidden, self._momenta, strict=True):
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            step = _orthogonal(momentum.lerp(weights.grad, 1 - _MOMENTUM).flatten(1))
            weights.mul_(1 - rate * _DECAY)
            weights.sub_(step.view(weights.shape), alpha=rate * _LIKE_ADAM * max(step.shape) ** 0.5)
        for weights in self._parameters:
            weights.grad = None

    def state_dict(self) -> dict:
        return {"adam": self._adam.state_dict(), "momenta": self._momenta}

    def load_state_dict(self, state: dict) -> None:
        self._adam.load_state_dict(state["adam"])
        self._momenta = state["momenta"]


def _orthogonal(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = nn.functional.normalize(matrix, dim=(0, 1))
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
