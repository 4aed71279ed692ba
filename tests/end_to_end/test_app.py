"""As a GitHub App: its tokens, check runs and merge queues."""

import subprocess

import jsonschema
import pytest
from support.github import APP_ID, LIMITS, REPOSITORY
from support.github_description import DESCRIPTION, check_request
from support.server import server_command
from support.tools import SLOWER, need, script, stalled_build, wait_for

HERE = {"repository": {"full_name": REPOSITORY}}


@pytest.fixture
def app(serve, github, project, tmp_path):
    github.app_key = tmp_path / "app.pem"
    subprocess.run(["openssl", "genrsa", "-traditional", "-out", github.app_key, "2048"], check=True)
    github.tokens.clear()
    github.repositories[REPOSITORY] = project.folder, True
    keys = f'app_id = {APP_ID}\nprivate_key_file = "app.pem"\nwebhook_secret_file = "secret"'
    return serve(github=keys, clone_url=None)


def conclusions(github):
    return [run.get("conclusion") for run in github.check_runs]


def test_a_check_run_shows_progress_then_the_table_and_can_be_run_again(app, project, github, tmp_path):
    head = project.commit({**SLOWER, **stalled_build(tmp_path)}, branch="topic")
    app.pull(1, head)
    (run,) = wait_for(lambda: github.check_runs)
    wait_for(lambda: run["status"] == "in_progress" and "Building kernels" in run["output"]["summary"])
    (tmp_path / "go").touch()
    app.wait_until_idle()
    assert run["conclusion"] == "failure" and "| Current | Previous |" in run["output"]["summary"]

    click = {"action": "requested_action", "requested_action": run["actions"][0], "check_run": run}
    assert app.deliver("check_run", {**HERE, **click}) == 202
    app.wait_until_idle()
    assert app.deliver("check_suite", {**HERE, "action": "rerequested", "check_suite": run}) == 202
    app.wait_until_idle()
    assert conclusions(github) == ["failure"] * 3 and len(github.said()) == 1 and not github.statuses
    assert len(github.tokens) == 1 and github.tokens[0] not in app.log.read_text()


def test_an_incomplete_report_is_neutral_and_a_revoked_token_is_replaced(app, project, github):
    github.tokens.clear()
    app.pull(1, project.commit({"times": script(copy=1000)}, branch="topic"))
    app.wait_until_idle()
    assert conclusions(github) == ["neutral"]


def test_doctor_accepts_the_manifests_permissions_and_names_a_missing_one(app, github):
    assert "ok       acme/kernels" in server_command(*app.args, "doctor").stdout
    del github.app_permissions["checks"]
    assert "grant the App: checks (write)\n" in server_command(*app.args, "doctor").stdout


def test_the_button_does_not_approve_a_fork(app, project, github):
    app.pull(1, project.commit(SLOWER, branch="fork"), fork=True)
    app.wait_until_idle()
    assert conclusions(github) == ["action_required"]
    assert (
        app.deliver("check_run", {**HERE, "action": "rerequested", "check_run": github.check_runs[0]}) == 200
    )
    assert app.states() == ["unapproved"]


def test_a_merge_group_answers_for_its_own_pull_request(app, project, github, tmp_path):
    def enqueue(number, files, ahead, action="checks_requested"):
        branch = f"gh-readonly-queue/main/pr-{number}-{ahead}"
        project.git("branch", branch, ahead)
        group = {
            "head_sha": project.commit(files, branch),
            "head_ref": "refs/heads/" + branch,
            "base_sha": ahead,
        }
        assert app.deliver("merge_group", {**HERE, "action": action, "merge_group": group}) == 202
        return group

    head = project.commit(SLOWER, branch="topic")
    app.pull(2, head)
    app.wait_until_idle()
    assert app.comment(f"/benchgate accept {head} worth it", 2)
    for number in (1, 3, 4):
        app.pull(number, str(number) * 40, draft=True)
    app.wait_until_told()
    github.check_runs[1:] = []
    enqueue(1, {**SLOWER, "first": ""}, project.base)
    ahead = enqueue(2, {**SLOWER, "second": ""}, project.base)["head_sha"]
    enqueue(3, {"third": ""}, ahead)
    app.wait_until_idle()
    enqueue(2, {"build.sh": "false"}, ahead)
    app.wait_until_idle()
    abandoned = enqueue(4, stalled_build(tmp_path), ahead)
    app.deliver("merge_group", {**HERE, "action": "destroyed", "merge_group": abandoned})
    app.wait_until_idle()
    assert conclusions(github) == ["success", "failure", "success", "success", "failure", "cancelled"]


def test_a_forks_merge_group_needs_the_sandbox(broken_sandbox, server, project, github):
    server.pull(1, project.commit(SLOWER, branch="fork"), fork=True)
    branch = f"gh-readonly-queue/main/pr-1-{project.base}"
    group = {"head_sha": project.commit({"merged": ""}, branch), "head_ref": "refs/heads/" + branch}
    server.deliver("merge_group", {**HERE, "action": "checks_requested", "merge_group": group})
    assert github.final_status(group["head_sha"])["state"] == "failure" and not project.builds()


def test_requests_are_checked_against_githubs_description():
    """The fixture `github` does so for every test."""
    need(DESCRIPTION.exists(), "GitHub's OpenAPI description is missing; with npm, ci/test downloads it")
    path = "/repos/acme/kernels/statuses/abc"
    assert check_request("POST", path, {}, {"state": "success"}) == "repos/create-commit-status"
    for query, body in (
        ({}, {"state": "neutral"}),
        ({}, {"state": "success", "x": 1}),
        ({"x": "1"}, {"state": "success"}),
    ):
        with pytest.raises((AssertionError, jsonschema.ValidationError)):
            check_request("POST", path, query, body)


def test_a_merge_queue_whose_timeout_is_too_short_is_warned_of(app, project, github):
    for minutes, warns in ((21, False), (9, True)):
        github.rules = [{"type": "merge_queue", "parameters": {"check_response_timeout_minutes": minutes}}]
        assert ("fails a check after" in server_command(*app.args, "doctor").stdout) == warns
    app.pull(1, "1" * 40, draft=True)
    branch = f"gh-readonly-queue/main/pr-1-{project.base}"
    group = {"head_sha": project.commit({"merged": ""}, branch), "head_ref": "refs/heads/" + branch}
    app.deliver("merge_group", {**HERE, "action": "checks_requested", "merge_group": group})
    app.wait_until_idle()
    assert "fails a check after" in github.check_runs[-1]["output"]["summary"]


def test_a_pause_does_not_hold_up_fetching(app, project, github, monkeypatch):
    monkeypatch.setitem(LIMITS, "long", (429, "", {"Retry-After": "3000"}))
    app.stop()
    github.tokens.clear()
    # The first request after the start is refused, so there is no token yet.
    faults = ["long"]
    github.next_fault = lambda *_: faults.pop() if faults else None
    app.start()
    wait_for(lambda: not faults)
    app.pull(1, project.commit(SLOWER, branch="topic"))
    assert app.runs(1)[0]["verdict"] == "regressed" and not github.check_runs
