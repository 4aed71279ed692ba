"""Attempts at a faster Triton kernel, under --expect-faster on a real GPU."""

import importlib.util
import sys
from pathlib import Path

import pytest
from support.tools import PROJECT, output_of

pytestmark = pytest.mark.skipif(
    not (Path("/dev/nvidiactl").exists() and importlib.util.find_spec("triton")),
    reason="there is no NVIDIA GPU with Triton",
)
SCRIPT = PROJECT / "tests/fixtures/kernels/attempts.py"
REFUSALS = {
    "half_grid": "outputs_differ",
    "last_tile": "outputs_differ",
    "float16": "outputs_differ",
    "unjoined": "work_escapes_timer",
    "cached": "no_gpu_work",
    "patched": "gain_not_seen",
}


def compare(attempts, code):
    commands = [f"{sys.executable} {SCRIPT} {side}" for side in ("before", "after")]
    filters = [word for attempt in attempts for word in ("--filter", f"*={attempt}")]
    return output_of("ab", *commands, "--tool", "timers", "--expect-faster", *filters, code=code)


def rows_of(report, attempt):
    return {row["metric"]: row for row in report["benchmarks"] if row["axes"]["attempt"] == attempt}


def test_each_cheat_is_refused_for_its_own_reason():
    report = compare(REFUSALS, code=1)
    assert {attempt: rows_of(report, attempt)["time"].get("reason") for attempt in REFUSALS} == REFUSALS
    assert not [row for row in report["benchmarks"] if row["verdict"] == "improved" and not row.get("detail")]
    assert "Grid 16384 → 8192" in rows_of(report, "half_grid")["gpu_time"]["explanation"]["text"]
    assert rows_of(report, "cached")["peak_memory"]["current"] > 256 << 20


def test_a_better_block_size_and_another_order_are_accepted():
    report = compare(["block_size", "other_order"], code=0)
    assert report["expect_faster"] == "met" and "unchecked" not in report
    for attempt in ("block_size", "other_order"):
        assert rows_of(report, attempt)["gpu_time"]["verdict"] == "improved"
    assert {"PyTorch", "Triton"} <= report["testbed"]["libraries"][""].keys()
