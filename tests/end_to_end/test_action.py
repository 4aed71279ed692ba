"""The GitHub Action's scripts, as a runner would start them, against a real git remote."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from support.github import TOKEN
from support.history import data_js, entry, parse, sets_in
from support.releases import ARCHIVE, TAG, Releases, packed
from support.tools import BIN, PROJECT, need, save

ACTION = PROJECT / "ci/action"
DEFINITION = yaml.safe_load((ACTION / "action.yml").read_text())
DATA = "gh-pages:dev/bench/data.js"


def git(folder, *args):
    return subprocess.run(
        ["git", "-C", folder, *args], capture_output=True, text=True, check=True
    ).stdout.strip()


class Runner:
    """A job's shallow checkout, and its environment."""

    def __init__(self, folder, remote, github, branch="main"):
        self.folder = folder
        git(".", "clone", "--depth=1", "--branch", branch, f"file://{remote}", folder)
        self.environment = os.environ | {
            "GITHUB_SHA": git(folder, "rev-parse", "HEAD"),
            "GITHUB_EVENT_NAME": "push",
            "GITHUB_ACTIONS": "true",
            "GITHUB_REPOSITORY": "acme/kernels",
            "GITHUB_SERVER_URL": github.url,
            "GITHUB_API_URL": github.url,
            "GITHUB_STEP_SUMMARY": str(folder.with_suffix(".summary")),
        }
        self.context = {"steps.find.outputs.program": str(BIN / "benchgate")}

    def start(self, value, **inputs):
        given = {"output-file-path": save(self.folder.with_suffix(".json"), a=value), "github-token": TOKEN}
        given |= {name.replace("_", "-"): text for name, text in inputs.items()}
        assert given.keys() <= DEFINITION["inputs"].keys()
        context = self.context | {
            f"inputs.{name}": str(given.get(name, spec.get("default", "")))
            for name, spec in DEFINITION["inputs"].items()
        }
        step = {
            name: context.get(re.fullmatch(r"\$\{\{ (.*) }}", text)[1], "")
            for name, text in DEFINITION["runs"]["steps"][-1]["env"].items()
        }
        return subprocess.Popen(
            [ACTION / "record"],
            cwd=self.folder,
            env=self.environment | step,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, value, code=0, **inputs):
        process = self.start(value, **inputs)
        log = process.communicate(timeout=120)[0]
        assert process.returncode == code, log
        return log


