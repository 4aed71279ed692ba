"""Large uploads, repeated ones, and large answers."""

import http.client
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.server import server_command
from support.tools import BIN, save, wait_for


@pytest.fixture
def token(server, monkeypatch):
    secret = server_command(*server.args, "token", "create", "--scope", "write").stdout.strip()
    monkeypatch.setenv("BENCHGATE_TOKEN", secret)
    return secret


def results(tmp_path, count):
    return save(tmp_path / "results.json", **{f"kernels/copy/size={n}": 100 + n for n in range(count)})


def record(server, project, file, *options):
    place = ["--server", f"http://127.0.0.1:{server.port}", "--repository", "acme/kernels", "--suite", "k"]
    command = [BIN / "benchgate", "record", file, *place, *options]
    return subprocess.Popen(command, cwd=project.folder, stdout=subprocess.DEVNULL)


def start_upload(server, length, token):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    headers = {"Authorization": f"Bearer {token}", "Content-Length": str(length)}
    connection.request("POST", server.api + "/runs", b"{", headers)
    return connection


def test_eight_uploads_at_once_are_all_stored(server, token, project, tmp_path):
    file = results(tmp_path, 30_000)
    uploads = [record(server, project, file, "--testbed", f"machine {n}") for n in range(8)]
    while any(upload.poll() is None for upload in uploads):
        assert server.pull(1, project.base, draft=True) < 300
    assert [upload.returncode for upload in uploads] == [0] * 8
    assert [run["benchmarks"] for run in server.get("/runs")["runs"]] == [30_000] * 8


def test_the_most_benchmarks_are_stored_and_read_by_several_at_once(server, token, project, tmp_path):
    assert record(server, project, results(tmp_path, 200_000)).wait(300) == 0

    def read(_):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
        connection.request("GET", server.api + "/runs/1/report")
        return connection.getresponse().read()

    (report,) = set(ThreadPoolExecutor(3).map(read, range(3)))
    assert len(json.loads(report)["benchmarks"]) == 200_000


def test_a_repeated_upload_is_one_run(server, token, project, tmp_path):
    file = results(tmp_path, 3)
    assert [upload.wait(60) for upload in [record(server, project, file) for _ in range(8)]] == [0] * 8
    assert len(server.get("/runs")["runs"]) == 1
    assert (
        record(server, project, results(tmp_path, 4)).wait(60) == 0 and len(server.get("/runs")["runs"]) == 2
    )


def test_a_client_that_is_told_to_wait_comes_back(server, token, project, tmp_path):
    ahead = start_upload(server, 200_000_000, token)
    wait_for(lambda: server.request(server.api + "/runs", "POST", b" " * 200_000, token)[0] == 429)
    upload = record(server, project, results(tmp_path, 2000))
    with pytest.raises(subprocess.TimeoutExpired):
        upload.wait(2)
    ahead.close()
    assert upload.wait(60) == 0 and len(server.get("/runs")["runs"]) == 1


def test_a_large_body_is_refused_from_its_head(server, token):
    assert start_upload(server, 200_000_000, "unknown").getresponse().status == 401
    assert start_upload(server, 300_000_000, token).getresponse().status == 413
