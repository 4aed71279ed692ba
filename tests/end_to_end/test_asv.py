"""The driver for asv, and its result files, against the real harness."""

import subprocess

import pytest
from support.python import NEWEST, OLDEST, PYPROJECT, activate, initialised, package
from support.tools import benchgate, rows, validated, verdicts

CONFIG = """{
  // asv allows comments.
  "version": 1, "project": "kernels", "repo": "..", "branches": ["main"], "benchmark_dir": "suite",
  "environment_type": "existing",
}
"""
SUITE = """import kernels


class Speed:
    params = [["copy", "reverse", "absent"], [1]]
    param_names = ["kernel", "n"]
    timer = staticmethod(kernels.clock)

    def setup_cache(self):
        return {"copy", "reverse"}

    def setup(self, known, kernel, n):
        assert not hasattr(self, "kernel") or self.kernel == kernel
        if kernel not in known:
            raise NotImplementedError
        self.kernel = kernel

    def time_work(self, known, kernel, n):
        kernels.work(kernel)


def track_kernels():
    return len(kernels.MICROSECONDS)


def peakmem_buffer():
    return b"x" * 10**8


def time_broken():
    raise ValueError("no device")
"""
WORK = "speed.Speed.time_work('{}', 1)".format


@pytest.fixture(params=[NEWEST, OLDEST], ids=["newest", "oldest"])
def suite(request, project, monkeypatch):
    activate(request.param, monkeypatch)
    files = {"asv/asv.conf.json": CONFIG, "asv/suite/__init__.py": "", "asv/suite/speed.py": SUITE}
    files["asv/suite/other.py"] = "def time_nothing():\n    pass\n"
    initialised(
        project,
        {
            **package(folder=""),
            **files,
            "pyproject.toml": PYPROJECT + '[tool.setuptools]\npackages = ["kernels"]\n',
        },
        editable=True,
    )
    return project


def test_init_and_run_find_a_slowdown_behind_an_editable_install(suite):
    suite.write({**package(reverse=600, folder=""), "asv/suite/other.py": "import absent"})
    report = suite.run("--max-rounds", 8, "--threshold", "10%", code=1)
    assert verdicts(report) == {
        WORK("copy"): "unchanged",
        WORK("reverse"): "regressed",
        WORK("absent"): "skipped",
        "speed.track_kernels": "unchanged",
        "speed.peakmem_buffer": "unchanged",
        "speed.time_broken": "failed",
        "other.time_nothing": "failed",
    }
    found = rows(report)
    assert (
        found["speed.time_broken"]["note"] == "ValueError: no device"
        and "absent" in found["other.time_nothing"]["note"]
    )
    assert (
        found[WORK("copy")]["axes"] == {"kernel": "'copy'", "n": "1"}
        and found["speed.peakmem_buffer"]["current"] > 1e8
    )


def test_what_asv_itself_saves_has_the_same_names(suite):
    folder = suite.folder / "asv"
    subprocess.run(["asv", "machine", "--yes"], cwd=folder, check=True, capture_output=True)
    subprocess.run(
        ["asv", "run", "--python=same", "--quick", "--set-commit-hash", suite.base],
        cwd=folder,
        capture_output=True,
    )
    (file,) = folder.glob(f"results/*/{suite.base[:8]}*.json")
    found = {row["name"]: row for row in validated(benchgate("convert", file).stdout)["benchmarks"]}
    assert {name: (row["status"], row["unit"]) for name, row in found.items() if "other" not in name} == {
        WORK("copy"): ("ok", "ns"),
        WORK("reverse"): ("ok", "ns"),
        WORK("absent"): ("skipped", "ns"),
        "speed.track_kernels": ("ok", ""),
        "speed.peakmem_buffer": ("ok", "bytes"),
        "speed.time_broken": ("failed", "ns"),
    }
    assert found[WORK("copy")]["value"] >= 300e3
