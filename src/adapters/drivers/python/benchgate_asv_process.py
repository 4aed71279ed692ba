"""Runs one step of an asv suite in a process of its own, within a time limit."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import select
import signal
import sys
import time
import traceback
from typing import Callable

from benchgate_commons import turns
from benchgate_link import Fields, leave
from benchgate_rounds import describe_exit

# Holds the descriptor on which a newly started Python answers.
ANSWER_VARIABLE = "BENCHGATE_STEP_ANSWER"


def answer_with(descriptor: int, work: Callable[[], Fields]) -> None:
    """Ends this process."""
    code = 1
    try:
        turns.work()
        os.set_inheritable(descriptor, False)
        with open(descriptor, "w", encoding="utf-8") as pipe:
            pipe.write(json.dumps(work()) + "\n")
        code = 0
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        leave(code)


def kill_with_descendants(process: int) -> None:
    """They have no group of their own, since they must stay in the one that benchgate ends."""
    with contextlib.suppress(OSError):
        os.kill(process, signal.SIGSTOP)
        for path in glob.glob(f"/proc/{process}/task/*/children"):
            with contextlib.suppress(OSError), open(path, encoding="ascii") as children:
                for child in children.read().split():
                    kill_with_descendants(int(child))
        os.kill(process, signal.SIGKILL)


def outcome_of(child: int, descriptor: int, timeout: float) -> Fields:
    deadline = time.monotonic() + timeout
    text = b""
    # A process that the child has started may keep the pipe open, so the child itself is watched too.
    while not text.endswith(b"\n") and time.monotonic() < deadline:
        if select.select([descriptor], [], [], 0.2)[0]:
            part = os.read(descriptor, 1 << 16)
            text += part
            if part:
                continue
            time.sleep(0.01)
        if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) and not text:
            return {
                "status": "failed",
                "message": describe_exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])),
            }
    outcome: Fields = {"status": "failed", "message": f"it passed its timeout of {timeout:g} s"}
    if text.endswith(b"\n"):
        outcome = json.loads(text)
    else:
        kill_with_descendants(child)
    os.waitpid(child, 0)
    return outcome


def run_alone(work: Callable[[], Fields] | list[str], timeout: float) -> Fields:
    """The outcome of `work` in a forked child, or of a new Python with these arguments."""
    sys.stdout.flush()
    sys.stderr.flush()
    reading, writing = os.pipe()
    # The child may need the machine to itself, to tune a kernel.
    turns.rest()
    try:
        if isinstance(work, list):
            os.set_inheritable(writing, True)
            child = os.posix_spawn(
                sys.executable, [sys.executable, *work], {**os.environ, ANSWER_VARIABLE: str(writing)}
            )
        elif (child := os.fork()) == 0:
            answer_with(writing, work)
        os.close(writing)
        return {**outcome_of(child, reading, timeout), "ran_elsewhere": True}
    finally:
        os.close(reading)
        turns.work()
