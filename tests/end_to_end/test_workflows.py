"""The manual's workflows and the root Action, run by the real act against a real Gitea."""

import ctypes
import hashlib
import json
import os
import re
import shutil
import subprocess
import textwrap
from urllib.request import Request, urlopen

import pytest
from support.releases import ARCHIVE, TAG, Releases, packed
from support.tools import PROJECT, SLOWER, need, script, wait_for

REPOSITORY = "/repos/acme/kernels"
MANUAL = (PROJECT / "docs/guides/ci.md").read_text().replace("OWNER", "tools").replace("VERSION", TAG)
MEASURING, POSTING = re.findall(r"```yaml\n(name: .*?)```", MANUAL, re.S)
(UPLOADING,) = re.findall(r"```yaml\n( +- uses: .*?)```", MANUAL, re.S)
FIRST_STEPS = MEASURING[: MEASURING.rindex("      - uses:")]
# What the manual of 0.2.0 had in their place.
OLD_UPLOADING = UPLOADING.replace(
    "json=benchgate-report.json", "json=${{ runner.temp }}/benchgate/report.json"
).replace("path: benchgate-report.json", "path: ${{ runner.temp }}/benchgate")

# The real checkout and artifact actions come from GitHub.
STAND_IN = """inputs: {name: {}, path: {}, run-id: {}, github-token: {}, persist-credentials: {}}
runs:
  using: composite
  steps:
    - shell: bash
      run: |
"""
# Version 4 of the real ones takes every other host for GitHub Enterprise Server, and stops.
ONLY_ON_GITHUB = r"""
[[ $GITHUB_SERVER_URL =~ ://(github\.com|[^/]+\.ghe\.com|[^/]+\.localhost)(:|$) ]] ||
  { echo GHESNotSupportedError; exit 1; }
"""
# The runner translates an input that starts with a host's path. A path with no files is only a warning.
UPLOAD = """
path='${{ inputs.path }}'
path=${path/#'${{ runner.temp }}'/$RUNNER_TEMP}
[[ -e $path ]] || exit 0
[[ ! -d $path ]] || path+=/.
mkdir -p "$ARTIFACTS/${{ inputs.name }}" && cp -r "$path" "$ARTIFACTS/${{ inputs.name }}"
"""
# Another run's artifact takes that run's id and a token.
DOWNLOAD = """
[[ '${{ inputs.run-id }}' == 1 && -n '${{ inputs.github-token }}' ]] || exit 1
cp -rT "$ARTIFACTS/${{ inputs.name }}" '${{ inputs.path }}'
"""
# act has no containers here, so this gives the job their fault: $RUNNER_TEMP is not what runner.temp says.
AS_IN_A_CONTAINER = '\necho "RUNNER_TEMP=$(mktemp -d -p "$CONTAINERS")" >>"$GITHUB_ENV"\n'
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
    def __init__(self, gitea, project, releases, folder):
        self.gitea, self.project, self.releases, self.folder = gitea, project, releases, folder
        self.server_url = gitea.url
        self.actions = {f"tools/benchgate@{TAG}": folder / "root"}
        shutil.copytree(PROJECT / "ci/action", folder / "root/ci/action")
        shutil.copy(PROJECT / "action.yml", folder / "root")
        for name, command in {
            "checkout": CHECKOUT + AS_IN_A_CONTAINER,
            "upload-artifact": ONLY_ON_GITHUB + UPLOAD,
            "download-artifact": ONLY_ON_GITHUB + DOWNLOAD,
        }.items():
            (folder / name).mkdir()
            (folder / name / "action.yml").write_text(STAND_IN + textwrap.indent(command, " " * 8))
            self.actions[f"actions/{name}@v4"] = folder / name

    def play_github(self, archive):
        """The one kind of name on loopback that the artifact actions take for GitHub.com."""
        self.server_url = self.gitea.url.replace("127.0.0.1", "github.localhost")
        self.gitea.api("/orgs", {"username": "tools"})
        self.gitea.api("/orgs/tools/repos", {"name": "benchgate", "auto_init": True})
        release = self.gitea.api("/repos/tools/benchgate/releases", {"tag_name": TAG})
        name = ARCHIVE.rpartition("/")[2]
        for suffix, body in {"": archive, ".sha256": hashlib.sha256(archive).hexdigest().encode()}.items():
            assets = f"{self.gitea.url}/api/v1/repos/tools/benchgate/releases/{release['id']}/assets"
            headers = {
                "Authorization": f"token {self.gitea.token}",
                "Content-Type": "application/octet-stream",
            }
            urlopen(Request(f"{assets}?name={name}{suffix}", body, headers), timeout=60).close()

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
        command += [f"-P{label}=-self-hosted" for label in ("gpu", "ubuntu-24.04")]
        command += [
            "--action-offline-mode",
            "--no-cache-server",
            "--no-skip-checkout",
            f"--secret=GITHUB_TOKEN={token}",
        ]
        command += [f"--{kind}-server-addr=127.0.0.1" for kind in ("cache", "artifact")]
        command += [f"--local-repository={name}={folder}" for name, folder in self.actions.items()]
        command += [
            f"--env=GITHUB_SERVER_URL={self.server_url}",
            f"--env=GITHUB_API_URL={self.gitea.url}/api/v1",
        ]
        command += ["--env=GITHUB_REPOSITORY=acme/kernels", f"--env=ARTIFACTS={self.folder}/artifacts"]
        command += [f"--env=CONTAINERS={self.folder}"]
        command += [f"--env=CLONE_URL={self.url('acme')}", f"--env=CLONE_REF={ref}"]
        environment = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1"} | self.releases.environment
        done = subprocess.run(
            command, cwd=self.project.folder, env=environment, capture_output=True, text=True, timeout=300
        )
        return done.returncode == 0, done.stdout + done.stderr

    def comments(self):
        return self.gitea.api(REPOSITORY + "/issues/1/comments")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    if shutil.which("benchgate"):
        pytest.skip("the Action would use the benchgate on PATH, and not the one under test")
    return packed(tmp_path_factory.mktemp("release"))


