"""Go and nvbench results whose names depend on their neighbours.

Run with the path of a release's program, it has that write the histories in a folder.
"""

import json
import subprocess
import sys
from pathlib import Path

COMMITS = [f"{number:040x}" for number in range(1, 9)]


def go_results(time, grown=False):
    """Grown, the run has -benchmem, a second package and another count of CPUs."""
    rest, cpus = ("\t16 B/op", 4) if grown else ("", 8)
    text = f"pkg: example.com/sort\nBenchmarkRadix-{cpus}\t9\t{time} ns/op{rest}\n"
    text += f"BenchmarkMerge/n=10-{cpus}\t9\t{2 * time} ns/op\t5 GFLOPS\n"
    return text + (f"pkg: example.com/scan\nBenchmarkScan-{cpus}\t9\t7 ns/op\n" if grown else "")


def nvbench_results(time, grown=False):
    """Grown, the axis has a second value that rounds like the first."""
    mean = {
        "tag": "nv/cold/time/gpu/mean",
        "hint": "duration",
        "data": [{"name": "value", "value": time / 1e9}],
    }
    states = [
        {"device": 0, "axis_values": [{"name": "P", "type": "float64", "value": value}], "summaries": [mean]}
        for value in ["0.5", "0.3333333"] + (["0.3333334"] if grown else [])
    ]
    return json.dumps(
        {"devices": [{"id": 0, "name": "GPU"}], "benchmarks": [{"name": "k", "states": states}]}
    )


SUITES = {"go": go_results, "nvbench": nvbench_results}


def record_arguments(suite, number):
    base = ["--base", COMMITS[number - 1]] if number else []
    return [
        "record",
        "-",
        "--suite",
        suite,
        "--commit",
        COMMITS[number],
        *base,
        "--repository",
        "acme/kernels",
    ]


if __name__ == "__main__":
    program, folder = sys.argv[1], Path(sys.argv[2])
    for place in (["--database", "benchgate.db"], ["--data-js", "data.js"]):
        for number, time in enumerate([1000, 1004, 998, 1002, 999, 1001]):
            for suite, results in SUITES.items():
                command = [program, *record_arguments(suite, number), *place]
                subprocess.run(command, input=results(time).encode(), cwd=folder, check=True)
