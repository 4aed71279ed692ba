"""Plain scripts on a real GPU. Run it with -s to see the reports and their times."""

import importlib.util
import shutil
import subprocess
import time

import pytest
from support.python import initialised
from support.tools import PROJECT, benchgate

PROBE = "import cupy, torch, triton; assert torch.cuda.is_available()"
pytestmark = pytest.mark.skipif(
    not shutil.which("nvidia-smi")
    or subprocess.run(["python3", "-c", PROBE], capture_output=True).returncode != 0,
    reason="this machine has no GPU with PyTorch, Triton and CuPy",
)


def rows_after_edit(project, file, old, new, *options):
    """By name and metric."""
    project.write({file: (project.folder / file).read_text().replace(old, new)})
    started = time.monotonic()
    report = project.run(*options)
    print(f"{time.monotonic() - started:.0f} s", report["verdict"], report["summary"], report["notes"])
    assert report["problems"] == []
    return {(row["name"].partition("/")[2], row["metric"]): row for row in report["benchmarks"]}


def changed(rows):
    return {name for (name, _), row in rows.items() if row["verdict"] in ("regressed", "improved")}


def test_the_example_blames_its_kernel(project):
    shutil.copytree(PROJECT / "examples/script", project.folder, dirs_exist_ok=True)
    initialised(project, {})
    rows = rows_after_edit(project, "norm.py", "WARPS = 8", "WARPS = 1")
    assert changed(rows) <= {f"provider=fused/rows={count}" for count in (64, 512, 4096)}
    assert (
        "`rms_norm_kernel` accounts for" in rows["provider=fused/rows=64", "gpu_time"]["explanation"]["text"]
    )


def test_a_cupy_script(project):
    script = """import cupy
from cupyx.profiler import benchmark

POWER = 1
def square(x):
    for _ in range(POWER):
        x = x * x
    return x

for n in (1 << 12, 1 << 24):
    x = cupy.ones(n, dtype=cupy.float32)
    print(benchmark(square, (x,)))
    print(benchmark(cupy.negative, (x,), n_repeat=1000))
"""
    initialised(project, {"bench.py": script})
    rows = rows_after_edit(project, "bench.py", "POWER = 1", "POWER = 2")
    assert changed(rows) == {"square/n=4096", "square/n=16777216"} and len(rows) == 12
    assert {row["outputs"] for (_, metric), row in rows.items() if metric == "time"} == {"same"}
    assert rows["square/n=16777216", "peak_memory"]["ratio"] == 1.5


def test_cupys_outputs_are_compared(project):
    script = """import cupy
from cupyx.profiler import benchmark

LAST = 0
def double(x):
    y = x * 2
    y[-1] += LAST
    return y

for kind in ("float16", "complex64", "int32"):
    x = (9 * cupy.random.rand(1 << 20)).astype(kind)
    print(benchmark(double, (x,)))
    print(benchmark(cupy.negative, (x,)))
"""
    initialised(project, {"bench.py": script})
    rows = rows_after_edit(project, "bench.py", "LAST = 0", "LAST = 1000")
    found = [("double" in name, row["outputs"]) for (name, metric), row in rows.items() if metric == "time"]
    assert sorted(found) == 3 * [(False, "same")] + 3 * [(True, "different")]


def test_a_filled_buffer_on_the_gpu_is_told_from_an_input(project):
    script = """import cupy, torch
from triton.testing import do_bench

FACTOR = 2
def fill(x, out):
    out[:] = FACTOR * x
    return x.sum()

arrays = {"torch": torch.rand(4096, device="cuda"), "cupy": cupy.random.rand(4096)}
for library, x in arrays.items():
    out, scaled = 0 * x, FACTOR * x
    fill(x, out)
    for case, call in {"output": lambda: fill(x, out), "input": lambda: scaled / FACTOR}.items():
        do_bench(call)
"""
    initialised(project, {"bench.py": script})
    rows = rows_after_edit(project, "bench.py", "FACTOR = 2", "FACTOR = 4")
    assert {name: row["outputs"] for (name, metric), row in rows.items() if metric == "time"} == {
        f"library={library}/case={case}": outputs
        for library in ("torch", "cupy")
        for case, outputs in (("output", "different"), ("input", "same"))
    }


def test_pytorchs_timer_with_waits_and_other_streams(project):
    script = """import torch
from torch.utils.benchmark import Timer

x, stream, COUNT = torch.ones(1 << 25, device="cuda"), torch.cuda.Stream(), 1

def waits():
    return (x * 2).sum().item()

def aside():
    with torch.cuda.stream(stream):
        for _ in range(COUNT):
            x * 2

def plain():
    x * 2

def on_the_host():
    sum(range(1000))

for case in (waits, aside, plain, on_the_host):
    print(Timer("case()", globals=globals()).blocked_autorange(min_run_time=5))
"""
    initialised(project, {"bench.py": script})
    rows = rows_after_edit(project, "bench.py", "Stream(), 1", "Stream(), 2")
    assert changed(rows) == {"case=aside"}
    assert {name for name, metric in rows if metric == "gpu_time"} == {"case=aside", "case=plain"}
    aside, plain = rows["case=aside", "gpu_time"], rows["case=plain", "gpu_time"]
    assert aside["previous"] == pytest.approx(plain["previous"], rel=0.1) and aside["ratio"] > 1.8


def test_max_autotune_gives_both_sides_one_choice(project):
    script = """import torch
from triton.testing import do_bench

x = torch.randn(512, 512, device="cuda", dtype=torch.bfloat16)
compiled = torch.compile(lambda: (x @ x).relu().sum(1), mode="max-autotune-no-cudagraphs")
print(do_bench(compiled))
"""
    initialised(project, {"bench.py": script})
    project.write({"bench.py": script.replace("print", "repr")})
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 0 and "touches the GPU's work in 0 of 1" in done.stderr, done.stderr


@pytest.mark.skipif(not importlib.util.find_spec("jax"), reason="there is no JAX")
def test_a_jax_script(project):
    script = """import timeit
import jax

LAST = 0
x = jax.random.normal(jax.random.key(0), (2048, 2048))
functions = {
    "product": jax.jit(lambda x: jax.nn.relu(x @ x).sum(1)),
    "double": jax.jit(lambda x: (2 * x).at[-1, -1].add(LAST)),
}
for case, function in functions.items():
    print(timeit.timeit(lambda: function(x).block_until_ready(), number=100))
"""
    initialised(project, {"bench.py": script})
    # JAX takes most of the card, so each round waits for its processes to start.
    rows = rows_after_edit(project, "bench.py", "LAST = 0", "LAST = 1000", "--max-rounds", "2")
    product, double = rows["case=product", "time"], rows["case=double", "time"]
    assert (product["outputs"], double["outputs"]) == ("same", "different")
    assert "case=product" not in changed(rows)
