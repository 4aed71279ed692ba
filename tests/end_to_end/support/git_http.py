"""The stand-in's repositories, served by git's own HTTP back end."""

import base64
import os
import subprocess


def serve_git(handler, github, body):
    name, _, rest = handler.path[1:].partition(".git/")
    path, _, query = rest.partition("?")
    login = base64.b64decode(handler.headers.get("Authorization", "").removeprefix("Basic ")).decode()
    github.git_requests.append((name, bool(login)))
    folder, is_private = github.repositories.get(name, (None, True))
    if not folder or (is_private and login.removeprefix("x-access-token:") not in github.tokens):
        handler.wfile.write(b"HTTP/1.0 404 Not Found\r\n\r\n")
        return
    environment = {
        "PATH": os.environ["PATH"],
        "GIT_PROJECT_ROOT": str(folder),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": handler.headers.get("Git-Protocol", ""),
        "PATH_INFO": "/.git/" + path,
        "QUERY_STRING": query,
        "REQUEST_METHOD": handler.command,
        "CONTENT_TYPE": handler.headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": handler.headers.get("Content-Encoding", ""),
    }
    answer = subprocess.run(["git", "http-backend"], input=body, env=environment, capture_output=True).stdout
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)
