#!/usr/bin/env python3
"""How long a BenchmarkTools.jl script of seven rows takes to decide, beside one run of the script alone.

usage: measure.py BENCHGATE

The `julia` on PATH must find BenchmarkTools. As in JuliaGPU's scripts, one row starts another Julia. One row
is 20% slower. Exits with 1 if the verdict is wrong.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = """using BenchmarkTools

function mix(steps)
    state = UInt64(steps)
    for _ in 1:steps
        state = xor(state * 0x5851f42d4c957f2d, state >> 29)
    end
    state
end

SUITE = BenchmarkGroup()
for row in 1:6
    steps = round(Int, 100_000 * row * (row == 3 ? parse(Float64, ARGS[1]) : 1))
    SUITE["mix"]["$row"] = @benchmarkable mix($steps)
end
SUITE["start"] = @benchmarkable run(`$(Base.julia_cmd()) -e "using BenchmarkTools"`) evals=1 seconds=30
tune!(SUITE)
BenchmarkTools.save("results.json", median(run(SUITE)))
"""


def main(benchgate: str) -> int:
    subprocess.run(["julia", "-e", "using BenchmarkTools"], check=True)
    commands = [f"julia run.jl {factor}" for factor in (1, 1.2)]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "run.jl").write_text(SCRIPT)
        compare = [str(Path(benchgate).resolve()), "ab", *commands, "--format", "json"]
        started = time.perf_counter()
        done = subprocess.run(compare, cwd=scratch, stdout=subprocess.PIPE)
        decided = time.perf_counter()
        subprocess.run(commands[0].split(), cwd=scratch, check=True)
        seconds, one_pass = decided - started, time.perf_counter() - decided
    report = json.loads(done.stdout)
    changed = [row["name"] for row in report["benchmarks"] if row["verdict"] in ("regressed", "improved")]
    print(f"{seconds:.0f} s against {one_pass:.0f} s a pass")
    print(f"changed: {changed}; {report['summary']}; {report['notes']}")
    return int(changed != ["mix/3"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
