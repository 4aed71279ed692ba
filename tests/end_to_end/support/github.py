"""A stand-in for GitHub on loopback: comments with real paging, statuses, and failures on demand."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .tools import wait_for

TOKEN = "forge-token"
PAGE = 100


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        github = self.server.github
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        with github.lock:
            fault = (
                github.faults.pop(0)
                if github.faults and self.command != "GET" and "comments" in self.path
                else None
            )
            if self.headers["Authorization"] != f"Bearer {TOKEN}" or not self.headers["User-Agent"]:
                status, reply, headers = 401, {}, {}
            elif isinstance(fault, int):
                status, reply, headers = fault, {}, {"Retry-After": "1"} if fault == 429 else {}
            else:
                status, reply, headers = github.answer(self.command, self.path, body)
        if fault == "drop":
            return
        text = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = handle_any


class GitHub:
    def __init__(self):
        self.lock = threading.Lock()
        self.comments = []
        self.statuses = {}
        # For the next writes of comments: a status code, or "drop" to lose the reply.
        self.faults = []
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.github = self
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()

    def add_comment(self, number, body):
        self.comments.append({"id": 2**33 + len(self.comments), "number": number, "body": body})
        return self.comments[-1]

    def answer(self, method, path, body):
        if match := re.fullmatch(r"/repos/acme/kernels/statuses/(\w+)", path):
            if len(body["description"]) > 140:
                return 422, {}, {}
            self.statuses.setdefault(match[1], []).append(body)
            return 201, body, {}
        if method != "GET" and len(body["body"]) > 65536:
            return 422, {}, {}
        if match := re.fullmatch(r"/repos/acme/kernels(?:/issues)?/comments/(\d+)", path):
            comment = next(comment for comment in self.comments if comment["id"] == int(match[1]))
            comment["body"] = body["body"]
            return 200, comment, {}
        match = re.fullmatch(
            r"(/repos/acme/kernels/(?:issues|commits)/(\w+)/comments)(?:\?per_page=100)?(?:&page=(\d+))?",
            path,
        )
        if not match:
            return 404, {}, {}
        thread = match[2] if "/commits/" in path else int(match[2])
        if method == "POST":
            return 201, self.add_comment(thread, body["body"]), {}
        page = int(match[3] or 1)
        rest = [comment for comment in self.comments if comment["number"] == thread][(page - 1) * PAGE :]
        link = f'<{self.url}{match[1]}?per_page=100&page={page + 1}>; rel="next"'
        return 200, rest[:PAGE], {"Link": link} if len(rest) > PAGE else {}

    def final_status(self, commit, seconds=90):
        def ended():
            latest = self.statuses.get(commit, [{"state": "pending"}])[-1]
            return latest["state"] != "pending" and latest

        return wait_for(ended, seconds)

    def reports(self, number=1):
        return [c["body"] for c in self.comments if c["number"] == number and "### benchgate:" in c["body"]]
