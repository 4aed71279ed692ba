import time

import kernels
import torch
import triton

SIZES = [millions * 2**20 for millions in (32, 48, 64, 80, 96, 128)]


@triton.testing.perf_report(
    triton.testing.Benchmark(
        x_names=["size"],
        x_vals=SIZES,
        line_arg="kernel",
        line_vals=[kernels.polynomial, kernels.scale],
        line_names=["polynomial", "scale"],
        ylabel="ms",
        plot_name="device",
        args={},
    )
)
def device_time(size: int, kernel) -> float:
    x = torch.rand(size, device="cuda")
    return triton.testing.do_bench(lambda: kernel(x))


@triton.testing.perf_report(
    triton.testing.Benchmark(
        x_names=["size"],
        x_vals=[1024],
        line_arg="operation",
        line_vals=[kernels.scale, torch.neg],
        line_names=["scale", "neg"],
        ylabel="us",
        plot_name="launch",
        args={},
    )
)
def host_time(size: int, operation) -> float:
    x = torch.rand(size, device="cuda")
    operation(x)
    calls = 1000
    started = time.perf_counter()
    for _ in range(calls):
        operation(x)
    torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - started) / calls


if __name__ == "__main__":
    device_time.run(print_data=True)
    host_time.run(print_data=True)
