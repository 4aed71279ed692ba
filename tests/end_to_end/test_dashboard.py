"""Starts servers, and has the scenarios in tests/browser drive Chromium against them."""

import json
import os
import shutil
import subprocess

import pytest
from support.site import COMMITS, HOSTILE, STEP, fill_history
from support.tools import PROJECT, SLOWER, need, stalled_build, stalled_process


@pytest.fixture
def browse():
    need(
        shutil.which("node") and (PROJECT / "node_modules/playwright-core").exists(),
        "no Playwright; ci/test installs it",
    )
    chromium = need(shutil.which("chromium"), "no Chromium")

    def run(scenario, server, **facts):
        setting = json.dumps({"chromium": chromium, "port": server.port, **facts})
        command = ["node", PROJECT / f"tests/browser/{scenario}.test.js"]
        assert subprocess.run(command, env={**os.environ, "SETTING": setting}, timeout=600).returncode == 0

    return run


def test_a_private_history(browse, serve):
    server = serve(public=False)
    browse(
        "history", server, token=fill_history(server), hostile=HOSTILE, step=COMMITS[STEP], early=COMMITS[20]
    )


def test_a_running_job(browse, server, project, tmp_path):
    build = stalled_build(tmp_path)["build.sh"] + f"\ncat <<'END'\n{HOSTILE}\nEND"
    server.pull(1, project.commit({**SLOWER, "build.sh": build}, branch="topic"))
    stalled_process(tmp_path)
    browse("job", server, go=str(tmp_path / "go"), hostile=HOSTILE)
