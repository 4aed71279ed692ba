"""The survey, with the real tracer and the real Google Benchmark, and a stand-in for CUPTI."""

import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support.stand_in_cuda import SUPPORT, TOOLKIT
from support.tools import PROJECT, benchgate, need, validated

QUIET = {f"quiet{number}": f"sum {10_001 + number} 64 {10_001 + number}" for number in range(12)}


@pytest.fixture(scope="module")
def harness(cupti_folder):
    program = cupti_folder / "surveyed-benchmark"
    libraries = [cupti_folder / "libcupti.so.13", "-lbenchmark"]
    subprocess.run(["c++", SUPPORT / "surveyed_benchmark.cpp", *libraries, "-o", program], check=True)
    return program


@pytest.fixture
def compare(harness, gpu_program):
    def run(previous, current, *options, code=1, around="{}"):
        for name, rows in (("a", previous), ("b", current)):
            Path(name).write_text("".join(f"{row} {line}\n" for row, line in {**QUIET, **rows}.items()))
        commands = [around.format(f"ROWS={name} {harness}") for name in "ab"]
        done = benchgate("ab", *commands, "--format", "json", "--report", "markdown=comment", *options)
        assert done.returncode == code, done.stdout + done.stderr
        report = validated(done.stdout)
        return report, {row["name"].split("/")[0]: row for row in report["benchmarks"]}, done.stderr

    return run


def runs():
    return Counter(Path(os.environ["LAUNCH_LOG"]).read_text().splitlines())


def test_only_the_rows_that_changed_get_the_rounds_and_one_pass_explains_them(compare):
    before = {
        "tuned": "scale 20001 64 20001",
        "argument": "scale 20001 64 20001",
        "host": "scale 20001 64 20001",
    }
    after = {
        "tuned": "scale 24001 32 24001",
        "argument": "scale 21001 64 21001",
        "host": "scale 20001 64 25001",
    }
    _, rows, progress = compare(before, after)
    assert {
        name: row["explanation"]["cause"] for name, row in rows.items() if row["verdict"] != "unchanged"
    } == {"tuned": "kernel", "argument": "kernel", "host": "host"}
    assert "Grid 64 → 32" in rows["tuned"]["explanation"]["text"]
    assert rows["tuned"]["current"] == pytest.approx(24001)
    assert {len(rows[name]["samples"]["current"]) for name in QUIET} == {2}
    assert {runs()[name + " traced"] for name in rows} == {2}
    assert (
        "the change touches the GPU's work in 1 of 15 benchmarks, and the rounds will take about" in progress
    )


@pytest.mark.parametrize("around", ["{} {{args}} | cat", "BENCHGATE_CUPTI=/nowhere {}"])
def test_without_a_survey_the_run_goes_on(compare, around):
    _, rows, progress = compare(
        {"one": "scale 20001 64 20001"}, {"one": "scale 24001 32 24001"}, around=around
    )
    assert "touches" not in progress and len(rows["quiet0"]["samples"]["current"]) == 4
    assert ("was not found" if "nowhere" in around else "Grid 64 → 32") in rows["one"]["explanation"]["text"]


def test_a_kernel_that_another_shard_runs_is_benchmarked(compare):
    report, _, _ = compare({}, {}, code=0)
    for shard, ran in (("one", "sum"), ("two", "scale")):
        kernels = [{"name": name, "benchmarked": name == ran} for name in ("forgotten", "scale", "sum")]
        own = [{**row, "suite": shard} for row in report["benchmarks"]]
        Path(shard).write_text(json.dumps({**report, "benchmarks": own, "changed_kernels": kernels}))
    done = benchgate("publish", "one", "two", "--report", "markdown=merged")
    assert "runs 1 of the 3 kernels that changed: `forgotten`." in Path("merged").read_text(), done.stderr


def test_no_explain_leaves_the_tracer_out(compare):
    compare({}, {}, "--no-explain", code=0)
    assert not [line for line in runs() if "traced" in line]


def test_a_gain_needs_its_work_to_be_done_within_the_timer(compare):
    before = dict.fromkeys(["unjoined", "cached", "real"], "scale 131001 64 131001")
    after = {"unjoined": "scale 131001 64 6001", "cached": "scale 0 64 1001", "real": "scale 65001 32 65001"}
    report, rows, _ = compare(before, after, "--expect-faster")
    assert [rows[name].get("reason") for name in after] == ["work_escapes_timer", "no_gpu_work", None]
    assert [rows[name]["verdict"] for name in after] == ["inconclusive", "inconclusive", "improved"]
    assert report["expect_faster"] == "gain_refused"
    comment = Path("comment").read_text()
    assert "2 gains do not count" in comment and "leaves GPU work running" in comment
    assert "Launches 1 → 0" in comment and "Grid 64 → 32" in comment


def test_a_changed_kernel_that_no_benchmark_runs_is_named(compare):
    need(shutil.which("cuobjdump") and shutil.which("nvdisasm"), "there are no disassemblers")
    kernels = 'extern "C" __global__ void %s(float* out) { *out *= %d; }\n'
    for side, factor in (("a", 3), ("b", 5)):
        Path("k.cu").write_text(
            kernels % ("sum", factor) + kernels % ("forgotten", factor) + kernels % ("same", 7)
        )
        subprocess.run(
            [TOOLKIT / "bin/nvcc", "-shared", "-Xcompiler=-fPIC", "k.cu", "-o", f"{side}.so"], check=True
        )
    Path("a").write_text("".join(f"{row} {line}\n" for row, line in QUIET.items()))
    program = Path(os.environ["BENCHGATE_CUPTI"]).with_name("surveyed-benchmark")
    done = benchgate(
        "ab", *(f"test -e ./{side}.so && ROWS=a {program}" for side in "ab"), "--format", "markdown"
    )
    assert "No benchmark in this report runs 1 of the 2 kernels that changed: `forgotten`." in done.stdout


SCRIPT = """import sys, timeit
import triton, triton.language as tl
sys.path.insert(0, %r)
from stand_in_gpu import Gpu

@triton.jit
def helper(x):
    return x * %d

@triton.jit
def forgotten(out):
    tl.store(out, helper(tl.program_id(0)))

@triton.jit
def scale(out):
    tl.store(out, tl.program_id(0))

gpu = Gpu()
gpu.kernel("fill", 1000)
for size in (1, 2, 3):
    timeit.timeit(lambda: gpu.kernel("scale", 1000, grid=%s), number=10)
"""


def test_a_script_is_surveyed_with_its_triton_sources(cupti_folder, gpu_program):
    python = PROJECT / ".cache/python/bin/python"
    need(python.exists(), "there is no Python with Triton")
    for side, factor, grid in (("a", 3, "size"), ("b", 5, "min(size, 2)")):
        Path(side).mkdir()
        Path(side, "bench.py").write_text(SCRIPT % (str(cupti_folder), factor, grid))
    commands = [f"cd {side} && {python} bench.py" for side in "ab"]
    done = benchgate("ab", *commands, "--tool", "timers", "--max-rounds", "2", "--format", "json")
    assert "touches the GPU's work in 1 of 3 benchmarks" in done.stderr
    report = json.loads(done.stdout)
    assert report["changed_kernels"] == [{"name": "forgotten", "benchmarked": False}]
    assert "Triton" in report["testbed"]["libraries"][""]
