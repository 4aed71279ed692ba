"""Writes tests/fixtures/releases/VERSION for test_releases.py.

Run it once, just before a release, with CUDA's tools on PATH:

    python3 -m pytest tests/end_to_end/keep_release.py
"""

import json
import random
import shutil
import sqlite3
import subprocess

from support.history import data_js, entry
from support.recorded_traces import WITHOUT_A_GPU, replay
from support.server import UNSANDBOXED, Server, server_command
from support.site import COMMITS, STEP, recording
from support.tools import PROJECT, RESULTS, SLOWER, benchgate, script
from support.usage import commands, help_of, listed


def give_every_table_rows(server, project):
    """Returns a read token."""
    more = '[[suite]]\nname = "table"\nrun = "cat rows"\n[[rule]]\nmatch = "copy*"\nthreshold = "3%"'
    rows = "name,size,time_ns\nfill,1,1001\n"
    for files in (
        {"times": script(copy=900, reverse=2000)},
        {"benchgate.toml": project.config(more), "rows": rows},
        {"notes": "text"},
        # The second row changes the first one's name.
        {"rows": rows + "fill,2,2001\n"},
        {"times": script(copy=950, reverse=2000)},
    ):
        before = project.git("rev-parse", "main")
        server.push(before, project.commit(files))
        server.wait_until_idle()
    head = project.commit(SLOWER, branch="topic")
    server.pull(1, head)
    server.wait_until_idle()
    assert server.comment(f"/benchgate accept {head} It is more accurate now")
    tokens = [
        server_command(*server.args, "token", "create", "--scope", scope).stdout.strip()
        for scope in ("read", "write")
    ]
    acceptance = json.dumps({"reason": "It checks its bounds now"})
    assert server.request(server.api + "/regressions/1/accept", "POST", acceptance, tokens[1])[0] == 200
    body = {**recording(STEP, "h100", random.Random(1)), "on_default_branch": False}
    body["report"]["testbed"]["libraries"] = {"kernels": {"Triton": "3.4.0"}}
    assert server.request(server.api + "/runs", "POST", json.dumps(body), tokens[1])[0] == 201
    server.github.faults = [503] * 1000
    server.pull(2, project.commit({"notes": "from a fork"}, branch="fork"), fork=True)
    return tokens[0]


def all_answers(server):
    answers = {}

    def get(path):
        status, text = server.request(path)
        assert status == 200, text
        answers[path] = json.loads(text)
        return answers[path]

    for repository in get("/api/v1/repositories")["repositories"]:
        api = f"/api/v1/repositories/{repository['name']}"
        get(f"{api}/jobs")
        get(f"{api}/regressions")
        for run in get(f"{api}/runs")["runs"]:
            get(f"{api}/runs/{run['id']}/report")
        for testbed in get(f"{api}/testbeds")["testbeds"]:
            where = f"?testbed={testbed['name']}"
            get(f"{api}/benchmarks{where}")
            for commit in get(f"{api}/commits{where}")["commits"]:
                get(f"{api}/commits/{commit['commit']}{where}")
    return answers


def stepped_history(days):
    entries = [
        entry(COMMITS[day], {"reverse": 1000 + day % 3 + 200 * (day > STEP)}, day + 1) for day in range(days)
    ]
    return data_js({"kernels": entries})


def outputs(project, tmp_path):
    here = ["--testbed", "example"]
    (tmp_path / "steps.js").write_text(stepped_history(60))
    for side, flags in {"old": [], "new": ["-DEDITED"]}.items():
        source = PROJECT / "tests/fixtures/kernels/edits.cu"
        subprocess.run(["nvcc", "-arch=sm_90", *flags, "-c", source, "-o", project.folder / side], check=True)
    for side in ("fast", "slow"):
        (project.folder / side).write_text(replay(f"grid-{side}"))
    for side, count in {"all": 20000, "half": 10000}.items():
        (project.folder / side).mkdir()
        (project.folder / side / "sums.py").write_text(
            f"import timeit\ntimeit.timeit(lambda: sum(range({count})), number=9)"
        )
    scripts = [f"cd {side} && python3 sums.py" for side in ("all", "half")]
    for name, words in {
        "list": ["list", "--suite", "table", "--format", "json"],
        "trace": ["trace", "sh fast", "sh slow", "--format", "json"],
        "explained-report": ["ab", "sh fast", "sh slow", "--tool", "csv", *here, "--format", "json"],
        "script-report": ["ab", *scripts, "--tool", "timers", "--expect-faster", *here, "--format", "json"],
        "code": ["code-diff", "old", "new", "--format", "json"],
        "results": ["convert", RESULTS / "nvbench.json"],
        "report": ["run", "main", "topic", *here, "--format", "json"],
        "calibration": ["calibrate", *here, "--format", "json"],
        "bisect": ["bisect", project.base, "topic", *here, "--format", "json"],
        "changes": ["changes", tmp_path / "steps.js", "--format", "json"],
    }.items():
        done = benchgate(*words, cwd=project.folder)
        assert done.returncode <= 1, done.stdout + done.stderr
        yield name, done.stdout


def test_keep_this_release(serve, project, tmp_path, monkeypatch):
    folder = PROJECT / "tests/fixtures/releases" / benchgate("--version").stdout.split()[-1]
    (folder / "outputs").mkdir(parents=True)
    server = serve(tables=UNSANDBOXED + '[[testbed]]\nname = "example"')
    token = give_every_table_rows(server, project)
    database = tmp_path / "kept.db"
    assert server_command(*server.args, "backup", database).returncode == 0
    (folder / "data.js").write_text(stepped_history(8))
    assert (
        benchgate(
            "import",
            folder / "data.js",
            "--database",
            database,
            "--repository",
            "acme/imported",
            "--testbed",
            "m2",
        ).returncode
        == 0
    )
    assert server_command("--database", database, "backup", folder / "benchgate.db").returncode == 0
    stored = sqlite3.connect(database)
    for (table,) in stored.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        assert stored.execute(f"SELECT 1 FROM {table}").fetchone(), f"{table} is empty"
    with Server(tmp_path / "reader.log", "--database", database, "--listen", "127.0.0.1:0") as reader:
        answers = all_answers(reader)
    options = {command: listed("Options", help_of(command)) for command in commands()}
    for name, content in {"answers": answers, "options": options, "token": token}.items():
        (folder / f"{name}.json").write_text(
            json.dumps(content, indent=0 if name == "options" else None) + "\n"
        )
    monkeypatch.setenv(*WITHOUT_A_GPU)
    for name, text in outputs(project, tmp_path):
        (folder / f"outputs/{name}.json").write_text(text)
    shutil.copy(PROJECT / "benchgate.toml", folder)
