"""A run that is cut off leaves no process, and nothing that spoils the next one."""

import signal
import subprocess
from pathlib import Path

import pytest
from support.tools import BIN, SCRIPTED, SLOWER, is_running, script, stalled_process, verdicts, wait_for

SIGNALS = pytest.mark.parametrize(
    "how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name
)
FOUND = {"copy": "unchanged", "reverse": "regressed"}


@pytest.fixture
def stall(tmp_path, monkeypatch):
    """A command that waits, but only in the run that `cut_off` starts. Only SIGKILL ends it."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "stall").write_text(
        f"rm {tmp_path}/armed 2>/dev/null || exit 0\ntrap '' TERM; echo $$ > {tmp_path}/pid; exec sleep 300"
    )
    # Like Ninja's compilers, it is outside the command's process group.
    return f"setsid --wait sh {tmp_path}/stall"


def cut_off(project, how, *args):
    """Returns the id of the process that was waiting."""
    folder = project.folder.parent
    (folder / "armed").touch()
    with subprocess.Popen([BIN / "benchgate", "run", *args], cwd=project.folder) as run:
        stalled = stalled_process(folder)
        run.send_signal(how)
    assert run.returncode == (-how if how == signal.SIGKILL else 128 + how)
    return stalled


def suite(build, prepare="", run=f"{SCRIPTED} built", extra=""):
    keys = f'name = "kernels"\nprepare = "{prepare}"\nbuild = "{build}"\nrun = "{run}"\n{extra}'
    return {"benchgate.toml": f"[[suite]]\n{keys}\n"}


def half_filling(stall):
    """Make deletes no folder, so it takes this one for finished."""
    rule = f"out: times\n\tmkdir -p out; touch out\n\t{stall}\n\tcp times out\n"
    return {"Makefile": rule, **suite("make", run=f"{SCRIPTED} out/times")}


@SIGNALS
def test_a_half_made_build_is_not_measured_and_its_processes_end(project, stall, how):
    project.commit(half_filling(stall))
    project.run(code=0)
    project.write(SLOWER)
    stalled = cut_off(project, how)
    assert how == signal.SIGKILL or not is_running(stalled)
    assert verdicts(project.run(code=1)) == FOUND
    assert not is_running(stalled)


def test_a_build_that_timed_out_is_not_trusted_after_another_suite_has_built(project, stall, tmp_path):
    files = half_filling(stall)
    files["benchgate.toml"] += 'build_timeout = "2s"\n' + project.config(name="other")
    project.commit(files)
    project.run(code=0)
    project.write(SLOWER)
    (tmp_path / "armed").touch()
    assert "timed out" in project.run()["problems"][0]["message"]
    assert not is_running(stalled_process(tmp_path))
    assert verdicts(project.run("--suite", "kernels", code=1)) == FOUND


@SIGNALS
def test_a_command_may_print_while_it_cleans_up(project, stall, tmp_path, how):
    cleaning = f"trap 'sleep 0.1; echo cleaning; touch {tmp_path}/cleaned; exit' TERM; {stall} & wait"
    project.write({"build.sh": cleaning})
    stalled = cut_off(project, how)
    wait_for(lambda: not is_running(stalled))
    assert (tmp_path / "cleaned").exists()


def test_the_next_run_waits_until_a_killed_ones_build_has_ended(project, stall, tmp_path):
    overlap = f"kill -0 $(cat {tmp_path}/pid) 2>/dev/null && touch {tmp_path}/overlapped"
    project.write({"build.sh": f"{overlap}; trap '' TERM; {stall}"})
    cut_off(project, signal.SIGKILL)
    project.run(code=0)
    assert not (tmp_path / "overlapped").exists()


@SIGNALS
def test_a_cut_off_measurement_keeps_the_builds(project, stall, how):
    project.commit({"benchgate.toml": project.config().replace('run = "', f'run = "{stall}; ')})
    project.write(SLOWER)
    cut_off(project, how)
    assert verdicts(project.run(code=1)) == FOUND and len(project.builds()) == 2


@pytest.mark.parametrize("overwrites", [False, True])
def test_a_half_made_download_is_fetched_again(project, stall, tmp_path, overwrites):
    download = f"""cd "$1"; file=$(cat "$OLDPWD/version"){"; echo $file >> index" if overwrites else ""}
test -e $file || {{ echo $file >> {tmp_path}/fetched; touch $file; {stall}; cp "$OLDPWD/times" $file; }}
ln -sf "$1/$file" "$OLDPWD/built"
"""
    project.commit({**suite("", "sh download.sh {cache}"), "download.sh": download, "version": "v1"})
    project.run(code=0)
    project.write({**SLOWER, "version": "v2"})
    cut_off(project, signal.SIGKILL)
    report = project.run(code=1)
    assert verdicts(report) == FOUND and report["notes"] == []
    assert (tmp_path / "fetched").read_text().split() == ["v1", "v2", "v2"] + ["v1"] * overwrites


@SIGNALS
def test_a_half_fetched_commit_is_fetched_again(project, stall, tmp_path, how):
    project.commit({f"sources/{number * 987654321:x}": str(number) for number in range(200)})
    (tmp_path / "hook").write_text(
        f'"$@" > {tmp_path}/pack; head -c 1500 {tmp_path}/pack; sleep 0.3; {stall}'
    )
    Path.home().mkdir()
    project.git("config", "--global", "uploadpack.packObjectsHook", f"sh {tmp_path}/hook")
    project.write(SLOWER)
    cut_off(project, how)
    project.git("config", "--global", "--unset", "uploadpack.packObjectsHook")
    assert verdicts(project.run(code=1)) == FOUND


def test_locks_that_a_killed_git_or_pytorch_left_cost_no_build(project):
    project.run(code=0)
    locks = []
    for source in map(Path, project.builds()):
        (source / ".git/benchgate-finished").unlink()
        (source / ".benchgate-kernels/extensions/fused").mkdir(parents=True)
        locks += [source / ".git/index.lock", source / ".benchgate-kernels/extensions/fused/lock"]
    for lock in locks:
        lock.touch()
    project.run(code=0)
    assert len(project.builds()) == 2 and not any(lock.exists() for lock in locks)


def test_a_daemon_outlives_a_build_that_ran_to_its_end(project, tmp_path):
    daemon = f"echo $$ >> {tmp_path}/pid; touch started; until [ -e {tmp_path}/go ]; do sleep 0.1; done"
    build = f"setsid sh -c '{daemon}' &\nuntil [ -e started ]; do sleep 0.01; done"
    project.commit({"build.sh": build, "times": script(copy=1000)})
    try:
        project.run(code=0)
        assert [is_running(pid) for pid in (tmp_path / "pid").read_text().split()] == [True, True]
    finally:
        (tmp_path / "go").touch()
