"""Times a callable on the GPU alone. Its work is queued behind a waiting kernel, so launching is free.

This talks to CUDA's driver, so it works whichever library launches the work. It takes the host's clock
before the project is imported, so the project cannot replace it.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import gc
import glob
import os
import statistics
import sys
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p
from time import perf_counter
from typing import Any, Callable, NamedTuple, cast

from benchgate_samples import relative_error, robust_mean

# It waits until the host sets the flag, or else for a time, since a callable may itself wait for the GPU.
HOLDING_KERNEL = b"""
.version 6.0
.target sm_50
.address_size 64
.visible .entry benchgate_hold(.param .u64 flag, .param .u64 nanoseconds) {
  .reg .pred %done;
  .reg .u32 %value;
  .reg .u64 %address, %end, %now;
  ld.param.u64 %address, [flag];
  ld.param.u64 %end, [nanoseconds];
  mov.u64 %now, %globaltimer;
  add.u64 %end, %end, %now;
AGAIN:
  ld.volatile.global.u32 %value, [%address];
  mov.u64 %now, %globaltimer;
  setp.ne.u32 %done, %value, 0;
  setp.ge.or.u64 %done, %now, %end, %done;
  @!%done bra AGAIN;
  ret;
}
"""

NOT_READY = 600
L2_CACHE_SIZE = 38
PORTABLE_AND_MAPPED = 3
FEWEST_SAMPLES, USUAL_SAMPLES, MOST_SAMPLES = 3, 7, 100
# Of a callable that takes long, the fewest samples are steady enough.
ENOUGH_SECONDS = 0.03
BATCH_SECONDS = 0.001
# An event's time jitters by about 0.2 µs, so a small kernel needs many samples to get within this.
WANTED_ERROR = 0.003
# A context holds about this much besides what its process allocates.
CONTEXT_BYTES = 700 << 20


class DriverError(Exception):
    pass


class Sample(NamedTuple):
    gpu_seconds: float
    launch_seconds: float


def has_started_gpu() -> bool:
    devices = ("/dev/nvidia-uvm", "/dev/kfd", "/dev/dxg")
    return any(os.path.realpath(link).startswith(devices) for link in glob.glob("/proc/self/fd/*"))


@functools.lru_cache(maxsize=None)
def driver() -> Any:
    return ctypes.CDLL("libcuda.so.1")


def call(function: str, *arguments: object) -> None:
    code = getattr(driver(), function)(*arguments)
    if code != 0:
        raise DriverError(f"{function} failed with CUDA error {code}")


def made(function: str, *arguments: object) -> c_void_p:
    handle = c_void_p()
    call(function, byref(handle), *arguments)
    return handle


def current_context() -> int | None:
    """None unless this thread has used an NVIDIA GPU."""
    try:
        return made("cuCtxGetCurrent").value if has_started_gpu() else None
    except (OSError, DriverError):
        return None


def torch_cuda() -> Any:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda if cuda is not None and cuda.is_initialized() else None


def current_stream() -> c_void_p:
    streams = [torch_cuda().current_stream().cuda_stream] if torch_cuda() else []
    if "cupy" in sys.modules:
        streams.append(sys.modules["cupy"].cuda.get_current_stream().ptr)
    return c_void_p(next(filter(None, streams), None))


def way_to_wait() -> Callable[[], object]:
    """Finding it can take longer than a short benchmark does."""
    if torch_cuda():
        return cast(Callable[[], object], torch_cuda().synchronize)
    return (lambda: call("cuCtxSynchronize")) if current_context() else lambda: None


def wait_for_gpu() -> None:
    way_to_wait()()


def give_back_memory() -> dict[str, int]:
    """Before a long wait. Says how much this process still holds, and how much is free."""
    if not current_context():
        return {}
    gc.collect()
    held = CONTEXT_BYTES
    if torch_cuda():
        torch_cuda().empty_cache()
        held += torch_cuda().memory_reserved()
    if "cupy" in sys.modules:
        pool = sys.modules["cupy"].get_default_memory_pool()
        pool.free_all_blocks()
        held += pool.total_bytes()
    free, total = c_size_t(), c_size_t()
    with contextlib.suppress(DriverError):
        call("cuCtxSynchronize")
        call("cuMemGetInfo_v2", byref(free), byref(total))
    # JAX takes most of the card at once.
    return {
        "gpu_bytes": total.value - free.value if "jax" in sys.modules else held,
        "free_gpu_bytes": free.value,
    }


class Clock:
    """For one context."""

    def __init__(self, context: int) -> None:
        self._context = c_void_p(context)
        module = made("cuModuleLoadData", HOLDING_KERNEL)
        self._kernel = made("cuModuleGetFunction", module, b"benchgate_hold")
        self._address = made("cuMemHostAlloc", c_size_t(4), PORTABLE_AND_MAPPED)
        self._flag = c_int.from_address(self._address.value or 0)
        self._start, self._end = made("cuEventCreate", 0), made("cuEventCreate", 0)
        device, size = c_int(), c_int()
        call("cuCtxGetDevice", byref(device))
        call("cuDeviceGetAttribute", byref(size), L2_CACHE_SIZE, device)
        self._flush_bytes = 4 * size.value
        self._flush_buffer = made("cuMemAlloc_v2", c_size_t(self._flush_bytes))
        self.sees_all_streams = hasattr(driver(), "cuCtxRecordEvent")

    def sample(
        self, work: Callable[[], object], patience: float, flushes: bool, all_streams: bool
    ) -> Sample | None:
        """None if the GPU had started before all was queued, as when the callable waits for it."""
        stream, limit = current_stream(), c_uint64(int(1e9 * patience))
        call("cuCtxSynchronize")
        self._flag.value = 0
        parameters = (c_void_p * 2)(ctypes.addressof(self._address), ctypes.addressof(limit))
        call("cuLaunchKernel", self._kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters, None)
        try:
            if flushes:
                call("cuMemsetD32Async", self._flush_buffer, 0, c_size_t(self._flush_bytes // 4), stream)
            call("cuEventRecord", self._start, stream)
            if all_streams:
                call("cuCtxWaitEvent", self._context, self._start)
            started = perf_counter()
            work()
            launch_seconds = perf_counter() - started
            if all_streams:
                call("cuCtxRecordEvent", self._context, self._end)
            else:
                call("cuEventRecord", self._end, stream)
            was_held = driver().cuEventQuery(self._start) == NOT_READY
        finally:
            self._flag.value = 1
        call("cuCtxSynchronize")
        milliseconds = c_float()
        call("cuEventElapsedTime", byref(milliseconds), self._start, self._end)
        return Sample(milliseconds.value / 1000, launch_seconds) if was_held else None

    def samples(
        self, work: Callable[[], object], flushes: bool, all_streams: bool, most: int = MOST_SAMPLES
    ) -> list[Sample]:
        patience = 0.02 + 3 * wall_seconds(work)
        deadline = perf_counter() + ENOUGH_SECONDS
        found: list[Sample] = []
        misses = 0
        while len(found) < FEWEST_SAMPLES or (
            len(found) < most and perf_counter() < deadline and not is_steady(found)
        ):
            sample = self.sample(work, patience * 4**misses, flushes, all_streams)
            misses += sample is None
            # One miss may be a pause of the host's.
            if misses > 1 + bool(found):
                return []
            found += [sample] if sample else []
        return found


def is_steady(samples: list[Sample]) -> bool:
    times = [one.gpu_seconds for one in samples]
    return len(times) >= USUAL_SAMPLES and relative_error(times) <= WANTED_ERROR


@functools.lru_cache(maxsize=None)
def clock_for(context: int) -> Clock:
    return Clock(context)


def wall_seconds(work: Callable[[], object]) -> float:
    """Of one call, with all that it has the GPU do."""
    wait = way_to_wait()
    wait()
    started = perf_counter()
    work()
    wait()
    return perf_counter() - started


def seconds_for_each_call(work: Callable[[], object]) -> float:
    """By the host's clock, with all that the calls have the GPU do."""
    seconds = wall_seconds(work)
    calls = range(min(MOST_SAMPLES, int(BATCH_SECONDS / max(seconds, 1e-9))))
    if calls:
        batches = [wall_seconds(lambda: [work() is None for _ in calls]) for _ in range(FEWEST_SAMPLES)]
        seconds = min(batches) / len(calls)
    return seconds


