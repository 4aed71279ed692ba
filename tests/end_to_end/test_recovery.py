"""A damaged or lost database, a migration that is cut off, and a clock that was wrong."""

import contextlib
import json
import shutil
import signal
import sqlite3
import subprocess

import pytest
from support.server import Server, server_command
from support.tools import BIN, PROJECT, SLOWER, wait_for


@pytest.fixture
def database(tmp_path):
    return tmp_path / "data/benchgate.db"


def query(file, statement):
    with contextlib.closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_damaged_page_fails_healthz_and_doctor(server, project, database):
    server.pull(1, project.base, draft=True)
    assert server_command(*server.args, "doctor").returncode == 0
    server.stop()
    ((page,),) = query(database, "SELECT rootpage FROM sqlite_schema WHERE name = 'delivery'")
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    done = server_command(*server.args, "doctor")
    assert done.returncode == 1 and "is damaged" in done.stdout and "restore a backup" in done.stdout
    server.start()
    wait_for(lambda: "is damaged" in server.log.read_text())
    status, text = server.request("/healthz")
    assert (status, json.loads(text)["status"]) == (503, "database damaged")


@pytest.mark.parametrize("state", ["empty", "missing"])
def test_a_lost_database_is_not_made_anew(server, database, state):
    server.stop()
    database.write_bytes(b"") if state == "empty" else database.unlink()
    for command, code in (([], 2), (["token", "list"], 2), (["doctor"], 1)):
        done = server_command(*server.args, *command)
        assert (
            done.returncode == code
            and f"is {state}, although a server has used it" in done.stdout + done.stderr
        )
    database.with_name("server.lock").unlink()
    server.start()
    assert server.request("/healthz")[0] == 200


@pytest.mark.parametrize("most_bytes", [5_000, 13_000, 21_000])
def test_a_migration_that_is_cut_off_leaves_the_database_usable(tmp_path, most_bytes):
    file = shutil.copy(PROJECT / "tests/fixtures/releases/0.1.0/benchgate.db", tmp_path)
    # While this is open, SQLite's index file exists, so only the log has to grow.
    reader = sqlite3.connect(file)
    runs = reader.execute("SELECT count(*) FROM run").fetchall()
    # The process is killed when its log reaches this size.
    limited = [
        "prlimit",
        f"--fsize={most_bytes}",
        "--core=0",
        BIN / "benchgate",
        "export",
        "--database",
        file,
    ]
    assert subprocess.run(limited, capture_output=True).returncode == -signal.SIGXFSZ
    reader.close()
    assert query(file, "PRAGMA user_version") == [(1,)] and query(file, "PRAGMA integrity_check") == [("ok",)]
    with Server(tmp_path / "log", "--database", file, "--listen", "127.0.0.1:0") as server:
        assert server.request("/metrics")[0] == 200 and query(file, "SELECT count(*) FROM run") == runs


def test_times_that_were_stored_while_the_clock_was_ahead_are_mended(serve, project, github, database):
    server = serve(github='token_file = "token"\npoll_interval = "200ms"')
    github.next_fault = lambda method, path: 500 if method == "POST" else None
    first, second = (project.commit({**SLOWER, "n": name}, branch=name) for name in ("first", "second"))
    github.set_pull(1, first)
    server.runs(1)
    server.stop()
    del github.next_fault
    query(database, "UPDATE errand SET not_before = 1000 * (strftime('%s') + 8 * 3600)")
    query(
        database,
        "UPDATE poll SET followed_since = followed_since + 28800, comments_since = comments_since + 28800",
    )
    github.set_pull(2, second)
    server.start()
    assert [github.final_status(head)["state"] for head in (first, second)] == ["failure"] * 2
    assert server.log.read_text().count("this machine's clock") == 2
