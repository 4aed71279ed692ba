#!/usr/bin/env python3
"""The CPU time of `benchgate code-diff` on two libraries, over that of `cuobjdump -sass` on both.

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
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
ROUNDS = 5
SOURCES = 10
FIRST_TARGET = 1.0
REPEATED_TARGET = 0.1


def compile_source(source: Path, output: Path, *flags: str) -> Path:
    options = [
        "-std=c++17",
        "-O3",
        "-arch=sm_90",
        "-DBENCHGATE_BACKEND_CUDA",
        "-Xcompiler=-fPIC",
        "-I.",
        "-Ikernels/device/include",
    ]
    subprocess.run(["nvcc", *options, *flags, "-c", source, "-o", output], cwd=PROJECT, check=True)
    return output


def build_libraries(folder: Path) -> tuple[str, str]:
    """Of the kernel suite's largest source files. In the second, the one of middle size has changed."""
    sources = sorted(PROJECT.glob("kernels/*/*.cu"), key=lambda source: -source.stat().st_size)[:SOURCES]
    objects = [compile_source(source, folder / f"{number}.o") for number, source in enumerate(sources)]
    libraries = str(folder / "previous.so"), str(folder / "current.so")
    subprocess.run(["c++", "-shared", *objects, "-o", libraries[0]], check=True)
    # Another level of optimisation reorders most instructions, which is the worst case for a diff.
    compile_source(sources[SOURCES // 2], objects[SOURCES // 2], "-Xptxas=-O1")
    subprocess.run(["c++", "-shared", *objects, "-o", libraries[1]], check=True)
    return libraries


def cost_of(*commands: list[str]) -> float:
    """Seconds on all processors together."""
    before = os.times()
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main(benchgate: str) -> int:
    if missing := [tool for tool in (benchgate, "nvcc", "cuobjdump") if not shutil.which(tool)]:
        sys.exit(f"cannot find {', '.join(missing)}")
    first, repeated = [], []
    with tempfile.TemporaryDirectory() as folder:
        libraries = build_libraries(Path(folder))
        ours = [benchgate, "code-diff", *libraries, "--format", "json"]
        for number in range(ROUNDS):
            os.environ["XDG_CACHE_HOME"] = f"{folder}/cache-{number}"
            cold = cost_of(ours)
            repeated.append(cost_of(ours) / cold)
            first.append(cold / cost_of(*(["cuobjdump", "-sass", file] for file in libraries)))
        summary = json.loads(subprocess.check_output(ours))["summary"]
    print(f"{summary['changed']} of {summary['kernels']} kernels changed")
    missed = False
    for title, ratios, target in (
        ("The first time, over cuobjdump", first, FIRST_TARGET),
        ("Repeated, over the first time", repeated, REPEATED_TARGET),
    ):
        ratio = statistics.median(ratios)
        missed = missed or ratio > target
        print(f"{title:32} {ratio:5.3f}   target {target}{', MISSED' if ratio > target else ''}")
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
