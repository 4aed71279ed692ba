"""Rounds on a GPU whose state the test dictates, through a stand-in for the driver's library."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.tools import PROJECT, benchgate, output_of, rows, value_list, verdicts, wait_for

POWER_LIMIT, THERMAL = 0x4, 0x20

# usage: sh bench.sh SIDE. The test's own lines may change what this launch does, by its side and round.
BENCHMARK = """echo >> launches.$1
side=$1 round=$(wc -l < launches.$1) time=1000 own=4242 throttles=0 others=$(cat others) load=$(cat load)
gpu() { echo "580.1 $*" > state.new && mv state.new state; }
samples() { wc -c < state.samples; }
# Of three samples, the second is taken wholly in the present state, however busy the machine is.
be_seen() { enough=$(($(samples) + 3)); until [ $(samples) -ge $enough ]; do sleep 0.02; done; }
%s
gpu 100 $throttles $others $own
be_seen
gpu $load 1 $others
echo "reverse,$time,ns"
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nvml")
    source = PROJECT / "tests/end_to_end/support/stand_in_nvml.cpp"
    subprocess.run(["c++", "-shared", "-fPIC", source, "-o", folder / "libnvidia-ml.so.1"], check=True)
    return folder


def set_background(load=0, others=""):
    Path("load").write_text(str(load))
    Path("others").write_text(others)
    Path("background").write_text(f"580.1 {load} 1 {others}")
    Path("background").rename("state")


