#!/usr/bin/env python3
"""The server's memory, and how long /healthz waits, while eight clients read one large report.

usage: measure.py BIN_FOLDER

Exits with 1 if a target is missed.
"""

import contextlib
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROWS, CLIENTS = 100_000, 8
MEMORY_TARGET, WAIT_TARGET = 10, 0.1
API = "/api/v1/repositories/acme/kernels"


class Server:
    def __init__(self, command: list[str], stack: contextlib.ExitStack) -> None:
        self.process = stack.enter_context(
            subprocess.Popen([*command, "--listen=127.0.0.1:0"], stderr=subprocess.PIPE, text=True)
        )
        stack.callback(self.process.terminate)
        lines = self.process.stderr or ()
        self.port = next(int(line.rpartition(":")[2]) for line in lines if "listening" in line)

    def read(self, path: str) -> int:
        """Returns the answer's length."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            assert response.status == 200, path
            return sum(map(len, iter(lambda: response.read(1 << 20), b"")))

    def memory(self, field: str) -> int:
        found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return 1024 * int(found[1]) if found else 0


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def make_database(programs: Path, folder: Path) -> Path:
    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    git("init", "--initial-branch=main")
    for commit in range(2):
        git("commit", "--allow-empty", "--message", str(commit))
        rows = [{"name": f"copy/size={n}", "unit": "ns", "value": 100.123 + n + commit} for n in range(ROWS)]
        (folder / "results.json").write_text(json.dumps(rows))
        record = ["record", "results.json", "--database", "bench.db", "--repository", "acme/kernels"]
        subprocess.run([programs / "benchgate", *record], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "bench.db"


def measure(command: list[str], form: str) -> bool:
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as clients:
        server = Server(command, stack)
        size = server.read(f"{API}/runs/2/report")
        waits, start = [], time.perf_counter()
        reads = [clients.submit(server.read, f"{API}/runs/2/report?format={form}") for _ in range(CLIENTS)]
        while not all(read.done() for read in reads):
            waits.append(seconds_for(lambda: server.read("/healthz")))
            time.sleep(0.01)
        share = max(waits) / (time.perf_counter() - start)
        assert all(read.result() for read in reads)
        peak, kept = (server.memory(field) / size for field in ("VmHWM", "VmRSS"))
    print(f"{form}: the report has {size / 1e6:.0f} MB")
    print(
        f"  memory, as a multiple of that: {peak:.1f} at most, target {MEMORY_TARGET}; {kept:.1f} afterwards"
    )
    print(
        f"  /healthz waited {1000 * max(waits):.0f} ms at most: {share:.3f} of the time, target {WAIT_TARGET}"
    )
    return peak < MEMORY_TARGET and share < WAIT_TARGET


def main() -> int:
    programs = Path(os.path.abspath(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(programs / "benchgate-server"),
            "--database",
            str(make_database(programs, Path(folder))),
        ]
        return 0 if all([measure(command, form) for form in ("json", "csv", "markdown")]) else 1


if __name__ == "__main__":
    sys.exit(main())
