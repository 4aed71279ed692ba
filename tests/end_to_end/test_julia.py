"""The hooks in a real Julia, with a stand-in for BenchmarkTools unless BENCHGATE_JULIA gives the real one."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.tools import PROJECT, benchgate, need, output_of, rows, verdicts

# BenchmarkTools reads the script's own time_ns. A little noise keeps it from looking like a coarse clock.
CLOCK = """using BenchmarkTools
const ELAPSED = Ref(0.0)
time_ns() = ELAPSED[]
spend(microseconds) = ELAPSED[] += 1000.1 * microseconds * (1 + getpid() % 47 / 10007)
"""

JULIA_GPU = """latency = BenchmarkGroup()
latency["import"] = @benchmark (spend(1e6); Libc.systemsleep(4)) evals=1 samples=1 seconds=30
SUITE = BenchmarkGroup()
SUITE["array"]["reverse"] = @benchmarkable spend(REVERSE)
SUITE["array"][("fixed", 2)] = @benchmarkable spend(10) evals=3
SUITE["array"]["fill"] = @benchmarkable spend(10)
tune!(SUITE)
results = run(SUITE)
@assert results["array"][("fixed", 2)].params.evals == 3
results["latency"] = latency
BenchmarkTools.save(get(ARGS, 1, "results.json"), minimum(results))
"""

SLOWDOWNS = """const CALLS = Ref(0)
worse(before, after) = ARGS[1] == "slow" ? after : before
sometimes(period, cost) = spend((CALLS[] += 1) % period == 0 ? worse(10, cost) : 10)
SUITE = BenchmarkGroup()
SUITE["tenfold"] = @benchmarkable spend(worse(10, 100))
SUITE["slightly"] = @benchmarkable spend(worse(10, 11))
SUITE["tiny"] = @benchmarkable spend(worse(0.01, 0.03)) samples=200
SUITE["one_in_ten"] = @benchmarkable sometimes(10, 210)
SUITE["only_setup"] = @benchmarkable spend(10) setup=spend(worse(500, 5000))
tune!(SUITE)
BenchmarkTools.save(ARGS[2], mean(run(SUITE)))
"""


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    """The tests share what Julia precompiles."""
    return tmp_path_factory.mktemp("depot")


@pytest.fixture
def julia(depot, monkeypatch):
    if command := os.environ.get("BENCHGATE_JULIA"):
        return command
    need(shutil.which("julia"), "there is no julia on PATH")
    monkeypatch.setenv("JULIA_LOAD_PATH", str(PROJECT / "tests/end_to_end/support/julia"))
    monkeypatch.setenv("JULIA_DEPOT_PATH", f"{depot}:")
    subprocess.run(["julia", "-e", "using BenchmarkTools"], check=True)
    return "julia"


def test_a_juliagpu_script_keeps_its_rows_and_its_quick_ones_are_paired(project, julia):
    config = f"[[suite]]\nname = 's'\nrun = '''{julia} run.jl'''\nbudget = '120s'\n"
    project.commit({"benchgate.toml": config, "run.jl": CLOCK + JULIA_GPU.replace("REVERSE", "10")})
    project.write({"run.jl": CLOCK + JULIA_GPU.replace("REVERSE", "100")})
    names = {"latency/import", "array/reverse", "array/fill", 'array/("fixed", 2)'}
    (listed,) = output_of("list", cwd=project.folder, code=0)["suites"]
    assert listed["can_narrow"] and set(listed["benchmarks"]) == names
    report = project.run("--max-rounds", "3", code=1)
    assert set(rows(report)) == names and rows(report)["array/reverse"]["basis"] == "paired"
    assert len([time for time in rows(report)["latency/import"]["samples"]["current"] if time]) == 1
    assert "latency/import" in report["notes"][-1]


def test_a_script_that_only_defines_its_suite(julia):
    for name, time in (("old", 10), ("new", 100)):
        definition = f'SUITE = BenchmarkGroup()\nSUITE["copy"] = @benchmarkable spend({time})'
        Path(f"{name}.jl").write_text(CLOCK + definition)
    report = output_of("ab", f"{julia} old.jl", f"{julia} new.jl", "--max-rounds", "3", code=1)
    assert verdicts(report) == {"copy": "regressed"}
    Path("new.jl").write_text('error("no device")')
    assert "no device" in benchgate("ab", f"{julia} old.jl", f"{julia} new.jl", "--max-rounds", "2").stdout


def test_each_ratio_is_the_one_that_the_script_gives_alone(julia):
    Path("run.jl").write_text(CLOCK + SLOWDOWNS)
    commands = [f"{julia} run.jl {side} {side}.json" for side in ("fast", "slow")]
    for command in commands:
        subprocess.run(command, shell=True, check=True)
    fast, slow = (rows(json.loads(benchgate("convert", f"{side}.json").stdout)) for side in ("fast", "slow"))
    own = {name: slow[name]["value"] / fast[name]["value"] for name in fast}
    planted = {"tenfold": 10, "slightly": 1.1, "tiny": 3, "one_in_ten": 3, "only_setup": 1}
    assert own == pytest.approx(planted, rel=0.02)

    report = output_of("ab", *commands, "--max-rounds", "4", code=1)
    assert report["harnesses"][""]["flags"], "the benchmarks were shortened"
    assert {name: row["ratio"] for name, row in rows(report).items()} == pytest.approx(own, rel=0.02)
    assert [name for name, verdict in verdicts(report).items() if verdict != "regressed"] == ["only_setup"]
