"""Strangers' code: approval, and the server's sandbox."""

import re
import socket

from support.github import TOKEN
from support.server import SANDBOXED, SECRET
from support.tools import BIN, SLOWER, rendered


def approved(server, project, github, files, number=1):
    head = project.commit(files, branch=f"fork{number}")
    server.pull(number, head, fork=True)
    assert server.comment(f"/benchgate run {head}", number)
    server.wait_until_idle()
    return github.reports(number)[0]


def test_a_fork_waits_for_approval_of_each_commit(serve, sandboxed_project, project, github):
    server = serve(tables=SANDBOXED)
    head = project.commit(SLOWER, branch="fork")
    server.pull(1, head, fork=True)
    server.wait_until_idle()
    (request,) = github.said()
    assert "approval" in github.status(head)["description"]
    assert not server.comment(request, author="benchgate-bot")
    assert not server.comment("/benchgate run") and not server.comment(f"/benchgate run {head[:12]}")
    assert server.states() == ["unapproved"]

    command = re.search(r"^/benchgate run \w{40}$", request, re.M)[0]
    assert server.comment(command)
    assert "1 regression" in github.final_status(head)["description"]

    # The server has not heard of this push when the old command is repeated.
    later = project.commit({"more": "work"}, branch="fork")
    github.set_pull(1, later)
    assert not server.comment(command)
    assert server.states() == ["cancelled", "done", "unapproved"]
    assert f"/benchgate run {later}" in github.said()[0] and "Earlier results" in github.said()[0]


def test_a_forks_pull_request_cannot_disturb_anothers_status(server, project, github):
    head = project.commit({"README": "words"}, branch="topic")
    server.pull(1, head)
    server.wait_until_idle()
    for state in ("open", "closed"):
        server.pull(2, head, fork=True, state=state)
        server.wait_until_idle()
        assert github.status(head)["state"] == "success"


def test_without_a_sandbox_no_code_runs(broken_sandbox, serve, project, github):
    server = serve(tables="")
    assert "may only run in a sandbox" in approved(server, project, github, SLOWER) and not project.builds()
    assert "every job will fail" in server.log.read_text()
    server.pull(2, project.commit(SLOWER, branch="own"))
    server.wait_until_idle()
    assert 'mode = "off"' in rendered(github.reports(2)[0]).replace("&quot;", '"') and not project.builds()


def test_secrets_and_data_stay_hidden_even_inside_a_mount(
    serve, sandboxed_project, project, github, tmp_path
):
    server = serve(tables=f'[[testbed]]\nname = "here"\nmounts = ["{BIN}", "{tmp_path}"]')
    (tmp_path / "toolchain").write_text("a compiler")
    look = f"cd {tmp_path}; cat toolchain token secret; echo; ls data data/cache/*/*/builds | wc -l; false"
    report = approved(server, project, github, {"build.sh": look})
    assert "a compiler" in report and TOKEN not in report and SECRET not in report
    # Two headings, a gap, the cache folder, and this one build.
    assert "\n5\n" in report


def test_a_forks_prepare_has_no_network(serve, sandboxed_project, project, github, tmp_path):
    server = serve(tables=SANDBOXED)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        files = {"prepare.sh": f"bash -c ': > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}'"}
        comment = approved(server, project, github, files)
        assert "failed to prepare" in comment and "fork_network" in rendered(comment)
        own = project.commit(files, branch="own")
        server.pull(2, own)
        assert github.final_status(own)["state"] == "success"
    assert len(list(tmp_path.glob("data/cache/*/*/builds/*.lock"))) == 4, "the offline base is not shared"


def test_only_the_default_branch_writes_the_lasting_cache(
    serve, sandboxed_project, project, github, tmp_path
):
    server = serve(tables=SANDBOXED)
    tip = project.commit({"prepare.sh": "echo genuine > $CACHE/download"})
    approved(server, project, github, {"builds the base": ""}, 3)
    assert not (tmp_path / "data/cache/acme/kernels/downloads").exists()
    server.push(project.base, tip)
    server.runs(2)
    poison = {"prepare.sh": "grep genuine $CACHE/download && echo poison | tee $CACHE/download ~/download"}
    assert "no change" in approved(server, project, github, poison)
    check = {"prepare.sh": "grep genuine $CACHE/download && ! test -e ~/download"}
    assert "no change" in approved(server, project, github, check, 2)
    assert (tmp_path / "data/cache/acme/kernels/downloads/download").read_text() == "genuine\n"
