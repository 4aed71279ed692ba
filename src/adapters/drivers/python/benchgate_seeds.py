"""Seeds the usual random generators, so that both sides get the same inputs."""

from __future__ import annotations

import os
import random
import sys
import zlib
from typing import Any, Callable

from benchgate_imports import when_imported


def seed_torch(torch: Any, seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    torch.cuda.manual_seed_all(seed)


def seed_cupy(module: Any, seed: int) -> None:
    # Its own function for this would start CUDA.
    os.environ["CUPY_SEED"] = str(seed)
    module.reset_states()


SEEDERS: dict[str, Callable[[Any, int], object]] = {
    "numpy.random": lambda module, seed: module.seed(seed),
    "torch": seed_torch,
    "cupy.random": seed_cupy,
}
START = "start"


def seed_module(name: str, occasion: str) -> None:
    try:
        SEEDERS[name](sys.modules[name], zlib.crc32(occasion.encode()))
    except Exception:
        # It is not loaded, is a project's stand-in, or has lost its GPU. Unequal inputs are noticed later.
        return


def reseed(occasion: str) -> None:
    """With one seed for all occasions, a gradient that is drawn later would equal its input."""
    random.seed(occasion)
    for name in SEEDERS:
        seed_module(name, occasion)


def seed_from_now_on() -> None:
    random.seed(START)
    for name in SEEDERS:
        when_imported(name, lambda module: seed_module(module.__name__, START))
