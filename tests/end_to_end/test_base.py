"""Which commit `run` compares with, and by which configuration."""

import subprocess

import pytest
from support.tools import SLOWER, benchgate, output_of, verdicts


def clone(project, *options):
    project.git("clone", "--quiet", *options, f"file://{project.folder}", project.folder.parent / "clone")
    return project.folder.parent / "clone"


@pytest.mark.parametrize("options", [["--depth=1"], ["--single-branch"], ["--depth=1", "--no-single-branch"]])
def test_a_partial_clone_is_refused_with_a_command_that_mends_it(project, options):
    project.commit(SLOWER, branch="slow")
    folder = clone(project, "--branch=slow", *options)
    done = benchgate("run", cwd=folder)
    assert done.returncode == 2 and "cannot tell where this work left" in done.stderr
    subprocess.run(done.stderr.split("fetch the rest: ")[1], shell=True, cwd=folder, check=True)
    assert output_of("run", cwd=folder, code=1)["previous"]["commit"] == project.base


def test_a_shallow_clone_of_the_default_branch_measures_only_edits(project):
    folder = clone(project, "--depth=1")
    assert "both sides would be the same commit" in benchgate("run", cwd=folder).stderr
    (folder / "times").write_text(SLOWER["times"])
    assert verdicts(output_of("run", cwd=folder, code=1))["reverse"] == "regressed"


def test_a_default_branch_with_an_unusual_name_is_asked_for(project):
    project.git("branch", "--move", "amd-staging")
    assert "Both sides are the same commit" in project.run(code=0)["notes"][0]
    project.git("switch", "--create", "slow")
    project.commit(SLOWER)
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and "git config init.defaultBranch NAME" in done.stderr
    project.git("config", "init.defaultBranch", "amd-staging")
    assert project.run(code=1)["previous"]["commit"] == project.base


def test_a_remote_need_not_be_called_origin(project):
    project.git("branch", "--move", "amd-staging")
    project.commit(SLOWER, branch="slow")
    folder = clone(project, "--origin=upstream", "--branch=slow")
    assert output_of("run", cwd=folder, code=1)["previous"]["commit"] == project.base


def test_commits_older_than_the_file_use_the_working_trees(project):
    project.git("rm", "benchgate.toml")
    good = project.commit({})
    commits = [project.commit({"n": "1"}), project.commit(SLOWER), project.commit({"n": "2"})]
    project.write({"benchgate.toml": project.config()})
    assert "working tree's benchgate.toml" in project.run(good, "main", code=1)["notes"][0]
    assert output_of("bisect", good, "main", cwd=project.folder, code=0)["culprit"] == commits[1]
    assert output_of("calibrate", good, "--max-rounds", 4, cwd=project.folder, code=0)["benchmarks"]


def test_a_given_file_is_for_both_sides(project, tmp_path):
    project.commit({"benchgate.toml": "not TOML", **SLOWER})
    other = tmp_path / "other.toml"
    other.write_text(project.config(name="other"))
    report = project.run(project.base, "main", "--config", other, code=1)
    assert {row["suite"] for row in report["benchmarks"]} == {"other"} and report["notes"] == []
    other.write_text(project.config("budgett = 1"))
    assert f"{other}:" in benchgate("run", "--config", other, cwd=project.folder).stderr


@pytest.fixture
def sharing(project):
    """Its benchmarks are the files in bench/, and its code is the file `speed`."""
    suite = (
        '[[suite]]\nname = "k"\nrun = "cat rows > {out}"\n'
        'build = "for b in bench/*; do $b $(cat speed); done > rows"\n'
        'definition = ["bench"]\nshare_definition = true\n'
    )
    project.write({"bench/copy": "echo copy,$1,ns", "bench/old": "echo old,$1,ns"})
    for name in ("copy", "old"):
        (project.folder / "bench" / name).chmod(0o755)
    project.base = project.commit({"benchgate.toml": suite, "speed": "100"})
    return project


def test_a_shared_definition_hides_an_edit_and_gives_a_new_benchmark_a_baseline(sharing):
    sharing.git("mv", "bench/old", "bench/new")
    sharing.write({"bench/copy": "echo copy,$(($1 * 9)),ns", "bench/new": "echo new,$1,ns"})
    report = sharing.run(code=0)
    assert verdicts(report) == {"copy": "unchanged", "new": "unchanged"}
    assert "bench/copy and 2 other files changed" in report["notes"][0]
    sharing.commit({"speed": "200"})
    assert verdicts(sharing.run(sharing.base, "main", code=1)) == {"copy": "regressed", "new": "regressed"}
    # The previous side's folder gets its own files back.
    assert verdicts(sharing.run(sharing.base, sharing.base)) == {"copy": "unchanged", "old": "unchanged"}


def test_bisect_runs_the_bad_commits_definition_at_every_step(sharing):
    changes = [{"bench/copy": "echo copy,$(($1 * 9)),ns"}, {"n": "1"}, {"speed": "200"}, {"n": "2"}]
    commits = [sharing.commit(files) for files in changes]
    assert output_of("bisect", sharing.base, "main", cwd=sharing.folder, code=0)["culprit"] == commits[2]


def test_a_pull_requests_definition_never_reaches_a_build_that_others_share(sharing, server, github):
    edited = sharing.commit({"bench/copy": "echo copy,$(($1 * 9)),ns"}, branch="edited")
    server.pull(1, edited)
    assert github.final_status(edited)["description"] == "no change in 2 benchmarks"
    slower = sharing.commit({"speed": "200"}, branch="slower")
    server.pull(2, slower)
    assert github.final_status(slower)["description"].startswith("2 regressions")


def test_the_only_branch_that_was_fetched_is_not_taken_for_the_default(project, tmp_path):
    project.commit(SLOWER, branch="slow")
    project.git("init", tmp_path / "fetched")
    origin, project.folder = project.folder, tmp_path / "fetched"
    project.git("remote", "add", "origin", origin)
    project.git("fetch", "origin", "slow")
    project.git("checkout", "slow")
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and "cannot tell where this work left" in done.stderr