def find_method(work: Callable[[], object]) -> str | None:
    """Whether to time "one stream" or "all streams". None if the callable uses no GPU, or cannot be held."""
    context = current_context()
    if context is None:
        return None
    clock = clock_for(context)

    def least(function: Callable[[], object], all_streams: bool) -> float:
        return min(
            (one.gpu_seconds for one in clock.samples(function, False, all_streams, FEWEST_SAMPLES)),
            default=0,
        )

    # No kernel is quicker than this, and work on another stream that is shorter than the slack does no harm.
    least_work, slack = 0.7e-6, 10e-6
    own = least(work, False)
    if own == 0:
        return None
    if clock.sees_all_streams:
        if least(work, True) - least(lambda: None, True) > 1.1 * own + slack:
            return "all streams"
    else:
        launching = sum(one.launch_seconds for one in clock.samples(work, False, False, 1))
        if min(wall_seconds(work) for _ in range(3)) > 1.5 * (own + launching) + 3 * slack:
            return None
    return "one stream" if own > least(lambda: None, False) + least_work else None


def measure(work: Callable[[], object], method: str, flushes: bool) -> Sample | None:
    context = current_context()
    samples = clock_for(context).samples(work, flushes, method == "all streams") if context else []
    if not samples:
        return None
    return Sample(
        robust_mean([one.gpu_seconds for one in samples]),
        statistics.median(one.launch_seconds for one in samples),
    )
