"""The driver for asv, and its result files, against the real harness."""

import subprocess

import pytest
from support.python import NEWEST, OLDEST, PYPROJECT, activate, initialised, package
from support.tools import benchgate, is_running, rows, validated, verdicts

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


def commit_benchmarks(project, text, config=CONFIG):
    suite = '[[suite]]\nname = "s"\nrun = "asv run --python=same --config asv/asv.conf.json"\n'
    files = {"asv/asv.conf.json": config, "asv/suite/__init__.py": "", "asv/suite/ops.py": text}
    project.commit({**files, "benchgate.toml": suite})


ISOLATED = """import os, threading, time

{top}
uses = []


def track_uses(n):
    uses.append(n)
    open(str(n), "w").close()
    return len(uses) + len(os.listdir())


track_uses.params = [1, 2]


def track_crash():
    os.abort()


class Cached:
    def setup_cache(self):
        with open("{log}", "a") as log:
            log.write("x")
        with open("table", "w") as table:
            table.write("abc")
        return len(b"x" * 500_000_000)

    def track_table(self, size):
        return os.path.getsize("table") + size

    def peakmem_little(self, size):
        pass


class Spoilt:
    def setup_cache(self):
        raise OSError("no data")

    def track_nothing(self):
        return 1
"""


@pytest.mark.parametrize(
    "top",
    ["", "threading.Thread(target=time.sleep, args=[600], daemon=True).start()"],
    ids=["forked", "started"],
)
def test_each_benchmark_and_each_setup_cache_has_a_process_of_its_own(project, monkeypatch, tmp_path, top):
    activate(NEWEST, monkeypatch)
    log = tmp_path / "caches"
    commit_benchmarks(project, ISOLATED.format(top=top, log=log))
    found = rows(project.run("--max-rounds", 2))
    assert [found[f"ops.track_uses({n})"]["current"] for n in (1, 2)] == [2, 2]
    assert found["ops.Cached.track_table"]["current"] == 500_000_003 and log.read_text() == "xx"
    assert found["ops.Cached.peakmem_little"]["current"] < 400e6
    assert found["ops.Spoilt.track_nothing"]["note"] == "its setup_cache failed: OSError: no data"
    assert found["ops.track_crash"]["note"] == "its process crashed (Aborted)"


HANGS = """import subprocess, time


def track_own_limit():
    subprocess.run("echo $$ >>{log}; exec sleep 600", shell=True)


def track_default_limit():
    time.sleep(600)


def track_later():
    return 1


track_own_limit.timeout, track_later.timeout = 0.6, 300
"""


def test_a_benchmark_is_ended_at_its_timeout(project, monkeypatch, tmp_path):
    activate(NEWEST, monkeypatch)
    config = CONFIG.replace('"version": 1,', '"version": 1, "default_benchmark_timeout": 0.2,')
    commit_benchmarks(project, HANGS.format(log=tmp_path / "sleepers"), config)
    found = rows(project.run("--max-rounds", 2))
    assert found["ops.track_own_limit"]["note"] == "it passed its timeout of 0.6 s"
    assert found["ops.track_default_limit"]["note"] == "it passed its timeout of 0.2 s"
    assert found["ops.track_later"]["verdict"] == "unchanged"
    assert not any(is_running(int(one)) for one in (tmp_path / "sleepers").read_text().split())
