"""A team keeps its benchgate.toml in its own folder, and runs benchgate there."""

import subprocess
import tomllib

import pytest
from support.ci_job import pull_request_job
from support.python import NEWEST, PYPROJECT, activate, package
from support.sandbox import need_sandbox
from support.tools import BIN, SCRIPTED, benchgate, output_of, rows, script, verdicts

TEAM = "libs/sort ing"
CONFIG = f'[[suite]]\nname = "sort"\nbuild = "cat times ../common/times > built"\nrun = "{SCRIPTED} built"\n'
SLOWER = {f"{TEAM}/times": script(radix=2000)}
FOUND = {"radix": "regressed", "scan": "unchanged"}


@pytest.fixture
def team(project):
    """The top has a file too, which measures other things."""
    project.base = project.commit(
        {
            f"{TEAM}/benchgate.toml": CONFIG,
            f"{TEAM}/times": script(radix=1000),
            f"{TEAM}/src/radix.cu": "",
            "libs/common/times": script(scan=1000),
        }
    )
    return project.folder / TEAM


def test_each_subcommand_uses_the_nearest_file(project, team):
    project.write(SLOWER)
    for folder in (team, team / "src"):
        assert verdicts(output_of("run", cwd=folder, code=1)) == FOUND
    assert set(rows(output_of("run", cwd=team.parent, code=0))) == {"copy", "reverse"}
    assert [suite["name"] for suite in output_of("list", cwd=team, code=0)["suites"]] == ["sort"]
    assert "radix" in benchgate("calibrate", "--max-rounds", 4, "--format=json", cwd=team).stdout
    assert f"{TEAM}/benchgate.toml" in benchgate("doctor", cwd=team).stdout
    culprit = project.commit({})
    project.commit({})
    assert output_of("bisect", project.base, "HEAD", cwd=team, code=0)["culprit"] == culprit


def test_the_reports_command_repeats_the_run_from_the_top(project, team, monkeypatch):
    project.commit(SLOWER)
    text = benchgate("run", "HEAD~1", "HEAD", "--format=markdown", cwd=team).stdout
    (command,) = (line for line in text.splitlines() if "benchgate run" in line)
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    again = subprocess.run(command, shell=True, cwd=project.folder, capture_output=True, text=True)
    assert again.returncode == 1 and "radix" in again.stdout


def test_a_folder_without_a_file_is_told_where_they_are(project, team):
    project.git("rm", "benchgate.toml")
    project.commit({})
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and f"a folder that has one ({TEAM})" in done.stderr


def test_commits_from_before_the_file_use_the_working_trees(project, team):
    project.git("rm", f"{TEAM}/benchgate.toml")
    revisions = project.commit({}), project.commit(SLOWER)
    project.write({f"{TEAM}/benchgate.toml": CONFIG})
    assert verdicts(output_of("run", *revisions, cwd=team, code=1)) == FOUND


@pytest.mark.parametrize(
    "changed, is_measured",
    [(f"{TEAM}/src/radix.cu", True), ("src/radix.cu", False), ("libs/common/a.h", True), ("README", True)],
)
def test_paths_start_at_the_files_folder(project, team, changed, is_measured):
    project.commit({f"{TEAM}/benchgate.toml": CONFIG + 'paths = ["src/**", "../common", "/README"]'})
    project.write({changed: "edited"})
    report = output_of("run", cwd=team, code=0)
    assert (bool(report["benchmarks"]), report["notes"]) == (is_measured, [])


@pytest.mark.parametrize(
    "changed, expected",
    [("examples/team/a.py", {"a"}), ("common/shared.py", {"b"}), ("examples/team/csrc/k.cu", {"a", "b"})],
)
def test_imports_are_followed_from_the_files_folder(project, changed, expected):
    result = """print('[{"name": "t", "unit": "ns", "value": 1}]')\n"""
    config = """[[suite]]
name = "{target}"
each = ["a", "b"]
run = "PYTHONPATH=../../common python3 -B {target}.py"
tool = "customSmallerIsBetter"
when = "imports-changed"
"""
    own = {"benchgate.toml": config, "a.py": result, "b.py": "import shared\n" + result}
    project.commit({f"examples/team/{name}": text for name, text in own.items()} | {"common/shared.py": ""})
    project.write({changed: "# edited\n" + (result if changed.endswith("a.py") else "")})
    report = output_of("run", "--max-rounds", 2, cwd=project.folder / "examples/team", code=0)
    assert {row["suite"] for row in report["benchmarks"]} == expected


