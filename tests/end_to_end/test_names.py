"""A row keeps one name on both sides and in every round, whatever its harness prints."""

import subprocess
from pathlib import Path

import pytest
from support.go import go_files
from support.python import NEWEST, activate, package
from support.tools import output_of, rows, verdicts


def judged(project, files, run, slower):
    project.commit({**files, "benchgate.toml": f"[[suite]]\nname = 's'\nrun = '''{run}'''\nmax_rounds = 8\n"})
    project.write(slower)
    report = project.run(code=1)
    assert report["notes"] == [], "narrowed rounds found every row"
    return report


PYTEST = """import kernels, pytest


class Kernel:
    def __init__(self, name):
        self.name = name


def label(value):
    return repr(value) if isinstance(value, Kernel) else value


@pytest.mark.benchmark(timer=kernels.clock)
@pytest.mark.parametrize("case", [Kernel("copy"), Kernel("reverse"), __file__ + ".reverse"], ids=label)
def test_a(benchmark, case):
    benchmark(kernels.work, getattr(case, "name", "reverse"))


@pytest.mark.benchmark(timer=kernels.clock)
@pytest.mark.parametrize("text", [f"{'x' * 4000} {name} {'x' * 4000}" for name in ("copy", "reverse")])
def test_b(benchmark, text):
    benchmark(kernels.work, text.split()[1])
"""


def test_pytest_ids_with_an_address_a_path_or_a_long_text(project, monkeypatch):
    activate(NEWEST, monkeypatch)
    files = {**package(folder=""), "test_x.py": PYTEST}
    report = judged(project, files, "python3 -m pytest", package(600, folder=""))
    found = verdicts(report)
    long = {name: found.pop(name) for name in list(found) if "test_b" in name}
    assert found == {
        "test_x.py::test_a[<test_x.Kernel object at 0x…>]": "unchanged",
        "test_x.py::test_a[<test_x.Kernel object at 0x…>] #2": "regressed",
        "test_x.py::test_a[test_x.py.reverse]": "regressed",
    }
    assert sorted(long.values()) == ["regressed", "unchanged"] and max(map(len, long)) < 200
    assert rows(report)["test_x.py::test_a[test_x.py.reverse]"]["axes"] == {"case": "test_x.py.reverse"}
    assert set(output_of("list", cwd=project.folder)["suites"][0]["benchmarks"]) == set(rows(report))


GO = """func BenchmarkRead(b *testing.B) {
    folder, _ := os.Getwd()
    b.Run(folder+"/input", func(b *testing.B) { took(b, b.N*pick(1013, 2027)) })
    for _, cost := range []int{5000, pick(9000, 12000)} {
        place, cost := make([]byte, 1+os.Getpid()%30000), cost
        defer fmt.Sprint(place)
        b.Run(fmt.Sprintf("%p", &place[len(place)-1]), func(b *testing.B) { took(b, b.N*cost) })
    }
    b.Run("0x100000", func(b *testing.B) { took(b, b.N*1000) })
}
"""


def test_go_names_with_a_pointer_or_a_path(project):
    files = go_files(GO)
    files["demo_test.go"] = files["demo_test.go"].replace('"os";', '"fmt"; "os";')
    assert verdicts(judged(project, files, "go test -vet=off -bench .", {"slow": ""})) == {
        "BenchmarkRead/input": "regressed",
        "BenchmarkRead/0x…": "unchanged",
        "BenchmarkRead/0x… #2": "regressed",
        "BenchmarkRead/0x100000": "unchanged",
    }


GOOGLE = r"""#include <benchmark/benchmark.h>
#include <filesystem>
#include <sstream>
void add(const std::string& name, double microseconds) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    for (auto _ : state) state.SetIterationTime(1.000123e-6 * microseconds);
  })->UseManualTime();
}
int main(int argc, char** argv) {
  const int factor = std::filesystem::exists("slow") ? 2 : 1;
  for (int cost : {1000, 3000, 5000 * factor, 20000}) add("copy", cost);
  for (int cost : {1000, 3000 * factor, 9000}) {
    std::ostringstream name;
    name << "fill/" << new int;
    add(name.str(), cost);
  }
  add(std::filesystem::current_path() / "input", 1000 * factor);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
"""


@pytest.fixture(scope="module")
def google_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("google")
    (folder / "bench.cpp").write_text(GOOGLE)
    subprocess.run(["c++", "-std=c++17", "bench.cpp", "-lbenchmark", "-pthread"], cwd=folder, check=True)
    return Path(folder, "a.out")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "--benchmark_out={out} --benchmark_out_format=csv",
        "--benchmark_enable_random_interleaving=true >{out}",
    ],
    ids=["json", "csv", "console"],
)
def test_google_namesakes_addresses_and_paths(project, google_program, arguments):
    found = verdicts(judged(project, {}, f"{google_program} {arguments}", {"slow": ""}))
    assert len(found) == 8 and {name for name in found if found[name] != "unchanged"} == {
        "copy/manual_time #3",
        "fill/0x…/manual_time #2",
        "input/manual_time",
    }
