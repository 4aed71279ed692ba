"""benchgate init, on small projects that their real tools then build and run."""

import shutil
import signal
import subprocess
import tomllib
from pathlib import Path

import pytest
from support.tools import BIN, RUSTUP_HOME, Project, benchgate, is_running, need, stalled_process

CMAKE = "cmake_minimum_required(VERSION 3.22)\nproject(demo CXX)\n"
GOOGLE = """#include <benchmark/benchmark.h>
void spin(benchmark::State& state) { for (auto _ : state) benchmark::ClobberMemory(); }
BENCHMARK(spin);
"""


@pytest.fixture
def bare(project):
    project.git("rm", "benchgate.toml")
    project.commit({})
    return project


def init(project, *args):
    done = benchgate("init", *args, cwd=project.folder)
    assert done.returncode == 0, done.stderr
    assert project.git("status", "--porcelain", "--ignored") == "?? benchgate.toml"
    return tomllib.loads((project.folder / "benchgate.toml").read_text())["suite"]


def measured(project):
    report = project.run("--max-rounds", 2)
    assert not report["problems"]
    return {(row["suite"], row["name"]) for row in report["benchmarks"] if row["ratio"]}


def test_google_benchmark_programs_behind_an_option(bare):
    loop = """find_package(benchmark REQUIRED)
foreach(name scan sort)
  add_executable(${name} spin.cpp)
  target_link_libraries(${name} benchmark::benchmark_main)
endforeach()
add_executable(tool spin.cpp)
"""
    top = 'option(DEMO_BENCHMARKS "" OFF)\nif(DEMO_BENCHMARKS)\nadd_subdirectory("my bench")\nendif()'
    bare.commit(
        {
            "cpp/CMakeLists.txt": CMAKE + top,
            "cpp/my bench/CMakeLists.txt": loop,
            "cpp/my bench/spin.cpp": GOOGLE,
        }
    )
    (suite,) = init(bare)
    assert suite["each"] == ["scan", "sort"]
    assert measured(bare) == {("scan", "spin"), ("sort", "spin")}


def test_nvbench_programs_but_not_the_librarys_own(bare):
    library = """project(NVBench CXX)
add_library(nvbench SHARED ../empty.cpp)
add_library(nvbench::main ALIAS nvbench)
add_executable(nvbench-ctl ../empty.cpp)
target_link_libraries(nvbench-ctl nvbench)
"""
    top = """add_subdirectory(nvbench)
if(NOT WANTED)
  message(FATAL_ERROR "set WANTED")
endif()
add_executable(demo.bench empty.cpp)
set_target_properties(demo.bench PROPERTIES OUTPUT_NAME sweep RUNTIME_OUTPUT_DIRECTORY bin)
target_link_libraries(demo.bench nvbench::main)
"""
    bare.commit({"CMakeLists.txt": CMAKE + top, "nvbench/CMakeLists.txt": library, "empty.cpp": ""})
    done = benchgate("init", cwd=bare.folder)
    assert done.returncode == 2 and "set WANTED" in done.stderr and "init -D" in done.stderr
    (suite,) = init(bare, "-DWANTED=yes please")
    assert (suite["name"], suite["tool"], suite["run"]) == (
        "demo.bench",
        "nvbench",
        "build-benchgate/bin/sweep",
    )
    assert suite["prepare"].endswith(" '-DWANTED=yes please'")


def test_a_project_of_benchmarks_below_one_that_cannot_be_configured(bare):
    program = (
        "find_package(benchmark)\nadd_executable({0} {1})\ntarget_link_libraries({0} benchmark::benchmark)\n"
    )
    own = 'file(WRITE ${PROJECT_SOURCE_DIR}/generated.h "")\nadd_subdirectory(third_party/z)\n'
    bare.commit(
        {
            "CMakeLists.txt": CMAKE + "find_package(Missing REQUIRED)",
            "perf/CMakeLists.txt": CMAKE + own + program.format("ours", "spin.cpp"),
            "perf/third_party/z/CMakeLists.txt": 'option(Z_BENCHMARKS "" OFF)\n'
            + program.format("theirs", "../../spin.cpp"),
            "perf/spin.cpp": GOOGLE,
        }
    )
    (suite,) = init(bare, "-D", "DATA=../data")
    assert suite["name"] == "ours" and "Z_BENCHMARKS" not in suite["prepare"]
    assert suite["prepare"].endswith(f"-DDATA={bare.folder.parent}/data")


