"""A project's own timer function, of which nothing is known but what it is seen to do."""

from __future__ import annotations

import functools
import inspect
import math
import numbers
import re
import time
from typing import Any

from benchgate_commons import digest, load, save
from benchgate_gpu import find_method, measure, wall_seconds
from benchgate_known_timers import Call, Timer, Window, Work
from benchgate_wrapping import handling

# The parameters that say how often, or for how long, a timer repeats.
REPETITIONS = re.compile(r"(n_?|num_)?(iter|iteration|rep|repeat|repetition|run|test|trial)s?")
UNITS = (1.0, 1e-3, 1e-6, 1e-9)


class Watched:
    """Stands in for a callable object, such as a model, and passes all else on to it."""

    def __init__(self, subject: Any, watching: Any) -> None:
        self._subject, self._watching = subject, watching

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._watching(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._subject, name)


def figures_in(result: Any) -> list[float]:
    """Of a short tuple or a mapping, the figure that comes first. A longer list holds samples."""
    if isinstance(result, numbers.Real) or getattr(result, "shape", None) == ():
        return [float(result)] if math.isfinite(result) and float(result) > 0 else []
    if isinstance(result, dict):
        named = [value for key, value in result.items() if re.search("median|mean|avg|p50", str(key))]
        result = tuple(named or result.values())
    if not isinstance(result, (list, tuple)):
        return []
    figures = [figure for part in result if isinstance(part, numbers.Real) for figure in figures_in(part)]
    return figures if isinstance(result, list) and len(figures) > 3 else figures[:1]


def plain_copy(result: Any) -> Any:
    """For JSON, or None if it holds more than numbers and texts."""
    if isinstance(result, (dict, list, tuple)) and type(result) in (dict, list, tuple):
        items = result.items() if isinstance(result, dict) else result
        parts = [plain_copy(part) for part in items]
        return None if None in parts else [type(result).__name__, parts]
    if result is None or isinstance(result, (str, int)):
        return ["plain", result]
    return ["plain", float(result)] if isinstance(result, numbers.Real) else None


def restored(copy: Any) -> Any:
    kind, parts = copy
    containers: dict[str, Any] = {"dict": dict, "list": list, "tuple": tuple}
    return parts if kind == "plain" else containers[kind](map(restored, parts))


class Observed:
    """What one call of the timer did."""

    def __init__(self, call: Call, window: Window | None, changes: dict[str, int]) -> None:
        self.work: Work = None
        self.calls = 0
        self.nested: list[tuple[Call, Any]] = []
        subjects = {name: self._watch(value) for name, value in list(callables_of(call).items())[:1]}

        def on_nested(inner: Call) -> Any:
            self.nested.append((inner, inner.timer.shorten(inner, window) if window else inner.make()))
            return self.nested[-1][1]

        started = time.perf_counter()
        with handling(on_nested):
            self.result = call.make(**changes, **subjects)
        self.seconds = time.perf_counter() - started

    def _watch(self, subject: Any) -> Any:
        def watching(*args: Any, **kwargs: Any) -> Any:
            self.calls += 1
            if self.work is None:
                self.work = functools.partial(subject, *args, **kwargs)
            return subject(*args, **kwargs)

        return (
            functools.wraps(subject)(watching) if inspect.isroutine(subject) else Watched(subject, watching)
        )


def callables_of(call: Call) -> dict[str, Any]:
    given = call.arguments.items()
    return {
        name: value
        for name, value in given
        if callable(value) and not inspect.isclass(value) and name != "self"
    }


