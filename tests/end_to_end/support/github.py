"""A stand-in for GitHub on loopback: pull requests, comments, checks, an App, and failures on demand."""

import base64
import json
import re
import subprocess
import sys
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .git_http import serve_git
from .tools import HANG_SECONDS, PROJECT, wait_for

TOKEN = "forge-token"
REPOSITORY = "acme/kernels"
APP_ID = 4711
PAGE = 100
BOT = "benchgate-bot"
MANIFEST = PROJECT / "packaging/github-app.json"

# By name: the status, the message and the headers.
LIMITS = {
    429: (429, "", {"Retry-After": "1"}),
    "secondary": (403, "You have exceeded a secondary rate limit.", {}),
    "primary": (403, "API rate limit exceeded", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "0"}),
    "brief": (429, "", {"Retry-After": "0"}),
}


def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        github = self.server.github
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if len(data) < int(self.headers.get("Content-Length", 0)):
            return
        if ".git/" in self.path:
            return serve_git(self, github, data)
        with github.lock:
            status, reply, headers = github.take(
                self.command, self.path, self.headers, json.loads(data or "null")
            )
        if status is None:
            return
        text = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any


class QuietServer(ThreadingHTTPServer):
    def handle_error(self, *args):
        if not issubclass(sys.exc_info()[0], ConnectionError):
            super().handle_error(*args)