def test_go(bare):
    need(shutil.which("go"), "there is no go on PATH")
    test = 'package sum\nimport "testing"\nfunc BenchmarkSum(b *testing.B) { for i := 0; i < b.N; i++ {} }\n'
    bare.commit(
        {
            "go.mod": "module example.com/demo\ngo 1.18\n",
            "sum/sum_test.go": test,
            "gpu/gpu_test.go": "//go:build cuda\n\n" + test,
        }
    )
    init(bare)
    assert measured(bare) == {("go", "BenchmarkSum")}


def test_cargo(bare, monkeypatch):
    need(shutil.which("cargo"), "there is no cargo on PATH")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")  # For #[bench] without a nightly compiler.
    bench = """#![feature(test)]
extern crate test;
#[bench] fn sum(b: &mut test::Bencher) { b.iter(|| (0..500u64).map(test::black_box).sum::<u64>()) }
"""
    manifest = '[package]\nname = "demo"\nversion = "0.1.0"\n[features]\ngpu = []\n'
    manifest += '[[bench]]\nname = "sums"\nrequired-features = ["gpu"]\n'
    bare.commit(
        {
            "a/Cargo.toml": manifest,
            "a/src/lib.rs": "// No criterion::here.",
            "a/benches/sums.rs": bench,
            "b/Cargo.toml": '[package]\nname = "other"\nversion = "0.1.0"\n',
            "b/src/lib.rs": bench,
        }
    )
    init(bare)
    assert measured(bare) == {("sums", "sum"), ("other", "sum")}


@pytest.mark.parametrize(
    "files, prepare, run",
    [
        (
            {"benchmark/benchmarks.jl": "const SUITE = BenchmarkGroup()"},
            'Pkg.add("BenchmarkTools")',
            "--project=build-benchgate benchmark/benchmarks.jl",
        ),
        (
            {
                "perf/runbenchmarks.jl": 'BenchmarkTools.save("out.json", median(results))',
                "perf/Project.toml": "",
            },
            "Pkg.instantiate()",
            "--project=perf perf/runbenchmarks.jl",
        ),
    ],
)
def test_julias_two_conventions(bare, files, prepare, run):
    bare.commit({"Project.toml": 'name = "Demo"\nuuid = "0"\n', **files})
    (suite,) = init(bare)
    assert prepare in suite["prepare"] and run in suite["run"] and suite["tool"] == "julia"
    assert all(suite[key].startswith("JULIA_DEPOT_PATH={cache}/julia:") for key in ("prepare", "run"))


def test_programs_whose_harness_is_only_a_header(bare):
    catch2 = 'TEST_CASE("plain") {}\nTEST_CASE("sort", "[!benchmark]") {\n  BENCHMARK("a") { return 1; };\n}'
    sources = {
        "sorts.cpp": catch2,
        "unit.cpp": 'TEST_CASE("plain") {}',
        "scan.cpp": "int main(int n, char** words) { primbench::executor executor(n, words); }",
    }
    targets = "".join(f"add_executable({Path(name).stem} {name})\n" for name in sources)
    bare.commit({"CMakeLists.txt": CMAKE + targets, **sources})
    assert {suite["tool"]: suite["run"] for suite in init(bare)} == {
        "catch2": "build-benchgate/sorts '[!benchmark]'",
        "primbench": "build-benchgate/scan",
    }


@pytest.mark.parametrize("obstacle", ["", 'message(FATAL_ERROR "the real obstacle")'])
def test_a_part_of_a_large_project_is_switched_on_and_never_configured_alone(bare, obstacle):
    top = """option(BIG_ENABLE_SORT "" OFF)
option(BIG_ENABLE_BENCHMARKS "" OFF)
function(only_the_top_has_this)
endfunction()
add_subdirectory(sort)
"""
    part = f"""project(sort CXX)
only_the_top_has_this()
if(BIG_ENABLE_SORT AND BIG_ENABLE_BENCHMARKS)
  {obstacle}
  find_package(benchmark REQUIRED)
  add_executable(radix bench/spin.cpp)
  target_link_libraries(radix benchmark::benchmark_main)
endif()
"""
    bare.commit({"CMakeLists.txt": CMAKE + top, "sort/CMakeLists.txt": part, "sort/bench/spin.cpp": GOOGLE})
    if obstacle:
        complaint = benchgate("init", cwd=bare.folder).stderr
        assert "the real obstacle" in complaint and "only_the_top" not in complaint
    else:
        assert "-DBIG_ENABLE_SORT=ON" in init(bare)[0]["prepare"]


def test_a_traced_program_is_built_as_benchmarks_are(bare, monkeypatch):
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja Multi-Config")
    cmake = CMAKE + "# include(CPM.cmake)\nadd_executable(demo demo.cpp)\n"
    bare.commit({"CMakeLists.txt": cmake, "demo.cpp": "int main() {}\n"})
    (suite,) = init(bare, "--trace", "build-benchgate/demo")
    assert "-DCPM_SOURCE_CACHE={cache}" in suite["prepare"]
    commands = " && ".join(suite[key] for key in ("prepare", "build", "run"))
    subprocess.run(commands, shell=True, cwd=bare.folder, check=True)


