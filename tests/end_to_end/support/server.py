"""A running benchgate-server."""

import hashlib
import hmac
import http.client
import json
import re
import subprocess
import uuid

from .tools import BIN, wait_for

SECRET = "webhook secret"
REPOSITORY = "acme/kernels"


def write_config(folder, api_url, token, repository_keys=""):
    (folder / "token").write_text(token + "\n")
    (folder / "secret").write_text(SECRET + "\n")
    (folder / "server.toml").write_text(
        f"""listen = "127.0.0.1:0"
data_dir = "data"
[github]
api_url = "{api_url}"
token_file = "token"
webhook_secret_file = "secret"
[[repository]]
name = "{REPOSITORY}"
{repository_keys}
"""
    )
    return folder / "server.toml"


def server_command(*args):
    return subprocess.run(
        [BIN / "benchgate-server", *map(str, args)], capture_output=True, text=True, timeout=60
    )


def pull_request_event(head, number=1, action="opened", repository=REPOSITORY, head_repository=None):
    return {
        "action": action,
        "number": number,
        "repository": {"full_name": repository},
        "pull_request": {
            "number": number,
            "head": {"sha": head, "repo": {"full_name": head_repository or repository}},
            "base": {"ref": "main"},
        },
    }


class Server:
    def __init__(self, log, *args, repository=REPOSITORY):
        self.args = args
        self.log = log
        self.api = f"/api/v1/repositories/{repository}"
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [BIN / "benchgate-server", *map(str, self.args)], stdout=log, stderr=log
            )

        def port():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"listening on http://127.0.0.1:(\d+)\n", self.log.read_text())

        self.port = int(wait_for(port)[1])

    def stop(self):
        self.process.terminate()
        code = self.process.wait(30)
        print(self.log.read_text())
        assert code == 0

    def request(self, path, method="GET", body=None, token=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, body, {**credentials, **dict(headers)})
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        return response.status, text

    def get(self, path, token=None):
        status, text = self.request(self.api + path, token=token)
        assert status == 200, text
        return json.loads(text)

    def deliver(self, event, payload, guid=None, secret=SECRET):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": guid or str(uuid.uuid4())}
        if secret is not None:
            headers["X-Hub-Signature-256"] = (
                "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
            )
        return self.request("/webhook", "POST", body, headers=headers)[0]

    def push(self, before, after):
        repository = {"full_name": REPOSITORY, "default_branch": "main"}
        return self.deliver(
            "push", {"ref": "refs/heads/main", "before": before, "after": after, "repository": repository}
        )

    def runs(self, count):
        """Waits for that many runs, and returns them oldest first."""
        return wait_for(lambda: len(runs := self.get("/runs")["runs"]) >= count and runs[::-1])
