"""Jobs on a real Slurm."""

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
    assert "1 regression" in github.final_status(stalled[1], 200)["description"]


def test_a_job_that_an_administrator_cancels_is_no_pass(slurm, stalled, github):
    slurm.run("scancel", "--me")
    assert github.final_status(stalled[1])["state"] == "failure" and "CANCELLED" in github.reports()[0]
