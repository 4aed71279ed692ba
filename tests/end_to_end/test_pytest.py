"""The driver for pytest-benchmark, and what the Python drivers share, against the real harness."""

import json

import pytest
from support.python import NEWEST, OLDEST, PACKAGE, activate, initialised, package
from support.sandbox import need_sandbox
from support.tools import benchgate, is_running, output_of, rows, verdicts

SPEED = """import kernels
import pytest


@pytest.mark.benchmark(timer=kernels.clock)
@pytest.mark.parametrize("kernel", ["copy", "reverse"])
def test_speed(benchmark, kernel):
    benchmark(kernels.work, kernel)


def test_that_is_no_benchmark():
    assert False
"""
COPY, REVERSE = (f"benchmarks/test_speed.py::test_speed[{name}]" for name in ("copy", "reverse"))
QUICK = ["--max-rounds", 8]


@pytest.fixture(autouse=True)
def python(monkeypatch):
    activate(NEWEST, monkeypatch)


def with_benchmarks(project, text=SPEED, **options):
    initialised(project, {**package(), "benchmarks/test_speed.py": text}, **options)


@pytest.mark.parametrize("prefix", [NEWEST, OLDEST], ids=["newest", "oldest"])
def test_init_and_run_find_a_slowdown_behind_an_editable_install(project, monkeypatch, prefix):
    activate(prefix, monkeypatch)
    project.write({"pytest.ini": "[pytest]\naddopts = -x --benchmark-disable\n"})
    with_benchmarks(project, editable=True)
    project.write(package(reverse=600))
    report = project.run(*QUICK, code=1)
    assert verdicts(report) == {COPY: "unchanged", REVERSE: "regressed"}
    assert (rows(report)[COPY]["unit"], rows(report)[COPY]["current"]) == ("ns", pytest.approx(300123))
    assert report["notes"] == [] and project.git("status", "--porcelain") == "M src/kernels/__init__.py"


def test_slow_calls_that_only_the_current_side_has_are_not_trimmed_away(project):
    with_benchmarks(project, editable=True)
    slow_tenth = "\ncalls = 0\n\n\ndef work(kernel):\n    global now, calls\n    calls += 1\n"
    slow_tenth += "    now += MICROSECONDS[kernel] * (20 if kernel == 'reverse' and calls % 10 == 0 else 1)\n"
    project.write({name: text + slow_tenth for name, text in package().items()})
    report = project.run(*QUICK, code=1)
    assert verdicts(report) == {COPY: "unchanged", REVERSE: "regressed"}
    assert rows(report)[REVERSE]["reason"] == "uneven_cost"


def test_a_fixture_that_all_share_does_not_make_the_first_benchmark_slow(project):
    shared = (
        '\n\n@pytest.fixture(scope="session", autouse=True)\ndef device():\n    __import__("time").sleep(1)\n'
    )
    with_benchmarks(project, SPEED + shared, editable=True)
    report = project.run("--budget", "10s")
    assert not any("Too slow" in note for note in report["notes"])
    assert len({len(row["samples"]["current"]) for row in report["benchmarks"]}) == 1


def test_a_bare_command_is_listed_and_any_name_can_be_selected(project):
    odd = '\n\n@pytest.mark.parametrize("x", ["a b", "c::d [e]"])\n'
    odd += "def test_odd(benchmark, x):\n    benchmark(len, x)\n"
    with_benchmarks(project, SPEED + odd, editable=True)
    project.commit({"benchgate.toml": '[[suite]]\nname = "k"\nrun = "pytest"\nmetrics = ["median", "min"]\n'})
    (suite,) = output_of("list", cwd=project.folder, code=0)["suites"]
    assert (suite["harness"], suite["sampling"], suite["can_narrow"], len(suite["benchmarks"])) == (
        "pytest",
        "short",
        True,
        4,
    )
    name = "benchmarks/test_speed.py::test_odd[c::d [e]]"
    report = project.run("--filter", name, "--max-rounds", 2)
    assert [(row["name"], row["metric"], row["unit"]) for row in report["benchmarks"]] == [
        (name, "median", "ns"),
        (name, "min", "ns"),
    ]


def test_a_single_pass_keeps_the_unit_of_recorded_histories(project):
    with_benchmarks(project)
    config = (project.folder / "benchgate.toml").read_text()
    project.commit(
        {"benchgate.toml": config.replace("tool =", 'mode = "single"\nsampling = "short"\ntool =')}
    )
    row = rows(project.run())[COPY]
    assert (row["unit"], row["better"]) == ("iter/sec", "higher") and row["current"] == pytest.approx(
        1e9 / 300123
    )


