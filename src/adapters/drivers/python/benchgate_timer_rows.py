"""Turns each outermost timer call of a program into a row.

The process runs up to its first timer call, and waits there for its one request. The warm-up notes every
call. Later processes take the rows' names, and what to expect of them, from both sides' notes.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import statistics
from collections import Counter
from typing import Any, NoReturn

import benchgate_gpu as gpu
from benchgate_commons import OTHER_SIDE, SIDE, load, save, turns
from benchgate_known_timers import KNOWN_HELPERS, KNOWN_TIMERS, Call, remember_timeit_code
from benchgate_link import Fields, Link, leave, post, post_answer, wait_for_admission
from benchgate_names import Namer
from benchgate_own_timers import OwnTimer
from benchgate_places import describe_place, own_frames
from benchgate_rounds import Rows, take_events, time_fields
from benchgate_seeds import reseed
from benchgate_timing import (
    WARMING_SECONDS,
    Timed,
    common_method,
    find_gpu_method,
    make_as_it_is,
    make_briefly,
    make_shortened,
    needs_window,
    own_fields,
    warm_up_and_capture,
)
from benchgate_wrapping import worker_watchers, wrap_when_imported, wrapped

OWN_TIMERS = os.environ.get("BENCHGATE_TIMERS", "").split()
# What a call that is left out seems to take, if it has never been made.
PLAUSIBLE_SECONDS = 1e-3
# How many times its window the slower side may take, to make as many calls as the faster one.
MOST_OVERRUN = 4

UNKNOWN_TIMER = (
    'timers names "{}", which is no function that the script defines or can import; '
    "write it as package.module.function"
)
NO_TIMER = (
    'it called no timer that benchgate knows; name its own in timers = ["module.function"], '
    "or read what it prints with a pattern, as calls in a worker process need"
)
IN_WORKER = (
    "it calls a timer in another thread or process, where benchgate cannot measure it; "
    "make the calls in the main thread, or read what it prints with a pattern"
)
# Names in the folder that the sides share.
NEEDS_EVERY_CALL, CALLS_IN_WORKER = "needs-every-call", "calls-in-worker-" + SIDE


def wrap_timers() -> None:
    remember_timeit_code()
    for name, timer in KNOWN_TIMERS.items():
        wrap_when_imported(name, timer)
    for name in KNOWN_HELPERS + OWN_TIMERS:
        wrap_when_imported(name, OwnTimer())


def missing_timer() -> str | None:
    """A timer that the script has not needed is no mistake, as long as it exists."""
    for name in OWN_TIMERS:
        parts = name.split(".")
        for length in range(1, len(parts)):
            try:
                if name not in wrapped:
                    importlib.import_module(".".join(parts[:length]))
            except ImportError:
                break
        if name not in wrapped:
            return name
    return None


def distinct_names(namer: Namer, notes: list[Fields]) -> list[str]:
    uses: Counter[str] = Counter()
    names = []
    for name in (namer.name(note["place"]) for note in notes):
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} #{uses[name]}")
    return names


class CallNotes:
    """What the two sides' warm-ups noted."""

    def __init__(self) -> None:
        notes = {side: load("calls-" + side) or [] for side in ("previous", "current")}
        self.namer = Namer([[note["place"] for note in side] for side in notes.values() if side])
        self.sides = {side: dict(zip(distinct_names(self.namer, own), own)) for side, own in notes.items()}

    def seconds(self, name: str) -> float | None:
        seconds: float | None = self.sides[SIDE].get(name, {}).get("seconds")
        return seconds

    def common_seconds(self, name: str) -> float | None:
        """Decides how many calls both sides make. Early calls cost more, so a count of a side's own would
        turn the luck of its one warm-up into a bias of every round."""
        notes = [side.get(name, {}) for side in self.sides.values()]
        times: list[float] = [note["seconds"] for note in notes if "seconds" in note]
        return max(min(times), max(times) / MOST_OVERRUN) if times else None

    def record(self, side: str, name: str) -> Fields | None:
        record: Fields | None = self.sides[side].get(name, {}).get("outputs")
        return record

    def gpu_method(self, name: str) -> str | None:
        notes = [side.get(name, {}) for side in self.sides.values()]
        return common_method([note["gpu"] for note in notes if "gpu" in note])


