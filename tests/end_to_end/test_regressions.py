"""A regression on the default branch is a record, which is bisected, and then accepted or fixed."""

import json
import shutil
import sqlite3
import subprocess
from xml.etree import ElementTree

import pytest
from support.server import SANDBOXED, server_command
from support.tools import SLOWER, SUFFIX, benchgate, need, script, wait_for

ATOM = "{http://www.w3.org/2005/Atom}"


def scheduled(project, every="1s"):
    return project.commit({"benchgate.toml": project.config(f'when = "schedule"\nevery = "{every}"')})


def advance(project, *times):
    return [
        project.commit({"times": script(copy=copy, reverse=reverse), "n": str(number)})
        for number, (copy, reverse) in enumerate(times)
    ]


def records(server):
    """Oldest first, as the state, the culprit and the benchmarks' names."""
    return [
        (one["state"], one["commit"], [row["name"].removesuffix(SUFFIX) for row in one["benchmarks"]])
        for one in server.get("/regressions")["regressions"][::-1]
    ]


def jobs(server, kind):
    return [job for job in server.get("/jobs?limit=500")["jobs"][::-1] if job["kind"] == kind]


def measure_on_schedule(server, before, tip):
    server.push(before, tip)
    wait_for(lambda: tip in [job["commit"] for job in jobs(server, "scheduled")])
    server.wait_until_idle()


def test_a_schedule_waits_for_its_time_and_for_a_new_tip_across_restarts(serve, project, github, tmp_path):
    start = scheduled(project, "1d")
    server = serve()
    (first,) = advance(project, (1000, 2001))
    measure_on_schedule(server, start, first)
    assert github.final_status(first)["description"] == "no suite covers this change"

    def restart(days_later):
        server.kill()
        with sqlite3.connect(tmp_path / "data/benchgate.db") as database:
            database.execute("UPDATE job SET created_at = created_at - ?", [days_later * 86400])
        server.start()
        # The schedule has had its turn by the time that a job has run.
        server.pull(1, project.commit({"days": str(days_later)}, branch="topic"))
        server.wait_until_idle()

    restart(2)
    assert len(jobs(server, "scheduled")) == 1
    (second,) = advance(project, (1000, 2002))
    measure_on_schedule(server, first, second)
    *_, tip = advance(project, (1000, 2003), (1000, 2004))
    server.push(second, tip)
    restart(0.9)
    assert len(jobs(server, "scheduled")) == 2
    restart(0.2)
    wait_for(lambda: len(jobs(server, "scheduled")) == 3)
    server.wait_until_idle()
    runs = [server.get(f"/runs/{job['run']}") for job in jobs(server, "scheduled")]
    assert [(run["previous"], run["current"]) for run in runs] == [
        (start, first),
        (first, second),
        (second, tip),
    ]


def test_every_needs_a_schedule(project):
    project.write({"benchgate.toml": project.config('every = "1d"')})
    assert 'needs when = "schedule"' in benchgate("run", cwd=project.folder).stderr


def test_each_slowdown_gets_its_own_culprit_in_the_sandbox(serve, sandboxed_project, project):
    suite = (project.folder / "benchgate.toml").read_text()
    start = project.commit(
        {"benchgate.toml": suite + 'when = "schedule"', "build.sh": "test $HOME = /home/sandbox"}
    )
    server = serve(tables=SANDBOXED)
    commits = advance(
        project, (1000, 2000), (1300, 2000), (1300, 2000), (1300, 2400), (1300, 2400), (1900, 2400)
    )
    measure_on_schedule(server, start, commits[-1])
    assert sorted(records(server), key=lambda one: commits.index(one[1])) == [
        ("open", commits[1], ["copy"]),
        ("open", commits[3], ["reverse"]),
        ("open", commits[5], ["copy"]),
    ]
    steps = jobs(server, "bisect")
    assert steps[0]["started_at"] >= max(job["started_at"] for job in jobs(server, "commit"))
    assert (
        len(steps[-1]["filters"]) == 1 and "benchgate_regressions_open 3\n" in server.request("/metrics")[1]
    )


def test_commits_that_do_not_build_leave_a_range(serve, project):
    start = scheduled(project)
    server = serve()
    (fast,) = advance(project, (1000, 2001))
    project.commit({**SLOWER, "build.sh": "false"})
    tip = project.commit({"build.sh": ""})
    measure_on_schedule(server, start, tip)
    (record,) = server.get("/regressions?state=open")["regressions"]
    assert (record["previous"], record["current"], record["commit"]) == (fast, tip, None)
    assert "could not be built" in record["note"]
    steps = [job for job in jobs(server, "bisect") if job["regression"] == record["id"]]
    assert (record["commits_in_range"], record["bisect_steps"]) == (2, len(steps))


