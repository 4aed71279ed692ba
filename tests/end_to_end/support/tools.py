"""The programs under test, and a git repository for them to measure."""

import copy
import json
import os
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

PROJECT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("BENCHGATE_BIN", PROJECT / "build/bin"))
SCRIPTED = BIN / "scripted-benchmark"
RESULTS = PROJECT / "tests/fixtures/results"
# Read before the tests hide the home folder.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
SUFFIX = "/iterations:1/manual_time"
# It only ends a hang, so it leaves room for a busy machine.
HANG_SECONDS = 300


def benchgate(*args, cwd=None, stdin=None):
    command = [BIN / "benchgate", *map(str, args)]
    return subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True, timeout=300)


def validated(text):
    """A JSON document of benchgate's, checked against the schema that it names."""
    document = json.loads(text)
    kind = document["schema"].removeprefix("benchgate.").removesuffix("/1")
    jsonschema.validate(document, json.loads((PROJECT / f"schemas/{kind}.schema.json").read_text()))
    return document


def output_of(*args, cwd=None, code=None):
    done = benchgate(*args, "--format", "json", cwd=cwd)
    assert done.stdout, done.stderr
    assert code is None or done.returncode == code, done.stdout + done.stderr
    return validated(done.stdout)


def rows(report):
    """Of a benchmark with two times, the one on the GPU."""
    ordered = sorted(report["benchmarks"], key=lambda row: row["metric"] == "gpu_time")
    return {row["name"].removesuffix(SUFFIX): row for row in ordered}


def verdicts(report):
    return {name: row["verdict"] for name, row in rows(report).items()}


def value_list(values, unit="ns"):
    return [{"name": name, "unit": unit, "value": value} for name, value in values.items()]


def save(name, **values):
    Path(name).write_text(json.dumps(value_list(values)))
    return name


def rendered(markdown):
    """As GitHub shows it."""
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
    return subprocess.run(command, input=markdown, capture_output=True, text=True, check=True).stdout


def script(**behaviours):
    return "".join(f"{behaviour} {name}\n" for name, behaviour in behaviours.items())


SLOWER = {"times": script(copy=1000, reverse=2200)}


def stalled_build(folder):
    """A build that tells its process id, and then waits for the file `go`."""
    return {"build.sh": f"echo $$ > {folder}/pid; until [ -e {folder}/go ]; do sleep 0.05; done"}


def stalled_process(folder):
    return int(wait_for(lambda: (folder / "pid").exists() and (folder / "pid").read_text()))


def wait_for(condition, seconds=HANG_SECONDS):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out waiting"
        time.sleep(0.05)
    return value


def is_running(process_id):
    try:
        return ") Z" not in Path(f"/proc/{process_id}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def need(thing, reason):
    """Users may lack a tool; CI may not."""
    if not thing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return thing


class Project:
    """A repository whose benchmark times are a file. Its build runs build.sh, and is logged."""

    def __init__(self, folder):
        self.folder = folder
        self.build_log = folder.with_suffix(".builds")
        self.build_log.touch()
        folder.mkdir()
        self.git("init", "--initial-branch=main")
        self.commit({"README": "the first commit has no benchmarks\n"})
        self.base = self.commit(
            {
                "benchgate.toml": self.config(),
                "build.sh": "",
                "times": script(copy=1000, reverse=2000),
                ".gitignore": "built\n",
            }
        )

    def config(self, extra="", name="kernels"):
        return f"""[[suite]]
name = "{name}"
build = "pwd >> {self.build_log} && sh build.sh && cp times built"
run = "{SCRIPTED} built"
{extra}
"""

    def git(self, *args):
        done = subprocess.run(["git", *map(str, args)], cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def commit(self, files, branch=None):
        """A branch starts at HEAD if it is new. It is changed aside, so no server sees it half done."""
        aside = copy.copy(self)
        if branch:
            aside.folder = self.folder.with_suffix(".aside")
            self.git(
                "worktree",
                "add",
                "--detach",
                aside.folder,
                branch if self.git("branch", "--list", branch) else "HEAD",
            )
        aside.write(files)
        aside.git("add", "--all")
        aside.git(
            "commit", "--allow-empty", "--message", f"Change {', '.join(files)}\n\nOn {branch or 'main'}"
        )
        commit = aside.git("rev-parse", "HEAD")
        if branch:
            self.git("worktree", "remove", "--force", aside.folder)
            self.git("branch", "--force", branch, commit)
        return commit

    def builds(self):
        return self.build_log.read_text().splitlines()

    def run(self, *args, code=None):
        return output_of("run", *args, cwd=self.folder, code=code)