@pytest.fixture
def forge(only_loopback, gitea, project, archive, tmp_path):
    with Releases(tmp_path) as releases:
        releases.publish("https://github.com", archive)
        yield Forge(gitea, project, releases, tmp_path)


def test_gitea_starts_the_workflow_for_a_push_a_pull_request_and_a_label(forge, gitea, project):
    def wait_for_jobs(count):
        wait_for(lambda: gitea.api(REPOSITORY + "/actions/jobs")["total_count"] >= count, 60)

    gitea.api("/user/repos", {"name": "kernels", "default_branch": "main"})
    project.commit({".github/workflows/benchmarks.yml": MEASURING})
    project.commit(SLOWER, branch="topic")
    for branch in ("main", "topic"):
        forge.push("acme", branch)
    wait_for_jobs(1)
    gitea.api(REPOSITORY + "/pulls", {"title": "Slow it down", "head": "topic", "base": "main"})
    wait_for_jobs(2)
    label = gitea.api(REPOSITORY + "/labels", {"name": "accept-regression", "color": "#000000"})
    gitea.api(REPOSITORY + "/issues/1/labels", {"labels": [label["id"]]})
    wait_for_jobs(3)
    # Gitea's manual promises only a single label.
    assert [job["labels"] for job in gitea.api(REPOSITORY + "/actions/jobs")["jobs"]] == [["gpu"]] * 3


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
    assert f"Using https://github.com{ARCHIVE}" in log
    (comment,) = forge.comments()
    assert "1 regression in 2 benchmarks" in comment["body"] and project.base[:7] in comment["body"]

    head = project.commit({"times": script(copy=1000, reverse=2001)}, branch="topic")
    forge.push("acme", "topic")
    passed, log = forge.act(
        MEASURING, "pull_request", forge.pull_event(head), "refs/pull/1/head", gitea.token
    )
    (edited,) = forge.comments()
    assert passed and edited["id"] == comment["id"] and "no change" in edited["body"], log

    # This is why the manual keeps the artifact for GitHub.com.
    workflow = MEASURING + UPLOADING[UPLOADING.index("      - if:") :]
    passed, log = forge.act(workflow, "pull_request", forge.pull_event(head), "refs/pull/1/head", gitea.token)
    assert not passed and "| GHESNotSupportedError" in log, log


@pytest.mark.parametrize("steps", [UPLOADING, OLD_UPLOADING], ids=["today", "0.2.0"])
def test_a_fork_with_a_read_only_token_gets_its_comment_from_the_second_workflow(
    forge, gitea, project, archive, steps
):
    forge.play_github(archive)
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
    passed, log = forge.act(
        FIRST_STEPS + steps, "pull_request", forge.pull_event(head), "refs/pull/1/head", read_only
    )
    assert passed and "the token may not write" in log and not forge.comments(), log
    assert [file.suffix for file in (forge.folder / "artifacts/benchgate").rglob("*")] == [".json"], log

    run = {"id": 1, "event": "pull_request", "head_sha": head, "head_branch": "topic"}
    run["head_repository"] = {"full_name": "visitor/kernels"}
    passed, log = forge.act(POSTING, "workflow_run", {"workflow_run": run}, "main", gitea.token)
    assert passed and ["1 improvement" in comment["body"] for comment in forge.comments()] == [True], log
