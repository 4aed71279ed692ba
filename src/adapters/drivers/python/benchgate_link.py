"""This process's half of the exchange with benchgate, whose half is parent_process.cpp."""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import os
import sys
from typing import Any, Dict, NoReturn

from benchgate_commons import turns

Fields = Dict[str, Any]

# Taken out of the environment, so that a Python which a benchmark starts does not answer too.
INBOX = os.environ.pop("BENCHGATE_INBOX", "")
OUTBOX = os.environ.pop("BENCHGATE_OUTBOX", "")
TRACE_FOLDER = os.environ.get("BENCHGATE_TRACE_FOLDER", "")

SERVED = os.path.join(OUTBOX, "served")
if OUTBOX and os.path.exists(SERVED):
    # A wrapper has started the harness once more, and benchgate has stopped listening.
    os.rename(SERVED, os.path.join(OUTBOX, "second"))


def call_tracer(function: str, *arguments: object) -> None:
    if TRACE_FOLDER:
        with contextlib.suppress(ImportError, OSError, KeyError, AttributeError):
            tracer = importlib.import_module("ctypes").CDLL(os.environ["CUDA_INJECTION64_PATH"])
            getattr(tracer, function)(*arguments)


def leave(code: int) -> NoReturn:
    """Without Python's shutdown, which takes PyTorch a second."""
    sys.stdout.flush()
    sys.stderr.flush()
    # Leaving in this way skips the tracer's exit handler.
    call_tracer("benchgate_finish_trace")
    os._exit(code)


def post(name: str, text: str) -> None:
    with open(os.path.join(OUTBOX, "draft"), "w", encoding="utf-8", errors="replace") as draft:
        draft.write(text)
    os.rename(draft.name, os.path.join(OUTBOX, name))


def post_status(text: str) -> None:
    """benchgate shows it if it stays for long."""
    post("status", text)


def post_answer(answer: Fields) -> None:
    # benchgate reads the log to see whether memory ran out.
    sys.stdout.flush()
    sys.stderr.flush()
    post("answer", json.dumps(answer))


@functools.lru_cache(maxsize=None)
def wait_for_admission() -> int:
    """Once it has imported, a process may go on only if there is memory for it. Returns its wake-up pipe."""
    # Opened so that it cannot wait for a benchgate that has already gone.
    pipe = os.open(os.path.join(INBOX, "wakeup"), os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(pipe, True)
    turns.rest()
    post("served", "")
    post("imported", "")
    if not os.read(pipe, 1):
        leave(0)
    turns.work()
    return pipe


class Link:
    def __init__(self, readiness: Fields) -> None:
        """Tells benchgate that this process has started, and now waits."""
        self._wakeup_pipe = wait_for_admission()
        with open("/proc/self/statm", encoding="ascii") as pages:
            _, resident, shared = map(int, pages.read().split()[:3])
        turns.rest()
        post("ready", json.dumps({"bytes": (resident - shared) * os.sysconf("SC_PAGESIZE"), **readiness}))

    def next_request(self) -> Fields:
        """Ends the process if there is none."""
        if not os.read(self._wakeup_pipe, 1):
            leave(0)
        with open(os.path.join(INBOX, "request"), encoding="utf-8") as file:
            request: Fields = json.load(file)
        return request