class OwnTimer(Timer):
    """Its unit is the one in which its result agrees with a plain clock. Failing that, the clock is used."""

    counts_calls = True

    def __init__(self) -> None:
        self._latest: Observed | None = None
        self._results: dict[Any, Any] = {}

    def subject(self, call: Call) -> Any:
        return next(iter(callables_of(call).values()), None)

    def work(self, call: Call) -> Work:
        seen = self._latest
        if seen is not None and len(seen.nested) == 1:
            inner = seen.nested[0][0]
            return inner.timer.work(inner)
        return seen.work if seen else None

    def outputs(self, call: Call) -> tuple[Work, dict[str, Any]]:
        seen = self._latest
        # A known timer may be given a statement that only wraps the callable.
        if seen is not None and seen.work is None and len(seen.nested) == 1:
            inner = seen.nested[0][0]
            return inner.timer.outputs(inner)
        return seen.work if seen else None, {}

    @staticmethod
    def _file(call: Call, kind: str) -> str:
        """Both sides share what they have learnt about one piece of code."""
        code = getattr(inspect.unwrap(call.function), "__code__", None)
        constants = [one for one in code.co_consts if not inspect.iscode(one)] if code else None
        switches = [value for value in call.arguments.values() if isinstance(value, (bool, str))]
        return f"timer-{kind}-" + digest(
            code and (code.co_name, code.co_code), constants, switches if kind == "result" else None
        )

    def shorten(self, call: Call, window: Window | None) -> Any:
        reading = load(self._file(call, "reading")) or {}
        counts = {
            name: value
            for name, value in call.arguments.items()
            if REPETITIONS.fullmatch(name) and type(value) is int
        }
        # Its result may be a total, or its counts may be those that it passes on.
        if window is None or not reading.get("is_per_call"):
            counts = {}
        changes = {name: min(value, max(3, window.count(value))) for name, value in counts.items() if window}
        self._latest = Observed(call, window, changes)
        key = self._file(call, "result")
        if key not in self._results and not self._latest.nested and load(key) is None:
            save(key, plain_copy(self._latest.result))
        if not self._latest.nested:
            self._results[key] = self._latest.result
        return self._latest.result

    def read(self, call: Call, result: Any) -> list[float]:
        seen = self._latest
        assert seen is not None
        if len(seen.nested) == 1:
            inner, inner_result = seen.nested[0]
            return inner.timer.read(inner, inner_result)
        figures = figures_in(result)
        reading = load(self._file(call, "reading"))
        if reading is None:
            reading = self._find_reading(seen, figures)
            save(self._file(call, "reading"), reading)
        if reading["unit"] and figures:
            return [
                figure * reading["unit"] / (1 if reading["is_per_call"] else max(1, seen.calls))
                for figure in figures
            ]
        return [wall_seconds(seen.work) for _ in range(5)] if seen.work else [seen.seconds]

    @staticmethod
    def _find_reading(seen: Observed, figures: list[float]) -> dict[str, Any]:
        if figures and seen.work is None:
            return {
                "unit": next((unit for unit in UNITS if min(figures) * unit <= seen.seconds), None),
                "is_per_call": False,
            }
        if figures and seen.work is not None:
            most = min(wall_seconds(seen.work) for _ in range(3))
            method = find_method(seen.work)
            on_gpu = measure(seen.work, method, False) if method else None
            least = on_gpu.gpu_seconds if on_gpu else most
            # Clocks differ in what they count, and the machine may be busy with other processes' start.
            misfits = {
                (unit, calls == 1): max(
                    least * calls / (min(figures) * unit), min(figures) * unit / (most * calls)
                )
                for unit in UNITS
                for calls in (1, max(1, seen.calls))
            }
            unit, is_per_call = min(misfits, key=lambda reading: misfits[reading] * (1 if reading[1] else 2))
            if misfits[unit, is_per_call] < 5:
                return {"unit": unit, "is_per_call": is_per_call}
        return {"unit": None, "is_per_call": False}

    def stand_in(self, call: Call, seconds: float) -> Any:
        key = self._file(call, "result")
        if key in self._results:
            return self._results[key]
        copy = load(key)
        if copy is not None:
            return restored(copy)
        # One that calls a known timer takes no time. Any other has to run, to show the form of its result.
        nested: list[Call] = []

        def on_nested(inner: Call) -> Any:
            nested.append(inner)
            return inner.timer.stand_in(inner, seconds)

        with handling(on_nested):
            result = call.make()
        if not nested:
            self._results[key] = result
        return result
