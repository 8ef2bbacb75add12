#!/usr/bin/env python3
"""A Triton kernel with tunable fields, beside PyTorch's own and a plain copy."""

import torch
import triton
import triton.language as tl

import warpwatch as ww


@triton.jit
def add_kernel(
    x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr
) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    total = tl.load(x + at, mask=inside) + tl.load(y + at, mask=inside)
    tl.store(out + at, total, mask=inside)


def make_inputs(state: ww.State, n: int) -> torch.Tensor:
    return state.shared("inputs", lambda: torch.rand(2, n, device="cuda"))


@ww.benchmark(
    axes={"N": [2**16, 2**20, 2**24]},
    quick={"N": [2**16]},
    policies={"default": {"BLOCK": 1024, "num_warps": 4}, "small": {"BLOCK": 256}},
    space={"BLOCK": [128, 256, 512, 1024, 2048, 4096], "num_warps": [1, 2, 4, 8, 16]},
    items="N",
    copy_ceiling=True,
)
def add(state: ww.State, N: int, BLOCK: int, num_warps: int) -> None:
    """The sum of two vectors."""
    x, y = make_inputs(state, N)
    out = torch.full_like(x, torch.nan)  # torch.empty could hold an earlier policy's sum
    kernel = add_kernel[(triton.cdiv(N, BLOCK),)]
    state.measure(
        lambda: kernel(x, y, out, N, BLOCK, num_warps=num_warps),
        check=lambda: torch.equal(out, x + y),
        bytes=12 * N,
    )


@add.policy("torch", role="peer")
def add_with_torch(state: ww.State, N: int) -> None:
    x, y = make_inputs(state, N)
    out = torch.empty_like(x)
    state.measure(lambda: torch.add(x, y, out=out), bytes=12 * N)


if __name__ == "__main__":
    ww.main()
