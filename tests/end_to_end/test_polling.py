"""Polling in place of webhooks, and to catch up on them."""

from support.tools import SLOWER, stalled_build, stalled_process, wait_for

POLLING = 'token_file = "token"\npoll_interval = "200ms"'


def test_a_server_that_nothing_can_reach_does_everything(serve, project, github):
    old = project.commit(SLOWER, branch="old")
    for number in range(100, 220):
        github.set_pull(number, old, updated_at="2020-01-01T00:00:00Z")
    server = serve(github=POLLING)
    assert server.deliver("ping", {}) == 404

    head = project.commit({**SLOWER, "new": ""}, branch="topic")
    github.set_pull(1, head)
    assert github.final_status(head)["state"] == "failure"
    github.add_comment(1, "/benchgate run", "maintainer")["updated_at"] = github.now()
    github.add_comment(1, f"/benchgate accept {head} fine", "maintainer")
    wait_for(lambda: github.status(head)["state"] == "success")

    queued = project.commit({"queued": ""}, branch=f"gh-readonly-queue/main/pr-1-{project.base}")
    assert github.final_status(queued)["state"] == "success"
    tip = project.commit(SLOWER)
    assert github.final_status(tip)["state"] == "failure" and "1 regression" in github.reports(tip)[0]
    assert server.states() == ["done"] * 3


def test_what_happened_during_downtime_is_caught_up(server, project, github, tmp_path):
    abandoned = project.commit(stalled_build(tmp_path), branch="abandoned")
    server.pull(1, abandoned)
    stalled_process(tmp_path)
    server.stop()
    github.set_pull(1, state="closed")
    head = project.commit(SLOWER, branch="topic")
    github.set_pull(2, head)
    commits = [project.commit({"README": word}) for word in ("one", "two")]
    server.start()
    assert "was closed" in github.final_status(abandoned)["description"]
    assert [github.final_status(commit)["state"] for commit in (head, *commits)] == [
        "failure",
        "success",
        "success",
    ]


def test_two_pushes_of_one_second_may_arrive_in_either_order(server, project, github):
    moment = github.now()
    first = github.set_pull(1, project.commit(SLOWER, branch="topic"), updated_at=moment)
    second = github.set_pull(1, project.commit({"more": ""}, branch="topic"), updated_at=moment)
    for number, events in ((1, (first, second)), (2, (second, first))):
        github.pulls[number] = {**second["pull_request"], "number": number}
        for event in events:
            server.deliver(
                "pull_request", {**event, "pull_request": {**event["pull_request"], "number": number}}
            )
        server.wait_until_told()
        server.wait_until_idle()
        assert second["pull_request"]["head"]["sha"][:7] in github.reports(number)[0]


def test_a_cancel_does_not_stop_a_later_push(server, project, github, tmp_path):
    server.pull(1, project.commit(stalled_build(tmp_path), branch="topic"))
    server.stop()
    github.add_comment(1, "/benchgate cancel", "maintainer")
    github.set_pull(1, head := project.commit({"build.sh": ""}, branch="topic"))
    server.start()
    assert github.final_status(head)["state"] == "success"


def test_a_pull_request_that_is_gone_is_forgotten(serve, project, github):
    server = serve(github=POLLING)
    github.set_pull(1, project.base, draft=True)
    wait_for(server.states)
    github.pulls.clear()
    wait_for(lambda: server.states() == ["cancelled"])
