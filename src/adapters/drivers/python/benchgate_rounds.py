"""Serves benchgate's requests from a process that has imported the project, and has not started the GPU.

The process waits on a pipe. For each request it forks a child, which measures and writes a line for each row.
"""

from __future__ import annotations

import contextlib
import glob
import importlib
import json
import os
import re
import signal
import sys
import time
import traceback
from typing import Any, Callable, Dict, NoReturn, Sequence

Fields = Dict[str, Any]

# Taken out of the environment, so that a Python which a benchmark starts does not answer too.
INBOX = os.environ.pop("BENCHGATE_INBOX", "")
OUTBOX = os.environ.pop("BENCHGATE_OUTBOX", "")
EVENTS = os.path.join(OUTBOX, "events")

SERVED = os.path.join(OUTBOX, "served")
if OUTBOX and os.path.exists(SERVED):
    # A wrapper has started the harness once more, and benchgate has stopped listening.
    os.rename(SERVED, os.path.join(OUTBOX, "second"))

# A process's first benchmark is about 10% noisier than the rest, unless it has run for a while.
FIRST_WARM_UP_SECONDS = 0.05
STICKY_ERRORS = r"(?i)illegal|misaligned|device-side assert|launch.fail"


class Skip(Exception):
    """The benchmark chose not to run."""


class Failure(Exception):
    """The harness has worded this failure, and has printed its details."""


def leave(code: int) -> NoReturn:
    """Without Python's shutdown, which takes PyTorch a second."""
    sys.stdout.flush()
    sys.stderr.flush()
    if "BENCHGATE_TRACE_FOLDER" in os.environ:
        # Leaving in this way skips the tracer's exit handler.
        with contextlib.suppress(ImportError, OSError, KeyError, AttributeError):
            importlib.import_module("ctypes").CDLL(
                os.environ["CUDA_INJECTION64_PATH"]
            ).benchgate_finish_trace()
    os._exit(code)


def has_started_gpu() -> bool:
    devices = ("/dev/nvidia-uvm", "/dev/kfd", "/dev/dxg")
    return any(os.path.realpath(link).startswith(devices) for link in glob.glob("/proc/self/fd/*"))


def fork_obstacle() -> str:
    """What importing has started that a forked child could not use."""
    if has_started_gpu():
        return "the GPU"
    # OpenBLAS, which NumPy loads, ends its threads at a fork and starts them again when they are needed.
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    for _ in range(20):
        if count_threads() == 1:
            return ""
        time.sleep(0.01)
    return "threads"


def count_threads() -> int:
    count = 0
    for path in glob.glob("/proc/self/task/*/comm"):
        try:
            with open(path, encoding="utf-8", errors="replace") as name:
                # jemalloc, which pandas loads, looks after its own across a fork.
                count += not name.read().startswith("jemalloc")
        except OSError:
            continue
    return count


def forget_tuning() -> None:
    """A stored choice of an autotuner would be the same lucky or unlucky one in every round."""
    for variable in ("TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR"):
        for folder, _, names in os.walk(os.environ.get(variable, "")):
            for name in names:
                if name.endswith((".autotune.json", ".best_config")):
                    os.remove(os.path.join(folder, name))


def set_defaults(function: Any, **values: float) -> None:
    """Changes the function itself, so that every name for it sees this. A caller's own values win."""
    function = getattr(function, "__wrapped__", function)
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    function.__defaults__ = tuple(values.get(name, default) for name, default in zip(names, defaults))


def robust_mean(samples: Sequence[float]) -> float:
    """Without the highest and the lowest fifth. A median would jump when samples have two speeds."""
    cut = len(samples) // 5
    middle = sorted(samples)[cut : len(samples) - cut]
    return sum(middle) / len(middle)


def time_fields(seconds: Sequence[float]) -> Fields:
    ordered = sorted(seconds)
    median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    times = {"median_time": median, "min_time": ordered[0], "mean_time": sum(ordered) / len(ordered)}
    counters = {name: 1e9 * value for name, value in times.items()}
    return {"value": robust_mean(ordered), "mean": times["mean_time"], "unit": "s", "counters": counters}