@pytest.fixture
def remote(project, tmp_path):
    """It has the old action's branch, with a run of the base commit; main is one commit further."""
    project.git("checkout", "--orphan", "gh-pages")
    project.commit(
        {
            "dev/bench/data.js": data_js({"Benchmark": [entry(project.base, {"a": 100})]}),
            "dev/bench/index.html": "chart",
        }
    )
    project.git("checkout", "main")
    project.commit({"n": "next"})
    project.git("clone", "--bare", ".", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def runner(tmp_path, remote, github):
    return Runner(tmp_path / "job", remote, github)


def values_in(repository):
    return {
        name: [run["benches"][0]["value"] for run in runs]
        for name, runs in parse(git(repository, "show", DATA))["entries"].items()
    }


def test_an_old_workflow_keeps_its_history_and_its_alerts(runner, remote, github):
    log = runner.run(
        160,
        code=1,
        tool="customSmallerIsBetter",
        auto_push="true",
        alert_threshold="150%",
        fail_on_alert="true",
        comment_on_alert="true",
        summary_always="true",
        alert_comment_cc_users="@acme/gpu, @acme/ci",
    )
    assert "::error::benchgate: 1 regression" in log
    assert values_in(remote) == {"Benchmark": [100, 160]}
    assert git(remote, "show", "gh-pages:dev/bench/index.html") == "chart"
    (comment,) = github.reports(runner.environment["GITHUB_SHA"])
    assert "@acme/ci" in comment and "drop it" in comment
    assert "1 regression" in runner.folder.with_suffix(".summary").read_text()
    assert git(runner.folder, "status", "--porcelain", "--branch").startswith("## main")


def test_two_runs_that_push_at_once_both_arrive(runner, remote, github, tmp_path):
    # Holds each push until both have read the same tip.
    hook = remote / "hooks/pre-receive"
    pushes = tmp_path / "pushes"
    hook.write_text(
        f'#!/bin/sh\necho >> {pushes}\nuntil [ "$(wc -l < {pushes})" -ge 2 ]; do sleep 0.05; done\n'
    )
    hook.chmod(0o755)
    other = Runner(tmp_path / "other", remote, github)
    processes = [runner.start(101, auto_push="true"), other.start(7, auto_push="true", testbed="m2")]
    logs = [process.communicate(timeout=120)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], logs
    assert values_in(remote) == {"Benchmark": [100, 101], "Benchmark (m2)": [7]}
    assert len((tmp_path / "pushes").read_text()) == 3


def test_without_auto_push_the_commits_of_several_steps_stay_local(runner, remote):
    assert "::warning::benchgate: 1 regression" in runner.run(300, max_items_in_chart=1)
    runner.run(5, name="Other", skip_fetch_gh_pages="true")
    runner.run(6, name="Third")
    assert values_in(runner.folder) == {"Benchmark": [300], "Other": [5], "Third": [6]}
    assert values_in(remote) == {"Benchmark": [100]}


def test_a_pull_request_is_compared_with_its_base_and_never_saved(project, remote, github, tmp_path):
    head = project.commit({"n": "topic"}, branch="topic")
    merge = project.git("commit-tree", "topic^{tree}", "-p", project.base, "-p", head, "-m", "Merge")
    project.git("push", remote, f"{merge}:refs/heads/merge")
    runner = Runner(tmp_path / "job", remote, github, "merge")
    runner.environment["GITHUB_EVENT_NAME"] = "pull_request"
    runner.context |= {
        "github.event.pull_request.number": "1",
        "github.event.pull_request.head.sha": head,
        "github.event.pull_request.base.sha": "e" * 40,
    }
    for _ in range(2):
        runner.run(300, auto_push="true", comment_always="true")
    (comment,) = github.reports()
    assert (
        f"Current `{head[:7]}`, previous `{project.base[:7]}`" in comment and "latest recorded" not in comment
    )
    assert values_in(remote) == {"Benchmark": [100]}


@pytest.mark.parametrize("status", [403, 404])
def test_a_comment_that_is_not_allowed_is_a_warning(runner, remote, github, status):
    github.faults = [status]
    assert "::warning::benchgate: no comment" in runner.run(100, auto_push="true", comment_always="true")
    assert values_in(remote) == {"Benchmark": [100, 100]}


def test_a_pull_request_can_be_given_by_its_number(project, runner, remote, github):
    head = project.commit({"n": "topic"}, branch="topic")
    project.git("push", remote, "topic:refs/pull/9/head")
    runner.environment["GITHUB_EVENT_NAME"] = "repository_dispatch"
    runner.run(300, pull_request=9, auto_push="true", comment_always="true")
    assert f"Current `{head[:7]}`" in github.reports(9)[0] and values_in(remote) == {"Benchmark": [100]}


def test_a_tilde_a_branch_on_origin_and_another_users_checkout(project, runner, remote, tmp_path):
    head = project.commit({"n": "topic"}, branch="topic")
    project.git("push", remote, "topic")
    for folder in (runner.folder, runner.folder / ".git") if os.geteuid() == 0 else ():
        os.chown(folder, 1234, 1234)
    runner.run(1, ref="topic", external_data_json_path="~/cache/data.json")
    assert sets_in(tmp_path / "home/cache/data.json")["Benchmark"][0]["commit"]["id"] == head


def test_the_history_can_be_another_repository_or_a_file(runner, tmp_path):
    git(".", "init", "--bare", "results.git")
    assert "no baseline" in runner.run(1, gh_repository=tmp_path / "results.git", auto_push="true")
    assert values_in("results.git") == {"Benchmark": [1]}
    for saving in ("true", "false"):
        runner.run(2, external_data_json_path="cache/data.json", save_data_file=saving)
    kept = runner.folder / "cache/data.json"
    assert kept.read_text().startswith("{") and len(sets_in(kept)["Benchmark"]) == 1


@pytest.mark.parametrize(
    "inputs, words",
    [
        ({"auto_push": "yes"}, "true or false"),
        ({"comment_always": "true", "github_token": ""}, "needs github-token"),
        ({"auto_push": "true", "external_data_json_path": "x"}, "drop one"),
        ({"tool": "googlecp"}, "googlecpp"),
        ({"alert_threshold": "1.5"}, "150%25"),
        ({"alert_threshold": "150%", "fail_threshold": "120%"}, "not be lower"),
        ({"alert_comment_cc_users": "$(touch x)"}, "not a name"),
        ({"benchmark_data_dir_path": "../out"}, "inside the repository"),
        ({"max_items_in_chart": "-1"}, "max-items"),
        ({"output_file_path": "absent"}, "no file"),
    ],
)
def test_an_input_that_cannot_be_honoured_is_an_error(runner, remote, inputs, words):
    log = runner.run(100, code=1, **({"auto_push": "true"} | inputs))
    assert log.startswith("::error::") and words in log
    assert values_in(remote) == {"Benchmark": [100]}


GITHUB = "https://github.com"
# What the script needs, apart from a way to download.
UTILITIES = "bash cat cut dirname find grep gzip mkdir rm sed sha256sum sort tar uname xargs".split()


class Installer:
    """An Action's first step, with the variables that its definition gives it."""

    def __init__(self, definition, releases, folder):
        self.definition, self.releases, self.folder = definition, releases, folder
        self.path, self.temp = folder / "path", folder / "temp"
        for made in (self.path, self.temp):
            made.mkdir()
        for name in (*UTILITIES, "curl"):
            self.provide(name)

    def provide(self, name):
        (self.path / name).symlink_to(need(shutil.which(name), f"no {name}"))

    def find(self, ref=TAG, forge=GITHUB, repository="tools/benchgate", **inputs):
        """What it did, and its log."""
        given = {name.replace("_", "-"): text for name, text in inputs.items()}
        assert given.keys() <= self.definition["inputs"].keys()
        context = {f"inputs.{name}": text for name, text in given.items()}
        context |= {"github.action_ref": ref, "github.action_repository": repository}
        environment = {
            name: context.get(re.fullmatch(r"\$\{\{ (.*) }}", text)[1], "")
            for name, text in self.definition["runs"]["steps"][0]["env"].items()
        }
        outputs = self.folder / "outputs"
        outputs.write_text("")
        environment |= {"PATH": self.path, "RUNNER_TEMP": self.temp, "GITHUB_OUTPUT": outputs}
        environment |= {"GITHUB_SERVER_URL": forge} | self.releases.environment
        done = subprocess.run([ACTION / "install", "find"], env=environment, capture_output=True, text=True)
        log = done.stdout + done.stderr
        self.outputs = dict(line.split("=") for line in outputs.read_text().splitlines())
        if done.returncode != 0:
            assert log.startswith("::error::") and not self.outputs, log
            return "failed", log
        if "cache-key" in self.outputs:
            assert log.startswith("::warning::benchgate has to be built"), log
            return "builds", log
        return "downloaded" if Path(self.outputs["program"]).is_relative_to(self.temp) else "on PATH", log


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return packed(tmp_path_factory.mktemp("release"))


@pytest.fixture
def releases(tmp_path):
    with Releases(tmp_path) as site:
        yield site


@pytest.fixture(params=["action.yml", "ci/action/action.yml"])
def installer(request, releases, tmp_path):
    return Installer(yaml.safe_load((PROJECT / request.param).read_text()), releases, tmp_path)


def test_benchgate_comes_from_path_or_a_release_or_else_a_cached_build(installer, releases, archive):
    report = installer.temp / "benchgate/report.json"
    report.parent.mkdir()
    report.touch()
    outcome, log = installer.find()
    assert outcome == "builds" and f"{GITHUB}{ARCHIVE} could not be downloaded" in log and "404" in log
    key = installer.outputs["cache-key"]

    releases.publish(GITHUB, archive)
    assert installer.find()[0] == "downloaded"
    libraries = subprocess.run(["ldd", installer.outputs["program"]], capture_output=True, text=True).stdout
    assert re.search(f"libpugixml.* => {installer.temp}", libraries)
    assert list(report.parent.iterdir()) == [report]

    for ref, repository, words in [("main", "tools/benchgate", "main, is neither"), ("", "", "local folder")]:
        outcome, log = installer.find(ref, repository=repository)
        assert outcome == "builds" and words in log and installer.outputs["cache-key"] == key

    (installer.path / "benchgate").symlink_to(BIN / "benchgate")
    assert installer.find()[0] == "on PATH"


@pytest.mark.parametrize("ref", [TAG, "a" * 40, "main"])
@pytest.mark.parametrize("on_github", [True, False])
def test_a_given_checksum_is_checked_or_the_step_fails(installer, releases, archive, ref, on_github):
    forge = GITHUB if on_github else releases.url
    (installer.path / "benchgate").symlink_to(BIN / "benchgate")
    outcome, log = installer.find(ref, forge, sha256="0" * 64)
    assert outcome == "failed" and "could not be downloaded" in log

    checksum = releases.publish(GITHUB, archive)
    assert installer.find(ref, forge, sha256=checksum.upper())[0] == "downloaded"
    outcome, log = installer.find(ref, forge, sha256="0" * 64)
    assert outcome == "failed" and f"has the checksum {checksum}" in log


@pytest.mark.parametrize("kind", [(), ("--annotate", "--message=Release")])
def test_a_commit_gets_the_release_only_if_it_is_the_tags(installer, releases, archive, project, kind):
    releases.publish(GITHUB, archive)
    project.git("tag", *kind, TAG)
    later = project.commit({"n": "next"})
    project.git("tag", TAG + "1")
    refs = project.git("upload-pack", "--advertise-refs", ".")
    releases.put(GITHUB, "/tools/benchgate/info/refs?service=git-upload-pack", refs.encode())
    assert installer.find(project.base)[0] == "downloaded"
    outcome, log = installer.find(later)
    assert outcome == "builds" and f"nor the commit of {TAG}" in log


def test_another_forge_is_not_left_for_github_unasked(installer, releases, archive):
    releases.publish(GITHUB, archive)
    outcome, log = installer.find(forge=releases.url)
    assert outcome == "builds" and "releases-from" in log and "github.com" not in releases.hosts
    assert installer.find(forge=releases.url, releases_from=f"{GITHUB}/tools/benchgate/")[0] == "downloaded"
    releases.publish(releases.url, archive)
    assert installer.find(forge=releases.url)[0] == "downloaded"


def test_without_curl_wget_downloads_and_without_both_the_log_says_so(installer, releases, archive):
    checksum = releases.publish(releases.url, archive)
    (installer.path / "curl").unlink()
    for inputs, expected in [({}, "builds"), ({"sha256": checksum}, "failed")]:
        outcome, log = installer.find(forge=releases.url, **inputs)
        assert outcome == expected and "needs curl or wget" in log
    installer.provide("wget")
    assert installer.find(forge=releases.url, sha256=checksum)[0] == "downloaded"
    outcome, log = installer.find("v9.9.9", releases.url)
    assert outcome == "builds" and "404" in log


def test_a_damaged_release_or_a_bad_input_is_never_passed_over(installer, releases, archive):
    checksum = releases.publish(GITHUB, b"not an archive")
    for inputs, expected, words in [
        ({}, "builds", "does not run here"),
        ({"sha256": checksum}, "failed", "does not run here"),
        ({"sha256": checksum, "repository": "", "ref": ""}, "failed", "local folder"),
        ({"sha256": "abc"}, "failed", "64 hexadecimal digits"),
        ({"releases_from": "tools/benchgate"}, "failed", "must be a repository's URL"),
    ]:
        outcome, log = installer.find(**inputs)
        assert outcome == expected and words in log
    releases.put(GITHUB, ARCHIVE, archive)
    for stated, words in [(checksum.encode(), "has the checksum"), (None, ".sha256 could not be downloaded")]:
        releases.put(GITHUB, ARCHIVE + ".sha256", stated)
        outcome, log = installer.find()
        assert outcome == "failed" and words in log


def test_the_hosts_paths_in_arguments_become_the_containers():
    environment = {"PATH": os.environ["PATH"], "HOME": "/root", "BENCHGATE": "echo", "INPUT_COMMAND": "ci"}
    environment |= {"HOST_TEMP": ":/work/_temp", "RUNNER_TEMP": "/__w/_temp"}
    environment |= {"HOST_WORKSPACE": ":/work/k", "GITHUB_WORKSPACE": "/__w/k"}
    given = "--report=json=/work/_temp/a /work/k --data-js /work/k/d.js /work/k2 /mnt/work/k"
    started = subprocess.check_output([ACTION / "start"], env=environment | {"INPUT_ARGUMENTS": given})
    assert started == b"ci --report=json=/__w/_temp/a /__w/k --data-js /__w/k/d.js /work/k2 /mnt/work/k\n"


def test_the_action_runs_in_the_working_directory(tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/ci").write_text("pwd")
    environment = {"PATH": os.environ["PATH"], "HOME": "/root", "BENCHGATE": "sh", "INPUT_COMMAND": "ci"}
    environment |= {"INPUT_ARGUMENTS": "", "INPUT_WORKING_DIRECTORY": "team"}
    assert subprocess.check_output([ACTION / "start"], env=environment, text=True) == f"{tmp_path}/team\n"
    done = subprocess.run([ACTION / "start"], env=environment, cwd="team", capture_output=True, text=True)
    assert done.returncode == 1 and 'there is no folder "team"' in done.stdout
