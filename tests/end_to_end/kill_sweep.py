"""Kills a local run at 100 seeded moments, with SIGINT and with SIGKILL. `ci/full kills` runs this.

Each step of the project leaves something that looks finished before it is, and that has the fast times.
"""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support.tools import BIN, SCRIPTED, Project, rows, script, verdicts

MOMENTS = 100
FAST = script(reverse=2000)
FILES = {
    "benchgate.toml": f"""[[suite]]
name = "kernels"
prepare = "sh download.sh {{cache}}"
build = "make"
run = "{SCRIPTED} built/times"
""",
    "download.sh": 'test -d "$1/data" || { mkdir "$1/data"; sleep 0.1; cp lib/times "$1/data"; }\n'
    'cp "$1/data/times" downloaded\n',
    # The compiler has a session of its own, and ignores a polite signal.
    "Makefile": "built: times\n\tgit describe --tags\n\tsetsid --wait sh compile.sh\n",
    "compile.sh": f"trap '' TERM; code=$(cat times downloaded); mkdir -p built; touch built\n"
    f"printf '{FAST}' > built/times; sleep 0.15; echo \"$code\" > built/times\n",
    "times": FAST,
    **{f"sources/{number}.cu": str(number) for number in range(200)},
}


def start(project):
    quiet = subprocess.DEVNULL
    # A shell's background job inherits an ignored SIGINT, which would lose the earliest moments.
    command = ["env", "--default-signal=INT", BIN / "benchgate", "run"]
    return subprocess.Popen(command, cwd=project.folder, stdout=quiet, stderr=quiet)


def processes_with(variable):
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            if variable in file.read_bytes().split(b"\0"):
                found.append(int(file.parent.name))
        except OSError:
            pass
    return found


def empty_the_cache(project, _):
    shutil.rmtree(Path.home() / ".cache", ignore_errors=True)


def move_the_base(project, number):
    project.commit({"times": FAST, "README": str(number)})


def delete_a_source(project, number):
    (project.folder / f"sources/{number}.cu").unlink()


def only_edit(project, _):
    pass


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_the_next_run_finds_the_slowdown(project, tmp_path, monkeypatch, how):
    library = Project(tmp_path / "library")
    library.commit({"times": script(copy=1000)})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "lib")
    project.commit(FILES)
    project.git("tag", "v1")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    marker = os.fsencode(f"TMPDIR={tmp_path}")

    def set_up(change, number):
        change(project, number)
        project.write({"times": script(reverse=4000 + number)})

    durations = {}
    for number, change in enumerate([empty_the_cache, move_the_base, delete_a_source, only_edit], MOMENTS):
        set_up(change, number)
        started = time.monotonic()
        assert start(project).wait() == 1
        durations[change] = time.monotonic() - started

    chance = random.Random(1)
    for number in range(MOMENTS):
        change, share, edits_again = chance.choice(list(durations)), chance.random(), chance.random() < 0.5
        for attempt in range(20):
            set_up(change if attempt == 0 or change is not delete_a_source else only_edit, number)
            project.write({"README": f"attempt {attempt}"})
            run = start(project)
            # A run that was over too soon does not count, so the next attempt is killed earlier.
            time.sleep(0.01 + share * durations[change] * 0.7**attempt)
            run.send_signal(how)
            if run.wait() in (-how, 128 + how):
                break
        moment = f"moment {number}, at {share:.0%} of a run after {change.__name__}"
        assert run.returncode in (-how, 128 + how), moment
        assert how == signal.SIGKILL or not processes_with(marker), moment

        slow = 20000 + 1000 * number if edits_again else 4000 + number
        if edits_again:
            project.write({"times": script(reverse=slow)})
        report = project.run()
        assert verdicts(report) == {"copy": "unchanged", "reverse": "regressed"}, moment
        assert rows(report)["reverse"]["ratio"] == pytest.approx(slow / 2000, rel=0.005), moment
        assert not report["notes"] and not processes_with(marker), moment
