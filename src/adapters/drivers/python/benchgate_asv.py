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
import json
import math
import os
import pickle
import pkgutil
import re
import shutil
import sys
import tempfile
import time
import traceback
import types
from typing import Any, Iterator, NamedTuple, Optional

from benchgate_asv_process import ANSWER_VARIABLE, answer_with, run_alone
from benchgate_commons import FOLDER, SIDE, digest, load, save
from benchgate_link import OUTBOX, Fields
from benchgate_rounds import Failure, Rows, Skip, describe, serve, time_fields
from benchgate_seeds import reseed

# Version 0.6 moved the part that runs benchmarks into a package of its own.
IS_SPLIT = importlib.util.find_spec("asv_runner") is not None
discovery: Any = importlib.import_module("asv_runner.discovery" if IS_SPLIT else "asv.benchmark")

# These are as in asv.
DEFAULT_TIMEOUT = 60.0
OWN_SAMPLE_TIME = 0.01
CACHE_FILE = "cache.pickle"


class Step(NamedTuple):
    """What asv gives a process of its own."""

    name: str
    # The index of its parameters. None for the benchmark's `setup_cache`.
    combination: Optional[int]
    folder: str


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config")
    parser.add_argument("--bench", "-b", action="append", default=[])
    parser.add_argument("--attribute", "-a", action="append", default=[])
    return parser.parse_known_args()[0]


