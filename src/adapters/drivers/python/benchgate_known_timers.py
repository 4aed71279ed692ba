"""The timers that benchgate knows: how to shorten each, read its result, and stand in for it."""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
import timeit
from typing import Any, Callable, NamedTuple, Optional, Sequence

Work = Optional[Callable[[], object]]


class Window(NamedTuple):
    """How long a shortened call should take, in seconds."""

    measuring: float
    warming: float
    # What one call of the timed code is expected to take.
    per_call: float

    def count(self, most: int, seconds: float | None = None) -> int:
        return min(most, max(1, int((self.measuring if seconds is None else seconds) / self.per_call)))


class Call:
    """One call of a timer function."""

    def __init__(self, timer: Timer, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        self.timer, self.function = timer, function
        self._bound = inspect.signature(function).bind(*args, **kwargs)
        self._bound.apply_defaults()
        self.arguments = self._bound.arguments

    def first(self) -> Any:
        return next(iter(self.arguments.values()))

    def make(self, **changes: Any) -> Any:
        """Changes to arguments that this version of the timer lacks are left out."""
        known = {name: changes.get(name, value) for name, value in self.arguments.items()}
        changed = inspect.BoundArguments(self._bound.signature, known)  # type: ignore[arg-type]
        return self.function(*changed.args, **changed.kwargs)

    def at_most(self, **limits: float) -> dict[str, float]:
        given = {name: self.arguments.get(name) for name in limits}
        return {name: min(value, limits[name]) for name, value in given.items() if value is not None}


class Timer:
    # Whether it empties the GPU's cache before each call, as `gpu_time` then does too.
    flushes_cache = False
    # Whether it is told how many calls to make, and not how long to take.
    counts_calls = False

    def subject(self, call: Call) -> Any:
        """The callable or statement that it times."""
        return call.first()

    def work(self, call: Call) -> Work:
        """Makes one call of that."""
        subject = self.subject(call)
        return subject if callable(subject) else None

    def outputs(self, call: Call) -> tuple[Work, dict[str, Any]]:
        """What gives the subject's result, and variables of its own that this does not lead to."""
        return self.work(call), {"grad_to_none": call.arguments.get("grad_to_none")}

    def shorten(self, call: Call, window: Window) -> Any:
        """Makes the call in less time. The result means what it would have meant."""
        raise NotImplementedError

    def read(self, call: Call, result: Any) -> list[float]:
        """The seconds that one call of the subject took: each sample, or else the timer's summary."""
        raise NotImplementedError

    def can_stand_in(self, call: Call) -> bool:
        return True

    def stand_in(self, call: Call, seconds: float) -> Any:
        """What it would return if the subject took that long."""
        raise NotImplementedError


class DoBench(Timer):
    """Triton's two, and TileLang's copy."""

    def __init__(self, replays: int = 1) -> None:
        self.replays, self.flushes_cache = replays, replays == 1

    def shorten(self, call: Call, window: Window) -> Any:
        limits = call.at_most(
            warmup=1000 * window.warming, rep=max(0.1, 1000 * window.measuring / self.replays)
        )
        counts = call.at_most(_n_warmup=window.count(1000, window.warming), _n_repeat=window.count(1000))
        return call.make(**limits, **counts)

    def read(self, call: Call, result: Any) -> list[float]:
        times = [float(one) / 1000 for one in (result if isinstance(result, (list, tuple)) else [result])]
        quantiles = call.arguments.get("quantiles")
        if quantiles is None or len(quantiles) != len(times):
            return times
        distances = [abs(float(quantile) - 0.5) for quantile in quantiles]
        return [times[distances.index(min(distances))]]

    def stand_in(self, call: Call, seconds: float) -> Any:
        quantiles = call.arguments.get("quantiles")
        if quantiles is not None and call.arguments.get("backend") != "cupti":
            return [1000 * seconds] * len(quantiles) if len(quantiles) > 1 else 1000 * seconds
        return [1000 * seconds] * 10 if call.arguments.get("return_mode") == "all" else 1000 * seconds


class FlashInfer(Timer):
    flushes_cache = True

    def work(self, call: Call) -> Work:
        given = call.arguments
        return functools.partial(
            call.first(), *(given.get("input_args") or ()), **(given.get("input_kwargs") or {})
        )

    def shorten(self, call: Call, window: Window) -> Any:
        return call.make(
            **call.at_most(
                dry_run_time_ms=max(1, round(1000 * window.warming)),
                repeat_time_ms=max(1, round(1000 * window.measuring)),
                dry_run_iters=window.count(10, window.warming),
                repeat_iters=max(3, window.count(100)),
            )
        )

    def read(self, call: Call, result: Any) -> list[float]:
        return [float(one) / 1000 for one in result]

    def stand_in(self, call: Call, seconds: float) -> Any:
        return [1000 * seconds] * (call.arguments.get("repeat_iters") or 10)


class DeepGemm(Timer):
    flushes_cache = True

    def shorten(self, call: Call, window: Window) -> Any:
        # It spends milliseconds on emptying the cache before each call.
        return call.make(**call.at_most(num_warmups=2, num_tests=max(2, window.count(8))))

    def read(self, call: Call, result: Any) -> list[float]:
        return [float(sum(result) if isinstance(result, tuple) else result)]

    def stand_in(self, call: Call, seconds: float) -> Any:
        names = call.arguments.get("kernel_names")
        return (seconds / len(names),) * len(names) if isinstance(names, tuple) else seconds


class CuPy(Timer):
    counts_calls = True

    def work(self, call: Call) -> Work:
        return functools.partial(call.first(), *call.arguments["args"], **call.arguments["kwargs"])

    def shorten(self, call: Call, window: Window) -> Any:
        return call.make(
            **call.at_most(n_warmup=window.count(10, window.warming), n_repeat=window.count(1000))
        )

    def read(self, call: Call, result: Any) -> list[float]:
        return [float(max(devices)) for devices in zip(*result.gpu_times)]

    def stand_in(self, call: Call, seconds: float) -> Any:
        devices = call.arguments.get("devices") or (0,)
        times = importlib.import_module("numpy").full((1 + len(devices), 10), seconds)
        name = call.arguments.get("name") or getattr(call.first(), "__name__", "")
        return call.function.__globals__["_PerfCaseResult"](name, times, devices=devices)


def work_of(timer: Any, number: int | None) -> Work:
    """For a timeit.Timer. A statement cannot run without its set-up, which must not be timed with it."""
    statement, setup = getattr(timer, "_benchgate_code", (None, None))
    lines = [part.strip() for line in str(setup).splitlines() for part in line.split(";")]
    only_imports = all(line in ("", "pass") or line.startswith(("import ", "from ")) for line in lines)
    if callable(statement):
        # If each call has its own set-up, a second one may find its work done.
        return statement if only_imports or number != 1 else None
    return (lambda: timer.inner(iter([None]), float)) if only_imports else None


def outputs_of(timer: Any) -> tuple[Work, dict[str, Any]]:
    """For a timeit.Timer, whose own loop drops the statement's value."""
    statement, setup = timer._benchgate_code
    variables = dict(timer.inner.__globals__)
    if callable(setup):
        setup()
    else:
        exec(setup, variables)
    if callable(statement):
        return statement, {}
    try:
        code = compile(statement.strip(), "<timeit>", "eval")
    except SyntaxError:
        code = compile(statement, "<timeit>", "exec")
    used = {name: variables.get(name) for name in code.co_names}
    # Bound in this way, the script's other variables do not count as the statement's.
    return functools.partial(eval, code, variables).__call__, used


class Timeit(Timer):
    """The methods of timeit.Timer, which the module's functions call."""

    counts_calls = True
    most_repeats = 5

    def subject(self, call: Call) -> Any:
        return getattr(call.first(), "_benchgate_code", (None,))[0]

    def work(self, call: Call) -> Work:
        return work_of(call.first(), call.arguments.get("number"))

    def outputs(self, call: Call) -> tuple[Work, dict[str, Any]]:
        return outputs_of(call.first())

    def shorten(self, call: Call, window: Window) -> Any:
        if "number" not in call.arguments:
            count = window.count(10**6)
            return count, call.first().timeit(count)
        number, wanted = call.arguments["number"], call.arguments.get("repeat", 1)
        repeats = min(wanted, max(2, window.count(self.most_repeats)))
        count = window.count(number, window.measuring / max(1, repeats))
        result = call.make(number=count, repeat=repeats)
        scale = number / max(1, count)
        return (
            [result[i % repeats] * scale for i in range(wanted)]
            if "repeat" in call.arguments
            else result * scale
        )

    def read(self, call: Call, result: Any) -> list[float]:
        if "number" not in call.arguments:
            return [result[1] / result[0]]
        return [
            total / call.arguments["number"] for total in (result if "repeat" in call.arguments else [result])
        ]

    def stand_in(self, call: Call, seconds: float) -> Any:
        if "number" not in call.arguments:
            return 1, seconds
        total = seconds * call.arguments["number"]
        return [total] * call.arguments["repeat"] if "repeat" in call.arguments else total


class Torch(Timer):
    """The methods of torch.utils.benchmark.Timer, whose results are all for one call."""

    counts_calls = True

    def subject(self, call: Call) -> Any:
        return call.first()._task_spec.stmt

    def work(self, call: Call) -> Work:
        return work_of(call.first()._timer, call.arguments.get("number"))

    def outputs(self, call: Call) -> tuple[Work, dict[str, Any]]:
        return outputs_of(call.first()._timer)

    def shorten(self, call: Call, window: Window) -> Any:
        if "number" in call.arguments:
            return call.make(number=window.count(call.arguments["number"]))
        # The other methods spend longer on choosing a block's size than a round has.
        blocks = [
            call.first().timeit(window.count(10**6, window.measuring / 3)) for _ in range(window.count(3))
        ]
        return self.measurement(call, blocks[0].number_per_run, [block.raw_times[0] for block in blocks])

    def read(self, call: Call, result: Any) -> list[float]:
        return list(result.times)

    def stand_in(self, call: Call, seconds: float) -> Any:
        return self.measurement(call, 1, [seconds])

    @staticmethod
    def measurement(call: Call, number: int, times: list[float]) -> Any:
        common = sys.modules["torch.utils.benchmark.utils.common"]
        return common.Measurement(number_per_run=number, raw_times=times, task_spec=call.first()._task_spec)


def remember_timeit_code() -> None:
    """timeit.Timer keeps only a function that it compiles from its statement and its set-up."""
    original = timeit.Timer.__init__

    @functools.wraps(original)
    def remembering(self: Any, stmt: Any = "pass", setup: Any = "pass", *args: Any, **kwargs: Any) -> None:
        original(self, stmt, setup, *args, **kwargs)
        self._benchgate_code = stmt, setup

    setattr(timeit.Timer, "__init__", remembering)


TRITON_TIMERS: dict[str, Timer] = {
    "triton.testing.do_bench": DoBench(),
    "triton.testing.do_bench_cudagraph": DoBench(replays=10),
}

# Each under the module that defines it, so that it is wrapped before another module takes it by name.
KNOWN_TIMERS: dict[str, Timer] = {
    **TRITON_TIMERS,
    **{f"timeit.Timer.{method}": Timeit() for method in ("timeit", "repeat", "autorange")},
    **{
        f"torch.utils.benchmark.utils.timer.Timer.{method}": Torch()
        for method in ("timeit", "blocked_autorange", "adaptive_autorange")
    },
    "cupyx.profiler._time.benchmark": CuPy(),
    "tilelang.profiler.bench.do_bench": DoBench(),
    **{
        f"flashinfer.testing.utils.bench_gpu_time{way}": FlashInfer()
        for way in ("", "_with_cuda_event", "_with_cudagraph", "_with_cupti")
    },
    **{f"deep_gemm.testing.bench.{name}": DeepGemm() for name in ("bench", "bench_kineto")},
}

# These call one of the above, and so can be treated as a project's own timers are.
KNOWN_HELPERS = [
    f"flash_attn.utils.benchmark.benchmark_{part}" for part in ("forward", "backward", "combined")
]
