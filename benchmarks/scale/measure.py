#!/usr/bin/env python3
"""How the server does with 10,000 commits of 1,000 benchmarks against 1,000 commits, as ratios from one run.

usage: measure.py BIN_FOLDER

The folder must have fill-database too: cmake --build build --target fill-database.
Exits with 1 if a target is missed.
"""

import contextlib
import gzip
import hashlib
import http.client
import json
import os
import posixpath
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BENCHMARKS, ROUNDS = 1000, 15
API = "/api/v1/repositories/acme/kernels"
OVERVIEW = ["", "/testbeds", "/jobs?active=true&limit=500", "/changes?limit=1000", "/benchmarks?limit=2000"]
OVERVIEW += ["/runs?limit=1", "/regressions?state=open&limit=500"]


def commit_id(depth: int) -> str:
    return hashlib.sha256(str(depth).encode()).hexdigest()[:40]


class Site:
    def __init__(self, programs: Path, folder: Path, commits: int, stack: contextlib.ExitStack) -> None:
        self.file, self.commits = folder / f"{commits}.db", commits
        subprocess.run([programs / "fill-database", self.file, str(commits), str(BENCHMARKS)], check=True)
        self.bytes_a_result = self.file.stat().st_size / commits / BENCHMARKS
        server = [str(programs / "benchgate-server"), "--database", str(self.file)]
        self.token = subprocess.run(
            [*server, "token", "create", "--scope=write"], capture_output=True, text=True
        ).stdout.strip()
        self.process = stack.enter_context(
            subprocess.Popen([*server, "--listen=127.0.0.1:0"], stderr=subprocess.PIPE, text=True)
        )
        stack.callback(self.process.terminate)
        self.port = next(
            int(line.rpartition(":")[2]) for line in self.process.stderr or () if "listening" in line
        )
        self.transferred = 0
        self.report = json.loads(
            self.request(f"{API}/compare?previous={commit_id(0)}&current={commit_id(commits - 1)}")
        )

    def request(self, path: str, body: Any = None) -> bytes:
        headers = {"Accept-Encoding": "gzip", "Authorization": f"Bearer {self.token}"}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            data = response.read()
        if response.status >= 300:
            sys.exit(f"{path}: {data!r}")
        self.transferred += len(data) + len(str(response.headers))
        return gzip.decompress(data) if response.headers["Content-Encoding"] else data

    def record(self) -> None:
        """The two requests of benchgate record."""
        previous, current = commit_id(self.commits - 1), commit_id(self.commits)
        query = {"suite": "kernels", "testbed": "h100", "commit": current, "candidates": [previous]}
        self.request(f"{API}/baseline", query | {"knows_ancestry": True})
        report = self.report | {"previous": {"commit": previous}, "current": {"commit": current}}
        commit = {"id": current, "parents": [previous], "committed_at": 2 * 10**9, "depth": self.commits}
        self.request(
            f"{API}/runs",
            {"report": report, "commits": [commit], "knows_ancestry": True, "on_default_branch": True},
        )
        self.commits += 1

    def overview(self) -> None:
        for path in OVERVIEW:
            self.request(API + path)

    def history(self) -> None:
        self.request(f"{API}/history?name=family%207/type%202/size=4096")

    def first_load(self) -> int:
        """The bytes of the page, of every file that it refers to, and of the overview's data."""
        self.transferred, paths = 0, ["/"]
        for path in paths:
            for name in re.findall(
                r'(?:src=|href=|^import .*|^} from )"([\w./]+)"', self.request(path).decode(), re.M
            ):
                if (found := posixpath.normpath(posixpath.join(posixpath.dirname(path), name))) not in paths:
                    paths.append(found)
        self.overview()
        return self.transferred


def seconds(action: Callable[[], None]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def compare(small: Site, large: Site) -> list[tuple[str, float, float]]:
    # The first overview follows a new run, so nothing of it is remembered.
    actions = {
        "recording a run": Site.record,
        "the overview, after a new run": Site.overview,
        "the overview, again": Site.overview,
        "the latest 500 points": Site.history,
    }
    times: dict[tuple[str, Site], list[float]] = {}
    for _ in range(ROUNDS):
        for title, action in actions.items():
            for site in (small, large):
                times.setdefault((title, site), []).append(seconds(lambda: action(site)))
    middle = {key: statistics.median(values) for key, values in times.items()}
    results = [
        (
            f"{title} ({1000 * middle[title, large]:.0f} ms): large / small",
            middle[title, large] / middle[title, small],
            1.5,
        )
        for title in actions
    ]

    with contextlib.closing(sqlite3.connect(large.file)) as writer:
        free = statistics.median(seconds(large.history) for _ in range(ROUNDS))
        writer.execute("UPDATE result SET value = 0 WHERE benchmark_id = 1")
        beside_writer = statistics.median(seconds(large.history) for _ in range(ROUNDS))
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{large.process.pid}/status").read_text())[0]
    return results + [
        ("a read beside an open write / alone", beside_writer / free, 1.5),
        ("bytes a result, everything included", large.bytes_a_result, 80),
        ("the server's peak memory: MB", int(peak) * 1024 / 1e6, 150),
        ("the overview's first load: KB", large.first_load() / 1000, 300),
    ]


def main(programs: str) -> int:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, contextlib.ExitStack() as stack:
        sites = [Site(Path(programs), Path(folder), commits, stack) for commits in (1000, 10_000)]
        os.sync()
        results = compare(*sites)
    for title, figure, target in results:
        print(f"{title:60} {figure:7.2f}   target {target}{'' if figure <= target else ', MISSED'}")
    return any(figure > target for _, figure, target in results)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
