"""Crashes, a failing forge, and a full disk."""

import contextlib
import http.client
import os
import random
import shutil
import sqlite3
import subprocess
import threading
import time

from support.sandbox import need_sandbox
from support.server import Server, server_command
from support.tools import SLOWER, script, stalled_build, stalled_process, wait_for


def integrity(file):
    with contextlib.closing(sqlite3.connect(file)) as database:
        return [
            row[0]
            for check in ("integrity_check", "foreign_key_check")
            for row in database.execute(f"PRAGMA {check}")
        ]


def test_a_hundred_kills_and_a_failing_forge_lose_nothing(server, project, github, tmp_path):
    chance, forge_chance = random.Random(1), random.Random(2)
    faults = [500, 502, "secondary", "primary", "brief", "drop", "drop"] + [None] * 21
    github.next_fault = lambda *_: forge_chance.choice(faults)
    # Polling would hide a delivery that was acknowledged and then lost.
    github.lists_pulls = False
    expected, unacknowledged = {}, []

    def deliver():
        with contextlib.suppress(OSError, http.client.HTTPException):
            while unacknowledged and server.deliver("pull_request", unacknowledged[-1]) < 300:
                unacknowledged.pop()

    for kill in range(100):
        if kill % 3 == 0:
            number, is_slower = chance.randint(1, 15), chance.random() < 0.5
            times = script(copy=1000, reverse=2200 if is_slower else 2000)
            head = project.commit({"times": times, "push": str(kill)}, branch=f"topic{number}")
            expected[number] = head, is_slower
            unacknowledged.append(github.set_pull(number, head))
        threading.Timer(chance.choice([0.02, 0.3, 1.2]) * chance.random(), server.process.kill).start()
        deliver()
        server.process.wait()
        server.start()
    deliver()
    server.wait_until_idle(300)

    assert len(expected) >= 10 and not unacknowledged
    for number, (head, is_slower) in expected.items():
        (comment,) = github.said(number)
        assert (
            f"{'1 regression' if is_slower else 'no change'} in 2 benchmarks\nCurrent `{head[:7]}`" in comment
        )
        assert github.status(head)["state"] == ("failure" if is_slower else "success")
    assert integrity(tmp_path / "data/benchgate.db") == ["ok"]


def test_a_rate_limit_is_obeyed(server, project, github):
    moments = []

    def limit_once(*_):
        moments.append(time.monotonic())
        return 429 if len(moments) == 1 else None

    github.next_fault = limit_once
    for number in (1, 2):
        server.pull(number, project.commit({**SLOWER, "own": str(number)}, branch=f"topic{number}"))
    server.wait_until_idle()
    assert moments[1] - moments[0] >= 1 and github.reports(1) and github.reports(2)


def test_a_full_disk_is_named_and_then_recovered_from(serve, project, github, tmp_path):
    need_sandbox()
    data = tmp_path / "data"
    data.mkdir()
    small_disk = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        f'mount -t tmpfs -o size=32m none {data} && exec "$@"',
        "sh",
    ]
    server = serve(wrapper=small_disk)
    filler = f"/proc/{server.process.pid}/root{data}/filler"
    subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=64k"], capture_output=True)
    head = project.commit(SLOWER, branch="topic")
    assert server.pull(1, head) == 507
    status, text = server.request("/healthz")
    assert status == 503 and "disk full" in text
    wait_for(lambda: "is full; jobs wait" in server.log.read_text())

    subprocess.run(["rm", filler], check=True)
    assert server.request("/healthz")[0] == 200 and server.pull(1, head) == 202
    assert "1 regression" in github.final_status(head)["description"]

    server.pull(2, project.commit({"build.sh": "cat /dev/zero > huge"}, branch="greedy"))
    wait_for(lambda: "disk filled up" in "".join(github.reports(2)))
    later = project.commit({"more": "work"}, branch="topic")
    server.pull(1, later)
    assert "1 regression" in github.final_status(later)["description"]


