"""benchgate's ratios agree with those of each harness at its own settings, whatever kind the slowdown is.

Every clock is scripted. The file `slow` plants the slowdowns.
"""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.criterion import REGISTRY, criterion_project
from support.go import go_files
from support.python import NEWEST, activate
from support.tools import benchgate, need, rows

KINDS = ["same", "every_call", "one_in_ten", "flush"]
# A call takes about 1 ms. The flush takes 300 ms, and comes every 300 calls.
COSTS = """import os
SLOW = os.path.exists(os.path.join(os.path.dirname(__file__), "slow"))
now, calls = 0.0, {}


def clock():
    global now
    now += 1e-9
    return now


def work(kind):
    global now
    count = calls[kind] = calls.get(kind, 0) + 1
    extra = {"every_call": 0.5, "one_in_ten": 20 * (count % 10 == 0), "flush": 300 * (count % 300 == 0)}
    now += 1.000123e-3 * (1 + SLOW * extra.get(kind, 0))
"""
PYTEST = f"""import costs, pytest


@pytest.mark.benchmark(timer=costs.clock)
@pytest.mark.parametrize("kind", {KINDS})
def test_work(benchmark, kind):
    benchmark(costs.work, kind)
"""
ASV = f"""from . import costs


def time_work(kind):
    costs.work(kind)


time_work.params, time_work.timer = {KINDS}, costs.clock
"""
TIMEIT = f"""import costs, timeit

for kind in {KINDS}:
    print(kind, timeit.timeit(lambda: costs.work(kind), number=3000, timer=costs.clock))
"""
GO = """func BenchmarkWork(b *testing.B) {
    b.Run("same", func(b *testing.B) { took(b, b.N*1e6) })
    b.Run("every_call", func(b *testing.B) { took(b, b.N*pick(1e6, 15e5)) })
    b.Run("one_in_ten", func(b *testing.B) { took(b, b.N*1e6+b.N/10*pick(0, 20e6)) })
    b.Run("flush", func(b *testing.B) { took(b, b.N*1e6+b.N/300*pick(0, 300e6)) })
    b.Run("behind_set_up", func(b *testing.B) { took(b, 30e6+b.N*pick(1000, 10000)) })
    b.Run("behind_long_set_up", func(b *testing.B) { took(b, 600e6+b.N*pick(1000, 10000)) })
    b.Run("only_set_up", func(b *testing.B) { took(b, pick(12e6, 16e6)+b.N*1000) })
}
"""
GOOGLE = r"""#include <benchmark/benchmark.h>
#include <fstream>
void add(const char* kind, long period, double extra) {
  const bool slow = std::ifstream("slow").good();
  benchmark::RegisterBenchmark(kind, [=](benchmark::State& state) {
    long count = 0;
    for (auto _ : state)
      state.SetIterationTime(1.000123e-3 * (1 + (slow && ++count % period == 0 ? extra : 0)));
  })->UseManualTime();
}
int main(int argc, char** argv) {
  add("same", 1, 0);
  add("every_call", 1, 0.5);
  add("one_in_ten", 10, 20);
  add("flush", 300, 300);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
"""
CATCH2 = r"""#include <fstream>
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
long now = 0;
extern "C" int clock_gettime(clockid_t, timespec* time) noexcept {
  now += 907;
  *time = {now / 1000000000, now % 1000000000};
  return 0;
}
void measure(const char* kind, long period, long extra) {
  const bool slow = std::ifstream("slow").good();
  long count = 0;
  BENCHMARK(kind) { now += 1000123 + (slow && ++count % period == 0 ? extra : 0); };
}
TEST_CASE("a") { measure("same", 1, 0); }
TEST_CASE("b") { measure("every_call", 1, 500000); }
TEST_CASE("c") { measure("one_in_ten", 10, 20000000); }
TEST_CASE("d") { measure("flush", 50, 50000000); }
"""
# Criterion plans its samples by the real clock, so the calls take as long as they say.
CRITERION = """use criterion::*;
use std::time::Duration;
fn all(c: &mut Criterion) {
    let slow = std::path::Path::new("slow").exists();
    for (kind, period, extra) in [("same", 1, 0), ("every_call", 1, 50), ("one_in_ten", 10, 2000)] {
        let mut made = 0;
        c.bench_function(kind, |b| b.iter_custom(|count| {
            let dear = if slow { (made + count) / period - made / period } else { 0 };
            made += count;
            let time = Duration::from_nanos(100_123 * count + 1000 * extra * dear);
            std::thread::sleep(time);
            time
        }));
    }
}
criterion_group!(benches, all);
criterion_main!(benches);
"""


def shell(project, command):
    return subprocess.run(
        command, shell=True, cwd=project.folder, check=True, capture_output=True, text=True
    ).stdout


def both_ratios(project, files, run, own_times, keys="", window=0.5):
    """benchgate's rows and the harness's own ratios, by kind."""
    project.commit(
        {**files, "benchgate.toml": f'[[suite]]\nname = "s"\nrun = "{run}"\nmax_rounds = 8\n{keys}'}
    )
    before = own_times()
    project.write({"slow": ""})
    own = {kind: time / before[kind] for kind, time in own_times().items()}
    report = project.run(code=1)
    assert report["harnesses"]["s"].get("window_seconds") == window and report["notes"] == []
    found = {
        kind: row for name, row in rows(report).items() for kind in own if re.search(rf"\b{kind}\b", name)
    }
    return found, own


