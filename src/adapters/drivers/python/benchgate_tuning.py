"""Keeps an autotuner's luck from passing for a change.

A kernel is tuned once, alone, and every process of both sides then gets that choice. If the sides' kernels
differ and so do their choices, each process tunes again, so that luck becomes noise.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import math
import os
import sys
from typing import Any, Callable, Dict, Sequence

from benchgate_commons import FOLDER, OTHER_SIDE, SIDE, digest, load, save, turns
from benchgate_imports import when_imported
from benchgate_link import TRACE_FOLDER, post_status

Timings = Dict[str, float]

# An autotuner's one measurement of each configuration cannot tell smaller differences apart.
TIE = 1.02

_chosen_here: dict[str, Timings] = {}


def best_of(timings: Timings) -> str:
    return min(timings, key=lambda label: timings[label])


def choose(
    name: str,
    case: object,
    source: object,
    labels: Sequence[str],
    measure: Callable[[Sequence[str]], Timings],
    is_stored: bool = False,
) -> Timings:
    """The timings of one kernel's configurations for one `case`. The least is the one to use.

    If the choice `is_stored` for later processes, it is never made again, since that luck would last.
    """
    subject, identity = digest(name, case), digest(name, case, source, sorted(labels))
    if identity in _chosen_here:
        return _chosen_here[identity]
    is_first = load(f"choice-{SIDE}-{subject}") is None

    def rival_choice() -> str | None:
        rival = load(f"choice-{OTHER_SIDE}-{subject}")
        return rival["label"] if rival and rival["identity"] != identity else None

    timings: Timings | None = load("tuning-" + identity)
    if timings is None:
        post_status("tuning " + name)
        with turns.alone():
            timings = load("tuning-" + identity)
            if timings is None:
                timings, rival = measure(labels), rival_choice()
                if (
                    rival is not None
                    and timings.get(rival, math.inf) <= TIE * min(timings.values()) < math.inf
                ):
                    timings[rival] = math.nextafter(min(timings.values()), 0)
                save("tuning-" + identity, timings)
            save(f"choice-{SIDE}-{subject}", {"identity": identity, "label": best_of(timings)})
    elif is_first:
        save(f"choice-{SIDE}-{subject}", {"identity": identity, "label": best_of(timings)})
    elif rival_choice() not in (None, best_of(timings)) and not TRACE_FOLDER and not is_stored:
        leaders = sorted(timings, key=timings.__getitem__)[:2] + [rival_choice()]
        with turns.alone():
            timings = measure([label for label in labels if label in leaders or rival_choice() not in labels])
    _chosen_here[identity] = timings
    return timings


def first_result(subject: object, measure: Callable[[], object]) -> Any:
    """What the first process of either side measured."""
    name = "result-" + digest(subject)
    if load(name) is None:
        with turns.alone():
            if load(name) is None:
                save(name, measure())
    return load(name)


def source_of(kernel: Any) -> object:
    """Triton's digest of a kernel and of all that it calls, without the line that it starts on."""
    while not hasattr(type(kernel), "cache_key") and hasattr(kernel, "fn"):
        kernel = kernel.fn
    unplaced = copy.copy(kernel)
    unplaced.hash, unplaced.starting_line_number = None, 0
    # A kernel that cannot say what it is shares no choice.
    return getattr(unplaced, "cache_key", SIDE)


def steer_triton(module: Any) -> None:
    tuner = module.Autotuner
    if not hasattr(tuner, "prune_configs"):
        return
    prune, bench = tuner.prune_configs, tuner._bench

    def prune_to_choice(self: Any, kwargs: Any) -> Any:
        """Triton asks this only when it is about to tune."""
        configs = {str(config): config for config in prune(self, kwargs)}
        key = sys._getframe(1).f_locals.get("key")
        if key is None:
            return list(configs.values())
        # A choice that is stored on the disk may come from a lucky run.
        self.cache_results = False

        def measure(labels: Sequence[str]) -> Timings:
            found = {
                label: bench(self, *self.nargs.values(), config=configs[label], **kwargs) for label in labels
            }
            return {
                label: float(time[0] if isinstance(time, (list, tuple)) else time)
                for label, time in found.items()
            }

        name = getattr(getattr(self, "base_fn", self.fn), "__name__", "a kernel")
        choice = configs[best_of(choose(name, str(key), source_of(self.fn), list(configs), measure))]
        self._benchgate_choice = choice
        return [choice]

    def bench_unless_chosen(self: Any, *args: Any, config: Any, **meta: Any) -> Any:
        if vars(self).pop("_benchgate_choice", None) is config:
            return [0.0, 0.0, 0.0]
        return bench(self, *args, config=config, **meta)

    tuner.prune_configs, tuner._bench = prune_to_choice, bench_unless_chosen


def steer_jax(module: Any) -> None:
    """XLA tunes while it compiles, and keeps its choices in a folder of JAX's cache."""
    cache = os.environ.get("JAX_COMPILATION_CACHE_DIR", "")
    with contextlib.suppress(OSError):
        for folder in (cache, os.path.join(FOLDER, "xla")):
            os.makedirs(folder, exist_ok=True)
        os.symlink(os.path.join(FOLDER, "xla"), os.path.join(cache, "xla_gpu_per_fusion_autotune_cache_dir"))
    for name in ("backend_compile", "backend_compile_and_load"):
        if hasattr(module, name):
            setattr(module, name, run_alone(getattr(module, name)))


def run_alone(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def alone(*args: Any, **kwargs: Any) -> Any:
        with turns.alone():
            return function(*args, **kwargs)

    return alone


def steer_autotuners() -> None:
    when_imported("triton.runtime.autotuner", steer_triton)
    when_imported("jax._src.compiler", steer_jax)
