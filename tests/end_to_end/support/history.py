"""Writing and reading github-action-benchmark's data.js."""

import json
from pathlib import Path

from .tools import value_list

PREFIX = "window.BENCHMARK_DATA = "


def entry(commit, values, date=1, unit="ns", tool="julia"):
    details = {"id": commit, "message": f"Change {commit[:7]}", "timestamp": "2026-01-02T03:04:05+02:00"}
    return {"commit": details, "date": date, "tool": tool, "benches": value_list(values, unit)}


def data_js(sets):
    return PREFIX + json.dumps(
        {"lastUpdate": 99, "repoUrl": "https://example.com/acme/kernels", "entries": sets}
    )


def parse(text):
    return json.loads(text.removeprefix(PREFIX))


def sets_in(path):
    return parse(Path(path).read_text())["entries"]