class GitHub:
    def __init__(self):
        self.lock = threading.RLock()
        self.pulls, self.statuses, self.reactions = {}, {}, {}
        self.comments, self.check_runs, self.requests, self.git_requests = [], [], [], []
        self.permissions = {"maintainer": "write", "reader": "read", BOT: "write"}
        self.app_permissions = json.loads(MANIFEST.read_text())["default_permissions"]
        self.tokens = [TOKEN]
        self.app_key = None
        self.lists_pulls = True
        self.rules = []
        # By OWNER/NAME: a folder, and whether reading it needs a token.
        self.repositories = {}
        # For the next writes of comments: a status code, a name in LIMITS, or "drop" to lose the reply.
        self.faults = []
        # By route, such as "GET /pulls/1": how many more requests get a 502.
        self.outages = {}
        self.events = {}
        self.clock = time.time()
        self.http = QuietServer(("127.0.0.1", 0), Handler)
        self.http.github = self
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()

    def now(self):
        self.clock = max(self.clock, time.time()) + 1
        return stamp(self.clock)

    def set_pull(self, number, head=None, action="synchronize", base=None, fork=False, **fields):
        """Opens or changes a pull request, and returns the event that GitHub would send."""
        with self.lock:
            home = {"full_name": "stranger/kernels" if fork else REPOSITORY}
            fresh = {"number": number, "state": "open", "head": {"repo": home}, "base": {"ref": "main"}}
            pull = self.pulls.setdefault(number, fresh)
            pull.update({"updated_at": self.now(), **fields})
            pull["head"]["sha"] = head or pull["head"]["sha"]
            pull["base"]["ref"] = base or pull["base"]["ref"]
            return json.loads(
                json.dumps({"action": action, "repository": {"full_name": REPOSITORY}, "pull_request": pull})
            )

    def add_label(self, number, name):
        events = self.events.setdefault(number, [])
        events.append({"id": len(events) + 1, "event": "labeled", "label": {"name": name}})
        self.set_pull(number, labels=[{"name": name}])

    def add_comment(self, number, body, author=BOT):
        with self.lock:
            moment = self.now()
            self.comments.append(
                {
                    "id": 2**33 + int(self.clock),
                    "number": number,
                    "body": body,
                    "user": {"login": author, "type": "Bot" if author == BOT and self.app_key else "User"},
                    "html_url": f"{self.url}/{REPOSITORY}/pull/{number}#issuecomment-1",
                    "created_at": moment,
                    "updated_at": moment,
                }
            )
            return self.comments[-1]

    def next_fault(self, method, path):
        return self.faults.pop(0) if self.faults and method != "GET" and "comments" in path else None

    def take(self, method, target, headers, body):
        url = urllib.parse.urlsplit(target.removeprefix("/api/v3"))
        query = dict(urllib.parse.parse_qsl(url.query))
        self.requests.append((method, url.path, query, body))
        credential = headers.get("Authorization", "").removeprefix("Bearer ")
        as_app = url.path.endswith(("/installation", "/access_tokens"))
        if not headers["User-Agent"] or not (
            self.is_apps(credential) if as_app else credential in self.tokens
        ):
            return 401, {"message": "Bad credentials"}, {}
        fault = self.next_fault(method, url.path)
        if fault in LIMITS:
            return LIMITS[fault][0], {"message": LIMITS[fault][1]}, LIMITS[fault][2]
        if isinstance(fault, int):
            return fault, {}, {}
        status, reply = self.answer(f"{method} {re.sub('^/repos/acme/[^/]+', '', url.path)}", query, body)
        if fault == "drop":
            return None, None, None
        if not isinstance(reply, list):
            return status, reply, {}
        page = int(query.get("page", 1))
        link = f'<{self.url}{url.path}?{urllib.parse.urlencode({**query, "page": page + 1})}>; rel="next"'
        return status, reply[(page - 1) * PAGE :][:PAGE], {"Link": link} if len(reply) > page * PAGE else {}

    def is_apps(self, token):
        if not self.app_key or token.count(".") != 2:
            return False
        header, claims, signature = (base64.urlsafe_b64decode(part + "==") for part in token.split("."))
        sign = ["openssl", "dgst", "-sha256", "-sign", self.app_key]
        expected = subprocess.run(sign, input=token.rpartition(".")[0].encode(), capture_output=True).stdout
        claims = json.loads(claims)
        return (signature, json.loads(header)["alg"], int(claims["iss"])) == (expected, "RS256", APP_ID) and (
            claims["iat"] < time.time() < claims["exp"] <= time.time() + 600
        )

    def answer(self, route, query, body):
        if self.outages.get(route):
            self.outages[route] -= 1
            return 502, {}
        if match := re.fullmatch(r"GET /issues/(\d+)/events", route):
            return 200, self.events.get(int(match[1]), [])
        if route == "GET /installation":
            return 200, {"id": 7, "permissions": self.app_permissions}
        if route == "GET ":
            return 200, {"id": 77, "permissions": {"push": True}}
        if route.startswith("GET /rules/branches/"):
            return 200, self.rules
        if route == "POST /app/installations/7/access_tokens":
            self.tokens.append(f"installation-token-{len(self.requests)}")
            return 201, {"token": self.tokens[-1]}
        if route == "GET /user":
            return 200, {"login": BOT}
        if route == "GET /pulls":
            return (
                (200, [pull for pull in self.pulls.values() if pull["state"] == query["state"]])
                if self.lists_pulls
                else (500, {})
            )
        if match := re.fullmatch(r"GET /pulls/(\d+)", route):
            return (200, self.pulls[int(match[1])]) if int(match[1]) in self.pulls else (404, {})
        if match := re.fullmatch(r"GET /collaborators/(.+)/permission", route):
            return (
                (200, {"permission": self.permissions[match[1]]})
                if match[1] in self.permissions
                else (404, {})
            )
        return (
            self.answer_on_comments(route, query, body)
            if "/comments" in route
            else self.answer_on_checks(route, body)
        )

    def answer_on_checks(self, route, body):
        if match := re.fullmatch(r"POST /statuses/(\w+)", route):
            if len(body["description"]) > 140 or max(body["description"]) > "\uffff":
                return 422, {}
            self.statuses.setdefault(match[1], []).append(body)
            return 201, body
        if not self.app_key:
            return 403, {}
        if match := re.fullmatch(r"GET /commits/(\w+)/check-runs", route):
            return 200, {"check_runs": [run for run in self.check_runs if run["head_sha"] == match[1]]}
        if len(body["output"]["summary"].encode()) > 65535:
            return 422, {}
        if route == "POST /check-runs":
            self.check_runs.append({"id": len(self.check_runs) + 1, **body})
            return 201, self.check_runs[-1]
        self.check_runs[int(route.removeprefix("PATCH /check-runs/")) - 1].update(body)
        return 200, {}

    def answer_on_comments(self, route, query, body):
        if match := re.fullmatch(r"POST /issues/comments/(\d+)/reactions", route):
            self.reactions[int(match[1])] = body["content"]
            return 201, {}
        if route == "GET /issues/comments":
            return 200, [comment for comment in self.comments if comment["updated_at"] >= query["since"]]
        if body and len(body["body"]) > 65536:
            return 422, {}
        if match := re.fullmatch(r"(PATCH|DELETE) (?:/issues)?/comments/(\d+)", route):
            comment = next(comment for comment in self.comments if comment["id"] == int(match[2]))
            comment.update(body, updated_at=self.now()) if body else self.comments.remove(comment)
            return 200, comment
        match = re.fullmatch(r"(GET|POST) /(issues|commits)/(\w+)/comments", route)
        if not match:
            return 404, {}
        thread = match[3] if match[2] == "commits" else int(match[3])
        if match[1] == "POST":
            return 201, self.add_comment(thread, body["body"])
        return 200, [comment for comment in self.comments if comment["number"] == thread]

    def status(self, commit):
        return self.statuses.get(commit, [{"state": "pending", "description": ""}])[-1]

    def final_status(self, commit, seconds=HANG_SECONDS):
        return wait_for(lambda: (latest := self.status(commit))["state"] != "pending" and latest, seconds)

    def said(self, number=1):
        return [c["body"] for c in self.comments if c["number"] == number and c["user"]["login"] == BOT]

    def reports(self, number=1):
        return [body for body in self.said(number) if "### benchgate:" in body]
