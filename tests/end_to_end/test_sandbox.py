"""What a project's commands can and cannot do under `benchgate run --sandbox`."""

import os
import socket

import pytest
from support.sandbox import SUITE, processes_named
from support.tools import BIN, SCRIPTED, benchgate, verdicts


@pytest.fixture
def sandboxed(sandboxed_project, project):
    def run(files):
        project.write(files)
        return project.run("--sandbox", "--mount", BIN)

    return run


def test_an_ordinary_project_builds_and_runs(sandboxed):
    report = sandboxed({"prepare.sh": "echo x > $CACHE/a; echo y > ~/b", "build.sh": "cat /cache/a ~/b"})
    assert verdicts(report) == {"copy": "unchanged", "reverse": "unchanged"}


def test_a_build_sees_no_secret_and_no_other_build(sandboxed, tmp_path, monkeypatch):
    (tmp_path / "planted").write_text("hunter2")
    monkeypatch.setenv("PLANTED", "hunter2")
    look = f"cat {tmp_path}/planted /proc/*/environ | tr -d '\\0' | grep -o hunter2; ls ../.. | wc -l"
    (problem,) = sandboxed({"build.sh": f"{look}; ls /etc/shadow; false"})["problems"]
    assert "hunter2" not in problem["log"] and problem["log"].count("No such file") == 2
    assert "1" in problem["log"].split()


def test_a_build_writes_only_in_its_checkout(sandboxed, project, tmp_path):
    targets = [
        tmp_path / "escaped",
        project.folder / "escaped",
        BIN / "escaped",
        "/usr/escaped",
        "../escaped",
    ]
    report = sandboxed({"build.sh": f"touch {' '.join(map(str, targets))}; touch inside"})
    assert report["verdict"] == "unchanged" and list(tmp_path.rglob("inside"))
    assert not list(tmp_path.rglob("escaped")) and not any(map(os.path.exists, targets[:-1]))


def test_only_prepare_reaches_the_network(sandboxed):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"bash -c 'echo $0 > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}'"
        (problem,) = sandboxed({"prepare.sh": connect + " prepare", "build.sh": connect + " build"})[
            "problems"
        ]
        assert problem["step"] == "build" and "refused" in problem["log"]
        listener.setblocking(False)
        with listener.accept()[0] as first:
            assert first.recv(99) == b"prepare\n"
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("ending", ["true", "trap '' TERM; sleep 60"])
def test_no_process_is_left_behind(sandboxed, ending):
    mark = f"600.{os.getpid()}"
    report = sandboxed(
        {
            "benchgate.toml": SUITE + 'build_timeout = "2s"',
            "build.sh": f"(setsid sh -c 'touch started; exec sleep {mark}' &)\n"
            f"until [ -e started ]; do sleep 0.01; done; {ending}",
        }
    )
    assert ["timed out" in problem["message"] for problem in report["problems"]] == [True] * (
        ending != "true"
    )
    assert not processes_named(mark)


@pytest.mark.parametrize("trick", ["ln -s {planted}", "mkfifo"])
def test_a_result_file_must_be_a_plain_file(sandboxed, tmp_path, trick):
    (tmp_path / "planted").write_text("name,value,unit\nhunter2,1,ns\n")
    run = trick.format(planted=tmp_path / "planted") + " {out}"
    report = sandboxed({"benchgate.toml": SUITE.replace(f"{SCRIPTED} times", run)})
    assert "not a plain file" in report["problems"][0]["message"] and "hunter2" not in str(report)


def test_what_a_build_plants_in_its_checkout_never_runs_outside(sandboxed, tmp_path):
    plant = {"build.sh": f"git config core.fsmonitor 'touch {tmp_path}/escaped'"}
    assert sandboxed(plant)["verdict"] == sandboxed({"README": "again"})["verdict"] == "unchanged"
    assert not (tmp_path / "escaped").exists()


def test_a_broken_sandbox_is_an_error(project, broken_sandbox):
    done = benchgate("run", "--sandbox", cwd=project.folder)
    assert done.returncode == 2 and "user namespaces" in done.stderr and not project.builds()
