#!/usr/bin/env python3
"""How long a Go package of 120 benchmarks takes to decide, as a share of one default `go test -bench .`.

usage: measure.py BENCHGATE

One benchmark is 20% slower. Exits with 1 if the verdict is wrong, or the target is missed.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 0.5
COMMAND = "go test -bench ."
HEAD = """package sums

import "testing"

var sink uint64

func mix(b *testing.B, steps int) {
    for i := 0; i < b.N; i++ {
        for step := 0; step < steps; step++ {
            sink = sink*6364136223846793005 + 1
        }
    }
}
"""


def package(factor: float) -> str:
    steps = [int((1000 + 100 * number) * (factor if number == 50 else 1)) for number in range(120)]
    return HEAD + "".join(
        f"func BenchmarkMix{i}(b *testing.B) {{ mix(b, {n}) }}\n" for i, n in enumerate(steps)
    )


def main(benchgate: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        commands = []
        for factor in (1, 1.2):
            folder = Path(scratch, str(factor))
            folder.mkdir()
            (folder / "go.mod").write_text("module sums\ngo 1.18\n")
            (folder / "sums_test.go").write_text(package(factor))
            subprocess.run(["go", "test"], cwd=folder, check=True, capture_output=True)
            commands.append(f"cd {folder} && {COMMAND}")
        started = time.perf_counter()
        done = subprocess.run([benchgate, "ab", *commands, "--format", "json"], stdout=subprocess.PIPE)
        decided = time.perf_counter()
        subprocess.run(commands[0], shell=True, check=True, capture_output=True)
        seconds, one_pass = decided - started, time.perf_counter() - decided
    report = json.loads(done.stdout)
    changed = [row["name"] for row in report["benchmarks"] if row["verdict"] in ("regressed", "improved")]
    print(f"{seconds:.0f} s against {one_pass:.0f} s a pass: {seconds / one_pass:.2f}, target {TARGET}")
    print(f"changed: {changed}; {report['summary']}; {report['harnesses']['']}")
    return int(changed != ["BenchmarkMix50"] or seconds > TARGET * one_pass)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
