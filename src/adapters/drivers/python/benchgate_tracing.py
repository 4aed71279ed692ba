"""Tells the tracer, or Nsight Compute, which row's work is under way."""

from __future__ import annotations

import contextlib
import os

import benchgate_gpu as gpu
from benchgate_link import TRACE_FOLDER, call_tracer

PART_VARIABLE = "BENCHGATE_TRACE_PART"
IS_PROFILED = "BENCHGATE_PROFILES" in os.environ
IS_WATCHED = bool(TRACE_FOLDER) or IS_PROFILED


def begin_part(label: str) -> None:
    """An empty label is for work that is no row's."""
    if TRACE_FOLDER:
        # For a tracer that starts later, in this process or in a child.
        os.environ[PART_VARIABLE] = label
        call_tracer("benchgate_begin_part", label.encode())


def restart_part() -> None:
    """The row's part holds only what follows."""
    begin_part(os.environ.get(PART_VARIABLE, ""))
    if IS_PROFILED:
        with contextlib.suppress(OSError, gpu.DriverError):
            gpu.call("cuProfilerStart")
