"""A kernel whose time is all memory traffic. Triton tunes its block size."""

import torch
import triton
import triton.language as tl


@triton.autotune(configs=[triton.Config({"BLOCK": size}) for size in (1024, 4096)], key=["length"])
@triton.jit
def scale_kernel(source, target, factor, length, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(target + places, factor * tl.load(source + places, mask=places < length), mask=places < length)


def scale(x: torch.Tensor, factor: float = 2.0) -> torch.Tensor:
    y = torch.empty_like(x)
    scale_kernel[lambda chosen: (triton.cdiv(x.numel(), chosen["BLOCK"]),)](x, y, factor, x.numel())
    return y
