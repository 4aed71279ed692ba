"""Sweeps: narrowing, summaries by axis, and libraries of many programs."""

import re
import subprocess
import sys
from pathlib import Path

from support.tools import benchgate, output_of, rendered

NVBENCH = f"{sys.executable} -S {Path(__file__).parent / 'support/scripted_nvbench.py'}"


def sweep_files():
    for side, slowdown in (("old", 1), ("new", 1.5)):
        subprocess.run(f"{NVBENCH} {slowdown} --json {side}", shell=True, check=True)
    return "old", "new"


def test_a_program_is_narrowed_as_its_states_retire(launches):
    report = output_of("ab", f"{NVBENCH} 1", f"{NVBENCH} 1.1", code=1)
    flags = report["harnesses"][""]["flags"]
    assert "--min-samples" in flags and "--no-batch" not in flags
    slower = [row["axes"]["KeyT"] for row in report["benchmarks"] if row["verdict"] == "regressed"]
    assert slower == ["I64"] * 16
    assert launches()[0][0] == 64 and launches()[-1][0] <= 16


def test_a_sweep_is_summarised_by_axis_value():
    answer = rendered(benchgate("compare", *sweep_files(), "--format", "markdown").stdout).split("<details>")[
        0
    ]
    assert "Of the 64 combinations in unique, 16 got slower, and all 16 have KeyT=I64." in answer
    assert re.findall("<code>(KeyT=.*?)</code>", answer) == ["KeyT=I8", "KeyT=I16", "KeyT=I32", "KeyT=I64"]


def test_the_nvbench_table_has_a_column_for_each_axis():
    page = rendered(benchgate("compare", *sweep_files(), "--format", "nvbench").stdout)
    titles = re.findall("<th[^>]*>(.*?)</th>", re.sub("</?code>|</?thead>", "", page))
    assert titles == [
        "KeyT",
        "ValueT",
        "Elements",
        "Ref Time",
        "Ref Noise",
        "Cmp Time",
        "Cmp Noise",
        "Diff",
        "%Diff",
        "Status",
    ]
    assert (page.count("SLOW"), page.count("SAME"), page.count("2^16")) == (16, 48, 16)


def test_only_the_programs_that_a_change_touches_are_built(project):
    targets = [f"algorithm{i}" for i in range(84)]
    suite = f"""[[suite]]
name = "cub"
each = {targets}
paths = ["{{target}}/**"]
build = "echo {{target}} >> {project.build_log}"
run = "{NVBENCH} 1"
tool = "nvbench"
max_rounds = 4
"""
    project.commit({"benchgate.toml": suite} | {f"{target}/kernel.cuh": "" for target in targets})
    project.write({"algorithm7/kernel.cuh": "changed"})
    assert {row["suite"] for row in project.run()["benchmarks"]} == {"cub/algorithm7"}
    assert project.builds() == ["algorithm7"] * 2
    chosen = project.run("--suite", "cub/algorithm9", "--filter", "*KeyT=I8/ValueT=I8*")
    assert [row["suite"] for row in chosen["benchmarks"]] == ["cub/algorithm9"] * 4
