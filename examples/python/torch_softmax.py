#!/usr/bin/env python3
"""PyTorch's softmax and one made of several operators, with a tolerance and their peak memory."""

from collections.abc import Callable

import torch

import warpwatch as ww

Softmax = Callable[[torch.Tensor], torch.Tensor]


def fused(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=-1)


def composed(x: torch.Tensor) -> torch.Tensor:
    powers = (x - x.amax(dim=-1, keepdim=True)).exp()
    return powers / powers.sum(dim=-1, keepdim=True)


@ww.benchmark(
    axes={"Shape": [(4096, 256), (4096, 4096)], "dtype": [torch.float16, torch.float32]},
    quick={"Shape": [(4096, 256)]},
    policies={"default": {"method": fused}, "composed": {"method": composed}},
    runs_on="any",
)
def softmax(state: ww.State, Shape: tuple[int, int], dtype: torch.dtype, method: Softmax) -> None:
    """Softmax over the rows of a matrix."""
    x = state.shared("x", lambda: torch.randn(Shape, dtype=dtype, device=state.device))

    def check(result: torch.Tensor) -> None:
        expected = torch.softmax(x.double(), dim=-1)
        torch.testing.assert_close(result.double(), expected, rtol=1e-2, atol=1e-5)

    state.measure(lambda: method(x), check=check, bytes=2 * x.nbytes)


if __name__ == "__main__":
    ww.main()
