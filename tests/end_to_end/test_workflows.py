"""The manual's workflows and the root Action, run by the real act against a real Gitea."""

import ctypes
import json
import os
import re
import shutil
import subprocess

import pytest
from support.tools import BIN, PROJECT, SLOWER, need, script, wait_for

REPOSITORY = "/repos/acme/kernels"
MEASURING, POSTING = re.findall(r"```yaml\n(name: .*?)```", (PROJECT / "docs/ci.md").read_text(), re.S)
# The real checkout and artifact actions come from GitHub.
STAND_IN = """inputs: {name: {}, path: {}, run-id: {}, github-token: {}, persist-credentials: {}}
runs:
  using: composite
  steps:
    - shell: bash
      run: """
CHECKOUT = (
    "git init -q && git fetch --depth=1 $CLONE_URL $CLONE_REF && git checkout -q FETCH_HEAD && "
    "git remote add origin $GITHUB_SERVER_URL/acme/kernels.git"
)


@pytest.fixture(autouse=True)
def only_loopback():
    """So that act can reach nothing but this test's Gitea."""
    need(shutil.which("act"), "no act; with micromamba, ci/test installs it in CI")
    libc, new_network = ctypes.CDLL(None), 0x40000000
    with open("/proc/self/ns/net") as outside:
        need(shutil.which("ip") and libc.unshare(new_network) == 0, "cannot make a network namespace")
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        yield
        assert libc.setns(outside.fileno(), new_network) == 0


class Forge:
    def __init__(self, gitea, project, folder):
        self.gitea, self.project, self.folder = gitea, project, folder
        self.actions = {"OWNER/benchgate@VERSION": folder / "root"}
        shutil.copytree(PROJECT / "ci/action", folder / "root/ci/action")
        shutil.copy(PROJECT / "action.yml", folder / "root")
        for name, command in {
            "checkout": CHECKOUT,
            "upload-artifact": "cp -rT ${{ inputs.path }} $ARTIFACT",
            "download-artifact": "cp -rT $ARTIFACT ${{ inputs.path }}",
        }.items():
            (folder / name).mkdir()
            (folder / name / "action.yml").write_text(STAND_IN + command)
            self.actions[f"actions/{name}@v4"] = folder / name

    def url(self, owner):
        return f"{self.gitea.url}/{owner}/kernels.git".replace("://", f"://acme:{self.gitea.token}@")

    def push(self, owner, branch):
        self.project.git("push", self.url(owner), branch)
        commit = self.project.git("rev-parse", branch)
        wait_for(lambda: commit in str(self.gitea.api(f"/repos/{owner}/kernels/branches")))

    def pull_event(self, head):
        wait_for(lambda: self.gitea.api(REPOSITORY + "/pulls/1")["head"]["sha"] == head)
        wait_for(lambda: head in self.project.git("ls-remote", self.url("acme"), "refs/pull/1/head"))
        return {"action": "synchronize", "number": 1, "pull_request": self.gitea.api(REPOSITORY + "/pulls/1")}

    def act(self, workflow, name, event, ref, token):
        """Whether the job passed, and its log."""
        (self.folder / "workflow.yml").write_text(workflow)
        (self.folder / "event.json").write_text(
            json.dumps({**event, "repository": self.gitea.api(REPOSITORY)})
        )
        command = ["act", name, "-W", self.folder / "workflow.yml", "-e", self.folder / "event.json"]
        command += [f"-P{label}=-self-hosted" for label in ("self-hosted", "ubuntu-24.04")]
        command += [
            "--action-offline-mode",
            "--no-cache-server",
            "--no-skip-checkout",
            f"--secret=GITHUB_TOKEN={token}",
        ]
        command += [f"--{kind}-server-addr=127.0.0.1" for kind in ("cache", "artifact")]
        command += [f"--local-repository={name}={folder}" for name, folder in self.actions.items()]
        command += [
            f"--env=GITHUB_SERVER_URL={self.gitea.url}",
            f"--env=GITHUB_API_URL={self.gitea.url}/api/v1",
        ]
        command += ["--env=GITHUB_REPOSITORY=acme/kernels", f"--env=ARTIFACT={self.folder}/artifact"]
        command += [f"--env=CLONE_URL={self.url('acme')}", f"--env=CLONE_REF={ref}"]
        environment = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1", "PATH": f"{BIN}:{os.environ['PATH']}"}
        done = subprocess.run(
            command, cwd=self.project.folder, env=environment, capture_output=True, text=True, timeout=300
        )
        return done.returncode == 0, done.stdout + done.stderr

    def comments(self):
        return self.gitea.api(REPOSITORY + "/issues/1/comments")


@pytest.fixture
def forge(only_loopback, gitea, project, tmp_path):
    return Forge(gitea, project, tmp_path)


def test_a_slow_pull_request_fails_and_a_second_push_edits_its_comment(forge, gitea, project):
    gitea.api("/user/repos", {"name": "kernels", "private": True, "default_branch": "main"})
    head = project.commit(SLOWER, branch="topic")
    project.commit({"README": "main moves on"})
    for branch in ("main", "topic"):
        forge.push("acme", branch)
    gitea.api(REPOSITORY + "/pulls", {"title": "Slow it down", "head": "topic", "base": "main"})
    passed, log = forge.act(
        MEASURING, "pull_request", forge.pull_event(head), "refs/pull/1/head", gitea.token
    )
    assert not passed and len(forge.comments()) == 1, log
    (comment,) = forge.comments()
    assert "1 regression in 2 benchmarks" in comment["body"] and project.base[:7] in comment["body"]

    head = project.commit({"times": script(copy=1000, reverse=2001)}, branch="topic")
    forge.push("acme", "topic")
    passed, log = forge.act(
        MEASURING, "pull_request", forge.pull_event(head), "refs/pull/1/head", gitea.token
    )
    (edited,) = forge.comments()
    assert passed and edited["id"] == comment["id"] and "no change" in edited["body"], log


def test_a_fork_with_a_read_only_token_gets_its_comment_from_the_second_workflow(forge, gitea, project):
    user = {"username": "visitor", "email": "visitor@example.com", "password": "a-test-password"}
    gitea.api("/admin/users", {**user, "must_change_password": False})
    gitea.api("/user/repos", {"name": "kernels", "default_branch": "main"})
    forge.push("acme", "main")
    gitea.api(REPOSITORY + "/forks", {"name": "kernels"}, "visitor")
    head = project.commit({"times": script(copy=1000, reverse=1500)}, branch="topic")
    forge.push("visitor", "topic")
    gitea.api(
        REPOSITORY + "/pulls", {"title": "Speed it up", "head": "visitor:topic", "base": "main"}, "visitor"
    )
    making = "admin user generate-access-token -u acme -t reader --scopes read:repository,read:issue --raw"
    read_only = gitea.finish(*making.split())
    passed, log = forge.act(MEASURING, "pull_request", forge.pull_event(head), "refs/pull/1/head", read_only)
    assert passed and "the token may not write" in log and not forge.comments(), log

    run = {"id": 1, "event": "pull_request", "head_sha": head, "head_branch": "topic"}
    run["head_repository"] = {"full_name": "visitor/kernels"}
    passed, log = forge.act(POSTING, "workflow_run", {"workflow_run": run}, "main", gitea.token)
    assert passed and ["1 improvement" in comment["body"] for comment in forge.comments()] == [True], log