def test_the_sandbox_shows_the_whole_checkout_and_no_more(project, team, tmp_path):
    need_sandbox()
    project.write(SLOWER)
    assert verdicts(output_of("run", "--sandbox", "--mount", BIN, cwd=team, code=1)) == FOUND
    (tmp_path / "private").mkdir()
    swap = f"cd .. && mv sort* moved && ln -s {tmp_path}/private 'sort ing'"
    project.write({f"{TEAM}/benchgate.toml": CONFIG + f'prepare = "{swap}"'})
    output_of("run", "--sandbox", "--mount", BIN, cwd=team, code=3)
    assert list((tmp_path / "private").iterdir()) == []


def test_each_teams_job_has_its_own_comment(project, team, github):
    job = pull_request_job(project, {**SLOWER, "times": script(copy=1000, reverse=4000)}, github)
    job.run(code=1)
    job.folder /= TEAM
    assert verdicts(job.run(code=1)) == FOUND
    assert ["radix" in body for body in github.reports()] == [False, True]


def test_a_pull_request_cannot_escape_its_rules_with_a_nearer_file(project, team):
    lenient = f'fail_on = []\n[[suite]]\nname = "other"\nrun = "{SCRIPTED} ../times"\n'
    job = pull_request_job(project, {**SLOWER, f"{TEAM}/src/benchgate.toml": lenient})
    job.folder /= f"{TEAM}/src"
    assert verdicts(job.run(code=1)) == FOUND


SPEED = """import pytest
from sorting import kernels


@pytest.mark.benchmark(timer=kernels.clock)
def test_speed(benchmark):
    open("pyproject.toml").close()
    benchmark(kernels.work, "reverse")
"""


@pytest.mark.parametrize(
    "start, home, name",
    [("", "", "libs/sorting/pytest"), ("libs/sorting/benchmarks", "libs/sorting", "pytest")],
)
def test_init_lets_each_side_import_its_own_packages(project, monkeypatch, start, home, name):
    activate(NEWEST, monkeypatch)
    project.git("rm", "benchgate.toml")
    project.commit(
        {
            **{f"libs/{one}/pyproject.toml": PYPROJECT for one in ("sorting", "core", "unrelated")},
            **package(folder="libs/core/src/"),
            "libs/unrelated/setup.py": "import setuptools\nraise SystemExit('ext_modules')",
            "libs/unrelated/unrelated/__init__.py": "",
            "libs/sorting/sorting/__init__.py": "import kernels",
            "libs/sorting/benchmarks/test_speed.py": SPEED,
        }
    )
    assert benchgate("init", cwd=project.folder / start).returncode == 0
    (suite,) = tomllib.loads((project.folder / home / "benchgate.toml").read_text())["suite"]
    assert suite["name"] == name and "unrelated" not in str(suite)
    project.commit({})
    project.write(package(reverse=600, folder="libs/core/src/"))
    report = output_of("run", "--max-rounds", 8, cwd=project.folder / start, code=1)
    assert verdicts(report) == {"benchmarks/test_speed.py::test_speed": "regressed"}


def test_init_gives_a_plain_folder_a_file_only_when_it_is_named(project):
    benchmark = 'package sort\nimport "testing"\nfunc BenchmarkSort(b *testing.B) {}\n'
    project.commit({"go.mod": "module demo\n", "sort/a_test.go": benchmark, "scan/b/a_test.go": benchmark})
    done = benchgate("init", cwd=project.folder / "sort")
    assert done.returncode == 2 and "../benchgate.toml exists" in done.stderr and "init ." in done.stderr
    assert "cd ./sort && benchgate run" in benchgate("init", "sort", cwd=project.folder).stdout
    (suite,) = tomllib.loads((project.folder / "sort/benchgate.toml").read_text())["suite"]
    assert suite["build"] == "go test -vet=off -run '^$' ./..."