def assert_agreement(found, own):
    # Whether a last dear call falls inside a sample moves the ratio by as much.
    tolerances = {kind: 0.2 if kind in ("flush", "one_in_ten") else 0.1 for kind in own}
    assert {kind: row["ratio"] for kind, row in found.items()} == {
        kind: pytest.approx(ratio, rel=tolerances[kind]) for kind, ratio in own.items()
    }
    assert {kind: row["verdict"] for kind, row in found.items()} == {
        kind: "regressed" if ratio > 1.02 else "unchanged" for kind, ratio in own.items()
    }


@pytest.mark.parametrize("figure", ["mean", "ops"])
def test_pytest_benchmark(project, monkeypatch, tmp_path, figure):
    activate(NEWEST, monkeypatch)

    def own_times():
        shell(project, f"python3 -B -m pytest -p no:cacheprovider --benchmark-json={tmp_path}/own.json")
        saved = json.loads((tmp_path / "own.json").read_text())
        return {one["param"]: one["stats"]["mean"] for one in saved["benchmarks"]}

    files = {"costs.py": COSTS, "test_work.py": PYTEST}
    keys = 'metrics = ["value"]' if figure == "ops" else ""
    found, own = both_ratios(project, files, "python3 -m pytest", own_times, keys)
    for row in found.values() if figure == "ops" else ():
        row["ratio"] = 1 / row["ratio"]
    assert own["flush"] > 1.5
    assert_agreement(found, own)


def test_asv(project, monkeypatch):
    activate(NEWEST, monkeypatch)
    config = (
        '{"version": 1, "project": "p", "repo": ".", "branches": ["main"], "environment_type": "existing"}'
    )
    files = {"asv.conf.json": config, "benchmarks/__init__.py": "", "benchmarks/ops.py": ASV}
    files["benchmarks/costs.py"] = COSTS.replace('"slow"', '"../slow"')

    def own_times():
        shell(project, "asv machine --yes; asv run --python=same --set-commit-hash $(git rev-parse HEAD)")
        (file,) = project.folder.glob("results/*/*existing*.json")
        times = json.loads(file.read_text())["results"]["ops.time_work"][0]
        shell(project, "git clean -fdx results benchmarks")
        return dict(zip(KINDS, times))

    found, own = both_ratios(project, files, "asv run --python=same", own_times)
    # asv shows the median of its samples, which leaves out a flush. The calls still take twice as long.
    assert_agreement(found, own | {"flush": 2})


def test_timeit(project, monkeypatch):
    activate(NEWEST, monkeypatch)

    def own_times():
        return {
            kind: float(time)
            for kind, time in map(str.split, shell(project, "python3 -B bench.py").splitlines())
        }

    files = {"costs.py": COSTS, "bench.py": TIMEIT}
    assert_agreement(*both_ratios(project, files, "python3 bench.py", own_times, 'tool = "timers"'))


def test_go(project, tmp_path):
    files = go_files(GO)
    project.write(files)
    shell(project, f"go test -c -o {tmp_path}/bench")
    run = f"{tmp_path}/bench -test.bench ."

    def own_times():
        printed = re.findall(r"Work/([a-z_]+)\S*\s+\d+\s+([\d.]+) ns/op", shell(project, run))
        return {kind: float(time) for kind, time in printed}

    found, own = both_ratios(project, files, run, own_times)
    assert own["behind_set_up"] > 5 and own["behind_long_set_up"] > 5 and own["only_set_up"] < 1.02
    assert_agreement(found, own)
    assert found["behind_set_up"]["reason"] == "short_samples_mislead" and "reason" not in found["every_call"]


def test_google_benchmark(project, tmp_path):
    Path("bench.cpp").write_text(GOOGLE)
    subprocess.run(["c++", "bench.cpp", "-o", "bench", "-lbenchmark", "-pthread"], check=True)

    def own_times():
        saved = json.loads(shell(project, f"{tmp_path}/bench --benchmark_format=json"))
        return {one["name"].split("/")[0]: one["real_time"] for one in saved["benchmarks"]}

    found, own = both_ratios(project, {}, f"{tmp_path}/bench", own_times)
    assert own["flush"] > 1.5
    assert_agreement(found, own)
    assert "checked in windows of 0.5 s" in " ".join(benchgate("run", cwd=project.folder).stdout.split())


def test_catch2(project, tmp_path):
    need(Path("/usr/include/catch2/catch.hpp").exists(), "there is no Catch2 2")
    Path("bench.cpp").write_text(CATCH2)
    subprocess.run(["c++", "bench.cpp", "-o", "bench"], check=True)

    def own_times():
        found = ElementTree.fromstring(shell(project, f"{tmp_path}/bench -r xml")).iter("BenchmarkResults")
        return {one.get("name"): float(one.find("mean").get("value")) for one in found}

    found, own = both_ratios(project, {}, f"{tmp_path}/bench", own_times)
    assert own["flush"] > 1.5
    assert_agreement(found, own)


def test_criterion(project, monkeypatch):
    files, bench = criterion_project(monkeypatch, {"kinds": CRITERION})

    def own_times():
        printed = shell(project, f"{bench} kinds -- --noplot --output-format bencher")
        found = re.findall(r"test (\w+) \.\.\. bench: +([\d,]+) ns", printed)
        return {kind: float(time.replace(",", "")) for kind, time in found}

    keys = f'build = "{bench} kinds --no-run"'
    # Before 0.4, even its short samples take a second, so they need no window.
    window = None if list(REGISTRY.glob("criterion-0.3*")) else 0.5
    found, own = both_ratios(project, files, f"{bench} kinds", own_times, keys, window)
    assert own["one_in_ten"] > 2.5
    assert_agreement(found, own)
