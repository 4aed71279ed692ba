"""A kernel whose time is all arithmetic."""

import torch
import triton
import triton.language as tl

STEPS = 256
BLOCK = 1024


@triton.jit
def polynomial_kernel(source, target, length, STEPS: tl.constexpr, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(source + places, mask=places < length)
    total = x
    for _ in range(STEPS):
        total = total * x + 0.5
    tl.store(target + places, total, mask=places < length)


def polynomial(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    polynomial_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, y, x.numel(), STEPS, BLOCK)
    return y