class Rows:
    """One child's part of a request."""

    def __init__(self, request: Fields, answered: set[str], is_forked: bool) -> None:
        self.is_listing: bool = request["purpose"] == "list"
        self.is_warm_up: bool = request["purpose"] == "warm up"
        self.is_short: bool = request["short"]
        self.is_forked = is_forked
        self.is_first = True
        self._shared_seconds = 0.0
        self._names = None if request["names"] is None else set(request["names"])
        self._answered = answered
        self._uses: dict[str, int] = {}

    def distinct(self, name: str) -> str:
        self._uses[name] = self._uses.get(name, 0) + 1
        return name if self._uses[name] == 1 else f"{name} #{self._uses[name]}"

    def wants(self, name: str) -> bool:
        return name not in self._answered and (self._names is None or name in self._names)

    def warm_up_seconds(self, usual: float) -> float:
        return 0 if self.is_warm_up else max(usual, FIRST_WARM_UP_SECONDS if self.is_first else 0)

    def report_module(self, name: str, status: str, message: str) -> None:
        """For a file that could not be imported. It stands for the rows that have its name as an alias."""
        if name not in self._answered:
            self._write({"name": name, "status": status, "message": message})

    def measure(self, row: Fields, work: Callable[[], Fields | None]) -> None:
        """`work` gives the row's figures, or nothing if it turns out to be no benchmark."""
        if self.is_listing:
            return self._write({**row, "status": "skipped"})
        self._shorten_do_bench()
        self._write({"running": row})
        started = time.perf_counter()
        self._shared_seconds = 0.0
        try:
            figures = work()
            outcome = {"status": "absent"} if figures is None else {"status": "ok", **figures}
        except Skip as reason:
            outcome = {"status": "skipped", "message": str(reason)}
        except Failure as reason:
            outcome = {"status": "failed", "message": str(reason)}
        except Exception as error:
            traceback.print_exc()
            outcome = {"status": "failed", "message": describe(error)}
        self._write({**row, **outcome, "cost": time.perf_counter() - started - self._shared_seconds})
        self.is_first = False
        # After some errors, every later call to the GPU fails too.
        if outcome["status"] == "failed" and has_started_gpu():
            self.start_afresh()
            if re.search(STICKY_ERRORS, outcome["message"]):
                # It cannot fork, so benchgate must treat this as a crash.
                leave(1)

    def charge_to_all(self, seconds: float) -> None:
        """For work that the row under way happens to wait for, and that every row needs."""
        self._shared_seconds += seconds

    def start_afresh(self) -> None:
        """Leaves the remaining rows to a new child, if there can be one."""
        if self.is_forked:
            self._write({"again": True})
            leave(0)

    def _shorten_do_bench(self) -> None:
        testing = sys.modules.get("triton.testing")
        if testing is None or not (self.is_short or self.is_warm_up):
            return
        milliseconds = 0.1 if self.is_warm_up else 10
        set_defaults(testing.do_bench, warmup=1000 * self.warm_up_seconds(0.002), rep=milliseconds)
        if hasattr(testing, "do_bench_cudagraph"):
            # It replays its graph ten times.
            set_defaults(testing.do_bench_cudagraph, rep=max(1, milliseconds / 10))

    def _write(self, event: Fields) -> None:
        with open(EVENTS, "a", encoding="utf-8") as events:
            events.write(json.dumps(event) + "\n")


def describe(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    # Triton's compiler shows the source first, and the complaint last.
    line = lines[-1 if "Compil" in type(error).__name__ else 0] if lines else ""
    return type(error).__name__ + (f": {line}" if line else "")


def run_guarded(run: Callable[[Rows], None], rows: Rows) -> int:
    try:
        run(rows)
    except SystemExit as request:
        if isinstance(request.code, str):
            print(request.code, file=sys.stderr)
        return request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def run_in_child(run: Callable[[Rows], None], rows: Rows) -> int:
    """The exit code, as a shell would give it."""
    sys.stdout.flush()
    sys.stderr.flush()
    child = os.fork()
    if child == 0:
        leave(run_guarded(run, rows))
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return 128 - code if code < 0 else code


def take_events() -> list[Fields]:
    if not os.path.exists(EVENTS):
        return []
    with open(EVENTS, encoding="utf-8") as lines:
        events = [json.loads(line) for line in lines]
    os.remove(EVENTS)
    return events


def answer(run: Callable[[Rows], None], request: Fields, can_fork: bool) -> list[Fields]:
    """Ends this process if the program fails outside every benchmark."""
    forget_tuning()
    found: list[Fields] = []
    while True:
        rows = Rows(request, {row["name"] for row in found}, can_fork)
        code = run_in_child(run, rows) if can_fork else run_guarded(run, rows)
        events = take_events()
        found += [event for event in events if "name" in event]
        last = events[-1] if events else {}
        if "running" in last and can_fork:
            how = (
                f"crashed ({signal.strsignal(code - 128)})"
                if 128 < code < 160
                else f"exited with code {code}"
            )
            found.append({**last["running"], "status": "failed", "message": "its process " + how})
        elif code != 0:
            leave(code)
        elif "again" not in last:
            return [row for row in found if row["status"] != "absent"]


def post(name: str, text: str) -> None:
    with open(os.path.join(OUTBOX, "draft"), "w", encoding="utf-8") as draft:
        draft.write(text)
    os.rename(draft.name, os.path.join(OUTBOX, name))


def serve(run: Callable[[Rows], None]) -> NoReturn:
    obstacle = fork_obstacle()
    # Opened so that it cannot wait for a benchgate that has already gone.
    bell = os.open(os.path.join(INBOX, "bell"), os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(bell, True)
    post("served", "")
    post("ready", obstacle)
    while os.read(bell, 1):
        with open(os.path.join(INBOX, "request"), encoding="utf-8") as request:
            post("answer", json.dumps({"rows": answer(run, json.load(request), not obstacle)}))
        if obstacle:
            break
    leave(0)
