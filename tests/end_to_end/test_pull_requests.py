"""From a webhook to a comment, against the stand-in for GitHub."""

import pytest
from support.tools import (
    SLOWER,
    is_running,
    rows,
    script,
    stalled_build,
    stalled_process,
    validated,
    wait_for,
)


def open_pull_request(server, project, files, number=1, action="opened"):
    head = project.commit(files, branch=f"topic{number}")
    assert server.pull(number, head, action) == 202
    return head


def test_a_pull_request_gets_one_comment_a_status_and_a_stored_report(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    project.commit({"times": script(copy=500, reverse=2000)})
    assert server.pull(1, head) == 202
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
        ({"benchgate.toml": "[[suite]]\nnmae = 'x'"}, 'did you mean "name"?'),
    ],
)
def test_whatever_breaks_is_reported_and_never_passes(server, project, github, files, words):
    project.commit({"benchgate.toml": project.config('run_timeout = "3s"')})
    assert github.final_status(open_pull_request(server, project, files))["state"] == "failure"
    assert words in github.reports()[0]


@pytest.mark.parametrize("policy, state", [("", "success"), ('fail_on = ["incomplete"]\n', "failure")])
def test_a_new_benchmark_that_fails_is_a_gap_that_fail_on_decides(server, project, github, policy, state):
    project.commit({"benchgate.toml": policy + project.config()})
    files = {"times": script(copy=1000, reverse=2000, added="error")}
    status = github.final_status(open_pull_request(server, project, files))
    assert status["state"] == state and "ncomplete, 1 failure" in status["description"]
    assert "last words of added" in github.reports()[0]


def test_a_commit_that_cannot_be_fetched_is_reported(server, github):
    server.pull(1, "f" * 40)
    assert (
        github.final_status("f" * 40)["state"] == "failure" and "nothing was measured" in github.reports()[0]
    )


def test_a_flaky_forge_still_gets_exactly_one_comment(server, project, github):
    github.faults = [429, 500, "drop"]
    assert github.final_status(open_pull_request(server, project, SLOWER))["state"] == "failure"
    assert len(github.reports()) == 1 and not github.faults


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
    server.pull(1, head)
    wait_for(lambda: "will try again" in server.log.read_text())
    away.rename(project.folder)
    assert "1 regression" in github.final_status(head)["description"]


def test_closing_cancels_and_reopening_measures(server, project, github, tmp_path):
    head = open_pull_request(server, project, stalled_build(tmp_path))
    build = stalled_process(tmp_path)
    server.pull(1, action="closed", state="closed")
    assert "was closed" in github.final_status(head)["description"] and not github.said()
    wait_for(lambda: not is_running(build))
    (tmp_path / "go").touch()
    server.pull(1, action="reopened", state="open")
    server.wait_until_idle()
    assert github.status(head)["state"] == "success"


def test_a_draft_waits_until_it_is_ready(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head, "opened", draft=True)
    server.wait_until_idle()
    assert (
        "ready for review" in github.status(head)["description"]
        and not project.builds()
        and not github.said()
    )
    server.pull(1, action="ready_for_review", draft=False)
    assert github.final_status(head)["state"] == "failure"
    for action, draft in (("converted_to_draft", True), ("ready_for_review", False), ("edited", False)):
        assert server.pull(1, action=action, draft=draft) == 200
    assert server.states() == ["cancelled", "done"]


def test_a_new_target_is_a_new_comparison(server, project, github):
    release = project.commit(SLOWER, branch="release")
    project.git("branch", "topic1", "release")
    head = open_pull_request(server, project, {"README": "words"})
    assert github.final_status(head)["state"] == "failure"
    server.pull(1, action="edited", base="release")
    server.wait_until_idle()
    assert github.status(head)["state"] == "success" and release[:7] in github.reports()[0]


def test_a_head_on_no_branch_is_measured(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    project.git("update-ref", "refs/pull/1/head", head)
    project.git("branch", "--delete", "--force", "topic")
    server.pull(1, head)
    assert "1 regression" in github.final_status(head)["description"]


def test_a_change_that_no_suite_covers_passes_without_a_comment(server, project, github):
    project.commit({"benchgate.toml": project.config('paths = ["src/**"]'), "src/a.cu": ""})
    status = github.final_status(open_pull_request(server, project, {"README": "words"}))
    assert (status["state"], status["description"]) == ("success", "no suite covers this change")
    assert not github.said() and not project.builds()


def test_a_locked_pull_request_still_gets_its_status(server, project, github):
    github.faults = [403] * 50
    assert github.final_status(open_pull_request(server, project, SLOWER))["state"] == "failure"
    wait_for(lambda: "given up" in server.log.read_text())


def test_a_double_post_is_tidied_up_and_a_copied_marker_fools_nobody(server, project, github):
    copy = github.add_comment(1, "to be edited", "reader")
    github.final_status(open_pull_request(server, project, SLOWER))
    (text,) = github.said()
    github.add_comment(1, text)
    copy["body"] = text
    github.final_status(open_pull_request(server, project, {"more": "work"}))
    assert len(github.said()) == 1 and copy in github.comments and copy["body"] == text


def test_a_shared_commit_has_the_worst_check_of_its_open_pull_requests(server, project, github):
    project.commit(SLOWER, branch="release")
    project.git("branch", "topic1", "release")
    head = open_pull_request(server, project, {"README": "words"})
    server.wait_until_idle()
    server.pull(2, head, base="release")
    server.wait_until_idle()
    assert github.status(head)["state"] == "failure" and "no change" in github.reports(2)[0]
    server.pull(1, action="closed", state="closed")
    server.wait_until_told()
    assert github.status(head)["state"] == "success"


def test_a_renamed_repository_is_known_by_its_id(server, project, github):
    for number, name in ((1, "acme/kernels"), (2, "acme/renamed")):
        event = {**github.set_pull(number, project.base), "repository": {"id": 5, "full_name": name}}
        assert server.deliver("pull_request", event) == 202
