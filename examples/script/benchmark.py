import torch
from norm import fused, naive
from triton.testing import do_bench

if __name__ == "__main__":
    for provider in (fused, naive):
        for rows in (64, 512, 4096):
            x = torch.randn(rows, 8192, device="cuda")
            milliseconds = do_bench(lambda: provider(x))
            print(f"{provider.__name__:6} {rows:5} {1000 * milliseconds:8.1f} µs")