def test_a_file_is_never_overwritten(project):
    project.write({"benchmark/benchmarks.jl": "SUITE = BenchmarkGroup()"})
    done = benchgate("init", cwd=project.folder / "benchmark")
    assert done.returncode == 2 and "exists already" in done.stderr
    assert "[[suite]]" in benchgate("init", "--print", cwd=project.folder).stdout
    assert not project.git("diff")


def test_an_unknown_project_gets_a_file_to_start_from(bare):
    done = benchgate("init", cwd=bare.folder)
    assert done.returncode == 2 and tomllib.loads(done.stderr.split("\n\n")[1])["suite"]
    assert not bare.git("status", "--porcelain")
    assert "benchgate init" in benchgate("run", cwd=bare.folder).stderr


def test_an_interrupt_leaves_nothing_behind(bare, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    stall = f'project(benchmark NONE)\nexecute_process(COMMAND sh -c "echo $$ > {tmp_path}/pid; sleep 600")'
    bare.commit({"CMakeLists.txt": stall})
    process = subprocess.Popen([BIN / "benchgate", "init"], cwd=bare.folder)
    stalled = stalled_process(tmp_path)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130 and not is_running(stalled)
    assert not list((tmp_path / "scratch").iterdir()) and not bare.git("status", "--porcelain")


@pytest.mark.parametrize(
    "source, tool",
    [
        ("import google_benchmark as benchmark\nbenchmark.main()\n", "googlecpp"),
        ("import cuda.bench as bench\nbench.run_all_benchmarks(sys.argv)\n", "nvbench"),
    ],
)
def test_a_script_with_a_harnesss_python_bindings_gets_its_driver(project, source, tool):
    project.write({"perf/copy.py": source, "perf/helper.py": "import google_benchmark\n"})
    text = benchgate("init", "--print", cwd=project.folder).stdout
    assert text.count("[[suite]]") == 1 and "python3 perf/copy.py" in text and f'tool = "{tool}"' in text


def test_an_empty_submodule_is_named(bare, tmp_path):
    library = Project(tmp_path / "library")
    bare.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "extern/benchmark")
    bare.commit({"CMakeLists.txt": "project(demo NONE)\nadd_subdirectory(extern/benchmark)"})
    assert "submodule" not in benchgate("init", cwd=bare.folder).stderr
    bare.git("clone", ".", tmp_path / "clone")
    done = benchgate("init", cwd=tmp_path / "clone")
    assert done.returncode == 2 and "The submodule extern/benchmark is empty" in done.stderr


CONFTEST = """import pytest

@pytest.fixture(
    scope="function",
)
def timed(
    request: pytest.FixtureRequest,  # not (yet) used
    benchmark,
) -> object:
    return benchmark

@pytest.fixture(name="warm")
def make_warm(timed): return timed

@pytest.fixture
def late(request):

    return request.getfixturevalue('benchmark')

@pytest.fixture
def plain(tmp_path): return "benchmark"
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pytest_benchmarks_are_found_however_they_get_the_fixture(bare, newline):
    found = {
        "a/test_direct.py": "class Test:\n    async def test_it(self, n: tuple[int, int], benchmark): pass",
        "a/test_wrapped.py": "def test_it(timed): pass",
        "a/deep/test_renamed.py": "def test_it(plain, warm): pass",
        "a/test_late_fixture.py": "def test_it(late): pass",
        "a/test_marked.py": 'import pytest\n@pytest.mark.usefixtures("plain", "timed")\ndef test_it(): pass',
        "b/test_late.py": 'def test_it(request):\n    request.getfixturevalue("benchmark")(print)',
        "b/test_own.py": "@fixture(autouse=True)\ndef every(benchmark): pass\ndef test_it(): pass",
        "b/test_plugin.py": "def test_it(on_gpu): pass",
    }
    others = {
        "a/conftest.py": CONFTEST,
        "plugin.py": "import pytest\n@pytest.fixture\ndef on_gpu(benchmark): pass",
        "a/test_plain.py": "def test_it(plain, benchmark=False): pass\n# def test_old(benchmark): pass",
        "b/test_out_of_reach.py": "def test_it(timed): pass",
    }
    bare.commit({name: text.replace("\n", newline) for name, text in (found | others).items()})
    (suite,) = init(bare)
    assert set(suite["run"].partition(" pytest ")[2].split()) == set(found)
