"""Serves benchgate's requests from a process that has imported the project, and has not started the GPU.

The process waits on a pipe. For each request it forks a child, which measures and writes a line for each row.
"""

from __future__ import annotations

import glob
import json
import os
import re
import signal
import sys
import time
import traceback
from typing import Any, Callable, NoReturn, Sequence

import benchgate_outputs as outputs
from benchgate_capture import Capture
from benchgate_commons import SIDE, digest, turns
from benchgate_facts import new_facts
from benchgate_gpu import give_back_memory, has_started_gpu
from benchgate_inductor import steer_inductor
from benchgate_known_timers import TRITON_TIMERS, Call
from benchgate_link import OUTBOX, Fields, Link, leave, post_answer, post_status
from benchgate_memory import peak_fields, reset_peak
from benchgate_samples import robust_mean
from benchgate_seeds import START, reseed, seed_from_now_on
from benchgate_timing import WARMING_SECONDS, make_as_it_is, make_shortened, needs_window, warm_up_and_capture
from benchgate_tracing import begin_part
from benchgate_tuning import steer_autotuners
from benchgate_wrapping import handling, wrap_when_imported

EVENTS = os.path.join(OUTBOX, "events")

turns.work()
seed_from_now_on()
steer_autotuners()
steer_inductor()
for timer_name, triton_timer in TRITON_TIMERS.items():
    wrap_when_imported(timer_name, triton_timer)

# A process's first benchmark is about 10% noisier than the rest, unless it has run for a while.
FIRST_WARM_UP_SECONDS = 0.05
STICKY_ERRORS = r"(?i)illegal|misaligned|device-side assert|launch.fail"
# In a requested name, it stands for an address, which is another in each process.
ADDRESS_MARK = "\N{HORIZONTAL ELLIPSIS}"


class Skip(Exception):
    """The benchmark chose not to run."""


class Failure(Exception):
    """The harness has worded this failure, and has printed its details."""


def can_fork() -> bool:
    """A forked child could use neither the GPU nor the threads that importing has started."""
    if has_started_gpu():
        return False
    # OpenBLAS, which NumPy loads, ends its threads at a fork and starts them again when they are needed.
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    for _ in range(20):
        if count_threads() == 1:
            return True
        time.sleep(0.01)
    return False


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


def time_fields(seconds: Sequence[float]) -> Fields:
    ordered = sorted(seconds)
    median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    times = {"median_time": median, "min_time": ordered[0], "mean_time": sum(ordered) / len(ordered)}
    counters = {name: 1e9 * value for name, value in times.items()}
    return {"value": robust_mean(ordered), "mean": times["mean_time"], "unit": "s", "counters": counters}


def filter_expression(pattern: str) -> str:
    """The regular expression for a --filter."""
    wildcards = {"*": ".*", "?": "."}
    return "".join(
        wildcards.get(part, re.escape(part[-1])) for part in re.findall(r"\\?.", pattern, re.DOTALL)
    )


