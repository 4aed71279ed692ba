"""The most memory that PyTorch's or CuPy's arrays take on the GPU."""

from __future__ import annotations

import sys
from typing import Any, Callable

from benchgate_gpu import torch_cuda
from benchgate_link import Fields


def reset_peak() -> None:
    if torch_cuda():
        torch_cuda().reset_peak_memory_stats()


def peak_fields(others: int = 0) -> Fields:
    """Since the reset. It is PyTorch's alone, since watching CuPy would slow what is being timed."""
    peak = others + (torch_cuda().max_memory_allocated() if torch_cuda() else 0)
    return {"peak_bytes": peak} if peak else {}


def peak_fields_of(work: Callable[[], object]) -> Fields:
    """For one more call, which has none of a timer's own buffers."""
    cupy: Any = sys.modules.get("cupy")
    if cupy is None and not torch_cuda():
        return {}
    reset_peak()
    if cupy is None:
        work()
        return peak_fields()
    pool = cupy.get_default_memory_pool()
    sizes = [pool.used_bytes()]
    hook = {"name": "benchgate", "malloc_postprocess": lambda *_, **__: sizes.append(pool.used_bytes())}
    with type("Watch", (cupy.cuda.MemoryHook,), hook)():
        work()
    return peak_fields(max(sizes))
