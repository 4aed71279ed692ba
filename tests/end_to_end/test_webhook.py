"""What the server does with requests that are unsigned, malformed, slow or too many."""

import contextlib
import json
import select
import socket
import urllib.parse

from support.tools import wait_for


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def test_only_signed_deliveries_for_listed_repositories_run(server, project, github):
    event = github.set_pull(1, project.base)
    assert server.deliver("pull_request", event, secret=None) == 401
    assert server.deliver("pull_request", event, secret="wrong") == 401
    assert server.deliver("pull_request", {**event, "repository": {"full_name": "acme/other"}}) == 200
    assert server.deliver("pull_request", {**event, "action": "labeled"}) == 200
    assert server.deliver("ping", {}) == 200
    assert server.states() == []
    assert "different secrets" in server.log.read_text()
    assert 'deliveries_total{outcome="refused"} 2\n' in server.request("/metrics")[1]


def test_malformed_deliveries_are_refused(server, github):
    for body in (b"{", b"[]", b"[" * 100_000, b"payload=%zz", github.set_pull(1, "--upload-pack=x")):
        assert server.deliver("pull_request", body) == 400
    for event in ("issue_comment", "merge_group"):
        assert (
            server.deliver(
                event, {"repository": {"full_name": "acme/kernels"}, "comment": [], "merge_group": 1}
            )
            == 400
        )
    assert server.request("/webhook", "POST", headers={"Content-Length": "25000001"})[0] == 413
    assert server.request("/webhook")[0] == 405
    assert server.states() == []


def test_a_repeated_delivery_makes_one_job(server, project, github):
    form = urllib.parse.urlencode({"payload": json.dumps(github.set_pull(1, project.base))}).encode()
    assert server.deliver("pull_request", form, guid="same") == 202
    github.final_status(project.base)
    assert server.deliver("pull_request", form, guid="same") == 200
    assert server.states() == ["done"]


def test_slow_requests_get_408_and_hold_nobody_up(server):
    with connect(server) as header, connect(server) as body:
        header.sendall(b"POST /webhook HTTP/1.1\r\nHost")
        body.sendall(b"POST /webhook HTTP/1.1\r\nContent-Length: 100\r\n\r\n{")
        assert server.deliver("ping", {}) == 200
        assert header.recv(12) == body.recv(12) == b"HTTP/1.1 408"


def test_large_unsigned_bodies_cannot_take_all_the_memory(server):
    with connect(server) as first, connect(server) as second:
        for client in (first, second):
            with contextlib.suppress(ConnectionError):
                client.sendall(
                    b"POST /webhook HTTP/1.1\r\nContent-Length: 25000000\r\n\r\n" + bytes(24_000_000)
                )
        assert select.select([first, second], [], [], 30)[0][0].recv(12) == b"HTTP/1.1 429"
        assert server.deliver("ping", {"padding": "x" * 200_000}) == 200
    wait_for(lambda: server.deliver("ping", {"padding": "x" * 20_000_000}) == 200)


def test_idle_connections_cannot_keep_others_out(serve):
    server = serve(wrapper=["prlimit", "--nofile=200:200"])
    with contextlib.ExitStack() as idle:
        for _ in range(300):
            idle.enter_context(connect(server))
        assert server.deliver("ping", {}) == 200