class Rows:
    """One child's part of a request."""

    def __init__(self, request: Fields, answered: set[str], is_forked: bool) -> None:
        self.request = request
        self.is_listing: bool = request["purpose"] == "list"
        # A second warm-up, of the rows whose outputs were not identical on the two sides.
        self.is_comparing: bool = request["purpose"] == "compare"
        self.is_warm_up: bool = request["purpose"] == "warm up" or self.is_comparing
        self.is_short: bool = request["short"]
        # In seconds, for the longer window that a shortened row also gets.
        self.window: float | None = request["window"]
        self.is_forked = is_forked
        self.is_first = True
        self.shortens_timers = True
        self._shared_seconds = 0.0
        self._names = None if request["names"] is None else set(request["names"])
        self._names_with_addresses = [
            re.compile(".*".join(map(re.escape, name.split(ADDRESS_MARK))), re.DOTALL)
            for name in self._names or ()
            if ADDRESS_MARK in name
        ]
        self._filters = [
            re.compile(pattern, re.DOTALL) for pattern in map(filter_expression, request["filters"])
        ]
        self._answered = answered
        # The timer calls that the row under way has made.
        self.calls: list[Call] = []
        self._uses: dict[str, int] = {}
        # The outputs of the row under way, in a warm-up.
        self.capture = Capture()
        self._doubted: list[str] = []
        self.records: outputs.Records = outputs.filed_record
        self.keep_record: Callable[[str, str, Fields | None], None] = outputs.file_record

    def distinct(self, name: str) -> str:
        self._uses[name] = self._uses.get(name, 0) + 1
        return name if self._uses[name] == 1 else f"{name} #{self._uses[name]}"

    def wants(self, name: str) -> bool:
        is_selected = (
            name in self._names or any(pattern.fullmatch(name) for pattern in self._names_with_addresses)
            if self._names is not None
            else not self._filters or any(pattern.fullmatch(name) for pattern in self._filters)
        )
        if self.is_comparing and not outputs.are_unequal(outputs.both_records(self.records, name)):
            return False
        return is_selected and name not in self._answered

    def warm_up_seconds(self, usual: float) -> float:
        return 0 if self.is_warm_up else max(usual, FIRST_WARM_UP_SECONDS if self.is_first else 0)

    def report_module(self, name: str, status: str, message: str, **more: Any) -> None:
        """For a file that could not be imported. It stands for the rows that have its name as an alias."""
        if name not in self._answered:
            self._write({"name": name, "status": status, "message": message, **more})

    def measure(self, row: Fields, work: Callable[[], Fields | None]) -> None:
        """`work` gives the row's figures, or nothing if it turns out to be no benchmark."""
        if self.is_listing:
            return self._write({**row, "status": "skipped"})
        if self.is_warm_up:
            doing = "comparing the outputs of " if self.is_comparing else "compiling and warming up "
            post_status(doing + row["name"])
        if self.is_comparing:
            self._doubted = outputs.doubted_labels(outputs.both_records(self.records, row["name"]))
        self._write({"running": row})
        started = time.perf_counter()
        self._shared_seconds = 0.0
        begin_part(digest(row["name"]))
        outcome: Fields = {**self.attempt(work), "trace": digest(row["name"])}
        begin_part("")
        outcome["cost"] = time.perf_counter() - started - self._shared_seconds
        about_outputs = self._handle_outputs(row["name"], outcome.pop("record", None))
        self._write({**row, **outcome, **about_outputs})
        self.is_first = False
        # After some errors, every later call to the GPU fails too.
        if outcome["status"] == "failed" and has_started_gpu() and not outcome.get("ran_elsewhere"):
            self._start_afresh()
            if re.search(STICKY_ERRORS, outcome["message"]):
                # It cannot fork, so benchgate must treat this as a crash.
                leave(1)

    def _handle_outputs(self, name: str, record: Fields | None) -> Fields:
        if self.is_comparing:
            outputs.compare_and_file(self.records, name, record)
        elif self.is_warm_up:
            self.keep_record(SIDE, name, record)
            return {"outputs_digest": record["digest"] if record else ""}
        elif SIDE == "previous":
            return {"outputs": outputs.finding_for(self.records, name)}
        return {}

    def attempt(self, work: Callable[[], Fields | None]) -> Fields:
        """The status that `work` ends in, with its figures or its message."""
        self.calls = []
        self.capture = Capture(self._doubted)
        reseed("row")
        reset_peak()
        try:
            with handling(self._on_timer_call if self.shortens_timers else None):
                figures = work()
        except Skip as reason:
            return {"status": "skipped", "message": str(reason)}
        except Failure as reason:
            return {"status": "failed", "message": str(reason)}
        except Exception as error:
            traceback.print_exc()
            return {"status": "failed", "message": describe(error)}
        if figures is None:
            return {"status": "absent"}
        if self.capture.calls:
            figures["record"] = self.capture.store(
                outputs.file_of(outputs.AGAIN if self.is_comparing else SIDE)
            )
        needs = any(map(needs_window, self.calls))
        return {"status": "ok", "needs_window": needs, **peak_fields(), **new_facts(), **figures}

    def charge_to_all(self, seconds: float) -> None:
        """For work that the row under way happens to wait for, and that every row needs."""
        self._shared_seconds += seconds

    def _start_afresh(self) -> None:
        """Leaves the remaining rows to a new child, if there can be one."""
        if self.is_forked:
            self._write({"again": True})
            leave(0)

    def _on_timer_call(self, call: Call) -> Any:
        self.calls.append(call)
        if self.is_warm_up:
            timed = warm_up_and_capture(call, self.capture)
        elif self.is_short:
            timed = make_shortened(call, self.warm_up_seconds(WARMING_SECONDS), None, self.window)
        else:
            timed = make_as_it_is(call)
        reseed(f"after call {len(self.calls)} of a row")
        return timed.result

    def _write(self, event: Fields) -> None:
        with open(EVENTS, "a", encoding="utf-8") as events:
            events.write(json.dumps(event) + "\n")


def describe(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    # Triton's compiler shows the source first, and the complaint last.
    line = lines[-1 if "Compil" in type(error).__name__ else 0] if lines else ""
    return type(error).__name__ + (f": {line}" if line else "")


def describe_exit(code: int) -> str:
    """For an exit code as a shell or as Python gives it."""
    number = code - 128 if 128 < code < 160 else -code
    return "its process " + (
        f"crashed ({signal.strsignal(number)})" if number > 0 else f"exited with code {code}"
    )


def run_guarded(run: Callable[[Rows], None], rows: Rows) -> int:
    turns.work()
    # Python seeds a forked child anew.
    reseed(START)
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


def answer(run: Callable[[Rows], None], request: Fields, forks: bool) -> list[Fields]:
    """Ends this process if the program fails outside every benchmark."""
    found: list[Fields] = []
    while True:
        rows = Rows(request, {row["name"] for row in found}, forks)
        code = run_in_child(run, rows) if forks else run_guarded(run, rows)
        events = take_events()
        found += [event for event in events if "name" in event]
        last = events[-1] if events else {}
        if "running" in last and forks:
            found.append({**last["running"], "status": "failed", "message": describe_exit(code)})
        elif code != 0:
            leave(code)
        elif "again" not in last:
            return [row for row in found if row["status"] != "absent"]


def serve(run: Callable[[Rows], None]) -> NoReturn:
    forks = can_fork()
    link = Link({"forks": forks, **give_back_memory()})
    while True:
        post_answer({"rows": answer(run, link.next_request(), forks)})
        if not forks:
            leave(0)
