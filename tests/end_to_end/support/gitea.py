"""A real Gitea on loopback."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from .tools import wait_for

NOBODY = 65534


class Gitea:
    def __init__(self, program):
        # Gitea refuses to run as root, and another user may not reach the test's folders or the program's.
        self.folder = Path(tempfile.mkdtemp(prefix="gitea-"))
        self.program = shutil.copy(program, self.folder)
        self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        (self.folder / "app.ini").write_text(
            f"""WORK_PATH = {self.folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {self.url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""
        )
        if self.identity:
            for path in (self.folder, self.folder / "app.ini"):
                os.chown(path, NOBODY, NOBODY)

    def __enter__(self):
        self.finish("migrate")
        self.finish(
            *"admin user create --admin --username acme --random-password --email acme@example.com".split()
        )
        self.token = self.finish(
            *"admin user generate-access-token --username acme --scopes all --raw".split()
        )
        self.process = self.launch("web")
        try:
            wait_for(self.is_up)
        except AssertionError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        # Its graceful shutdown sometimes hangs, and it has nothing to save.
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def launch(self, *args, stdout=None):
        command = [self.program, "--config", self.folder / "app.ini", *args]
        environment = {"HOME": str(self.folder), "USER": "git", "PATH": "/usr/bin:/bin"}
        return subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=stdout, text=True, **self.identity
        )

    def finish(self, *args):
        process = self.launch(*args, stdout=subprocess.PIPE)
        output = process.communicate(timeout=120)[0]
        assert process.returncode == 0, output
        return output.strip()

    def is_up(self):
        try:
            return self.api("/version")
        except OSError:
            return False

    def api(self, path, body=None, user="acme", method=None):
        headers = {"Authorization": f"token {self.token}", "Content-Type": "application/json", "Sudo": user}
        request = urllib.request.Request(
            f"{self.url}/api/v1{path}", body and json.dumps(body).encode(), headers, method=method
        )
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")
