import kernels
import pytest
import torch


def wait_for(operation, x):
    result = operation(x)
    torch.cuda.synchronize()
    return result


@pytest.mark.parametrize("millions", [32, 48, 64, 80, 96, 128])
@pytest.mark.parametrize("kernel", ["polynomial", "scale"])
def test_device(benchmark, kernel, millions):
    benchmark(wait_for, getattr(kernels, kernel), torch.rand(millions * 2**20, device="cuda"))


@pytest.mark.parametrize("operation", [kernels.scale, torch.neg], ids=["scale", "neg"])
def test_launch(benchmark, operation):
    benchmark(wait_for, operation, torch.rand(1024, device="cuda"))
