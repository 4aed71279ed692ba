"""Gives both sides the same timings wherever torch.compile decides by measuring, and so the same kernels.

Inductor stores each decision in its side's cache, where one side's luck would last for every round.
"""

from __future__ import annotations

import os
from typing import Any, Sequence

from benchgate_commons import SIDE
from benchgate_imports import when_imported
from benchgate_tuning import Timings, choose, first_result, run_alone


def steer_kernels(module: Any) -> None:
    """For the pointwise kernels and reductions that are tuned at their first launch."""
    tuner = module.CachingAutotuner
    bench, bench_all = tuner.bench, tuner.benchmark_all_configs

    def kernel_of(self: Any) -> tuple[str, str, str]:
        return self.fn.__name__, str(self.size_hints), getattr(self.fn, "src", SIDE)

    def benchmark_all_configs(self: Any, *args: Any, **kwargs: Any) -> Any:
        launchers = {str(launcher.config): launcher for launcher in self.launchers}

        def measure(labels: Sequence[str]) -> Timings:
            return {label: float(bench(self, launchers[label], *args, **kwargs)) for label in labels}

        self._benchgate_timings = choose(*kernel_of(self), list(launchers), measure, is_stored=True)
        # It unloads the kernels that lose, so it must see the timings that decide.
        return bench_all(self, *args, **kwargs)

    def bench_once(self: Any, launcher: Any, *args: Any, **kwargs: Any) -> Any:
        label, timings = str(launcher.config), getattr(self, "_benchgate_timings", {})
        if label in timings:
            return timings[label]
        return first_result((kernel_of(self), label), lambda: float(bench(self, launcher, *args, **kwargs)))

    tuner.bench, tuner.benchmark_all_configs = bench_once, benchmark_all_configs
    # max-autotune then tries the neighbours of the best one. Waiting for a turn for each would take long.
    tuner.coordinate_descent_tuning = run_alone(tuner.coordinate_descent_tuning)


def steer_matrix_products(module: Any) -> None:
    def lookup(_: Any, choices: Any, op: str, inputs: str, benchmark: Any, *rest: Any, **more: Any) -> Any:
        # Without a way to measure, it only asks what is known.
        if benchmark is None:
            return {}
        known = {choice.hash_key(): choice for choice in choices}

        def measure(_: Sequence[str]) -> Timings:
            return {choice.hash_key(): float(time) for choice, time in benchmark(choices).items()}

        timings = choose(op, inputs, None, list(known), measure, is_stored=True)
        return {known[label]: time for label, time in timings.items()}

    module.PersistentCache.lookup = lookup


def steer_padding(module: Any) -> None:
    """Whether to pad the matrices of a product, which every mode decides by measuring."""
    # Earlier versions have the second name.
    name = "is_padded_faster" if hasattr(module, "is_padded_faster") else "should_pad"
    if decide := getattr(module, name, None):
        setattr(module, name, lambda key, *times: decide(key, *first_result(key, lambda: times)))


def steer_fusion(module: Any) -> None:
    """Whether to fuse the operations after a product into its kernel."""
    if not hasattr(module.TritonScheduling, "benchmark_codegened_module"):
        return
    measure = module.TritonScheduling.benchmark_codegened_module

    def measure_once(self: Any, kernel: Any, *args: Any, **kwargs: Any) -> tuple[float, str]:
        # The file is named by a digest of its text.
        subject = os.path.basename(kernel.__file__)
        time = first_result(subject, lambda: float(measure(self, kernel, *args, **kwargs)[0]))
        return time, kernel.__file__

    module.TritonScheduling.benchmark_codegened_module = measure_once


def steer_assembler(module: Any) -> None:
    """Inductor changes to PyTorch's ptxas only if a kernel comes before its pool of workers is ready.

    That is usual, but a side that has waited for the other's tuning would go on with Triton's ptxas.
    """
    if not hasattr(module, "_set_triton_ptxas_path"):
        return
    compile_kernel = module.AsyncCompile.triton

    def compile_with_one_ptxas(*args: Any, **kwargs: Any) -> Any:
        module._set_triton_ptxas_path()
        return compile_kernel(*args, **kwargs)

    module.AsyncCompile.triton = compile_with_one_ptxas


def steer_inductor() -> None:
    when_imported("torch._inductor.async_compile", steer_assembler)
    when_imported("torch._inductor.runtime.triton_heuristics", steer_kernels)
    when_imported("torch._inductor.codecache", steer_matrix_products)
    when_imported("torch._inductor.fx_passes.pad_mm", steer_padding)
    when_imported("torch._inductor.codegen.triton", steer_fusion)
