"""A running benchgate-server."""

import gzip
import hashlib
import hmac
import http.client
import json
import re
import subprocess
import uuid

from .github import REPOSITORY
from .openapi import check_answer
from .tools import BIN, HANG_SECONDS, wait_for

SECRET = "webhook secret"
# Most tests' builds leave traces outside their checkouts.
UNSANDBOXED = '[sandbox]\nmode = "off"\n'
SANDBOXED = f'[[testbed]]\nname = "here"\nmounts = ["{BIN}"]\n'
WITH_TOKEN = 'token_file = "token"\nwebhook_secret_file = "secret"\n'


def write_config(folder, api_url, token, repository_keys="", tables=UNSANDBOXED, github=WITH_TOKEN, top=""):
    (folder / "token").write_text(token + "\n")
    (folder / "secret").write_text(SECRET + "\n")
    (folder / "server.toml").write_text(
        f"""listen = "127.0.0.1:0"
data_dir = "data"
{top}
[github]
api_url = "{api_url}"
write_interval = "1ms"
retry_delay = "20ms"
{github}
[[repository]]
name = "{REPOSITORY}"
{repository_keys}
{tables}
"""
    )
    return folder / "server.toml"


def server_command(*args):
    return subprocess.run(
        [BIN / "benchgate-server", *map(str, args)], capture_output=True, text=True, timeout=60
    )


class Server:
    def __init__(self, log, *args, repository=REPOSITORY, github=None, wrapper=()):
        self.github = github
        self.wrapper = wrapper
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
                [*self.wrapper, BIN / "benchgate-server", *map(str, self.args)], stdout=log, stderr=log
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

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, path, method="GET", body=None, token=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, body, {**credentials, **dict(headers)})
        response = connection.getresponse()
        data = response.read()
        text = (gzip.decompress(data) if response.headers["Content-Encoding"] else data).decode()
        connection.close()
        self.headers = response.headers
        if path.startswith("/api/v1/") and response.status != 304:
            check_answer(method, path, response.status, response.headers["Content-Type"], text)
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

    def pull(self, number, head=None, action="synchronize", **changes):
        """Changes a pull request on the stand-in, and delivers the event."""
        return self.deliver("pull_request", self.github.set_pull(number, head, action, **changes))

    def comment(self, text, number=1, author="maintainer", action="created"):
        comment = self.github.add_comment(number, text, author)
        issue = {"number": number, "pull_request": {}}
        event = {
            "action": action,
            "issue": issue,
            "comment": comment,
            "repository": {"full_name": REPOSITORY},
        }
        assert self.deliver("issue_comment", event) == 200
        self.wait_until_told()
        return self.github.reactions.get(comment["id"]) == "+1"

    def wait_until_told(self):
        wait_for(lambda: "benchgate_outbox_errands 0\n" in self.request("/metrics")[1])

    def wait_until_idle(self, seconds=HANG_SECONDS):
        wait_for(
            lambda: not {"queued", "running"}
            & {job["state"] for job in self.get("/jobs?active=true&limit=500")["jobs"]},
            seconds,
        )
        self.wait_until_told()

    def states(self):
        """Of the jobs that measure, oldest first."""
        return [job["state"] for job in self.get("/jobs?limit=500")["jobs"][::-1] if job["kind"] != "scan"]

    def push(self, before, after):
        repository = {"full_name": REPOSITORY, "default_branch": "main"}
        return self.deliver(
            "push", {"ref": "refs/heads/main", "before": before, "after": after, "repository": repository}
        )

    def runs(self, count):
        """Waits for that many runs, and returns them oldest first."""
        return wait_for(lambda: len(runs := self.get("/runs")["runs"]) >= count and runs[::-1])
