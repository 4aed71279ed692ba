#!/usr/bin/env python3
"""How long twelve pytest benchmarks take to decide, as a multiple of one default pass.

usage: measure.py BENCHGATE

One of them is 20% slower. pytest and pytest-benchmark must be on PATH.
Exits with 1 if the verdict is wrong, or the target is missed.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 4
KERNELS = {
    "waiting, as for a GPU": """import time


def work(kernel):
    end = time.perf_counter() + (100 + 25 * kernel) * ({factor} if kernel == 5 else 1) / 1e6
    while time.perf_counter() < end:
        pass
""",
    "computing on the processor": """def work(kernel):
    return sum(range(int((2000 + 500 * kernel) * ({factor} if kernel == 5 else 1))))
""",
}
BENCHMARKS = """import kernels
import pytest


@pytest.mark.parametrize("kernel", range(12))
def test_work(benchmark, kernel):
    benchmark(kernels.work, kernel)
"""


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - started, done.stdout


def misses_target(program: str, kind: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        folder.mkdir()
        (folder / "kernels.py").write_text(KERNELS[kind].format(factor=1))
        (folder / "test_work.py").write_text(BENCHMARKS)
        author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for command in (
            ["init", "-qb", "main"],
            ["add", "-A"],
            [*author, "commit", "-qm", "Add the kernels"],
        ):
            subprocess.run(["git", *command], cwd=folder, check=True)
        subprocess.run([program, "init"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (folder / "kernels.py").write_text(KERNELS[kind].format(factor=1.2))
        seconds, report = timed([program, "run", "--format", "json", "--cache-dir", scratch], folder)
        one_pass, _ = timed(["pytest"], folder)
    verdicts = {row["name"]: row["verdict"] for row in json.loads(report)["benchmarks"]}
    changed = {name: verdict for name, verdict in verdicts.items() if verdict in ("regressed", "improved")}
    unchanged = list(verdicts.values()).count("unchanged")
    print(
        f"{kind}: {seconds:.1f} s against {one_pass:.1f} s a pass: {seconds / one_pass:.2f}, target {TARGET}"
    )
    print(f"{unchanged} unchanged, and {changed}")
    return changed != {"test_work.py::test_work[5]": "regressed"} or seconds > TARGET * one_pass


def main(benchgate: str) -> int:
    return any([misses_target(str(Path(benchgate).resolve()), kind) for kind in KERNELS])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
