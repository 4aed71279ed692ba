"""The default branch's history, from pushes or from watching a plain repository."""

import urllib.parse

from support.server import Server, server_command
from support.tools import SUFFIX, output_of, rows, script, stalled_build, stalled_process, wait_for

REVERSE = "/history?name=" + urllib.parse.quote("reverse" + SUFFIX)


def advance(project, *times):
    return [project.commit({"times": script(copy=1000, reverse=time)}) for time in times]


def pairs(runs):
    return [(run["previous"], run["current"]) for run in runs]


def test_the_tip_goes_first_and_then_each_commit_meets_its_parent(server, project, github):
    (first,) = advance(project, 2001)
    server.push(project.base, first)
    server.runs(1)
    side = project.commit({"side": "work"}, branch="side")
    (slow,) = advance(project, 2400)
    project.git("merge", "--no-ff", "side", "--message", "Merge")
    merge = project.git("rev-parse", "HEAD")
    (tip,) = advance(project, 2401)
    server.push(first, tip)
    assert pairs(server.runs(5))[:5] == [
        (project.base, first),
        (first, tip),
        (merge, tip),
        (slow, merge),
        (first, slow),
    ]
    assert github.final_status(slow)["state"] == "failure" and side not in github.statuses

    assert f"benchgate bisect {first} {tip} " in github.reports(tip)[0]
    assert "bisect" not in github.reports(slow)[0] and not github.said(merge)

    points = server.get(REVERSE)["points"]
    assert [point["commit"] for point in points] == [project.base, first, slow, merge, tip]
    assert [round(point["value"], -2) for point in points] == [2000, 2000, 2400, 2400, 2400]
    assert [point["verdict"] for point in points[2:]] == ["regressed", "unchanged", "unchanged"]


def test_a_stored_history_judges_single_passes_and_shows_its_steps(
    server, project, github, launches, tmp_path
):
    project.commit({"benchgate.toml": project.config('mode = "single"')})
    commits = advance(project, *range(2000, 2006), *range(2200, 2206))
    server.push(project.base, commits[-1])
    server.runs(13)
    (step,) = server.get(REVERSE)["changes"]
    assert (step["from_commit"], step["to_commit"]) == (commits[5], commits[6])

    launched = len(launches())
    head = project.commit({"times": script(copy=1000, reverse=2350)}, branch="topic")
    server.pull(1, head)
    assert github.final_status(head)["state"] == "failure" and "judged by its history" in github.reports()[0]
    assert len(launches()) == launched + 1

    database = tmp_path / "data/benchgate.db"
    assert output_of("changes", database)["changes"] == [step]
    for name, value in (("old", 2205), ("new", 2350)):
        (tmp_path / name).write_text(f'[{{"name": "reverse{SUFFIX}", "unit": "ns", "value": {value}}}]')
    assert (
        rows(output_of("compare", "old", "new", "--history", database, code=1))["reverse"]["basis"]
        == "history"
    )


def test_a_plain_repository_needs_no_forge(project, tmp_path, monkeypatch):
    slow = project.commit({"times": script(copy=1000, reverse=2200)}, branch="slow")
    project.git("branch", "merged")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        project.commit({"old": "work"}, branch="stale")
    arguments = "--repo", project.folder, "--listen", "127.0.0.1:0"
    with Server(tmp_path / "log", *arguments, repository="local/kernels") as server:
        assert [(run["branch"], run["verdict"]) for run in server.runs(2)] == [
            ("slow", "regressed"),
            ("main", "incomplete"),
        ]
        wait_for(lambda: "1 regression in 2 benchmarks\nCurrent " + slow[:7] in server.log.read_text())
        (tip,) = advance(project, 2001)
        assert pairs(server.runs(3))[2] == (project.base, tip)
        assert "another server is using" in server_command(*arguments).stderr

        server.stop()
        server.start()
        later = project.commit({"more": "work"}, branch="slow")
        assert pairs(server.runs(4))[3:] == [(project.base, later)]


def test_a_new_driver_is_not_blamed_on_a_pull_request(server, project, github, tmp_path):
    results = tmp_path / "results.json"
    context = '"context": {"device": "H100", "device_driver": "%s"}'
    measured = "{" + context + ', "benchmarks": [{"name": "a", "real_time": %s}]}'
    results.write_text(measured % (550, 1001))
    suite = '[[suite]]\nname = "k"\nmode = "single"\ntool = "googlecpp"\n'
    project.commit({"benchgate.toml": suite + f'run = "cat {results} #"'})
    server.push(project.base, advance(project, *range(6))[-1])
    server.runs(7)
    results.write_text(measured % (580, 1501))
    head = project.commit({"README": "words"}, branch="topic")
    server.pull(1, head)
    assert github.final_status(head)["state"] == "success" and "testbed has changed" in github.reports()[0]


def test_a_force_push_cancels_the_commits_that_it_removed(server, project, github, tmp_path):
    server.push(project.base, removed := project.commit(stalled_build(tmp_path)))
    stalled_process(tmp_path)
    project.git("reset", "--hard", project.base)
    server.push(removed, tip := project.commit({"README": "instead"}))
    assert github.final_status(tip)["state"] == "success" and server.states() == ["cancelled", "done"]
