"""Who may read and write, and what bad requests get."""

import json
import socket

import pytest
from support.github import TOKEN
from support.server import Server, server_command, write_config


@pytest.fixture
def private(tmp_path, project, github):
    """A server with one finished run in a private repository, and a second repository."""
    keys = f'clone_url = "{project.folder}"\n[[repository]]\nname = "acme/other"'
    with Server(
        tmp_path / "log", "--config", write_config(tmp_path, github.url, TOKEN, keys), github=github
    ) as server:
        server.pull(1, project.base)
        github.final_status(project.base)
        yield server


def create_token(server, *args):
    return server_command(*server.args, "token", "create", *args).stdout.strip()


def test_reading_needs_that_repositorys_token_even_from_loopback(private, tmp_path):
    own, other = create_token(private, "acme/kernels"), create_token(private, "acme/other")
    # The other repository's first poll races with the webhook, so the ids are not known in advance.
    run = private.get("/runs", token=own)["runs"][0]
    run_path, job_path = f"/runs/{run['id']}", f"/jobs/{run['job']}"
    for path in ("", "/runs", run_path + "/report", job_path, "/benchmarks"):
        statuses = [
            private.request(private.api + path, token=token)[0] for token in (None, "guess", other, own)
        ]
        assert statuses == [401, 401, 404, 200]
    for path in (run_path, run_path + "/report", job_path):
        assert private.request("/api/v1/repositories/acme/other" + path, token=other)[0] == 404
    assert private.request("/api/v1/repositories/acme/absent/runs")[0] == 401
    assert json.loads(private.request("/api/v1/repositories")[1])["repositories"] == []
    assert not any(own.encode() in path.read_bytes() for path in (tmp_path / "data").glob("benchgate.db*"))


def test_a_revoked_token_stops_working_at_once(private):
    token = create_token(private, "acme/kernels", "--label", "dashboard")
    assert private.get("/runs", token)["runs"]
    assert server_command("token", "revoke", "1", *private.args).returncode == 0
    assert private.request(private.api + "/runs", token=token)[0] == 401
    assert "revoked" in server_command(*private.args, "token", "list").stdout


def test_writing_needs_a_write_token_even_on_a_public_repository(server, project, github):
    server.pull(1, project.base)
    github.final_status(project.base)
    tokens = None, create_token(server), create_token(server, "--scope", "write")
    assert [server.request(server.api + "/jobs/1/retry", "POST", token=token)[0] for token in tokens] == [
        401,
        403,
        202,
    ]
    assert len(server.runs(2)) == 2
    assert server.request(server.api + "/jobs/2/cancel", "POST", token=tokens[2])[0] == 409

    page = server.get("/runs?limit=1")
    assert [run["id"] for run in page["runs"] + server.get(f"/runs?before={page['next']}")["runs"]] == [2, 1]


def test_a_database_alone_is_open_on_loopback_only(private, tmp_path):
    database = tmp_path / "data/benchgate.db"
    with Server(tmp_path / "reader.log", "--database", database, "--listen", "127.0.0.1:0") as reader:
        assert "no change" in reader.request(reader.api + "/runs/1/report?format=markdown")[1]
        for host, status in (
            ("localhost:1", 200),
            ("[::1]:1", 200),
            ("rebound.test", 403),
            ("127.0.0.1.test", 403),
        ):
            assert reader.request(reader.api + "/runs", headers={"Host": host})[0] == status
        assert reader.request(reader.api + "/jobs/1/retry", "POST")[0] == 401
        assert reader.deliver("ping", {}) == 404
    refused = server_command("--database", database, "--listen", "0.0.0.0:0")
    assert refused.returncode == 2 and "loopback" in refused.stderr
    assert (
        server_command("--database", tmp_path / "absent.db").returncode == 2
        and not (tmp_path / "absent.db").exists()
    )


@pytest.mark.parametrize(
    "path, status, words",
    [
        ("/runs?limit=0", 400, "limit"),
        ("/runs?pull_reqest=1", 400, "pull_request"),
        ("/runs/9", 404, "no such run"),
        ("/benchmarks?format=pdf", 400, "format"),
        ("/history", 400, "name"),
        ("/history?name=%27%20OR%201--%ff", 404, "no results"),
        ("/nothing", 404, "no such address"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(server, path, status, words):
    answer = server.request(server.api + path)
    assert answer[0] == status and words in json.loads(answer[1])["error"]


def test_idle_and_broken_clients_delay_nobody(server):
    clients = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(50)]
    clients[0].sendall(b"POST /webhook HTTP/1.1\r\nContent-Length: 100\r\n\r\nhalf")
    clients[1].sendall(b"\x16\x03\x01 not HTTP\r\n\r\n")
    assert clients[1].recv(100).startswith(b"HTTP/1.1 400")
    assert server.request("/healthz")[0] == 200
    for client in clients:
        client.close()
