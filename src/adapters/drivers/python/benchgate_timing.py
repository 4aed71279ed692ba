"""Makes one timer call as a round wants it, and adds what benchgate measures itself."""

from __future__ import annotations

import contextlib
import math
import statistics
from typing import Any, Callable, NamedTuple

import benchgate_gpu as gpu
from benchgate_capture import Capture
from benchgate_known_timers import Call, Timeit, Torch, Window
from benchgate_link import Fields
from benchgate_memory import peak_fields_of
from benchgate_own_timers import OwnTimer
from benchgate_seeds import reseed
from benchgate_tracing import IS_WATCHED, restart_part

MEASURING_SECONDS = 0.01
WARMING_SECONDS = 0.002
# The host's clock also counts each pause of the process, which a longer window evens out.
HOST_FACTOR = 3
# A timer reads the launching, and not the kernels, once that takes about as long as they do.
LAUNCH_BOUND_SHARE = 0.8


class Timed(NamedTuple):
    result: Any
    # Of one call of the timed code.
    seconds: list[float]


def make_as_it_is(call: Call) -> Timed:
    result = call.timer.shorten(call, None) if isinstance(call.timer, OwnTimer) else call.make()
    return Timed(result, call.timer.read(call, result))


def make_within(call: Call, window: Window) -> Timed:
    result = call.timer.shorten(call, window)
    return Timed(result, call.timer.read(call, result))


def make_briefly(call: Call) -> Timed:
    """Enough to compile, load and tune its kernels."""
    return make_within(call, Window(0, 0, 1))


def capture_call(call: Call, capture: Capture) -> None:
    # The timer will meet the same error, and report it.
    with contextlib.suppress(Exception):
        work, roots = call.timer.outputs(call)
        if work:
            capture.call(work, roots)


def warm_up_and_capture(call: Call, capture: Capture) -> Timed:
    """The outputs are those of the first call, since what is changed in place may depend on their number."""
    if not isinstance(call.timer, OwnTimer):
        capture_call(call, capture)
        return make_briefly(call)
    # Only the timer's own calls show which arguments the callable takes.
    timed = make_briefly(call)
    again = Capture()
    for one in (capture, again):
        reseed("own timer")
        capture_call(call, one)
    if any(role == "changed" for role, _ in again.parts.values()):
        capture.obstacle = "each call changes its arrays anew"
    return timed


def make_shortened(call: Call, warming: float, expected_seconds: float | None, window: float | None) -> Timed:
    timer = call.timer
    measuring = window or MEASURING_SECONDS * (HOST_FACTOR if timer.counts_calls else 1)
    if timer.counts_calls and not isinstance(timer, OwnTimer):
        calls = call.arguments.get("number", math.inf) * call.arguments.get("repeat", 1)
        if calls == 1:
            return make_as_it_is(call)
        # The first call may compile or load something, whose weight would depend on how many calls follow.
        first = statistics.median(make_briefly(call).seconds)
        # A callable may not bear more calls than its script makes.
        expected_seconds = max(min(first, expected_seconds or first), measuring / (calls - 1))
    return make_within(call, Window(measuring, warming, max(1e-8, expected_seconds or 1e-4)))


def needs_window(call: Call) -> bool:
    """The other timers read the GPU's own clock."""
    return isinstance(call.timer, (OwnTimer, Timeit, Torch))


def find_gpu_method(call: Call) -> str | None:
    work = call.timer.work(call)
    try:
        return gpu.find_method(work) if work else None
    except Exception:
        # A callable may not bear more calls than its script makes.
        return None


def clock_fields(work: Callable[[], object], method: str | None, flushes: bool) -> Fields:
    if not method:
        return {"own_clocks": [gpu.seconds_for_each_call(work)]}
    sample = gpu.measure(work, method, flushes)
    if sample is None:
        return {}
    return {
        "gpu_time": sample.gpu_seconds,
        "one_stream": method == "one stream",
        "launch_bound": sample.launch_seconds > LAUNCH_BOUND_SHARE * sample.gpu_seconds,
        "own_clocks": [sample.gpu_seconds, sample.gpu_seconds + sample.launch_seconds],
    }


def own_fields(call: Call, method: str | None) -> Fields:
    """What benchgate measures itself, after the timer has. A row's trace holds only these calls."""
    work = call.timer.work(call)
    if not work:
        return {}
    fields: Fields = {}
    # A callable may not bear more calls than its script makes. One that has a method has shown that it does.
    with contextlib.suppress(*(() if method else (Exception,))):
        fields.update(peak_fields_of(work))
        restart_part()
        fields.update(clock_fields(work, method, call.timer.flushes_cache))
        if IS_WATCHED and method != "one stream":
            restart_part()
            for _ in range(5):
                work()
            gpu.wait_for_gpu()
    return fields


def common_method(methods: list[str | None]) -> str | None:
    """For the sides that have the row. A time that only one of them can give would compare nothing."""
    return (
        None if not methods or None in methods else "all streams" if "all streams" in methods else methods[0]
    )
