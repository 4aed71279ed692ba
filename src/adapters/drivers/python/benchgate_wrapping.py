"""Puts benchgate between a program and its timer functions."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
import threading
from types import FrameType
from typing import Any, Callable, Iterator, Optional

from benchgate_commons import turns
from benchgate_imports import when_imported
from benchgate_known_timers import Call, Timer

Handler = Optional[Callable[[Call], Any]]

_handlers: list[Handler] = [None]
_owner = os.getpid()
# The names that have led to a function.
wrapped: set[str] = set()
# Each is called when another thread, or a forked process, makes a timer call that would have been handled.
worker_watchers: list[Callable[[], None]] = []


@contextlib.contextmanager
def handling(handler: Handler) -> Iterator[None]:
    """Meanwhile, the main thread's timer calls go to the handler. With none, they are left as they are."""
    global _owner
    _owner = os.getpid()
    _handlers.append(handler)
    try:
        yield
    finally:
        _handlers.pop()


def callers() -> Iterator[FrameType]:
    """The innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_autotuners(frame: FrameType) -> bool:
    path = frame.f_code.co_filename
    is_named_so = (
        os.path.basename(path) in ("autotuner.py", "autotune.py", "tuner.py") or "/torch/_inductor/" in path
    )
    return is_named_so and frame.f_globals.get("__name__") != "__main__"


def wrap(function: Any, timer: Timer) -> Any:
    @functools.wraps(function)
    def timer_function(*args: Any, **kwargs: Any) -> Any:
        handler = _handlers[-1]
        is_main = threading.current_thread() is threading.main_thread() and os.getpid() == _owner
        if any(map(is_autotuners, callers())):
            with turns.alone(), handling(None) if is_main else contextlib.nullcontext():
                return function(*args, **kwargs)
        if handler is None or not is_main:
            # A deeper handler belongs to a timer call, which may use a thread as it likes.
            for watcher in worker_watchers if handler and len(_handlers) == 2 else ():
                watcher()
            return function(*args, **kwargs)
        call = Call(timer, function, args, kwargs)
        with handling(None):
            return handler(call)

    setattr(timer_function, "_benchgate_timer", timer)
    return timer_function


def wrap_in(module: Any, path: list[str], timer: Timer) -> bool:
    owner: Any = functools.reduce(lambda outer, name: getattr(outer, name, None), path[:-1], module)
    function = inspect.getattr_static(owner, path[-1], None)
    if isinstance(function, (staticmethod, classmethod)):
        setattr(owner, path[-1], type(function)(wrap(function.__func__, timer)))
        return True
    if not callable(function) or inspect.isclass(function):
        return False
    if not hasattr(function, "_benchgate_timer"):
        wrapper = wrap(function, timer)
        # A package may offer a function that one of its modules defines, and that others have taken already.
        for holder in [owner, *sys.modules.values()]:
            if getattr(holder, "__dict__", {}).get(path[-1]) is function:
                setattr(holder, path[-1], wrapper)
    return True


def wrap_when_imported(name: str, timer: Timer) -> None:
    """`name` is a module's, and then a function's or a method's. Any of its dots may be the one between."""
    parts = name.split(".")

    def try_module(length: int, module: Any) -> None:
        if name not in wrapped and wrap_in(module, parts[length:], timer):
            wrapped.add(name)

    for length in range(1, len(parts)):
        when_imported(".".join(parts[:length]), functools.partial(try_module, length))
