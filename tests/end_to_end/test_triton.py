"""The driver for perf_report, against the real Triton. Computed results need no GPU."""

import subprocess

import pytest
from support.python import NEWEST, activate, initialised, package
from support.tools import benchgate, output_of, rows, validated, verdicts

SCRIPT = """from __future__ import annotations

import sys

import kernels
import triton
from triton.testing import do_bench


class Device:
    # As much of Triton's driver as do_bench uses. Each call takes a millisecond.
    calls = 0
    get_device_interface = Event = lambda self, **_: self
    synchronize = record = get_empty_cache_for_benchmark = clear_cache = lambda *_: None
    elapsed_time = lambda *_: 5.0

    def work(self):
        self.calls += 1


def plot(name, label, sizes):
    return triton.testing.Benchmark(
        x_names=["M", "N"], x_vals=sizes, line_arg="kernel", line_vals=["copy", "reverse"],
        line_names=["Copy [FP16]", "Reverse"], ylabel=label, plot_name=name, args={"kind": name},
    )


@triton.testing.perf_report([plot("time", "Time (ms)", [(2, 8)]), plot("rate", "GB/s", [4, 16])])
def measure(M: Undefined, N, kernel, kind):
    if N == 16 and kernels.MICROSECONDS[kernel] > 500:
        raise triton.OutOfResources(9, 1, "shared memory")
    time = kernels.MICROSECONDS[kernel] * 1.0123
    return (1e5 / time, 0, 0) if kind == "rate" else time


@triton.testing.perf_report(
    triton.testing.Benchmark(["n"], [1], "p", ["rep"], ["rep"], "do_bench", {}, ylabel="ms")
)
def defaults(n, p):
    triton.runtime.driver.set_active(device := Device())
    do_bench(device.work, warmup=0, rep=100)
    # It also makes one first call, five for an estimate, and one to warm up.
    return device.calls - 7


if __name__ == "__main__":
    tables = measure.run(show_plots=True, print_data=True, save_path="plots", return_df=len(sys.argv) > 1)
    assert len(sys.argv) == 1 or tables[1].shape == (2, 4)
    defaults.run()
"""


@pytest.fixture(autouse=True)
def script(project, monkeypatch):
    activate(NEWEST, monkeypatch)
    return initialised(project, {**package(), "benchmarks/report.py": SCRIPT})


def configure(project, old, new):
    project.commit({"benchgate.toml": (project.folder / "benchgate.toml").read_text().replace(old, new)})


def test_each_point_and_provider_is_a_row_with_the_labels_direction(project, tmp_path):
    project.write(package(reverse=600))
    report = project.run("--max-rounds", 8, code=1)
    assert verdicts(report) == {
        "time/Copy [FP16]/M=2/N=8": "unchanged",
        "time/Reverse/M=2/N=8": "regressed",
        "rate/Copy [FP16]/M=4/N=4": "unchanged",
        "rate/Copy [FP16]/M=16/N=16": "unchanged",
        "rate/Reverse/M=4/N=4": "regressed",
        "rate/Reverse/M=16/N=16": "failed",
        "do_bench/rep/n=1": rows(report)["do_bench/rep/n=1"]["verdict"],
    }
    found = rows(report)
    assert found["rate/Reverse/M=16/N=16"]["note"].startswith(
        "OutOfResources: out of resource: shared memory"
    )
    assert (found["rate/Reverse/M=4/N=4"]["unit"], found["rate/Reverse/M=4/N=4"]["axes"]) == (
        "GB/s",
        {"M": "4", "N": "4"},
    )
    assert found["do_bench/rep/n=1"]["current"] == 10e6 and not list(tmp_path.rglob("plots"))


def test_own_sampling_leaves_do_bench_alone_and_a_module_gets_its_table(project):
    configure(project, "benchmarks/report.py", "-u -m benchmarks.report table")
    configure(project, "tool =", 'sampling = "own"\ntool =')
    report = project.run("--filter", "do_bench/*", "--max-rounds", 2)
    assert [row["current"] for row in report["benchmarks"]] == [100e6]


def test_an_unclear_label_is_asked_about(project, script):
    assert "Does it return a time or a rate?" not in script
    project.commit({"benchmarks/report.py": SCRIPT.replace('ylabel="ms"', 'ylabel="score"')})
    assert "Does it return a time or a rate?" in benchgate("init", "--print", cwd=project.folder).stdout
    assert (
        'the ylabel "score" of do_bench/rep/n=1 does not show'
        in project.run(code=3)["problems"][0]["message"]
    )
    configure(project, "tool =", 'metrics = ["value:higher"]\ntool =')
    found = rows(project.run("--max-rounds", 2))
    assert (found["do_bench/rep/n=1"]["better"], found["time/Reverse/M=2/N=8"]["better"]) == (
        "higher",
        "lower",
    )


def test_the_csv_that_triton_saves_has_the_same_points(project):
    (project.folder / "plots").mkdir()
    subprocess.run(
        "MPLBACKEND=Agg PYTHONPATH=src python3 benchmarks/report.py",
        shell=True,
        cwd=project.folder,
        check=True,
    )
    saved = validated(benchgate("convert", project.folder / "plots/time.csv").stdout)["benchmarks"]
    listed = output_of("list", cwd=project.folder)["suites"][0]["benchmarks"]
    assert [("time/" + row["name"], row["unit"]) for row in saved] == [(name, "ns") for name in listed[:2]]


def test_plots_of_one_name_are_told_apart_by_their_arguments(project):
    text = """import triton.testing as testing
def plot(bits):
    return testing.Benchmark(["n"], [1], "p", ["a"], ["a"], "mm", {"bits": bits}, ylabel="ms")
testing.perf_report([plot(bits) for bits in %s])(lambda n, p, bits: bits * %s).run()
"""
    project.commit({"benchmarks/report.py": text % ([32], 1.0123)})
    project.write({"benchmarks/report.py": text % ([8, 32], 3.0123)})
    found = verdicts(project.run("--max-rounds", 8, code=1))
    assert found == {"mm/bits=8/a/n=1": "new", "mm/bits=32/a/n=1": "regressed"}


def test_progress_does_not_show_a_warm_up_that_is_over(project, tmp_path):
    # The third run of the script is the first round's.
    pause = f"""    import os, tempfile, time
    tempfile.mkstemp(".run", dir="{tmp_path}")
    time.sleep(1.5 * (sum(name.endswith(".run") for name in os.listdir("{tmp_path}")) == 3))
"""
    project.commit({"benchmarks/report.py": SCRIPT + pause})
    progress = benchgate("run", "--max-rounds", 2, cwd=project.folder).stderr
    assert "warming up" not in progress[progress.index("Measuring") :]
