"""A project's own timer function, of which nothing is known but what it is seen to do."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import math
import numbers
import re
import time
from typing import Any, Callable

from benchgate_commons import digest, load, save
from benchgate_gpu import find_method, measure, wall_seconds
from benchgate_known_timers import Call, Timer, Window, Work
from benchgate_wrapping import handling

# The parameters that say how often, or for how long, a timer repeats.
REPETITIONS = re.compile(r"(n_?|num_)?(iter|iteration|rep|repeat|repetition|run|test|trial)s?")
# The callables that a timer may take besides the one that it times.
SET_UPS = re.compile(r"(.*_)?(set_?up|prepare|init|reset|before|make|generate_(in|data|arg).*|factory)(_.*)?")
HELPERS = re.compile(
    rf"{SET_UPS.pattern}|(.*_)?(tear_?down|clean_?up|after|sync|synchronize|flush|clock|timer)(_.*)?"
)
# The parameters whose text only names a case, and so cannot choose the result's unit.
LABELS = re.compile(r"(.*_)?(name|label|title|desc|description|tag)")
UNITS = (1.0, 1e-3, 1e-6, 1e-9)
# About the most that watching a callable adds to each of its calls.
WATCHING_SECONDS = 5e-6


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


def identities_in(value: Any, depth: int = 3) -> set[tuple[int, type]]:
    """Of its first few parts. Floats and containers are left out, since their ids are soon used again."""
    if value is None or isinstance(value, float):
        return set()
    is_container = isinstance(value, (dict, list, tuple))
    found = set() if is_container else {(id(value), type(value))}
    members = value if is_container else getattr(value, "__dict__", {})
    for part in itertools.islice(
        members.values() if isinstance(members, dict) else members, 16 if depth else 0
    ):
        found |= identities_in(part, depth - 1)
    return found


def callables_of(call: Call) -> dict[str, Any]:
    """The one that is most likely to be timed comes first."""
    parameters = inspect.signature(call.function).parameters
    given = {
        name: value
        for name, value in call.arguments.items()
        if callable(value) and not inspect.isclass(value) and name != "self"
    }
    passed = [name for name, value in given.items() if value is not parameters[name].default] or list(given)
    return {name: given[name] for name in sorted(passed, key=lambda name: bool(HELPERS.fullmatch(name)))}


class Observed:
    """What one call of the timer did. `on_nested` makes its calls of known timers."""

    def __init__(
        self, call: Call, on_nested: Callable[[Call], Any], changes: dict[str, int], notes_outputs: bool
    ) -> None:
        self.work: Work = None
        self.calls = 0
        self.noting_seconds = 0.0
        self.nested: list[tuple[Call, Any]] = []
        # Holding the outputs themselves would take their memory. This takes time, so it is done only once.
        self._outputs: set[tuple[int, type]] | None = set() if notes_outputs else None
        subjects = {name: self._watch(value) for name, value in list(callables_of(call).items())[:1]}

        def note_nested(inner: Call) -> Any:
            self.nested.append((inner, on_nested(inner)))
            return self.nested[-1][1]

        started = time.perf_counter()
        with handling(note_nested):
            self.result = call.make(**changes, **subjects)
        self.seconds = time.perf_counter() - started
        self.returns_output = bool(self._outputs and self._outputs & identities_in(self.result, 4))
        self._outputs = None

    def _watch(self, subject: Any) -> Any:
        def watching(*args: Any, **kwargs: Any) -> Any:
            self.calls += 1
            if self.work is None:
                self.work = functools.partial(subject, *args, **kwargs)
            output = subject(*args, **kwargs)
            if self._outputs is not None:
                started = time.perf_counter()
                self._outputs |= identities_in(output)
                self.noting_seconds += time.perf_counter() - started
            return output

        return (
            functools.wraps(subject)(watching) if inspect.isroutine(subject) else Watched(subject, watching)
        )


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
        needs_set_up = any(map(SET_UPS.fullmatch, list(callables_of(call))[1:]))
        return None if needs_set_up else self._timed_work(call)

    def outputs(self, call: Call) -> tuple[Work, dict[str, Any]]:
        seen = self._latest
        # A known timer may be given a statement that only wraps the callable.
        if seen is not None and seen.work is None and len(seen.nested) == 1:
            inner = seen.nested[0][0]
            return inner.timer.outputs(inner)
        return self._timed_work(call), {}

    def _timed_work(self, call: Call) -> Work:
        """Among several callables, only the timer's result can confirm which one it times."""
        if not all(map(HELPERS.fullmatch, list(callables_of(call))[1:])):
            reading = load(self._file(call, "reading"))
            if reading and not reading["unit"]:
                return None
        return self._latest.work if self._latest else None

    @staticmethod
    def _file(call: Call, kind: str) -> str:
        """Both sides share what they have learnt about one piece of code."""
        code = getattr(inspect.unwrap(call.function), "__code__", None)
        constants = [one for one in code.co_consts if not inspect.iscode(one)] if code else None
        switches = [
            value
            for name, value in call.arguments.items()
            if isinstance(value, (bool, str))
            and not LABELS.fullmatch(name)
            and not re.search(r"\d", str(value))
        ]
        return f"timer-{kind}-" + digest(code and (code.co_name, code.co_code), constants, switches)

    def _observe(self, call: Call, on_nested: Callable[[Call], Any], changes: dict[str, int]) -> Observed:
        key = self._file(call, "result")
        is_new = load(key) is None
        seen = Observed(call, on_nested, changes, notes_outputs=is_new)
        if is_new:
            is_reusable = not seen.nested and not seen.returns_output
            copy = plain_copy(seen.result) if is_reusable else None
            save(key, {"copy": copy, "returns_output": seen.returns_output and not seen.nested})
            # The timer has timed that too, and its unit would be read from the wrong figure.
            if not seen.nested and seen.noting_seconds > seen.seconds / 2:
                seen = Observed(call, on_nested, changes, notes_outputs=False)
        if not seen.nested:
            self._results[key] = seen.result
        return seen

    def shorten(self, call: Call, window: Window | None) -> Any:
        def on_nested(inner: Call) -> Any:
            return inner.timer.shorten(inner, window) if window else inner.make()

        reading = load(self._file(call, "reading")) or {}
        # Its result may be a total, or its counts may be those that it passes on.
        is_shortened = reading.get("is_per_call") and not reading.get("needs_its_counts")
        changes = {
            name: max(3, window.count(value))
            for name, value in call.arguments.items()
            if window and is_shortened and REPETITIONS.fullmatch(name) and type(value) is int and value > 3
        }
        if changes:
            # A timer that drops its first samples, or its extremes, may be left with none.
            with contextlib.suppress(Exception):
                self._latest = self._observe(call, on_nested, changes)
                if figures_in(self._latest.result):
                    return self._latest.result
        self._latest = self._observe(call, on_nested, {})
        if changes:
            save(self._file(call, "reading"), {**reading, "needs_its_counts": True})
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
        work = self.work(call)
        return [wall_seconds(work) for _ in range(5)] if work else [seen.seconds]

    @staticmethod
    def _find_reading(seen: Observed, figures: list[float]) -> dict[str, Any]:
        if figures and seen.work is None:
            return {
                "unit": next((unit for unit in UNITS if min(figures) * unit <= seen.seconds), None),
                "is_per_call": False,
            }
        if figures and seen.work is not None:
            plain = min(wall_seconds(seen.work) for _ in range(3))
            method = find_method(seen.work)
            on_gpu = measure(seen.work, method, False) if method else None
            least, most = on_gpu.gpu_seconds if on_gpu else plain, plain + WATCHING_SECONDS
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

    def can_stand_in(self, call: Call) -> bool:
        """Another call's result would hold that call's output."""
        return not (load(self._file(call, "result")) or {}).get("returns_output")

    def stand_in(self, call: Call, seconds: float) -> Any:
        key = self._file(call, "result")
        if key in self._results:
            return self._results[key]
        if copy := (load(key) or {}).get("copy"):
            return restored(copy)
        # One that calls a known timer takes no time. Any other has to run, to show the form of its result.
        return self._observe(call, lambda inner: inner.timer.stand_in(inner, seconds), {}).result
