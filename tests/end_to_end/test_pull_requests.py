"""From a webhook to a comment, against the stand-in for GitHub."""

import json
import urllib.parse

import pytest
from support.server import pull_request_event
from support.tools import is_running, rows, script, validated, wait_for

SLOWER = {"times": script(copy=1000, reverse=2200)}


def open_pull_request(server, project, files, number=1, action="opened"):
    head = project.commit(files, branch=f"topic{number}")
    assert server.deliver("pull_request", pull_request_event(head, number, action)) == 202
    return head


def stalled_build(tmp_path):
    """A build that tells its process id, and then waits for the file `go`."""
    return {"build.sh": f"echo $$ > {tmp_path}/pid; until [ -e {tmp_path}/go ]; do sleep 0.05; done"}


def stalled_process(tmp_path):
    return int(wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))


def test_a_pull_request_gets_one_comment_a_status_and_a_stored_report(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    project.commit({"times": script(copy=500, reverse=2000)})
    assert server.deliver("pull_request", pull_request_event(head)) == 202
    status = github.final_status(head)
    assert (status["state"], status["description"]) == ("failure", "1 regression in 2 benchmarks")
    (comment,) = github.reports()
    answer = comment.split("<details>")[0]
    assert "| Current | Previous | Ratio |" in answer and "`reverse/" in answer and "`copy/" not in answer

    (run,) = server.get("/runs?pull_request=1")["runs"]
    report = validated(server.request(run["links"]["report"])[1])
    assert report["previous"]["commit"] == project.base
    assert len(rows(report)["reverse"]["samples"]["current"]) == report["summary"]["rounds"]


def test_a_later_push_edits_the_comment_and_the_base_is_built_once(server, project, github):
    for i in range(150):
        github.add_comment(1, f"<!-- benchgate {i:016} -->\nsomebody else's")
    github.final_status(open_pull_request(server, project, SLOWER))
    mended = open_pull_request(
        server, project, {"times": script(copy=1000, reverse=2001)}, action="synchronize"
    )
    assert github.final_status(mended)["state"] == "success"
    (comment,) = github.reports()
    assert "no change" in comment and mended[:7] in comment and project.base[:7] in comment
    assert len(github.comments) == 151

    github.final_status(open_pull_request(server, project, {"other": "change"}, number=2))
    assert len(project.builds()) == len(set(project.builds())) == 4


def test_a_later_push_cancels_the_job_that_it_replaces(server, project, github, tmp_path):
    first = open_pull_request(server, project, stalled_build(tmp_path))
    build = stalled_process(tmp_path)
    assert "Building kernels" in server.get("/jobs/1")["progress"]
    second = open_pull_request(server, project, {"build.sh": "", **SLOWER}, action="synchronize")
    assert github.final_status(second)["state"] == "failure"
    assert "cancelled" in github.final_status(first)["description"]
    assert not is_running(build) and len(github.reports()) == 1
    assert [job["state"] for job in server.get("/jobs")["jobs"]] == ["done", "cancelled"]


def test_a_job_survives_a_restart(server, project, github, tmp_path):
    head = open_pull_request(server, project, stalled_build(tmp_path))
    build = stalled_process(tmp_path)
    server.stop()
    assert not is_running(build)
    (tmp_path / "go").touch()
    server.start()
    assert github.final_status(head)["state"] == "success"


def test_a_pull_request_cannot_loosen_its_own_gate(server, project, github):
    loose = "fail_on = []\n" + project.config('max_rounds = 2\n[[rule]]\nthreshold = "50%"')
    head = open_pull_request(server, project, {**SLOWER, "benchgate.toml": loose})
    assert github.final_status(head)["state"] == "failure"


@pytest.mark.parametrize(
    "files, words",
    [
        ({"build.sh": "echo '``` @octocat undefined reference'; exit 1"}, "undefined reference"),
        ({"times": script(copy=1000, reverse="crash")}, "last words of reverse"),
        ({"times": script(copy=1000, reverse="hang")}, "last words of reverse"),
        ({"times": script(copy=1000, reverse="error")}, "last words of reverse"),
        ({"times": script(copy=1000, reverse=2000, added="error")}, "last words of added"),
        ({"benchgate.toml": "[[suite]]\nnmae = 'x'"}, 'did you mean "name"?'),
    ],
)
def test_whatever_breaks_is_reported_and_never_passes(server, project, github, files, words):
    project.commit({"benchgate.toml": project.config('run_timeout = "3s"')})
    assert github.final_status(open_pull_request(server, project, files))["state"] == "failure"
    assert words in github.reports()[0]


def test_a_commit_that_cannot_be_fetched_is_reported(server, github):
    server.deliver("pull_request", pull_request_event("f" * 40))
    assert (
        github.final_status("f" * 40)["state"] == "failure" and "nothing was measured" in github.reports()[0]
    )


def test_a_flaky_forge_still_gets_exactly_one_comment(server, project, github):
    github.faults = [429, "drop", 500]
    assert github.final_status(open_pull_request(server, project, SLOWER))["state"] == "failure"
    assert len(github.reports()) == 1 and not github.faults


def test_only_signed_deliveries_for_listed_repositories_own_branches_run(server, project):
    event = pull_request_event(project.base)
    assert server.deliver("pull_request", event, secret=None) == 401
    assert server.deliver("pull_request", event, secret="wrong") == 401
    assert server.deliver("pull_request", pull_request_event(project.base, repository="acme/other")) == 200
    assert (
        server.deliver("pull_request", pull_request_event(project.base, head_repository="fork/kernels"))
        == 200
    )
    assert server.deliver("pull_request", pull_request_event(project.base, action="labeled")) == 200
    assert server.deliver("ping", {}) == 200
    assert server.get("/jobs")["jobs"] == []


def test_malformed_deliveries_are_refused(server):
    for body in (b"{", b"[]", b"[" * 100_000, b"payload=%zz", pull_request_event("--upload-pack=x")):
        assert server.deliver("pull_request", body) == 400
    assert server.request("/webhook", "POST", headers={"Content-Length": "25000001"})[0] == 413
    assert server.request("/webhook")[0] == 405
    assert server.get("/jobs")["jobs"] == []


def test_a_repeated_delivery_makes_one_job(server, project, github):
    form = urllib.parse.urlencode({"payload": json.dumps(pull_request_event(project.base))}).encode()
    assert server.deliver("pull_request", form, guid="same") == 202
    github.final_status(project.base)
    assert server.deliver("pull_request", form, guid="same") == 200
    assert len(server.get("/jobs")["jobs"]) == 1


def test_a_pull_request_can_mend_a_broken_file(server, project, github):
    project.commit({"benchgate.toml": project.config("budgett = 1")})
    head = open_pull_request(server, project, {"benchgate.toml": project.config()})
    assert github.final_status(head)["state"] == "success" and "budgett" in github.reports()[0]


def test_a_change_to_a_suites_commands_is_covered_whatever_its_paths(server, project, github):
    config = project.config('paths = ["src/**"]')
    project.commit({"benchgate.toml": config})
    head = open_pull_request(server, project, {"benchgate.toml": config.replace("sh build.sh", "false")})
    assert github.final_status(head)["state"] == "failure"


def test_a_fetch_is_tried_again(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    away = project.folder.rename(project.folder.with_name("away"))
    server.deliver("pull_request", pull_request_event(head))
    wait_for(lambda: github.statuses.get(head, [{}])[-1].get("description") == "measuring")
    away.rename(project.folder)
    assert "1 regression" in github.final_status(head)["description"]
