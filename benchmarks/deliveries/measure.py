#!/usr/bin/env python3
"""How benchgate-server takes a flood of webhooks, at rest and when it is busy, as a ratio from one run.

usage: measure.py BENCHGATE_SERVER

Exits with 1 if a target is missed.
"""

import asyncio
import contextlib
import hmac
import json
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

DELIVERIES, CONNECTIONS, IDLE = 10_000, 50, 500
SECRET = "secret"
BUSY_SUITE = '[[suite]]\nname = "busy"\nbuild = "touch started; while :; do :; done"\nrun = "true"\n'


class Outcome(NamedTuple):
    stored: int
    p99: float
    megabytes: float


class EmptyForge(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n[]")

    do_POST = do_GET


def delivery(number: int, head: str, draft: bool) -> bytes:
    """As large as GitHub's own. A draft is stored like any other, and runs nothing."""
    home = {"full_name": "acme/kernels"}
    pull = {"number": number, "draft": draft, "head": {"sha": head, "repo": home}, "base": {"ref": "main"}}
    filler = {f"field_{i}_url": f"https://forge.example/acme/kernels/{i}" for i in range(400)}
    body = json.dumps({"action": "opened", "repository": home, "pull_request": pull | filler}).encode()
    return (
        f"POST /webhook HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        f"X-GitHub-Event: pull_request\r\nX-GitHub-Delivery: {number}\r\n"
        f"X-Hub-Signature-256: sha256={hmac.digest(SECRET.encode(), body, 'sha256').hex()}\r\n\r\n"
    ).encode() + body


async def send_all(port: int, requests: list[bytes], connections: int, idle: int = 0) -> list[float]:
    """The seconds that each acknowledged request took."""
    seconds: list[float] = []

    async def keep_sending() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while requests:
            started = time.perf_counter()
            writer.write(requests.pop())
            header = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", header)[0]))
            if header.startswith(b"HTTP/1.1 202"):
                seconds.append(time.perf_counter() - started)
        writer.close()

    async def stay_idle(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            with contextlib.closing(writer):
                await reader.read()
            reader, writer = await asyncio.open_connection("127.0.0.1", port)

    idlers = [
        asyncio.create_task(stay_idle(*await asyncio.open_connection("127.0.0.1", port))) for _ in range(idle)
    ]
    await asyncio.gather(*(keep_sending() for _ in range(connections)))
    if any(idler.done() for idler in idlers):
        sys.exit("an idle connection was lost")
    return seconds


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("the server did not get going")
        time.sleep(0.05)


def make_repository(folder: Path) -> str:
    folder.mkdir()
    (folder / "benchgate.toml").write_text(BUSY_SUITE)
    git = ["git", "-C", str(folder), "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in ("init -qb main", "add .", "commit -qm Start"):
        subprocess.run(git + arguments.split(), check=True)
    return subprocess.check_output(git + ["rev-parse", "HEAD"], text=True).strip()


@contextlib.contextmanager
def running(program: str, folder: Path, forge_port: int) -> Iterator[tuple[int, int]]:
    """The server's process id and port."""
    (folder / "secret").write_text(SECRET)
    (folder / "server.toml").write_text(
        f'listen = "127.0.0.1:0"\ndata_dir = "data"\n[github]\napi_url = "http://127.0.0.1:{forge_port}"\n'
        'token_file = "secret"\nwebhook_secret_file = "secret"\n'
        '[[repository]]\nname = "acme/kernels"\nclone_url = "kernels"\n'
    )
    log = folder / "log"
    with log.open("w") as file, subprocess.Popen(
        [program, "--config", folder / "server.toml"], stderr=file
    ) as server:
        try:
            wait_until(lambda: "listening" in log.read_text())
            yield server.pid, int(re.findall(r"listening on .*:(\d+)", log.read_text())[0])
        finally:
            server.kill()


def flood(program: str, forge_port: int, is_busy: bool) -> Outcome:
    # Not in /tmp, which may be memory, where storing costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        head = make_repository(folder / "kernels")
        requests = [delivery(number, f"{number:040x}", True) for number in range(2, DELIVERIES + 2)]
        with running(program, folder, forge_port) as (process, port):
            if is_busy:
                asyncio.run(send_all(port, [delivery(1, head, False)], 1))
                wait_until(lambda: list(folder.glob("data/cache/*/*/builds/*/source/started")))
            seconds = asyncio.run(send_all(port, requests, CONNECTIONS, IDLE * is_busy))
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
        with contextlib.closing(sqlite3.connect(folder / "data/benchgate.db")) as database:
            (stored,) = database.execute("SELECT count(*) FROM job WHERE pull_request > 1").fetchone()
        return Outcome(
            min(stored, len(seconds)), statistics.quantiles(seconds, n=100)[98], int(peak) * 1024 / 1e6
        )


def main(program: str) -> int:
    forge = ThreadingHTTPServer(("127.0.0.1", 0), EmptyForge)
    threading.Thread(target=forge.serve_forever, daemon=True).start()
    quiet, busy = (flood(program, forge.server_port, is_busy) for is_busy in (False, True))
    print(f"p99 at rest {1000 * quiet.p99:.0f} ms; busy {1000 * busy.p99:.0f} ms")
    results = [
        ("deliveries refused, or missing after SIGKILL", 2 * DELIVERIES - quiet.stored - busy.stored, 0),
        ("peak memory: MB", max(quiet.megabytes, busy.megabytes), 100),
        ("p99 when busy / at rest", busy.p99 / quiet.p99, 3),
    ]
    for title, figure, target in results:
        print(f"{title:52} {figure:7.2f}   target {target}{'' if figure <= target else ', MISSED'}")
    return any(figure > target for _, figure, target in results)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
