"""Starts servers, and has the scenarios in tests/browser drive Chromium against them."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from support.awkward_runs import CLOSING, LONG_UNIT, fill_awkward_runs, sweep
from support.edge_cases import LONG_HISTORY, fill_edge_cases, upload_failing_reports
from support.gpu_report import fill_gpu_report
from support.recorded_traces import WITHOUT_A_GPU, replay
from support.site import COMMITS, HOSTILE, STEP, fill_history, new_token, recording, row
from support.tools import BIN, PROJECT, benchgate, SLOWER, need, output_of, stalled_build, stalled_process


@pytest.fixture
def browse():
    need(
        shutil.which("node") and (PROJECT / "node_modules/playwright-core").exists(),
        "no Playwright; ci/test installs it",
    )
    chromium = need(shutil.which("chromium"), "no Chromium")

    def run(scenario, server, **facts):
        setting = json.dumps({"chromium": chromium, "port": server and server.port, **facts})
        command = ["node", PROJECT / f"tests/browser/{scenario}.test.js"]
        assert subprocess.run(command, env={**os.environ, "SETTING": setting}, timeout=600).returncode == 0

    return run


def test_a_private_history(browse, serve):
    server = serve(public=False)
    browse(
        "history", server, token=fill_history(server), hostile=HOSTILE, step=COMMITS[STEP], early=COMMITS[20]
    )


def test_reports_and_regressions(browse, serve):
    server = serve(public=False)
    token, runs = fill_awkward_runs(server)
    facts = {"runs": runs, "hostile": HOSTILE, "longUnit": LONG_UNIT}
    browse("report", server, token=token, readToken=new_token(server, "read"), **facts)


def test_edge_cases(browse, serve):
    server = serve()
    token, run = fill_edge_cases(server)
    browse(
        "edge_cases",
        server,
        token=token,
        run=run,
        step=LONG_HISTORY[30],
        **upload_failing_reports(server, token),
    )


def test_a_stopped_bisect_can_be_resumed(browse, serve, project, tmp_path):
    start = project.commit({"benchgate.toml": project.config('when = "schedule"')})
    server = serve()
    project.commit(stalled_build(tmp_path))
    server.push(start, project.commit({**SLOWER, "build.sh": ""}))
    stalled_process(tmp_path)
    browse("bisect", server, token=new_token(server, "write"), go=str(tmp_path / "go"))


def test_a_report_in_a_file(browse, tmp_path):
    chance = random.Random(1)
    report = recording(STEP, "h100", chance)["report"]
    report["benchmarks"] = [*sweep(chance), row(CLOSING, 1000, 1.4, chance)]
    (tmp_path / "report.json").write_text(json.dumps(report))
    done = benchgate("publish", "report.json", "--report", "html=report.html")
    assert "5 regressions" in done.stdout, done.stderr
    browse("file", None, file=(tmp_path / "report.html").as_uri(), closing=CLOSING)


def test_what_a_gpu_adds_to_a_report(browse, serve, monkeypatch):
    server = serve()
    monkeypatch.setenv(*WITHOUT_A_GPU)
    traced = output_of("ab", replay("overlap-fast"), replay("overlap-slow"), "--tool", "csv", code=1)
    run, report = fill_gpu_report(server, traced["benchmarks"][0])
    Path("report.json").write_text(json.dumps(report))
    benchgate("publish", "report.json", "--report", "html=report.html")
    browse("gpu", server, run=run)
    browse("gpu", None, file=Path("report.html").resolve().as_uri())


def test_running_jobs(browse, serve, project, tmp_path):
    server = serve(public=False)
    read_token, token = new_token(server, "read"), new_token(server, "write")
    build = stalled_build(tmp_path)["build.sh"] + f"\ncat <<'END'\n{HOSTILE}\nEND"
    head = project.commit({**SLOWER, "build.sh": build}, branch="topic")
    server.pull(1, head)
    stalled_process(tmp_path)
    for number in (2, 3):
        server.pull(number, project.commit(SLOWER, branch=f"topic-{number}"))
    assert server.comment("/benchgate run --filter reverse*")
    server.push(project.base, project.commit(SLOWER))
    revoke = [str(word) for word in (BIN / "benchgate-server", *server.args, "token", "revoke", 1)]
    browse(
        "job",
        server,
        go=str(tmp_path / "go"),
        hostile=HOSTILE,
        token=token,
        readToken=read_token,
        revoke=revoke,
    )
