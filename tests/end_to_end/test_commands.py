"""Commands in comments."""

from support.tools import SLOWER, is_running, rendered, rows, stalled_build, stalled_process, wait_for, script


def failed_pull_request(server, project, github):
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head)
    assert github.final_status(head)["state"] == "failure"
    return head


def test_only_unedited_comments_of_writers_are_obeyed(server, project, github):
    head = failed_pull_request(server, project, github)
    for author in ("reader", "stranger", "../maintainer"):
        assert not server.comment(f"/benchgate accept {head} please", author=author)
    assert not server.comment(f"/benchgate accept {head} please", action="edited")
    assert github.status(head)["state"] == "failure" and server.states() == ["done"]
    assert ["Only people with write permission" in text for text in github.said()] == [False, True]

    assert server.comment("/benchgate run")
    server.wait_until_idle()
    assert server.states() == ["done", "done"] and len(github.reports()) == 1


def test_accepting_passes_what_was_reported_and_is_recorded(server, project, github):
    head = failed_pull_request(server, project, github)
    assert server.comment(f"/benchgate accept {head[:7]} fixes <b>a race</b> 🐛 for @someone")
    assert github.status(head)["state"] == "success" and "maintainer" in github.status(head)["description"]
    page = rendered(github.reports()[0])
    assert "1 regression" in page and "<b>" not in page and "<code>@someone</code>" in page
    assert server.get("/jobs/1")["accepted"]["reason"] == "fixes <b>a race</b> 🐛 for @someone"

    later = project.commit({"times": script(copy=1000, reverse=4000)}, branch="topic")
    server.pull(1, later)
    assert github.final_status(later)["state"] == "failure" and "accepted" not in github.reports()[0]
    assert not server.comment(f"/benchgate accept {head} again") and later in github.said()[-1]


def test_a_narrowed_run_never_clears_the_gate(server, project, github):
    head = failed_pull_request(server, project, github)
    told = len(github.statuses[head])
    assert server.comment("/benchgate run --suite kernels --filter 'copy*'")
    server.wait_until_idle()
    assert list(rows(server.get("/runs/2/report"))) == ["copy"] and len(github.statuses[head]) == told
    whole, narrowed = github.reports()[0].split("A narrowed run")
    assert "1 regression in 2" in whole and "no change in 1" in narrowed


def test_a_filter_stays_text(server, project, github, tmp_path):
    failed_pull_request(server, project, github)
    assert server.comment(f"/benchgate run --filter '$(touch {tmp_path}/ran)'")
    server.wait_until_idle()
    assert "no benchmark matches" in github.reports()[0] and not (tmp_path / "ran").exists()


def test_cancel_stops_the_job(server, project, github, tmp_path):
    head = project.commit(stalled_build(tmp_path), branch="topic")
    server.pull(1, head)
    build = stalled_process(tmp_path)
    assert server.comment("/benchgate cancel")
    assert github.final_status(head)["description"] == "cancelled: by maintainer"
    wait_for(lambda: not is_running(build))
    assert not server.comment("/benchgate cancel") and "Nothing is queued" in github.said()[-1]
    assert not server.comment("/benchgate rerun") and "accept SHA REASON" in github.said()[-1]