BREAKS = """import ctypes
import os

import kernels

BROKEN = os.path.exists("broken")


def test_assertion(benchmark):
    benchmark(kernels.work, "copy")
    assert not BROKEN, "the sum is wrong"


def test_memory(benchmark):
    benchmark(bytearray, 2**60 if BROKEN else 8)


def test_crash(benchmark):
    benchmark(ctypes.string_at if BROKEN else abs, 0)
"""


def test_each_failure_is_its_own_rows_and_the_rest_are_judged(project):
    project.write({"benchmarks/test_breaks.py": BREAKS, "benchmarks/test_import.py": SPEED})
    with_benchmarks(project)
    project.write(
        {"broken": "", "benchmarks/test_import.py": "import absent\n" + SPEED, **package(reverse=600)}
    )
    report = project.run(*QUICK, code=1)
    notes = {
        name.partition("/")[2]: row["note"]
        for name, row in rows(report).items()
        if row["verdict"] == "failed"
    }
    assert notes == {
        "test_breaks.py::test_assertion": "AssertionError: the sum is wrong",
        "test_breaks.py::test_memory": "MemoryError",
        "test_breaks.py::test_crash": "its process crashed (Segmentation fault)",
        "test_import.py::test_speed[copy]": "ModuleNotFoundError: No module named 'absent'",
        "test_import.py::test_speed[reverse]": "ModuleNotFoundError: No module named 'absent'",
    }
    assert (verdicts(report)[COPY], verdicts(report)[REVERSE], len(report["benchmarks"])) == (
        "unchanged",
        "regressed",
        7,
    )


def logging_benchmark(log, top=""):
    """Each pass logs the process that imported it, the one that ran it, and its cache of kernels."""
    return f"""import json, os, time
{top}
IMPORTER = os.getpid()


def test_speed(benchmark):
    cache = os.environ["TRITON_CACHE_DIR"]
    os.makedirs(cache, exist_ok=True)
    with open("{log}", "a") as log:
        print(json.dumps([IMPORTER, os.getpid(), cache, sorted(os.listdir(cache))]), file=log)
    open(os.path.join(cache, "kernel.cubin"), "w").close()
    # This sets its own length, so that no longer window follows the rounds.
    benchmark.pedantic(time.sleep, [0.001], rounds=5)
"""


def test_each_timed_round_has_a_parent_of_its_own_and_finds_the_kernels_compiled(project, tmp_path):
    with_benchmarks(project, logging_benchmark(tmp_path / "passes", "import numpy"))
    report = project.run("--max-rounds", 4)
    passes = [json.loads(line) for line in (tmp_path / "passes").read_text().splitlines()]
    warm_ups, timed = passes[:2], passes[2:]
    assert len(timed) == 2 * report["summary"]["rounds"] == len({parent for parent, _, _, _ in timed})
    assert all(parent != child for parent, child, _, _ in passes), "each pass is forked"
    assert {parent for parent, _, _, _ in warm_ups} < {parent for parent, _, _, _ in timed}
    assert len({cache for _, _, cache, _ in passes}) == 2
    assert [found for _, _, _, found in passes] == 2 * [[]] + len(timed) * [["kernel.cubin"]]


def test_an_import_that_starts_threads_gets_a_process_for_each_pass(project, tmp_path):
    thread = "import threading; threading.Thread(target=time.sleep, args=[600], daemon=True).start()"
    with_benchmarks(project, logging_benchmark(tmp_path / "passes", thread))
    project.run("--max-rounds", 2)
    passes = [json.loads(line) for line in (tmp_path / "passes").read_text().splitlines()]
    assert len(passes) == 6 and all(parent == child for parent, child, _, _ in passes)


def test_a_hang_fails_its_row_and_leaves_no_process(project, tmp_path):
    hangs = f"""

def test_hang(benchmark):
    import os, time
    if os.path.exists("broken"):
        print(os.getpid(), file=open("{tmp_path}/hung", "a"), flush=True)
        time.sleep(600)
    benchmark(len, "")
"""
    with_benchmarks(project, SPEED + hangs)
    config = (project.folder / "benchgate.toml").read_text()
    project.commit({"benchgate.toml": config.replace("tool =", 'run_timeout = "10s"\ntool =')})
    project.write({"broken": ""})
    found = rows(project.run("--max-rounds", 2, code=1))
    assert "timed out" in found["benchmarks/test_speed.py::test_hang"]["note"] and found[COPY]["ratio"]
    assert not any(map(is_running, (tmp_path / "hung").read_text().split()))


