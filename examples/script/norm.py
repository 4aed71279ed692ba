"""RMS normalisation of each row, in one kernel and in several."""

import torch
import triton
import triton.language as tl

WARPS = 8
EPSILON = 1e-6


@triton.jit
def rms_norm_kernel(source, target, epsilon, WIDTH: tl.constexpr):
    places = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    row = tl.load(source + places)
    tl.store(target + places, row * tl.rsqrt(tl.sum(row * row) / WIDTH + epsilon))


def fused(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    rms_norm_kernel[(len(x),)](x, y, EPSILON, WIDTH=x.shape[1], num_warps=WARPS)
    return y


def naive(x: torch.Tensor) -> torch.Tensor:
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + EPSILON)
