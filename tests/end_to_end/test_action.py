"""The GitHub Action's scripts, as a runner would start them, against a real git remote."""

import functools
import http.server
import os
import platform
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
import yaml
from support.github import TOKEN
from support.history import data_js, entry, parse, sets_in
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


def test_benchgate_comes_from_path_or_a_release_or_else_a_cached_build(tmp_path):
    need(shutil.which("patchelf"), "no patchelf")
    release = Path(f"acme/benchgate/releases/download/v1/benchgate-linux-{platform.machine()}.tar.gz")
    release.parent.mkdir(parents=True)
    subprocess.run([PROJECT / "ci/release", release, BIN.parent], check=True)

    Path(f"{release}.sha256").write_bytes(subprocess.check_output(["sha256sum", release]))

    def find(ref, path="/usr/bin:/bin", **extra):
        Path("outputs").write_text("")
        environment = {
            "PATH": path,
            "RUNNER_TEMP": tmp_path / ref,
            "GITHUB_OUTPUT": tmp_path / "outputs",
            "ACTION_REF": ref,
            "ACTION_REPOSITORY": "acme/benchgate",
            "GITHUB_SERVER_URL": f"http://127.0.0.1:{site.server_port}",
        }
        subprocess.run([ACTION / "install", "find"], env=environment | extra, check=True)
        return dict(line.split("=") for line in Path("outputs").read_text().splitlines())

    if shutil.which("benchgate", path="/usr/bin:/bin"):
        pytest.skip("an installed benchgate would always be found")
    with http.server.HTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        assert find("v1", f"{BIN}:/usr/bin:/bin") == {"program": str(BIN / "benchgate")}
        libraries = subprocess.run(["ldd", find("v1")["program"]], capture_output=True, text=True).stdout
        assert re.search(f"libsimdjson.* => {tmp_path}", libraries)
        assert find("v2")["cache-key"] == find("main")["cache-key"]
        with pytest.raises(subprocess.CalledProcessError):
            find("v1", EXPECTED_SHA256="0" * 64)
        release.write_bytes(release.read_bytes() + b"\0")
        with pytest.raises(subprocess.CalledProcessError):
            find("v1")
        site.shutdown()