def test_a_creep_gets_one_record_for_its_range(serve, project):
    start = scheduled(project)
    server = serve()
    commits = advance(project, (1000, 2030), (1000, 2060), (1000, 2090))
    measure_on_schedule(server, start, commits[-1])
    (record,) = server.get("/regressions")["regressions"]
    assert (record["state"], record["commit"], record["previous"], record["current"]) == (
        "open",
        None,
        start,
        commits[-1],
    )
    assert "small steps" in record["note"] and record["ratio"] == pytest.approx(1.045, rel=0.005)


def test_what_fresh_rounds_do_not_confirm_is_not_reproduced(serve, project, tmp_path):
    config = project.config('when = "schedule"').replace(' built"\nwhen', ' $(sh choose.sh)"\nwhen')
    # The tip's first twelve processes are slow, and those of the bisect are not.
    start = project.commit({"benchgate.toml": config, "choose.sh": "echo built", "slow": SLOWER["times"]})
    server = serve()
    advance(project, (1000, 2001))
    count = f"echo >> {tmp_path}/count; test $(wc -l < {tmp_path}/count) -le 12"
    tip = project.commit({"choose.sh": f"{count} && echo slow || echo built"})
    measure_on_schedule(server, start, tip)
    assert records(server) == [("not_reproduced", None, ["reverse"])]


def test_every_route_blames_the_bisected_commit_and_the_fix_is_found_too(serve, project):
    start = scheduled(project)
    server = serve()
    commits = advance(project, (1000, 2001), (1000, 3000), (1000, 3001), (1000, 3002))
    measure_on_schedule(server, start, commits[-1])
    for route in ("/changes", f"/history?name=reverse{SUFFIX}"):
        (change,) = server.get(route)["changes"]
        assert [change[key] for key in ("from_commit", "to_commit", "seen_at")] == [*commits[:2], commits[-1]]
    tips_rows = server.get(f"/commits/{commits[-1]}")["benchmarks"]
    assert [row.get("culprits") for row in tips_rows] == [None, [commits[1]]]

    later = advance(project, (1000, 3003), (1000, 3004), (1000, 3005), (1000, 2002), (1000, 2003))
    measure_on_schedule(server, commits[-1], later[-1])
    (record,) = server.get("/regressions")["regressions"]
    assert (record["state"], record["fixed_by"], record["note"]) == ("fixed", later[3], None)


def test_a_fix_in_the_middle_of_a_push_is_named(server, project):
    push_and_wait(server, project, 3000)
    commits = push_and_wait(server, project, 3001, 2000, 2001)
    (record,) = server.get("/regressions")["regressions"]
    assert (record["fixed_by"], record["benchmarks"][0]["fixed_by"]) == (commits[1], commits[1])


def test_a_real_reader_follows_a_private_feed(serve, project, tmp_path):
    server = serve(public=False)
    token = server_command(*server.args, "token", "create", "--scope", "read").stdout.strip()
    server.push(project.base, project.commit(SLOWER))
    site = f"127.0.0.1:{server.port}"
    feed = f"http://{site}{server.api}/regressions.atom"

    def read(password):
        """Newsboat sends the password only after a challenge."""
        (tmp_path / "urls").write_text(feed.replace("//", f"//reader:{password}@"))
        options = ["-u", tmp_path / "urls", "-c", tmp_path / "feeds.db", "-x", "reload"]
        subprocess.run([need(shutil.which("newsboat"), "there is no Newsboat"), *options], check=True)
        with sqlite3.connect(tmp_path / "feeds.db") as database:
            return [link for (link,) in database.execute("SELECT url FROM rss_item")]

    (tmp_path / "home").mkdir(exist_ok=True)
    (link,) = wait_for(lambda: read(token))
    assert link.endswith(site + "/#/acme/kernels/runs/1")
    (tmp_path / "feeds.db").unlink()
    assert read("wrong") == []

    def head(address, *options):
        return subprocess.run(["curl", "-si", *options, address], capture_output=True, text=True).stdout

    assert "no-store" in head(feed, "-u", f"reader:{token}")
    assert " 401 " in head(feed.removesuffix(".atom"), "-u", f"reader:{token}")


