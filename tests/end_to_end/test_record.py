"""record, into each place that keeps results."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.github import TOKEN
from support.history import data_js, entry, sets_in
from support.server import server_command
from support.tools import RESULTS, benchgate, output_of, rows, save, verdicts


@pytest.fixture(params=["database", "data-js", "server"])
def place(request, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/kernels")
    if request.param != "server":
        return f"--{request.param}", tmp_path / "kept.js"
    server = request.getfixturevalue("server")
    monkeypatch.setenv(
        "BENCHGATE_TOKEN",
        server_command(*server.args, "token", "create", "--scope", "write").stdout.split()[0],
    )
    return "--server", f"http://127.0.0.1:{server.port}"


@pytest.fixture
def record(project, tmp_path):
    def run(*options, code=None, cwd=project.folder, **values):
        return output_of("record", save(tmp_path / "results", **values), *options, cwd=cwd, code=code)

    return run


def grow_history(project, record, *place):
    chance = random.Random(1)
    for i in range(14):
        commit = project.commit({"n": str(i)})
        record(
            *place,
            calm=1000 * chance.lognormvariate(0, 0.002),
            wild=1000.5 * (1, 1.9, 1.3)[i % 3] if i < 13 else 1000.5,
        )
    return commit


def test_the_first_run_has_no_baseline_and_later_ones_are_judged_by_history(project, record, place):
    assert record(*place, code=0, calm=1000, wild=1000)["verdict"] == "incomplete"
    base = grow_history(project, record, *place)
    project.commit({"n": "slower"})
    for _ in range(2):
        report = record(*place, code=1, calm=1100.5, wild=1800.5)
        assert report["previous"]["commit"] == base and rows(report)["calm"]["basis"] == "history"
        assert verdicts(report) == {"calm": "regressed", "wild": "inconclusive"}
    assert record(*place, "--testbed", "other", calm=1)["previous"]["commit"] is None


@pytest.mark.parametrize("options", [(), ("--pull-request", "7")])
def test_a_second_push_is_compared_with_the_base(project, record, place, options):
    record(*place, a=100)
    for push in range(2):
        head = project.commit({"n": str(push)}, branch="topic")
        assert record(*place, *options, "--commit", head, code=1, a=200)["previous"]["commit"] == project.base
    project.commit({"n": "on main"})
    assert record(*place, code=0, a=100)["previous"]["commit"] == project.base


def test_a_shallow_clone_falls_back_on_the_latest_results_and_says_so(project, record, place, tmp_path):
    record(*place, a=100)
    project.commit({"n": "never measured"})
    for depth, words in (("1", "latest recorded"), ("100", "nearest ancestor that has")):
        project.commit({"n": depth})
        project.git("clone", "--depth", depth, f"file://{project.folder}", tmp_path / depth)
        report = record(*place, "--no-save", cwd=tmp_path / depth, a=100)
        assert report["previous"]["commit"] == project.base and words in report["notes"][0]


def test_without_git_the_order_of_recording_counts(record, place, tmp_path):
    assert "--commit" in benchgate("record", save("results", a=1), *place).stderr
    reports = [record(*place, "--commit", digit * 40, cwd=tmp_path, a=1) for digit in "1232"]
    assert [report["previous"]["commit"] for report in reports] == [None, "1" * 40, "2" * 40, "1" * 40]


def test_an_alert_threshold_keeps_its_meaning_and_history_gives_its_opinion(project, record, tmp_path):
    place = "--data-js", tmp_path / "data.js"
    grow_history(project, record, *place)
    project.commit({"n": "slower"})
    lines = *place, "--no-save", "--alert-threshold", "150%"
    report = record(*lines, code=1, calm=1100.5, wild=1800.5)
    assert rows(report)["wild"]["verdict"] == "regressed" and "usual noise" in rows(report)["wild"]["note"]
    assert (
        rows(report)["calm"]["verdict"] != "regressed" and "real regression" in rows(report)["calm"]["note"]
    )
    assert "Drop the alert-threshold" in report["notes"][0]
    assert (
        verdicts(record(*lines, "--fail-threshold", "200%", code=0, calm=1000, wild=1800))["wild"]
        == "regressed"
    )
    assert benchgate("record", tmp_path / "results", *lines, "--fail-threshold", "120%").returncode == 2


def test_a_chart_goes_on_in_its_own_unit_and_names(project, tmp_path):
    name = "copy/size:2/iterations:4/manual_time"
    old = entry(
        project.base,
        {name: 2, name + "_mean": 2, name + "_median": 2, name + "_stddev": 0},
        unit="us/iter",
        tool="googlecpp",
    )
    old["benches"].insert(0, old["benches"][0])
    Path("data.js").write_text(data_js({"Kernels": [old]}))
    project.commit({"n": "next"})
    report = output_of(
        "record", RESULTS / "google.json", "--data-js", tmp_path / "data.js", cwd=project.folder
    )
    assert (report["summary"]["unchanged"], report["summary"]["removed"]) == (1, 0)
    kept, added = sets_in("data.js")["Kernels"]
    assert kept == old and (added["benches"][0]["value"], added["benches"][0]["unit"]) == (2, "us/iter")


def test_writers_at_once_lose_nothing(place):
    def write(digit):
        return benchgate("record", "results", *place, "--commit", digit * 40, "--suite", digit).returncode

    save("results", a=1)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(write, "123456")) == [0] * 6
    for digit in "123456":
        report = output_of(
            "record",
            "results",
            *place,
            "--commit",
            "f" * 40,
            "--base",
            digit * 40,
            "--suite",
            digit,
            "--no-save",
        )
        assert report["previous"]["commit"] == digit * 40


def test_bad_input_stores_nothing(project, tmp_path):
    Path("cut").write_text('[{"name": "a", "unit": "ns", "val')
    Path("data.js").write_text("<<<<<<< HEAD")
    assert (
        benchgate("record", tmp_path / "cut", "--database", tmp_path / "db", cwd=project.folder).returncode
        == 2
    )
    assert (
        benchgate(
            "record", save(tmp_path / "ok", a=1), "--data-js", tmp_path / "data.js", cwd=project.folder
        ).returncode
        == 2
    )
    assert not Path("db").exists() and Path("data.js").read_text() == "<<<<<<< HEAD"


def test_a_server_takes_only_a_write_token_and_a_valid_body(server, project, monkeypatch):
    tokens = {
        scope: server_command(*server.args, "token", "create", "--scope", scope).stdout.split()[0]
        for scope in ("read", "write")
    }
    monkeypatch.setenv("BENCHGATE_TOKEN", tokens["read"])
    done = benchgate(
        "record",
        RESULTS / "list.json",
        "--server",
        f"http://127.0.0.1:{server.port}",
        "--repository",
        "acme/kernels",
        cwd=project.folder,
    )
    assert done.returncode == 2 and "may not write" in done.stderr
    for body in ("", "[]", '{"report": {}}'):
        assert server.request(server.api + "/runs", "POST", body, token=tokens["write"])[0] == 400
    assert server.get("/runs")["runs"] == []


def test_an_alert_is_posted_once_and_withdrawn_when_it_is_mended(
    project, record, github, tmp_path, monkeypatch
):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    monkeypatch.setenv("GITHUB_API_URL", github.url)
    options = (
        "--database",
        tmp_path / "db",
        "--repository",
        "acme/kernels",
        "--comment",
        "alert",
        "--mention",
        "@acme/gpu",
    )
    record(*options, a=100)
    assert github.comments == []
    head = project.commit({"n": "slower"})
    record(*options, "--pull-request", "1", "--summary", tmp_path / "summary", a=200)
    assert "CC: @acme/gpu" in github.reports()[0] and "1 regression" in Path("summary").read_text()
    record(*options, "--pull-request", "1", a=100)
    (comment,) = github.reports()
    assert "no change" in comment and "@" not in comment
    record(*options, a=200)
    assert len(github.reports(head)) == 1


def test_a_container_that_lacks_the_events_file_still_records(record, tmp_path, monkeypatch):
    variables = {
        "ACTIONS": "true",
        "EVENT_NAME": "push",
        "EVENT_PATH": tmp_path / "absent",
        "REF": "refs/heads/main",
    }
    for name, value in variables.items():
        monkeypatch.setenv("GITHUB_" + name, str(value))
    record("--data-js", tmp_path / "kept.js", "--repository", "acme/kernels", code=0, copy=100)
    assert [len(entries) for entries in sets_in(tmp_path / "kept.js").values()] == [1]
