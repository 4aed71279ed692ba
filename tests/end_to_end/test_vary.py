"""`--vary`: one commit under several values of a variable."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.tools import SCRIPTED, benchgate, output_of, script, verdicts


def commit_costs(project, costs):
    config = f"""[[suite]]
name = "kernels"
prepare = 'test -e {{cache}}/value || echo "$FLAGS" > {{cache}}/value'
build = 'pwd >> {project.build_log}; cp "costs/$FLAGS" built'
run = 'test "$(cat {{cache}}/value)" = "$FLAGS" && {SCRIPTED} built'
paths = ["README"]
"""
    files = {f"costs/{value}": script(copy=cost) for value, cost in costs.items()}
    return project.commit({"benchgate.toml": config, **files})


def test_each_value_has_its_own_build_and_cache(project):
    commit = commit_costs(project, {"-O3": 1000, "-O1,-g": 2000, "-O2": 1000})
    report = project.run("--vary", r"FLAGS=-O3,-O1\,-g", "--report", "markdown=../report.md", code=1)
    assert [report[side]["setting"] for side in ("previous", "current")] == ["FLAGS=-O3", "FLAGS=-O1,-g"]
    markdown = (project.folder.parent / "report.md").read_text()
    assert rf"benchgate run {commit} --vary 'FLAGS=-O3,-O1\,-g'" in markdown and "bisect" not in markdown
    assert verdicts(project.run("--vary", "FLAGS=-O3, -O2", code=0)) == {"copy": "unchanged"}
    assert len(project.builds()) == 3


@pytest.mark.parametrize("is_in_makefile", [False, True])
def test_a_variable_that_the_build_names_is_the_same_for_both_sides(project, monkeypatch, is_in_makefile):
    costs = {"costs/old": script(copy=1000), "costs/new": script(copy=3000), "unused": ""}
    config = project.config().replace("cp times", "cp costs/${RELEASE:-old}")
    if is_in_makefile:
        config = project.config().replace("cp times", "make && cp chosen")
        costs["Makefile"] = "RELEASE ?= old\nchosen:\n\tcp costs/$(RELEASE) $@\n"
    project.commit({"benchgate.toml": config, **costs})
    project.run("HEAD", code=0)
    monkeypatch.setenv("RELEASE", "new")
    project.git("rm", "unused")
    (row,) = project.run("HEAD", code=0)["benchmarks"]
    assert (row["previous"], row["current"]) == pytest.approx((3000, 3000), rel=0.01)


def test_both_sides_get_the_working_tree(project):
    commit_costs(project, {"old": 1000, "new": 1000})
    project.write({"costs/old": script(copy=3000), "costs/new": script(copy=1500)})
    assert project.run("--vary", "FLAGS=old,new")["benchmarks"][0]["ratio"] == pytest.approx(0.5, rel=0.01)
    assert verdicts(project.run("HEAD", "--vary", "FLAGS=old,new")) == {"copy": "unchanged"}


def test_a_value_that_does_not_build_is_skipped(project):
    commit_costs(project, {"a": 1000, "b": 1000, "d": 1000, "e": 2000})
    result = output_of("bisect", "--vary", "FLAGS=a,b,c,d,e", cwd=project.folder, code=0)
    assert (result["outcome"], result["variable"], result["culprit"]) == ("found", "FLAGS", "e")
    assert {step["commit"]: step["result"] for step in result["steps"]}["c"] == "skipped"
    done = benchgate("bisect", "--vary", "FLAGS=a,c,e", cwd=project.folder)
    assert "the slowdown is in the 2 values from FLAGS=c to FLAGS=e" in done.stdout
    assert project.run("--vary", "FLAGS=c,a", code=3)["verdict"] == "error"


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["run", "--vary", "old,new"], "a variable's name"),
        (["run", "--vary", "A B=1,2"], "a variable's name"),
        (["run", "--vary", "A=1"], "at least two values"),
        (["run", "--vary", "A=1,2,3"], "run compares two values"),
        (["bisect", "--vary", "A=1,2,1"], "given twice"),
        (["bisect", "HEAD~1", "HEAD", "--vary", "A=1,2"], "excludes"),
    ],
)
def test_bad_usage(project, arguments, message):
    done = benchgate(*arguments, cwd=project.folder)
    assert done.returncode == 2 and message in done.stderr


def build_wheels(versions, first_slow):
    for version in versions:
        source = Path(f"source-{version}")
        source.mkdir()
        (source / "pyproject.toml").write_text(f'[project]\nname = "fastmath"\nversion = "{version}"\n')
        (source / "fastmath.py").write_text(f"MILLISECONDS = {3.07 if version >= first_slow else 1.03}\n")
        options = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "-w", "wheels"]
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", *options, f"./{source}"], check=True, capture_output=True
        )


def test_bisect_finds_the_first_slow_version_of_a_wheel(project, tmp_path):
    versions = [f"1.{minor}" for minor in range(8)]
    build_wheels(versions, "1.5")
    config = f"""[[suite]]
name = "math"
prepare = '{sys.executable} -m pip install --no-index -f {tmp_path}/wheels -t deps "fastmath==$FASTMATH"'
run = "PYTHONPATH=deps {sys.executable} bench.py"
"""
    bench = "import fastmath\nprint(f'solve,{fastmath.MILLISECONDS},ms')\n"
    project.commit({"benchgate.toml": config, "bench.py": bench})
    done = benchgate("bisect", "--vary", "FASTMATH=" + ",".join(versions), cwd=project.folder)
    assert done.stdout.startswith("benchgate: the first slow value is FASTMATH=1.5\n"), (
        done.stdout + done.stderr
    )


def test_a_report_names_the_versions_that_differ_and_not_the_projects_own(project):
    files = {"bench.py": "import timeit, triton, numba\ntimeit.timeit(lambda: 1, number=1)\n"}
    for version in ("3.3", "3.4"):
        for name in ("triton", "numba"):
            files[f"{version}/{name}/__init__.py"] = f"__version__ = '{version}'"
            files[f"{version}/{name}-{version}.dist-info/METADATA"] = ""
        files[
            f"{version}/numba-{version}.dist-info/direct_url.json"
        ] = f'{{"url": "{project.folder.as_uri()}"}}'
    suite = f'[[suite]]\nname = "s"\ntool = "timers"\nrun = "PYTHONPATH=$TRITON {sys.executable} bench.py"\n'
    project.commit({"benchgate.toml": suite, **files})
    report = project.run("--vary", "TRITON=3.3,3.4", "--max-rounds", 2, "--report", "markdown=../report.md")
    assert report["previous_libraries"] == {"s": {"Triton": "3.3"}}
    assert "different libraries: Triton 3.3 → 3.4." in (project.folder.parent / "report.md").read_text()