@pytest.mark.parametrize("last, state", [(2400, "open"), (2000, "fixed"), (2200, "open")])
def test_a_backlog_gives_one_record_and_only_a_whole_fix_closes_it(server, project, last, state):
    (first,) = advance(project, (1000, 2001))
    server.push(project.base, first)
    server.runs(1)
    commits = advance(project, (1000, 2002), (1000, 2400), (1000, last), (1000, last + 1))
    server.push(first, commits[-1])
    server.runs(5)
    server.wait_until_idle()
    assert records(server) == [(state, commits[1], ["reverse"])]


def push_and_wait(server, project, *times):
    before = project.git("rev-parse", "HEAD")
    commits = advance(project, *((1000, time) for time in times))
    server.push(before, commits[-1])
    server.wait_until_idle()
    return commits


@pytest.mark.parametrize("times", [(2200, 4400), (4000, 4440)])
def test_a_backlogs_tip_gets_a_record_of_its_own(server, project, times):
    push_and_wait(server, project, 2001)
    commits = push_and_wait(server, project, *times)
    assert sorted(records(server)) == sorted(("open", commit, ["reverse"]) for commit in commits)


@pytest.mark.parametrize(
    "times, states",
    [
        ((2600, 3900, 2600), ["open", "fixed"]),
        ((2600, 2860, 2200), ["fixed", "open"]),
        ((2600, 3380, 2000), ["fixed"] * 2),
    ],
)
def test_one_improvement_undoes_no_more_than_its_size(server, project, times, states):
    for time in times:
        push_and_wait(server, project, time)
    assert [state for state, *_ in records(server)] == states


@pytest.mark.parametrize(
    "times, expected",
    [
        ((3000, 2000, 3000), {0: "fixed", 2: "open"}),
        ((3000, 2000), {0: "fixed"}),
        ((1000, 2000), {1: "open"}),
        ((2600, 3380, 2600, 2601), {0: "open", 1: "fixed"}),
    ],
    ids=["landed again", "reverted by the tip", "hidden by a gain", "one of two reverted"],
)
def test_each_commit_of_a_push_counts_once(server, project, times, expected):
    push_and_wait(server, project, 2001)
    commits = push_and_wait(server, project, *times)
    found = sorted((commits.index(commit), state) for state, commit, _ in records(server))
    assert found == list(expected.items())


def test_a_benchmark_that_fails_within_a_push_and_comes_back_slower_gets_two_records(server, project):
    (start,) = push_and_wait(server, project, 2001)
    commits = advance(project, (1000, 2002), (1000, "error"), (1000, "error"), (1500, 3000), (1500, 3001))
    server.push(start, commits[-1])
    server.wait_until_idle()
    found = [
        (one["state"], one["previous"], one["current"], one["fixed_by"])
        for one in server.get("/regressions")["regressions"]
        if one["benchmarks"][-1]["name"].startswith("reverse")
    ]
    assert sorted(found) == [("fixed", *commits[:2], commits[3]), ("open", commits[0], commits[3], None)]


def test_a_pushs_tip_is_not_blamed_for_an_earlier_commit(server, project):
    push_and_wait(server, project, 2001)
    slow, _, tip = push_and_wait(server, project, 3000, 3001, 3002)
    assert [change["to_commit"] for change in server.get("/changes")["changes"]] == [slow]
    assert {row["verdict"] for row in server.get(f"/commits/{tip}")["benchmarks"]} == {"unchanged"}


@pytest.mark.parametrize("copy, later", [(1000, "fixed"), (2000, "open")])
def test_a_fix_within_a_push_closes_only_one_of_two_records(server, project, copy, later):
    (before,) = push_and_wait(server, project, 2600)
    for times in ((5200,), (5201, 2600, 2601)):
        commits = advance(project, *((copy, time) for time in times))
        server.push(before, before := commits[-1])
        server.wait_until_idle()
    first, second = server.get("/regressions")["regressions"][::-1]
    assert (first["state"], second["state"]) == ("open", later)
    assert [row["fixed_by"] for row in second["benchmarks"] if row["fixed_by"]] == [commits[1]]


def test_two_fixes_in_one_push_each_close_their_own_record(server, project):
    push_and_wait(server, project, 3000)
    commits = push_and_wait(server, project, 2000, 3000, 2000)
    found = server.get("/regressions")["regressions"][::-1]
    assert [one["fixed_by"] for one in found] == [commits[0], commits[2]]


