#!/usr/bin/env python3
"""How the time and memory of `benchgate compare` grow, as ratios from one run.

usage: measure.py BENCHGATE [PREVIOUS CURRENT]

The files are a pair from nvbench; by default, a generated sweep of 480 rows.
Exits with 1 if a target is missed.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

PYTHON_LOADING = "import json, sys; [json.load(open(name)) for name in sys.argv[1:]]"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: list[str]) -> Cost:
    # A child's peak counts the memory of its parent at the fork, so a small program must start it.
    with tempfile.NamedTemporaryFile("r") as usage:
        started = time.perf_counter()
        done = subprocess.run(["time", "-qf", "%M", "-o", usage.name, *command], stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        if done.returncode > 1:
            sys.exit(f"{command} failed")
        return Cost(seconds, int(usage.read()) * 1024 / 1e6)


def race(commands: list[list[str]], rounds: int) -> list[Cost]:
    """Each command's median time and peak memory, from runs in turn."""
    runs = zip(*([cost_of(command) for command in commands] for _ in range(rounds)))
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in runs
    ]


def nvbench_state(row: int, chance: random.Random) -> dict[str, Any]:
    axes = {"KeyT": f"I{8 << row % 5}", "ValueT": f"I{8 << row // 5 % 8}", "Size": str(row // 40)}
    figures = {"mean": 1e-5 * chance.lognormvariate(0, 0.01), "stdev/relative": 0.01}
    return {
        "device": 0,
        "axis_values": [{"name": name, "type": "string", "value": value} for name, value in axes.items()],
        "summaries": [
            {
                "tag": f"nv/cold/time/gpu/{tag}",
                "hint": "duration" if tag == "mean" else "percentage",
                "data": [{"name": "value", "type": "float64", "value": str(value)}],
            }
            for tag, value in figures.items()
        ],
    }


def generated_pair(folder: str, rows: int) -> list[str]:
    paths = [os.path.join(folder, f"{side}-{rows}.json") for side in ("previous", "current")]
    for seed, path in enumerate(paths):
        chance = random.Random(seed)
        states = [nvbench_state(row, chance) for row in range(rows)]
        Path(path).write_text(
            json.dumps(
                {"devices": [{"id": 0, "name": "GPU"}], "benchmarks": [{"name": "sweep", "states": states}]}
            )
        )
    return paths


def main(benchgate: str, *given: str) -> int:
    results: list[tuple[str, float, float]] = []
    with tempfile.TemporaryDirectory() as folder:
        pairs = [generated_pair(folder, rows) for rows in (480, 4800, 10_000, 100_000)]
        pair = list(given) or pairs[0]
        ours, python = race(
            [[benchgate, "compare", *pair], [sys.executable, "-c", PYTHON_LOADING, *pair]], 31
        )
        results.append(
            ("480 rows: time / Python starting and loading them", ours.seconds / python.seconds, 1)
        )
        for style in ("markdown", "json"):
            costs = race([[benchgate, "compare", *pair, "--format", style] for pair in pairs], 5)
            for rows, few, many in (("480", costs[0], costs[1]), ("10,000", costs[2], costs[3])):
                results.append((f"{style}, ten times {rows} rows: time", many.seconds / few.seconds, 12))
                results.append(
                    (f"{style}, ten times {rows} rows: memory", many.megabytes / few.megabytes, 12)
                )
            results.append((f"{style}, 100,000 rows: MB", costs[3].megabytes, 500))
    for title, figure, target in results:
        print(f"{title:52} {figure:7.2f}   target {target}{'' if figure <= target else ', MISSED'}")
    return any(figure > target for _, figure, target in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 4) else __doc__)