def read_settings(config: str | None) -> tuple[str, float]:
    """The benchmarks' folder, and the timeout of one that sets none."""
    config = config or ("asv.conf.jsonc" if os.path.exists("asv.conf.jsonc") else "asv.conf.json")
    settings = importlib.import_module("asv.util").load_json(config, js_comments=True)
    folder = os.path.join(os.path.dirname(config), settings.get("benchmark_dir", "benchmarks"))
    return os.path.abspath(folder), float(settings.get("default_benchmark_timeout", DEFAULT_TIMEOUT))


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
    def __init__(self, arguments: argparse.Namespace, only_module: str | None = None) -> None:
        self.patterns: list[str] = arguments.bench
        self.attributes = attributes_in(arguments.attribute)
        self.broken: dict[str, str] = {}
        self.failed_caches: dict[str, str] = {}
        folder, self.default_timeout = read_settings(arguments.config)
        discovery.update_sys_path(folder)
        modules = (
            [importlib.import_module(only_module)]
            if only_module
            else list(import_modules(os.path.basename(folder), self.broken))
        )
        self.benchmarks: dict[str, Any] = {}
        self.modules: dict[str, str] = {}
        for module in modules:
            # asv's own walk gives up at the first module that it cannot import.
            discovery.disc_modules = lambda *_, **__: [module]
            for benchmark in discovery.disc_benchmarks(folder):
                self.benchmarks[benchmark.name], self.modules[benchmark.name] = benchmark, module.__name__

    def run(self, rows: Rows) -> None:
        for name, message in self.broken.items():
            rows.report_module(name, "failed", message)
        for benchmark in self.benchmarks.values():
            for index, values in enumerate(itertools.product(*benchmark.params)):
                name = benchmark.name + (f"({', '.join(values)})" if values else "")
                is_chosen = not self.patterns or any(re.search(pattern, name) for pattern in self.patterns)
                if is_chosen and rows.wants(name):
                    module = benchmark.func.__module__.partition(".")[2]
                    row = {
                        "name": name,
                        "axes": dict(zip(benchmark.param_names, values)),
                        "aliases": [module],
                    }
                    rows.measure(row, lambda: self.run_case(benchmark, index, rows))

    def timeout_of(self, benchmark: Any) -> float:
        given = (getattr(source, "timeout", None) for source in [*benchmark._attr_sources, self.attributes])
        return float(next((value for value in given if value is not None), self.default_timeout))

    def run_case(self, benchmark: Any, index: int, rows: Rows) -> Fields:
        # A longer window is not what the benchmark's timeout was chosen for.
        timeout = self.timeout_of(benchmark) + 2 * (rows.window or 0)
        if benchmark.setup_cache_key is not None:
            return self.run_step(
                Step(benchmark.name, index, self.cache_folder(benchmark, rows)), timeout, rows
            )
        with tempfile.TemporaryDirectory(dir=OUTBOX) as folder:
            return self.run_step(Step(benchmark.name, index, folder), timeout, rows)

    def cache_folder(self, benchmark: Any, rows: Rows) -> str:
        """`setup_cache` runs once for all rounds, in the folder in which its benchmarks then run."""
        key = benchmark.setup_cache_key
        folder = os.path.join(FOLDER, "asv-" + digest(SIDE, key))
        if key not in self.failed_caches and not load(os.path.basename(folder) + "-ready"):
            started = time.perf_counter()
            shutil.rmtree(folder, ignore_errors=True)
            os.mkdir(folder)
            users = [one for one in self.benchmarks.values() if one.setup_cache_key == key]
            timeout = benchmark.setup_cache_timeout or max(map(self.timeout_of, users))
            outcome = self.run_step(Step(benchmark.name, None, folder), timeout, rows)
            rows.charge_to_all(time.perf_counter() - started)
            if outcome["status"] == "ok":
                save(os.path.basename(folder) + "-ready", True)
            else:
                self.failed_caches[key] = outcome["message"]
        if key in self.failed_caches:
            raise Failure("its setup_cache failed: " + self.failed_caches[key])
        return folder

    def run_step(self, step: Step, timeout: float, rows: Rows) -> Fields:
        if rows.is_forked:
            return run_alone(lambda: self.take_step(step, rows), timeout)
        task = json.dumps([self.modules[step.name], {**rows.request, "names": None}, step])
        return run_alone([__file__, task, *sys.argv[1:]], timeout)

    def take_step(self, step: Step, rows: Rows) -> Fields:
        """In the step's own process."""

        def work() -> Fields:
            os.chdir(step.folder)
            if step.combination is not None:
                return measure(self.case_of(self.benchmarks[step.name], step.combination, rows))
            reseed("setup_cache")
            cache = self.benchmarks[step.name].do_setup_cache()
            with open(CACHE_FILE, "wb") as file:
                pickle.dump(cache, file)
            return {}

        return rows.attempt(work)

    def case_of(self, benchmark: Any, index: int, rows: Rows) -> Any:
        first, last = copy.copy(self.attributes), types.SimpleNamespace()
        if rows.is_warm_up:
            vars(first).update(number=1, repeat=1, warmup_time=0, min_run_count=1)
        elif rows.window:
            samples = math.ceil(rows.window / OWN_SAMPLE_TIME)
            vars(last).update(sample_time=OWN_SAMPLE_TIME, repeat=(1, samples, rows.window), warmup_time=0.01)
        elif rows.is_short:
            vars(last).update(sample_time=0.004, repeat=(1, 6, 0.2), warmup_time=0.01)
        case = type(benchmark)(benchmark.name, benchmark.func, [first, *benchmark._attr_sources, last])
        case.set_param_idx(index)
        if rows.is_warm_up and case.type == "time":
            case.func = rows.capture.watched(case.func)
        return case


def measure(case: Any) -> Fields:
    if case.setup_cache_key is not None:
        with open(CACHE_FILE, "rb") as file:
            cache = pickle.load(file)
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
        ours = vars(case._attr_sources[-1])
        is_shortened = case.repeat is ours.get("repeat") or (
            not case.number and case.sample_time is ours.get("sample_time")
        )
        return {**time_fields(result["samples"]), "needs_window": is_shortened}
    if result is None or math.isnan(result):
        raise Skip("asv skipped it")
    return {"value": float(result), "unit": "" if case.unit == "unit" else str(case.unit)}


def skipping_errors() -> list[type[BaseException]]:
    return [importlib.import_module("asv_runner.benchmarks.mark").SkipNotImplemented] if IS_SPLIT else []


def take_step_in_new_python() -> Fields:
    module, request, step = json.loads(sys.argv.pop(1))
    return Suite(parse_arguments(), module).take_step(Step(*step), Rows(request, set(), is_forked=False))


if ANSWER_VARIABLE in os.environ:
    answer_with(int(os.environ.pop(ANSWER_VARIABLE)), take_step_in_new_python)
serve(Suite(parse_arguments()).run)
