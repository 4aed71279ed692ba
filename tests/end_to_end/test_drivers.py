"""Each driver against its real harness."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support.criterion import criterion_project
from support.go import go_files
from support.tools import benchgate, need, output_of, rows, verdicts


def suite(run, **keys):
    keys = {"name": "s", "run": run, **keys}
    return "[[suite]]\n" + "".join(f"{key} = '''{value}'''\n" for key, value in keys.items())


def listed(project):
    (only,) = output_of("list", cwd=project.folder, code=0)["suites"]
    assert only["can_narrow"]
    return only


def rounds(report):
    return {name: len([x for x in row["samples"]["current"] if x]) for name, row in rows(report).items()}


GO = """package %s
import "testing"
func report(time float64) func(*testing.B) {
    return func(b *testing.B) {
        for i := 0; i < b.N; i++ {}
        b.ReportMetric(time, "ns/op")
    }
}
func BenchmarkSum(b *testing.B) { report(1001)(b) }
func BenchmarkSort(b *testing.B) {
    b.Run("size=(1|2)/é", report(%d))
    b.Run("size=(1|2)/è", report(1001))
}
"""


@pytest.fixture
def go_project(project):
    need(shutil.which("go"), "there is no go on PATH")
    files = {"go.mod": "module demo\ngo 1.18\n", **{f"{n}/x_test.go": GO % (n, 1001) for n in "ab"}}
    project.commit({"benchgate.toml": suite("go test -run '^$' -bench . ./... | tee -a log"), **files})
    project.write({"b/x_test.go": GO % ("b", 1201)})
    return project


def test_go_test_narrows_to_one_sub_benchmark_which_keeps_its_name(go_project):
    slower = "BenchmarkSort/size=(1|2)/é (demo/b)"
    assert slower in listed(go_project)["benchmarks"]
    report = go_project.run(code=1)
    assert report["harnesses"]["s"] == {"tool": "go", "flags": ["-benchtime=10ms"], "window_seconds": 0.5}
    assert verdicts(report).pop(slower) == "regressed" and report["summary"]["unchanged"] == 5
    assert not report["notes"] and rounds(report)[slower] == 8
    logs = [log.read_text().split("pkg: demo/a") for log in Path("home").rglob("source/log")]
    counts = {tuple(run.count("ns/op") for run in runs[-2:]) for runs in logs}
    assert counts == {
        (2, 6)
    }, "the last short round ran it alone in both packages, and all had a longer window"


def test_a_compiled_go_test_keeps_the_users_time(go_project):
    subprocess.run(
        ["go", "test", "-c", "-o", Path("bench").resolve(), "./a"], cwd=go_project.folder, check=True
    )
    assert output_of("ab", *["./bench -test.bench Sum"] * 2, code=0)["sampling"] == {"": "short"}
    own = output_of("ab", *["./bench -test.bench Sum -test.benchtime 3x"] * 2, code=0)
    assert own["harnesses"][""] == {"tool": "go", "flags": []}


PANICS = """func BenchmarkFatal(b *testing.B) { b.Fatal("no device") }
func BenchmarkGrow(b *testing.B) { if %s { %s }; took(b, b.N*1000) }
func BenchmarkSort(b *testing.B) { b.Run("keys", func(b *testing.B) { took(b, b.N*pick(1013, 2027)) }) }
"""


@pytest.mark.parametrize(
    "when, how, options",
    [
        ("slow && b.N > 1", 'panic("full")', ""),
        # This is what Go prints when its main goroutine outruns a panic.
        ("slow && b.N > 1", "neverReturn()", ""),
        ("slow", "os.Exit(1)", "| tee log"),
        ("slow", 'panic("full")', "-json"),
        ("true", 'panic("full")', ""),
    ],
    ids=["while it is timed", "in a race", "before its name is printed", "as events", "on both sides"],
)
def test_a_go_benchmark_that_ends_its_process_hides_no_later_one(project, when, how, options):
    config = suite(f"go test -vet=off -bench . {options}")
    project.commit({"benchgate.toml": config, **go_files(PANICS % (when, how))})
    project.write({"slow": ""})
    report = project.run("--max-rounds", 4, code=1)
    # A benchmark that has never printed its name can have no row.
    culprit = {} if when == "true" else {"BenchmarkGrow": "failed"}
    assert verdicts(report) == {"BenchmarkFatal": "failed", "BenchmarkSort/keys": "regressed", **culprit}
    assert report["problems"]


def test_list_shows_why_a_harness_failed(project):
    project.commit(
        {"benchgate.toml": suite("go test -bench ."), **go_files("func BenchmarkA(*testing.B) { absent() }")}
    )
    done = benchgate("list", cwd=project.folder)
    assert done.returncode == 3 and "could not be listed" in done.stdout and "absent" in done.stdout
    project.commit({"benchgate.toml": suite("./no-such-program")})
    assert "no-such-program" in output_of("list", cwd=project.folder, code=3)["suites"][0]["problem"]["log"]


CRITERION = """use criterion::*;
use std::time::Duration;
fn all(c: &mut Criterion) {
    for (name, factor) in [("keep [same]", 1), ("keep (slower)", %d), ("other", 1)] {
        c.bench_function(name, |b| b.iter_custom(|count| {
            std::thread::sleep(Duration::from_millis(count));
            Duration::from_micros(1001 * factor * count)
        }));
    }
}
criterion_group!(benches, all);
criterion_main!(benches);
"""


def test_criterion_narrows_within_the_users_filter(project, monkeypatch):
    files, bench = criterion_project(monkeypatch, {"old": CRITERION % 1, "new": CRITERION % 2})
    files["side"], bench = "old", f"{bench} $(cat side)"
    project.commit({"benchgate.toml": suite(bench + " keep", build=bench + " --no-run"), **files})
    project.write({"side": "new"})
    assert listed(project)["benchmarks"] == ["keep [same]", "keep (slower)"]
    report = project.run("--max-rounds", 5, code=1)
    assert verdicts(report) == {"keep [same]": "unchanged", "keep (slower)": "regressed"}
    assert report["sampling"] == {"s": "short"} and not report["notes"]
    assert rounds(report) == {"keep [same]": 4, "keep (slower)": 5}


CATCH2 = r"""#include <cstdio>
#include <cstdlib>
#include <fstream>
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
// Catch2 reads this clock, since a real one shows whatever else the machine is doing.
long now = 0;
extern "C" int clock_gettime(clockid_t, timespec* time) noexcept {
  now += 1013;
  *time = {now / 1000000000, now % 1000000000};
  return 0;
}
void nap(int microseconds) { now += 1001L * microseconds; }
TEST_CASE("-sort, [odd] \"name\" *", "[!benchmark]") {
  std::puts("prints <anything>");
  REQUIRE(std::getenv("BREAK") == nullptr);
  BENCHMARK("small") { nap(std::atoi(std::getenv("NAP"))); };
}
TEST_CASE("scan", "[!benchmark]") {
  std::ofstream("scans", std::ios::app) << "x";
  BENCHMARK("small") { nap(1000); };
}
"""


def test_catch2_narrows_by_test_case_and_shows_a_failed_assertion(project):
    need(Path("/usr/include/catch2/catch.hpp").exists(), "there is no Catch2 2")
    Path("bench.cpp").write_text(CATCH2)
    subprocess.run(["c++", "bench.cpp", "-o", "bench"], check=True)
    odd = 'small (-sort, [odd] "name" *)'
    sides = [f"NAP={nap} ./bench '[!benchmark]'" for nap in (500, 600)]
    report = output_of("ab", *sides, "--filter", "*odd*", code=1)
    assert verdicts(report) == {odd: "regressed"} and report["sampling"] == {"": "short"}
    assert not report["notes"] and Path("scans").read_text() == "xx", "it ran only to be listed"
    broken = output_of("ab", sides[0], "BREAK=1 " + sides[0], code=1)
    assert 'failed: std::getenv("BREAK")' in broken["problems"][0]["log"]
