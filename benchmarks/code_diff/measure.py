#!/usr/bin/env python3
"""The time of `benchgate code-diff` on the unique_by_key sweep, over that of `cuobjdump -sass` alone.

usage: measure.py BENCHGATE

It needs nvcc and cuobjdump, but no GPU. Exits with 1 if the target is missed.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
ROUNDS = 11
TARGET = 1.5


def compile_sweep(output: Path, *flags: str) -> str:
    source = "kernels/unique_by_key/unique_by_key.cu"
    options = [
        "-std=c++17",
        "-O3",
        "-arch=sm_90",
        "-DBENCHGATE_BACKEND_CUDA",
        "-I.",
        "-Ikernels/device/include",
    ]
    subprocess.run(["nvcc", *options, *flags, "-c", source, "-o", output], cwd=PROJECT, check=True)
    return str(output)


def cost_of(*commands: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and on all processors together."""
    started, before = time.perf_counter(), os.times()
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, processor


def main(benchgate: str) -> int:
    if missing := [tool for tool in (benchgate, "nvcc", "cuobjdump") if not shutil.which(tool)]:
        sys.exit(f"cannot find {', '.join(missing)}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        previous = compile_sweep(Path(folder, "previous.o"))
        # Another level of optimisation reorders most instructions, which is the worst case for a diff.
        cases = {
            "unchanged": shutil.copy(previous, f"{folder}/copy.o"),
            "rewritten": compile_sweep(Path(folder, "current.o"), "-Xptxas=-O1"),
        }
        for title, current in cases.items():
            ours = [benchgate, "code-diff", previous, current, "--format", "json"]
            theirs = [["cuobjdump", "-sass", file] for file in (previous, current)]
            summary = json.loads(subprocess.check_output(ours))["summary"]
            rounds = [[a / b for a, b in zip(cost_of(ours), cost_of(*theirs))] for _ in range(ROUNDS)]
            for column, clock in enumerate(("wall", "CPU")):
                ratio = statistics.median(ratios[column] for ratios in rounds)
                missed = missed or ratio > TARGET
                case = f"{title} ({summary['changed']} of {summary['kernels']} kernels changed), {clock} time"
                print(f"{case:52} {ratio:5.2f}   target {TARGET}{', MISSED' if ratio > TARGET else ''}")
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
