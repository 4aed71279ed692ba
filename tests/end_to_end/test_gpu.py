"""Real kernels on a real GPU. Run it with -s to see the reports."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.sandbox import need_sandbox
from support.server import server_command
from support.tools import PROJECT, rows, verdicts, wait_for

TIMED = PROJECT / "tests/fixtures/kernels/timed.cu"


def has_gpu():
    listing = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    return bool(shutil.which("nvcc") and listing and listing.startswith(b"GPU"))


pytestmark = pytest.mark.skipif(not has_gpu(), reason="this machine has no NVIDIA GPU, or no nvcc")


def test_only_the_slowed_kernels_benchmarks_are_flagged_in_the_sandbox(tmp_path, github, serve):
    need_sandbox()
    repository = tmp_path / "real-kernels"
    subprocess.run([PROJECT / "ci/scratch-repository", repository], check=True)
    # CMake may be a Python package.
    mounts = json.dumps([str(Path(shutil.which("cmake")).parents[1]), sys.base_prefix])
    server = serve(clone_url=repository, tables=f'[[testbed]]\nname = "gpu"\ngpus = [0]\nmounts = {mounts}')
    print(server_command(*server.args, "doctor").stdout)

    def changed_rows(branch, number):
        head = subprocess.check_output(["git", "rev-parse", branch], cwd=repository, text=True).strip()
        server.pull(number, head, fork=True)
        assert server.comment(f"/benchgate run {head}", number)
        github.final_status(head, seconds=600)
        print(github.reports(number)[0].split("<details><summary>All")[0])
        report = server.get(f"/runs/{number}/report")
        assert report["testbed"]["driver"] and not report["problems"]
        assert report["machine_code"][0]["status"] == ("changed" if number == 1 else "identical")
        return {name for name, row in rows(report).items() if row["verdict"] in ("regressed", "improved")}

    assert changed_rows("slower-reverse", 1) == {
        f"array/reverse/{shape}" for shape in ("1d", "1dL", "2d", "2dL")
    }
    assert changed_rows("comment-only", 2) == set()


def commit_timed_kernels(project, launch_log):
    config = f"""[[suite]]
name = "kernels"
build = "nvcc -arch=native timed.cu -o timed"
run = "echo >> {launch_log}; ./timed"
tool = "csv"
max_rounds = 11
budget = "45s"
"""
    return project.commit({"benchgate.toml": config, "timed.cu": TIMED.read_text()})


def show(report):
    for key in ("verdict", "testbed", "notes", "problems"):
        print(key, json.dumps(report[key]))
    for one in report.get("gpu_rounds", []) + report["benchmarks"]:
        print(json.dumps(one))
    for diff in report.get("machine_code", []):
        print(diff["status"], diff["not_compared"], *({**kernel, "diff": None} for kernel in diff["kernels"]))


def test_a_commit_that_spills_is_reported_with_its_registers_and_spills(project, tmp_path):
    base = commit_timed_kernels(project, tmp_path / "launches")
    project.commit({"timed.cu": TIMED.read_text().replace("(threads, 1)", "(threads, 12)")})
    report = project.run(base, "HEAD")
    show(report)
    assert verdicts(report)["mix"] == "regressed" and verdicts(report)["iterate"] in (
        "unchanged",
        "inconclusive",
    )
    mix, iterate = report["machine_code"][0]["kernels"]
    assert (mix["name"], mix["status"], iterate["status"]) == ("mix(float*, int)", "changed", "identical")
    assert mix["previous"]["registers"] > mix["current"]["registers"]
    assert mix["previous"]["spill_bytes"] == 0 < mix["current"]["spill_bytes"]
    assert all(report["testbed"].values()) and report["gpu_rounds"][0]["current"]["sm_clock_mhz"] > 0
    assert not any(one["competing_work"] for one in report["gpu_rounds"]), "its own work is no competition"


def test_a_competing_process_is_noticed_and_causes_no_verdict(project, tmp_path):
    launches, rival = tmp_path / "launches", tmp_path / "rival"
    base = commit_timed_kernels(project, launches)
    project.commit({"README": "only this changes\n"})
    subprocess.run(["nvcc", "-arch=native", TIMED, "-o", rival], check=True)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(project.run, base, "HEAD")
        # Between the two sides of the second round, where it would do most harm.
        wait_for(lambda: running.done() or (launches.exists() and len(launches.read_text()) >= 4))
        subprocess.run([rival, "8"], check=True)
    report = running.result()
    show(report)
    disturbed = [one for one in report["gpu_rounds"] if one["competing_work"]]
    assert disturbed and not any(one["kept"] for one in disturbed)
    assert "with other work on the GPU" in " ".join(report["notes"])
    assert (
        set(verdicts(report).values()) <= {"unchanged", "inconclusive"} and report["summary"]["rounds"] >= 4
    )
