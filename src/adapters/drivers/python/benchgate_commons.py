"""What the processes of both sides share in one run: a folder of small files, and turns on the machine."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import threading
from typing import Any, Iterator

FOLDER = os.environ.get("BENCHGATE_COMMONS", "")
SIDE = os.environ.get("BENCHGATE_SIDE", "current")
OTHER_SIDE = "previous" if SIDE == "current" else "current"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def load(name: str) -> Any:
    """None if nobody has saved it."""
    try:
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            return json.load(file)
    except FileNotFoundError:
        return None


def save(name: str, value: object) -> None:
    # A process id may be another sandbox's too.
    with open(os.path.join(FOLDER, os.urandom(8).hex()), "w", encoding="utf-8") as draft:
        json.dump(value, draft)
    os.rename(draft.name, os.path.join(FOLDER, name))


class Turns:
    """Processes may start and warm up together. One that tunes waits until each other rests or would tune."""

    def __init__(self) -> None:
        self._descriptor = -1
        self._process = 0
        self._tuners = 0
        self._guard = threading.Lock()

    def _lock(self, operation: int) -> None:
        fcntl.flock(self._descriptor, fcntl.LOCK_UN)
        fcntl.flock(self._descriptor, operation)

    def work(self) -> None:
        """A forked child would share its parent's lock, so it gets its own here."""
        if self._process != os.getpid():
            self._process = os.getpid()
            self._descriptor = os.open(os.path.join(FOLDER, "turns"), os.O_RDWR | os.O_CREAT, 0o600)
        self._lock(fcntl.LOCK_SH)

    def rest(self) -> None:
        self._lock(fcntl.LOCK_UN)

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        if self._process != os.getpid():
            # A project's own worker takes no turns, since its parent may hold one while it waits for it.
            yield
            return
        with self._guard:
            if self._tuners == 0:
                self._lock(fcntl.LOCK_EX)
            self._tuners += 1
        try:
            yield
        finally:
            with self._guard:
                self._tuners -= 1
                if self._tuners == 0:
                    self._lock(fcntl.LOCK_SH)


turns = Turns()
