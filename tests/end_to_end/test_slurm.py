"""Jobs on a real Slurm."""

import json

import pytest
from support.server import UNSANDBOXED
from support.slurm import Slurm
from support.tools import BIN, SLOWER, is_running, stalled_build, stalled_process, wait_for

CLUSTER = (
    f'[[testbed]]\nname = "h100"\nmounts = ["{BIN}"]\nslurm = {{ partition = "cards", gres = "gpu:1" }}\n'
)


@pytest.fixture(scope="module")
def cluster():
    with Slurm() as running:
        yield running


@pytest.fixture
def slurm(cluster, monkeypatch):
    for name, value in cluster.environment.items():
        monkeypatch.setenv(name, value)
    return cluster


@pytest.fixture
def stalled(slurm, serve, project, tmp_path):
    """A server with a pull request whose build has started, and that commit."""
    server = serve(tables=UNSANDBOXED + CLUSTER)
    head = project.commit({**SLOWER, **stalled_build(tmp_path)}, branch="topic")
    server.pull(1, head)
    stalled_process(tmp_path)
    return server, head


def test_both_sides_run_sandboxed_in_one_allocation(slurm, serve, sandboxed_project, project, github):
    before = len(slurm.jobs())
    head = project.commit({**SLOWER, "build.sh": "test $HOME = /home/sandbox"}, branch="topic")
    serve(tables=CLUSTER).pull(1, head)
    assert "1 regression" in github.final_status(head)["description"]
    (job,) = slurm.jobs("%P %b %T")[before:]
    assert job.startswith("cards ") and job.endswith("gpu:1 COMPLETED")


def test_a_job_goes_on_while_the_server_is_down(slurm, stalled, github, tmp_path):
    (server, head), build, jobs = stalled, stalled_process(tmp_path), len(slurm.jobs())
    for end in (server.stop, server.kill):
        end()
        server.start()
        wait_for(lambda: "job 1: measuring" in server.log.read_text())
    assert is_running(build) and b"PYTEST" not in open(f"/proc/{build}/environ", "rb").read()
    server.stop()
    (tmp_path / "go").touch()
    wait_for(lambda: slurm.jobs()[-1] == "COMPLETED")
    server.start()
    assert "1 regression" in github.final_status(head)["description"] and len(slurm.jobs()) == jobs


def test_cancelling_reaches_running_and_pending_allocations(slurm, stalled, project, tmp_path):
    server, build = stalled[0], stalled_process(tmp_path)
    server.pull(2, project.commit({"other": ""}, branch="other"))
    wait_for(lambda: slurm.jobs()[-2:] == ["RUNNING", "PENDING"])
    for number in (2, 1):
        assert server.comment("/benchgate cancel", number)
        wait_for(lambda: slurm.jobs()[number - 3] == "CANCELLED")
    assert not is_running(build)


def test_a_job_is_requeued_when_its_node_is_lost(slurm, stalled, github, tmp_path):
    build = stalled_process(tmp_path)
    slurm.run("scontrol", "update", "nodename=localhost", "state=down", "reason=test")
    wait_for(lambda: not is_running(build))
    (tmp_path / "go").touch()
    slurm.run("scontrol", "update", "nodename=localhost", "state=resume")
    assert "1 regression" in github.final_status(stalled[1])["description"]


def test_a_job_that_an_administrator_cancels_is_no_pass(slurm, stalled, github, tmp_path):
    # As when Slurm stops the build first, and the job reports that.
    (tmp_path / "data/jobs/1/report.json").write_text("{}")
    slurm.run("scancel", "--me")
    assert github.final_status(stalled[1])["state"] == "failure" and "CANCELLED" in github.reports()[0]


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_job_that_is_cancelled_while_the_server_is_down_runs_again(
    slurm, stalled, github, tmp_path, monkeypatch, is_forgotten
):
    server, head = stalled
    server.stop()
    problem = {"suite": "kernels", "side": "current", "step": "build", "message": "it was killed"}
    report = {"schema": "benchgate.report/1", "verdict": "error", "problems": [problem], "benchmarks": []}
    (tmp_path / "data/jobs/1/report.json").write_text(json.dumps({**report, "current": {"commit": head}}))
    if is_forgotten:
        # As Slurm does after five minutes.
        (tmp_path / "squeue").write_text(f'#!/bin/sh\n{slurm.folder}/squeue "$@" | sed /CANCELLED/d')
        (tmp_path / "squeue").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    slurm.run("scancel", "--me")
    wait_for(lambda: slurm.jobs()[-1] == "CANCELLED")
    (tmp_path / "go").touch()
    server.start()
    assert "1 regression" in github.final_status(head)["description"]


@pytest.mark.parametrize(
    "keys, words",
    [
        ('options = ["--hold"]', "Slurm holds"),
        ('options = ["--begin=now+1hour"], max_wait = "1s"', "max_wait"),
    ],
)
def test_a_job_that_will_not_start_is_given_up(slurm, serve, project, github, keys, words):
    head = project.commit(SLOWER, branch="topic")
    serve(tables=UNSANDBOXED + CLUSTER.replace(" }", f", {keys} }}")).pull(1, head)
    assert github.final_status(head)["state"] == "failure" and words in github.reports()[0]
    assert slurm.jobs()[-1] == "CANCELLED"


def test_every_command_goes_to_the_chosen_cluster(slurm, serve, project, tmp_path, monkeypatch):
    # Several clusters need an accounting database, so the option is checked, and then dropped.
    for name in ("sbatch", "squeue", "scancel"):
        (tmp_path / name).write_text(
            f'#!/bin/bash\n[[ " $* " == *" --clusters=far "* ]] || {{ touch {tmp_path}/astray; exit 1; }}\n'
            f'for word; do [[ $word == --clusters=* ]] || words+=("$word"); done\n'
            f'exec {slurm.folder / name} "${{words[@]}}"\n'
        )
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    server = serve(tables=UNSANDBOXED + CLUSTER.replace(" }", ', options = ["--clusters=far"] }'))
    server.pull(1, project.commit(stalled_build(tmp_path), branch="topic"))
    stalled_process(tmp_path)
    assert server.comment("/benchgate cancel")
    wait_for(lambda: slurm.jobs()[-1] == "CANCELLED")
    assert not (tmp_path / "astray").exists()


def test_a_bisect_runs_in_allocations(slurm, serve, project):
    start = project.commit({"benchgate.toml": project.config('when = "schedule"')})
    server = serve(tables=UNSANDBOXED + CLUSTER)
    slow = project.commit(SLOWER)
    server.push(start, project.commit({"README": "later"}))
    wait_for(lambda: [one["commit"] for one in server.get("/regressions")["regressions"]] == [slow])
    assert len(slurm.jobs()) >= 5
