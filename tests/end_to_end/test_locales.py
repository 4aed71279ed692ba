"""The real Google Benchmark, in a program that sets a global locale."""

import json
import os
import subprocess

import pytest
from support.tools import benchgate, output_of, rows

# $MARKS is the decimal mark, and then any for thousands.
LOCALE = """#include <cstdlib>
#include <locale>
struct Marks : std::numpunct<char> {
  std::string marks = std::getenv("MARKS");
  char do_decimal_point() const override { return marks[0]; }
  char do_thousands_sep() const override { return marks[1]; }
  std::string do_grouping() const override { return marks[1] ? "\\3" : ""; }
};
const auto before = std::locale::global(std::locale(std::locale::classic(), new Marks));
"""

GOOGLE = """#include <benchmark/benchmark.h>
void sort(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(std::atoi(std::getenv("NS")) * 1.0001e-9);
  state.counters["bytes"] = 1234.5;
}
BENCHMARK(sort)->UseManualTime()->Iterations(1000);
BENCHMARK_MAIN();
"""

MARKS = [",", ",.", ".,", ", ", ".'"]


@pytest.fixture(scope="module")
def google(tmp_path_factory):
    folder = tmp_path_factory.mktemp("google")
    (folder / "bench.cpp").write_text(LOCALE + GOOGLE)
    subprocess.run(["c++", "bench.cpp", "-o", "bench", "-lbenchmark", "-pthread"], cwd=folder, check=True)
    return folder / "bench"


@pytest.mark.parametrize("marks", MARKS)
def test_google_benchmarks_json_keeps_its_values(google, marks, monkeypatch):
    monkeypatch.setenv("MARKS", marks)
    report = output_of("ab", f"NS=1250 {google}", f"NS=12500 {google}", code=1)
    (row,) = rows(report).values()
    assert (row["previous"], row["current"]) == pytest.approx((1250.125, 12501.25))
    subprocess.run([google, "--benchmark_out=out.json"], env={**os.environ, "NS": "1"}, check=True)
    (row,) = json.loads(benchgate("convert", "out.json", "--metric", "bytes").stdout)["benchmarks"]
    assert row["value"] == 1234.5