@pytest.fixture(autouse=True)
def gpu(isolation, library, tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(library))
    monkeypatch.setenv("GPU_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    set_background()


def measure(lines, *options, code=0):
    Path("bench.sh").write_text(BENCHMARK % lines)
    return output_of(
        "ab",
        "sh bench.sh previous",
        "sh bench.sh current",
        "--tool",
        "csv",
        "--no-explain",
        *options,
        code=code,
    )


def kept(report):
    return [one["kept"] for one in report["gpu_rounds"]]


def test_an_idle_desktop_disturbs_nothing_and_each_round_is_recorded():
    set_background(load=25, others="-900")
    report = measure("")
    assert kept(report) == [True] * 4 and not report["notes"]
    state = {
        "sm_clock_mhz": 1980,
        "memory_clock_mhz": 2600,
        "temperature_celsius": 55,
        "throttle_reasons": [],
    }
    assert all(one["previous"] == one["current"] == state for one in report["gpu_rounds"])
    assert report["gpu_rounds"][0]["other_processes"] == [900]
    assert (report["testbed"]["device"], report["testbed"]["driver"]) == ("Stand-in GPU", "580.1")


def test_a_throttled_round_is_dropped_for_both_sides_and_repeated():
    report = measure(f"[ $side$round != current1 ] || throttles={THERMAL} time=5000")
    assert kept(report) == [False] + [True] * 4
    assert report["gpu_rounds"][0]["current"]["throttle_reasons"] == ["thermal"]
    assert rows(report)["reverse"]["samples"] == {"previous": [1000] * 4, "current": [1000] * 4}
    assert report["notes"] == ["Dropped for both sides: 1 round with throttling (thermal)."]


@pytest.mark.parametrize("visible", ["MIG-1", "0"])
def test_a_mig_device_is_throttled_with_its_card(visible, monkeypatch):
    monkeypatch.setenv("GPU_MIG", "1")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    report = measure(f"[ $side$round != current1 ] || throttles={THERMAL} time=5000")
    assert kept(report) == [False] + [True] * 4
    assert report["gpu_rounds"][0]["current"] == {
        "sm_clock_mhz": 1200,
        "memory_clock_mhz": 2600,
        "temperature_celsius": 55,
        "throttle_reasons": ["thermal"],
    }
    assert "does not say how busy it is" in report["notes"][-1]


def test_a_mig_device_that_lists_no_process_is_said_to_be_unwatched(monkeypatch):
    monkeypatch.setenv("GPU_MIG", "1")
    (note,) = measure("own=")["notes"]
    assert "MIG device" in note and "rounds were not watched" in note


def test_a_kernel_that_always_hits_the_power_limit_gets_its_verdict():
    report = measure(f"[ $side = previous ] || throttles={POWER_LIMIT} time=1200", code=1)
    assert verdicts(report) == {"reverse": "regressed"} and all(kept(report))
    assert "throttling (power limit), since that is how these benchmarks usually run" in report["notes"][0]


@pytest.mark.parametrize("own, rival", [("4242", "77"), ("", "")], ids=["listed", "hidden by a container"])
def test_competing_work_is_waited_out(own, rival):
    """It starts in the second round, and makes the current side crash for want of memory."""
    start = f"echo 100 > load; echo {rival} > others; load=100 others={rival} time=3000"
    crash = "gpu 100 1 $others; be_seen; touch crashed; exit 1"
    lines = f"own={own}\nif [ $round = 2 ]; then {start}; [ $side = previous ] || {{ {crash}; }}; fi"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(measure, lines)
        wait_for(lambda: Path("crashed").exists() or running.done())
        time.sleep(3)
        assert Path("launches.current").read_text() == "\n\n", "nothing runs while the GPU is busy"
        set_background()
    report = running.result()
    assert verdicts(report) == {"reverse": "unchanged"} and not report["problems"]
    assert [one["competing_work"] for one in report["gpu_rounds"]] == [False, True, False, False, False]
    assert report["notes"] == ["Dropped for both sides: 1 round with other work on the GPU."]


def test_a_gpu_that_stays_busy_gives_no_verdict_unless_asked():
    set_background(load=90, others="77")
    slower = "[ $side = previous ] || time=3000"
    report = measure(slower, "--budget", "6s")
    assert report["verdict"] == "incomplete" and verdicts(report) == {"reverse": "inconclusive"}
    assert "Other work kept the GPU busy until the budget of 6 s ended" in report["notes"][-1]
    report = measure(slower, "--keep-disturbed", "--max-rounds", "2", code=None)
    assert kept(report) == [True, True] and "Kept: 2 rounds with other work on the GPU." in report["notes"]


def test_a_busy_gpu_is_nothing_to_a_benchmark_of_the_host():
    set_background(load=90, others="77")
    report = measure("own=")
    assert verdicts(report) == {"reverse": "unchanged"}
    assert "gpu_rounds" not in report and report["testbed"]["device"] is None


def test_a_single_pass_is_repeated_after_a_passing_process(project, tmp_path):
    visit = "[ $side$round != current1 ] || own='4242 77' time=3000"
    Path("bench.sh").write_text(BENCHMARK % visit)
    for side in ("previous", "current"):
        run = f"cd {tmp_path} && sh bench.sh {side}"
        project.commit(
            {"benchgate.toml": f'[[suite]]\nname = "s"\nrun = "{run}"\ntool = "csv"\nmode = "single"'}
        )
    report = project.run("HEAD~1", "HEAD", code=0)
    assert kept(report) == [False, True] and rows(report)["reverse"]["ratio"] == 1


def test_a_new_driver_is_marked_in_the_history_and_blamed_on_no_commit():
    def entry(number):
        return {
            "commit": {"id": f"{number:02}" * 20},
            "date": number,
            "tool": "customSmallerIsBetter",
            "testbed": {"device": "H100", "driver": "580" if number < 12 else "590"},
            "benches": value_list({"reverse": (1000 if number < 12 else 1500) + number % 3}),
        }

    history = {"entries": {"kernels": [entry(number) for number in range(24)]}}
    Path("data.js").write_text("window.BENCHMARK_DATA = " + json.dumps(history))
    found = output_of("changes", "data.js")
    assert found["changes"] == []
    assert found["testbed_changes"] == [{"from_commit": "11" * 20, "to_commit": "12" * 20}]
    assert "the toolkit changed in 1111111..1212121" in benchgate("changes", "data.js").stdout
