"""A GPU for test programs. It loads the tracer as the driver does, and uses the stand-in for CUPTI."""

import ctypes
import os


class Gpu:
    def __init__(self):
        self.cupti = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libcupti.so.13"))
        self.cupti.play_clock.restype = ctypes.c_uint64
        if "CUDA_INJECTION64_PATH" in os.environ:
            assert ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection() == 1

    def kernel(self, name, nanoseconds, grid=1024, block=256, registers=32, shared=0, times=1):
        self.cupti.play_kernel(name.encode(), nanoseconds, grid, block, registers, shared, times)

    def copy(self, nanoseconds, size, between_gpus=False):
        self.cupti.play_copy(nanoseconds, size, between_gpus)

    def call(self, function, nanoseconds=0):
        self.cupti.play_call(function.encode(), nanoseconds)

    def overlap(self, nanoseconds):
        """The next work starts this long before the last has ended."""
        self.cupti.play_overlap(nanoseconds)

    def allocate(self, address, size):
        self.cupti.play_allocation(ctypes.c_uint64(address), ctypes.c_size_t(size))

    def free(self, address):
        self.cupti.play_free(ctypes.c_uint64(address))

    def load(self, path):
        with open(path, "rb") as file:
            cubin = file.read()
        self.cupti.play_module(cubin, len(cubin))

    def time_on_host(self, work, times):
        start = self.cupti.play_clock()
        for _ in range(times):
            work()
            self.call("cuStreamSynchronize")
        return (self.cupti.play_clock() - start) / times

    def time_with_events(self, work, times):
        """In the order of nvbench's cold measurement."""
        start, stop, total = ctypes.c_void_p(8), ctypes.c_void_p(16), 0
        for _ in range(times):
            self.cupti.play_memset(20_000, 50 << 20)
            self.call("cuStreamSynchronize")
            self.kernel("block_stream", 5000 * times)
            self.cupti.play_event_record(start)
            before = self.cupti.play_clock()
            work()
            total += self.cupti.play_clock() - before
            self.cupti.play_event_record(stop)
            self.call("cuStreamSynchronize")
            self.cupti.play_event_time(start, stop)
        return total / times
