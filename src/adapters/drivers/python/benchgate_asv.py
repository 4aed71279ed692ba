"""Runs an asv suite in the existing environment, with asv's own discovery and timing.

It takes the arguments of `asv run`. Unlike asv, it needs no git history.
"""

from __future__ import annotations

import argparse
import ast
import contextlib
import copy
import importlib
import importlib.util
import itertools
import math
import os
import pickle
import pkgutil
import re
import tempfile
import traceback
import types
from typing import Any, Iterator

from benchgate_link import OUTBOX, Fields
from benchgate_rounds import Rows, Skip, describe, serve, time_fields

# Version 0.6 moved the part that runs benchmarks into a package of its own.
IS_SPLIT = importlib.util.find_spec("asv_runner") is not None
discovery: Any = importlib.import_module("asv_runner.discovery" if IS_SPLIT else "asv.benchmark")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config")
    parser.add_argument("--bench", "-b", action="append", default=[])
    parser.add_argument("--attribute", "-a", action="append", default=[])
    return parser.parse_known_args()[0]


def benchmark_folder(config: str | None) -> str:
    config = config or ("asv.conf.jsonc" if os.path.exists("asv.conf.jsonc") else "asv.conf.json")
    settings = importlib.import_module("asv.util").load_json(config, js_comments=True)
    return os.path.abspath(os.path.join(os.path.dirname(config), settings.get("benchmark_dir", "benchmarks")))


def attributes_in(assignments: list[str]) -> types.SimpleNamespace:
    pairs = (assignment.split("=", 1) for assignment in assignments)
    return types.SimpleNamespace(**{name: ast.literal_eval(value) for name, value in pairs})


def import_modules(name: str, broken: dict[str, str]) -> Iterator[types.ModuleType]:
    try:
        module = importlib.import_module(name)
    except Exception as error:
        traceback.print_exc()
        broken[name.partition(".")[2] or name] = describe(error)
        return
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", []), name + "."):
        yield from import_modules(found.name, broken)


class Suite:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.patterns: list[str] = arguments.bench
        self.attributes = attributes_in(arguments.attribute)
        self.broken: dict[str, str] = {}
        self.caches: dict[str, bytes] = {}
        folder = benchmark_folder(arguments.config)
        discovery.update_sys_path(folder)
        modules = list(import_modules(os.path.basename(folder), self.broken))
        # asv's own walk gives up at the first module that it cannot import.
        discovery.disc_modules = lambda *_, **__: modules
        self.benchmarks = list({one.name: one for one in discovery.disc_benchmarks(folder)}.values())

    def run(self, rows: Rows) -> None:
        for name, message in self.broken.items():
            rows.report_module(name, "failed", message)
        # asv gives a benchmark a folder of its own to write to.
        with tempfile.TemporaryDirectory(dir=OUTBOX) as folder:
            os.chdir(folder)
            for benchmark in self.benchmarks:
                for index, values in enumerate(itertools.product(*benchmark.params)):
                    self.run_case(benchmark, index, values, rows)

    def run_case(self, benchmark: Any, index: int, values: tuple[str, ...], rows: Rows) -> None:
        name = benchmark.name + (f"({', '.join(values)})" if values else "")
        is_chosen = not self.patterns or any(re.search(pattern, name) for pattern in self.patterns)
        if not is_chosen or not rows.wants(name):
            return
        # The peak is the whole process's.
        if benchmark.type == "peakmemory" and not rows.is_first:
            rows.start_afresh()
        module = benchmark.func.__module__.partition(".")[2]
        row = {"name": name, "axes": dict(zip(benchmark.param_names, values)), "aliases": [module]}
        rows.measure(row, lambda: self.measure(self.case_of(benchmark, index, rows), rows))

    def case_of(self, benchmark: Any, index: int, rows: Rows) -> Any:
        """With a new instance of its class, since asv lets no benchmark see what another left."""
        function, sources = benchmark.func, list(benchmark._attr_sources)
        if len(sources) == 3:
            sources[1] = type(sources[1])()
            sources[0] = function = (
                types.MethodType(function.__func__, sources[1]) if hasattr(function, "__func__") else function
            )
        first, last = copy.copy(self.attributes), types.SimpleNamespace()
        if rows.is_warm_up:
            vars(first).update(number=1, repeat=1, warmup_time=0, min_run_count=1)
        elif rows.is_short:
            vars(last).update(sample_time=0.004, repeat=(1, 6, 0.2), warmup_time=rows.warm_up_seconds(0.004))
        case = type(benchmark)(benchmark.name, function, [first, *sources, last])
        case.set_param_idx(index)
        return case

    def measure(self, case: Any, rows: Rows) -> Fields:
        if case.type == "peakmemory" and not rows.is_first:
            raise Skip("its peak memory needs a process of its own")
        if case.setup_cache_key is not None:
            if case.setup_cache_key not in self.caches:
                self.caches[case.setup_cache_key] = pickle.dumps(case.do_setup_cache())
            cache = pickle.loads(self.caches[case.setup_cache_key])
            if cache is not None:
                case.insert_param(cache)
        result = math.nan
        is_skipped = case.do_setup()
        try:
            with contextlib.suppress(*skipping_errors()):
                result = math.nan if is_skipped else case.do_run()
        finally:
            if not is_skipped:
                case.do_teardown()
        if isinstance(result, dict):
            return time_fields(result["samples"])
        if result is None or math.isnan(result):
            raise Skip("asv skipped it")
        return {"value": float(result), "unit": "" if case.unit == "unit" else str(case.unit)}


def skipping_errors() -> list[type[BaseException]]:
    return [importlib.import_module("asv_runner.benchmarks.mark").SkipNotImplemented] if IS_SPLIT else []


serve(Suite(parse_arguments()).run)