EXTENSION = """#include <Python.h>
static PyObject* cost(PyObject* self, PyObject* none) {{ return PyLong_FromLong({microseconds}); }}
static PyMethodDef methods[] = {{{{"cost", cost, METH_NOARGS}}, {{0}}}};
static PyModuleDef module = {{PyModuleDef_HEAD_INIT, "_native", 0, -1, methods}};
PyMODINIT_FUNC PyInit__native(void) {{ return PyModule_Create(&module); }}
"""


def test_each_side_builds_and_imports_its_own_extension(project):
    files = {
        "setup.py": "from setuptools import *\n"
        'setup(packages=["kernels"], ext_modules=[Extension("kernels._native", ["native.c"])])\n',
        "native.c": EXTENSION.format(microseconds=1000),
        "kernels/__init__.py": "from ._native import cost\n" + PACKAGE.format(reverse="cost()"),
        "benchmarks/test_speed.py": SPEED,
        ".gitignore": "__pycache__\n*.egg-info\n*.so\nbuild\n",
    }
    initialised(project, files, editable=True)
    project.write({"native.c": EXTENSION.format(microseconds=4000)})
    assert verdicts(project.run(*QUICK, code=1)) == {COPY: "unchanged", REVERSE: "regressed"}


def test_the_sandbox_names_the_mount_that_it_lacks_and_then_works(project):
    need_sandbox()
    with_benchmarks(project, editable=True)
    project.write(package(reverse=600))
    assert f"Add --mount {NEWEST}, or" in benchgate("run", "--sandbox", cwd=project.folder).stdout.replace(
        "\n", " "
    )
    report = project.run("--sandbox", "--mount", NEWEST, *QUICK, code=1)
    assert verdicts(report)[REVERSE] == "regressed" and report["notes"] == []


def test_the_server_measures_it_in_the_sandbox(project, serve, github):
    need_sandbox()
    with_benchmarks(project)
    config = (project.folder / "benchgate.toml").read_text()
    project.commit({"benchgate.toml": config.replace("tool =", "max_rounds = 8\ntool =")})
    head = project.commit(package(reverse=600), branch="slow")
    serve(tables=f'[[testbed]]\nname = "python"\nmounts = ["{NEWEST}"]').pull(1, head)
    assert github.final_status(head)["description"].startswith("1 regression")


def test_a_wrapper_that_calls_pytest_twice_is_refused(project):
    with_benchmarks(project)
    call = 'PYTHONPATH=$PYTHONPATH:src pytest benchmarks -k {} "$@"\n'
    suite = '[[suite]]\nname = "k"\ntool = "pytest"\nrun = "sh bench.sh"\n'
    project.commit({"benchgate.toml": suite, "bench.sh": call.format("copy") + call.format("reverse")})
    assert "starts its harness more than once" in project.run(*QUICK, code=3)["problems"][0]["message"]


LATE = """import pytest

NAME = "benchmark"


def fixture_of(request):
    return request.getfixturevalue(NAME)


@pytest.fixture
def declared(benchmark):
    return benchmark


@pytest.fixture
def asking(request):
    return request.getfixturevalue("declared")


def test_directly(request):
    request.getfixturevalue("benchmark")(len, "")


def test_through_a_helper(request):
    fixture_of(request)(len, "")


def test_through_two_fixtures(asking):
    asking(len, "")


@pytest.mark.parametrize("name", ["declared", "tmp_path"])
def test_by_a_parameter(request, name):
    request.getfixturevalue(name)(len, "")


class TestClass:
    def fixture(self, request):
        return request.getfixturevalue("benchmark")

    def test_through_a_method(self, request):
        self.fixture(request)(len, "")


def test_another_fixture(request):
    assert not request.getfixturevalue("tmp_path")


def test_only_the_word(request):
    assert not "benchmark"
"""


@pytest.mark.parametrize("prefix", [NEWEST, OLDEST], ids=["newest", "oldest"])
def test_a_test_is_found_however_it_gets_the_fixture(project, monkeypatch, prefix):
    activate(prefix, monkeypatch)
    config = '[[suite]]\nname = "k"\nrun = "pytest"\nsampling = "short"\nmode = "single"\n'
    project.commit({"test_late.py": LATE, "benchgate.toml": config})
    assert {name.split("::")[-1]: row["current"] > 0 for name, row in rows(project.run()).items()} == {
        "test_directly": True,
        "test_through_a_helper": True,
        "test_through_two_fixtures": True,
        "test_by_a_parameter[declared]": True,
        "test_through_a_method": True,
    }


@pytest.mark.parametrize("file", ["conftest.py", "benchmarks/test_speed.py"])
def test_list_shows_what_cannot_be_imported(project, file):
    with_benchmarks(project)
    project.write({file: "import absent_benchmark_helper"})
    done = benchgate("list", cwd=project.folder)
    assert done.returncode == 3 and "absent_benchmark_helper" in done.stdout