class TimerRows:
    def __init__(self) -> None:
        self._rows: Rows | None = None
        self._request: Fields = {}
        self._known = CallNotes()
        self._notes: list[Fields] = []
        self._left: set[str] | None = None
        self._calls = 0
        self._has_left_out = False
        worker_watchers.append(lambda: save(CALLS_IN_WORKER, True) if own_frames() else None)

    def _wait_for_request(self, is_over: bool = False) -> Rows:
        if self._rows is None:
            wait_for_admission()
            link = Link({"is_over": is_over, **gpu.give_back_memory()})
            self._request = link.next_request()
            turns.work()
            self._rows = Rows(self._request, set(), is_forked=False)
            self._rows.shortens_timers = False
            self._known = CallNotes()
            self._rows.records = self._known.record
            self._rows.keep_record = self._keep_record
            if self._request["purpose"] == "measure" and self._request["names"] is not None:
                self._left = set(self._request["names"])
        return self._rows

    def _keep_record(self, side: str, name: str, record: Fields | None) -> None:
        """In its call's note, since the row's name is not known yet."""
        self._notes[-1]["outputs"] = record and {**record, "calls_before": self._calls}

    def on_call(self, call: Call) -> Any:
        result = self._answer(call, self._wait_for_request())
        # How many numbers the call drew must not decide the next one's inputs.
        self._calls += 1
        reseed(f"after call {self._calls}")
        return result

    def _answer(self, call: Call, rows: Rows) -> Any:
        place = describe_place(call)
        if rows.is_listing or (rows.is_warm_up and not rows.is_comparing):
            return self._note(call, place, rows)
        name = rows.distinct(self._known.namer.name(place))
        outcome: list[Timed] = []

        def make_again() -> Fields:
            outcome.append(warm_up_and_capture(call, rows.capture))
            return time_fields(outcome[0].seconds)

        is_wanted = rows.wants(name)
        if is_wanted:
            rows.measure(
                self._row(name, place),
                make_again if rows.is_comparing else lambda: self._measure(call, name, rows, outcome),
            )
        if self._left is not None:
            self._left.discard(name)
            if not self._left:
                self.finish()
        return outcome[0].result if outcome else self._stand_in(call, self._known.seconds(name), is_wanted)

    def _stand_in(self, call: Call, seconds: float | None, has_failed: bool) -> Any:
        if not has_failed and (load(NEEDS_EVERY_CALL) or not call.timer.can_stand_in(call)):
            with contextlib.suppress(Exception):
                return make_briefly(call).result
        elif not has_failed:
            self._has_left_out = True
        try:
            return call.timer.stand_in(call, seconds or PLAUSIBLE_SECONDS)
        except Exception:
            # A project's own timer has had to run, and has met the error that its row reports.
            return PLAUSIBLE_SECONDS

    def _row(self, name: str, place: Fields) -> Fields:
        # A failure outside every timer call goes by one of these names, and stands for the rows that it lost.
        aliases = [place["script"]] + [f"{place['script']}/{function}" for function in place["functions"][:1]]
        return {
            "name": name,
            "axes": dict(self._known.namer.axes(place)),
            "aliases": aliases,
            "has_gpu_time": bool(self._known.gpu_method(name)),
        }

    def _note(self, call: Call, place: Fields, rows: Rows) -> Any:
        note: Fields = {"place": place}
        self._notes.append(note)
        outcome: list[Timed] = []

        def warm_up() -> Fields:
            outcome.append(warm_up_and_capture(call, rows.capture))
            # The first call may have compiled something, and either may have met a pause.
            if call.timer.counts_calls:
                outcome.append(make_briefly(call))
            seconds = min(statistics.median(timed.seconds) for timed in outcome)
            note.update(seconds=seconds, gpu=find_gpu_method(call))
            return time_fields(outcome[-1].seconds)

        # Its final name is not known yet, but a filter's words must all be among what that is made of.
        patterns = [re.findall(r"[^\W\d]\w*", pattern) for pattern in self._request["filters"]]
        is_wanted = rows.is_warm_up and (
            not patterns or any(all(word in str(place) for word in words) for words in patterns)
        )
        if is_wanted:
            rows.measure({"name": Namer([]).name(place)}, warm_up)
        return outcome[-1].result if outcome else self._stand_in(call, None, is_wanted)

    def _measure(self, call: Call, name: str, rows: Rows, outcome: list[Timed]) -> Fields:
        if rows.is_short:
            timed = make_shortened(
                call, rows.warm_up_seconds(WARMING_SECONDS), self._known.common_seconds(name), rows.window
            )
        else:
            timed = make_as_it_is(call)
        outcome.append(timed)
        return {
            **time_fields(timed.seconds),
            "needs_window": needs_window(call),
            **own_fields(call, self._known.gpu_method(name)),
        }

    def report_failure(self, name: str, message: str) -> None:
        """For an error outside every timer call, which may have kept later calls from being made."""
        rows = self._wait_for_request(is_over=True)
        if self._has_left_out:
            # The script may have checked what a call that was left out should have computed.
            save(NEEDS_EVERY_CALL, True)
            post("repeat", "")
            leave(1)
        known = [note for side in (SIDE, OTHER_SIDE) for note in self._known.sides[side].values()]
        if "/" not in name or any(name in self._row("", note["place"])["aliases"] for note in known):
            rows.report_module(name, "failed", message, has_gpu_time=any(note.get("gpu") for note in known))

    def has_waited(self) -> bool:
        return self._rows is not None

    def finish(self) -> NoReturn:
        has_called = self.has_waited()
        rows = self._wait_for_request(is_over=True)
        found = [event for event in take_events() if "name" in event]
        if rows.is_listing or (rows.is_warm_up and not rows.is_comparing):
            if rows.is_warm_up or load("calls-" + SIDE) is None:
                save("calls-" + SIDE, self._notes)
            if rows.is_listing:
                found += [{"name": name, "status": "skipped"} for name in CallNotes().sides[SIDE]]
        missing = missing_timer() if self._left is None else None
        if missing:
            post_answer({"error": UNKNOWN_TIMER.format(missing)})
        elif load(CALLS_IN_WORKER):
            post_answer({"error": IN_WORKER})
        elif not has_called:
            post_answer({"error": NO_TIMER})
        else:
            post_answer({"rows": found, "is_filtered": bool(self._request["filters"])})
        leave(0)