def test_builds_and_logs_stay_within_the_budget(serve, project, github, tmp_path):
    project.commit({"build.sh": "head -c 3M /dev/zero > large; mkdir -p a/b; chmod 0 a; yes | head -c 300k"})
    server = serve(top='disk_budget = "10 MB"')
    for number in range(1, 6):
        server.pull(number, project.commit({"own": str(number)}, branch=f"topic{number}"))
    server.wait_until_idle()

    def megabytes():
        usage = subprocess.run(
            ["du", "-scB1", "cache", "jobs", "mirrors"], cwd=tmp_path / "data", capture_output=True
        )
        return int(usage.stdout.split()[-2]) / 1e6

    wait_for(lambda: 5 < megabytes() <= 10)
    assert all("no change" in github.reports(number)[0] for number in range(1, 6))
    assert (tmp_path / "data/jobs/5").exists() and not (tmp_path / "data/jobs/1").exists()


def test_a_backup_is_whole_while_the_server_writes(server, project, github, tmp_path):
    def deliver():
        for number in range(1, 200):
            server.pull(number, project.base, draft=True)

    writer = threading.Thread(target=deliver)
    writer.start()
    wait_for(server.states)
    backup = "--config", tmp_path / "server.toml", "backup", tmp_path / "copy.db"
    assert server_command(*backup).returncode == 0
    writer.join()
    assert integrity(tmp_path / "copy.db") == ["ok"] and "exists" in server_command(*backup).stderr
    with Server(tmp_path / "log", "--database", tmp_path / "copy.db") as reader:
        assert reader.states()


def test_a_result_outlasts_a_spell_without_permission(server, project, github):
    github.next_fault = lambda *_: 403
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head)
    wait_for(lambda: server.states() == ["done"] and server.log.read_text().count("answered 403") > 6)
    del github.next_fault
    assert github.final_status(head)["state"] == "failure" and github.reports()


def test_jobs_survive_a_restore_under_another_testbeds_name(server, project, github, tmp_path):
    server.push(project.base, tip := project.commit(stalled_build(tmp_path)))
    stalled_process(tmp_path)
    server.stop()
    for folder in ("mirrors", "cache", "jobs"):
        shutil.rmtree(tmp_path / "data" / folder)
    with (tmp_path / "server.toml").open("a") as config:
        config.write('[[testbed]]\nname = "new"')
    (tmp_path / "go").touch()
    server.start()
    assert github.final_status(tip)["state"] == "success" and server.runs(1)[0]["testbed"] == "new"


def test_a_fetch_that_was_cut_off_is_finished(server, project, github, tmp_path):
    server.pull(1, project.commit({"first": ""}, branch="first"))
    server.wait_until_idle()
    head = project.commit(SLOWER, branch="topic")
    project.git("branch", "--delete", "--force", "topic")
    loose = f"objects/{head[:2]}/{head[2:]}"
    os.renames(
        shutil.copy(project.folder / ".git" / loose, tmp_path),
        tmp_path / "data/mirrors/acme/kernels.git" / loose,
    )
    server.pull(2, head)
    assert "1 regression" in github.final_status(head)["description"]


def test_writes_stay_within_the_allowance_and_verdicts_go_first(server, project, github, tmp_path):
    server.stop()
    config = tmp_path / "server.toml"
    # The window is 3,600 intervals, which outlasts this test.
    config.write_text(config.read_text().replace('write_interval = "1ms"', 'write_interval = "20ms"'))
    server.start()

    def writes():
        return sum(method != "GET" for method, *_ in github.requests)

    for number in range(2, 300):
        server.pull(number, f"{number:040}", draft=True)
    wait_for(lambda: writes() >= 225)
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head)
    assert github.final_status(head)["state"] == "failure" and len(github.statuses[head]) == 1
    assert writes() == 227