def test_the_revert_of_an_accepted_regression_fixes_no_earlier_one(server, project):
    _, (accepted,) = (push_and_wait(server, project, time) for time in (2400, 3600))
    token = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()
    assert server.request(f"{server.api}/regressions/2/accept", "POST", '{"reason": "x"}', token)[0] == 200
    # The second push takes the place of the first.
    for times in ((2400, 2401), (2402,)):
        project.git("reset", "--hard", accepted)
        push_and_wait(server, project, *times)
        assert [state for state, *_ in records(server)] == ["open", "accepted"]
    push_and_wait(server, project, 2000)
    assert [state for state, *_ in records(server)] == ["fixed", "accepted"]


def test_a_slowdown_and_its_revert_in_one_push_fix_no_earlier_one(server, project):
    for times in ((2400,), (3600, 2400)):
        push_and_wait(server, project, *times)
    assert [state for state, *_ in records(server)] == ["open", "fixed"]


def test_an_improvement_goes_to_the_record_in_which_its_own_benchmark_is_worst(server, project):
    for times in ((2000, 2400), (2000, 3600), (2000, 2400), (1000, 2400)):
        before = project.git("rev-parse", "HEAD")
        server.push(before, *advance(project, times))
        server.wait_until_idle()
    assert [state for state, *_ in records(server)] == ["open", "fixed"]


def test_a_bisect_goes_on_when_a_force_push_is_undone(serve, project, tmp_path):
    # The bisect's commits wait to be built, so that the force push comes first.
    wait = f'while grep -q "^[12]$" n && test ! -e {tmp_path}/go; do sleep 0.1; done'
    project.commit({"build.sh": wait, "n": "none"})
    start = scheduled(project, "1d")
    server = serve()
    commits = advance(project, (1000, 2002), (1000, 3000), (1000, 3001), (1000, 3002))
    server.push(start, commits[-1])
    wait_for(lambda: jobs(server, "bisect"))
    project.git("reset", "--hard", start)
    server.push(commits[-1], start)
    wait_for(lambda: records(server)[0][0] == "fixed")
    (tmp_path / "go").touch()
    project.git("reset", "--hard", commits[-1])
    server.push(start, commits[-1])
    wait_for(lambda: records(server) == [("open", commits[1], ["reverse"])])


def test_reopening_finds_a_fix_that_came_while_the_record_was_accepted(server, project):
    token = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()

    def post(action):
        answer = server.request(f"{server.api}/regressions/1/{action}", "POST", '{"reason": "x"}', token)
        return [json.loads(answer[1])[key] for key in ("state", "fixed_by")]

    push_and_wait(server, project, 3000)
    assert post("accept") == ["accepted", None]
    (revert,) = push_and_wait(server, project, 2000)
    assert [post("reopen"), post("reopen")] == [["fixed", revert], ["open", None]]


@pytest.mark.parametrize("is_one_push", [False, True])
def test_a_record_follows_its_benchmark_through_a_rename(server, project, is_one_push):
    (before,) = push_and_wait(server, project, 2001)
    (slow,) = advance(project, (1000, 3000))
    if not is_one_push:
        server.push(before, before := slow)
        server.wait_until_idle()
    config = project.config('[[rename]]\nfrom = "reverse*"\nto = "flip*"')
    for time, state in ((3001, "open"), (2000, "fixed")):
        commit = project.commit({"benchgate.toml": config, "times": script(copy=1000, flip=time)})
        server.push(before, before := commit)
        server.wait_until_idle()
        assert [state for state, *_ in records(server)] == [state]


def test_a_comparison_has_no_value_for_a_benchmark_that_failed_there(server, project):
    (broken,), (mended,) = (push_and_wait(server, project, time) for time in ("error", 4000))
    found = server.get(f"/compare?previous={broken}&current={mended}")["benchmarks"]
    assert [row["previous"] for row in found] == [pytest.approx(1000, rel=0.01), None]


def test_a_drift_does_not_hide_the_step_after_it(serve, project):
    start = scheduled(project)
    server = serve()
    commits = advance(project, (1000, 2030), (1000, 2060), (1000, 4000))
    measure_on_schedule(server, start, commits[-1])
    assert records(server)[0] == ("open", commits[-1], ["reverse"])


def test_a_benchmark_that_fails_is_followed_and_may_not_come_back_slower(serve, project):
    before = scheduled(project)
    server = serve()
    for times in ((2001, "error", "error"), (4000,)):
        commits = advance(project, *((1000, time) for time in times))
        measure_on_schedule(server, before, commits[-1])
        before = commits[-1]
        if len(times) > 1:
            assert records(server) == [("open", commits[1], ["reverse"])]
    assert [state for state, *_ in records(server)] == ["fixed", "open"]


def test_a_record_knows_that_the_definition_changed(server, project):
    before = project.commit({"benchgate.toml": project.config('definition = ["times"]')})
    server.push(project.base, before)
    server.wait_until_idle()
    push_and_wait(server, project, 4000)
    assert [change["definition_changed"] for change in server.get("/changes")["changes"]] == [True]


def test_a_force_push_closes_the_record_of_what_it_removed(server, project):
    (slow,) = push_and_wait(server, project, 2400)
    project.git("reset", "--hard", project.base)
    server.push(slow, project.commit({"README": "instead"}))
    server.wait_until_idle()
    assert records(server) == [("fixed", slow, ["reverse"])]


def test_a_record_follows_force_pushes_that_remove_and_restore_its_commit_or_its_fix(server, project):
    (slow,), (fix,) = (push_and_wait(server, project, time) for time in (2400, 2001))
    before = fix
    for tip, state in ((slow, "open"), (project.base, "fixed"), (slow, "open"), (fix, "fixed")):
        project.git("reset", "--hard", tip)
        server.push(before, before := tip)
        server.wait_until_idle()
        assert records(server) == [(state, slow, ["reverse"])]


def test_an_acceptance_does_not_reach_its_neighbour_in_a_backlog(server, project, github):
    push_and_wait(server, project, 2001)
    head = project.commit({"times": script(copy=1000, reverse=4000)}, branch="topic")
    server.pull(1, head)
    server.wait_until_idle()
    assert server.comment(f"/benchgate accept {head} needed")
    before = project.git("rev-parse", "HEAD")
    merged, other, tip = advance(project, (1000, 4000), (1000, 4440), (1000, 4441))
    server.pull(1, action="closed", state="closed", merged_at=github.now(), merge_commit_sha=merged)
    server.push(before, tip)
    server.wait_until_idle()
    assert [github.status(commit)["state"] for commit in (merged, other)] == ["success", "failure"]
    assert [commit for state, commit, _ in records(server) if state == "open"] == [other]


def test_the_api_accepts_and_reopens_and_the_feed_tells(server, project, github):
    slow = project.commit({"times": script(copy=1000, reverse=2200)})
    server.push(project.base, slow)
    assert github.final_status(slow)["state"] == "failure"
    token = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()

    def post(action, body, token=token):
        return server.request(f"{server.api}/regressions/1/{action}", "POST", json.dumps(body), token)[0]

    reason = {"reason": "<b>needed</b> \uffff", "by": "a maintainer"}
    assert [post("accept", reason, None), post("accept", {}), post("accept", reason)] == [401, 400, 200]
    assert post("accept", {"reason": "another"}) == 409
    wait_for(lambda: github.status(slow)["state"] == "success")
    (entry,) = ElementTree.fromstring(server.request(server.api + "/regressions.atom")[1]).iter(
        ATOM + "entry"
    )
    assert f"1 benchmark got slower at {slow[:7]}" in entry.findtext(ATOM + "title")
    assert "a maintainer accepted it: <b>needed</b>" in entry.findtext(ATOM + "content")
    assert "benchgate_regressions_open 0\n" in server.request("/metrics")[1]
    assert post("reopen", {}) == 200
    wait_for(lambda: github.status(slow)["state"] == "failure")


@pytest.mark.parametrize(
    "merged, expected",
    [
        ((1000, 2210), [("accepted", ["reverse"])]),
        ((1000, 2600), [("open", ["reverse"])]),
        ((1500, 2200), [("open", ["copy"]), ("accepted", ["reverse"])]),
    ],
    ids=["the same", "larger", "another row too"],
)
def test_an_acceptance_covers_only_its_rows_at_about_their_size(server, project, github, merged, expected):
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head)
    server.wait_until_idle()
    command = f"/benchgate accept {head} REASON"
    assert command in github.reports()[0] and server.comment(command)
    assert command not in github.reports()[0]
    (squashed,) = advance(project, merged)
    server.pull(1, action="closed", state="closed", merged_at=github.now(), merge_commit_sha=squashed)
    server.push(project.base, squashed)
    server.runs(2)
    server.wait_until_idle()
    assert [(state, names) for state, _, names in records(server)] == expected
    is_covered = expected == [("accepted", ["reverse"])]
    assert {status["state"] for status in github.statuses[squashed]} == {
        "success" if is_covered else "failure"
    }
    assert len(github.said()) == (1 if is_covered else 2) and bool(github.said(squashed)) != is_covered


def test_help_is_answered(server, project, github):
    server.pull(1, project.base, draft=True)
    server.comment("/benchgate help")
    (answer,) = github.said()
    assert "accept passes the check" in answer and "/benchgate accept SHA REASON" in answer
