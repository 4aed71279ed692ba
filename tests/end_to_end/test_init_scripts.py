"""benchgate init, on projects whose Python scripts call a timer."""

import shutil
import subprocess
import tomllib

import pytest
from support.tools import benchgate

TIMED = "import timeit\nprint(timeit.timeit(lambda: 1, number=1))\n"
HELPERS = """import timeit
def best(fn): return min(timeit.repeat(fn, number=1))
def report(fn): print(best(fn))
def device(): return "cpu"
"""
OWN_TIMER = """import time
def clock_it(fn):
    start = time.perf_counter()
    fn()
    return time.perf_counter() - start
def train(model):
    start = time.perf_counter()
    for batch in range(9): model(batch)
    return time.perf_counter() - start
def rate(fn):
    start = time.perf_counter()
    fn()
    return 1 / (time.perf_counter() - start)
"""


def init(project, files, code=0):
    """The suites by name, with `each` expanded, and the messages."""
    project.write(files)
    done = benchgate("init", "--print", cwd=project.folder)
    assert done.returncode == code, done.stderr
    suites = {}
    for suite in tomllib.loads(done.stdout).get("suite", []):
        for target in suite.get("each", [""]):
            run = suite["run"].replace("{target}", f"'{target}'")
            suites[suite["name"].replace("{target}", target)] = suite | {"run": run}
    return suites, done.stderr


def output_of_suite(project, suite):
    command = " && ".join(suite[key] for key in ("prepare", "build", "run") if key in suite)
    done = subprocess.run(command, shell=True, cwd=project.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_script_counts_only_if_a_function_that_it_uses_calls_a_timer(project):
    suites, _ = init(
        project,
        {
            "bench/utils.py": HELPERS,
            "bench/direct one.py": TIMED,
            "bench/by_name.py": "from utils import report as show\nshow(int)",
            "bench/by_module.py": "import utils\ndef main(): utils.report(int)\n"
            "if __name__ == '__main__': main()",
            "bench/plot.py": "from utils import device, report\nprint(device())",
            "bench/unused.py": "import timeit\ndef f(): timeit.timeit(int)\nprint(timeit.default_timer())",
            "bench/imported.py": TIMED + "SIZES = [1]",
            "bench/sizes.py": "from imported import SIZES",
        },
    )
    assert set(suites) == {"bench/direct one", "bench/by_name", "bench/by_module"}
    for suite in suites.values():
        assert (suite["tool"], suite["when"], len(suite["each"])) == ("timers", "imports-changed", 3)
        assert float(output_of_suite(project, suite)) > 0


def test_one_script_is_always_measured_and_init_does_not_run_it(project, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    suites, _ = init(project, {"bench.py": mark + TIMED, "sitecustomize.py": mark, "ast.py": mark})
    assert list(suites) == ["bench"] and "when" not in suites["bench"]
    assert not (tmp_path / "ran").exists()


def test_a_librarys_own_tuning_is_no_benchmark(project):
    files = {
        "pkg/__init__.py": "from .autotuner import *",
        "pkg/autotuner.py": HELPERS,
        "train.py": "import pkg\npkg.report(int)",
    }
    assert "found no" in init(project, files, code=2)[1]


def test_a_subfolders_package_runs_as_proposed(project):
    suites, _ = init(
        project,
        {
            "ops/fast/__init__.py": "",
            "ops/fast/timing.py": HELPERS,
            "ops/fast/bench.py": "from .timing import report\nif __name__ == '__main__': report(int)",
            "ops/benchmarks/norm.py": "from fast.timing import report\nreport(int)",
        },
    )
    assert suites["ops/fast/bench"]["run"].endswith("python3 -m fast.bench")
    assert [float(output_of_suite(project, suite)) > 0 for suite in suites.values()] == [True, True]


def test_tests_that_call_a_timer_go_through_pytest(project):
    suites, _ = init(
        project,
        {
            "tests/test_speed.py": "from triton.testing import do_bench\ndef test_it(): do_bench(int)",
            "tests/test_right.py": "from triton.testing import do_bench\ndef test_it(): assert int() == 0",
        },
    )
    assert [suite["run"].split(" ", 1)[1] for suite in suites.values()] == ["pytest tests/test_speed.py"]


def test_a_perf_report_that_a_runner_runs_stays_tritons(project):
    script = """import triton
from runner import start
@triton.testing.perf_report([])
def speed(): return triton.testing.do_bench(int)
start(speed)
"""
    suites, _ = init(project, {"b/runner.py": "def start(mark): mark.run()", "b/norm.py": script})
    assert {name: suite["tool"] for name, suite in suites.items()} == {"b/norm": "triton"}


def test_a_projects_own_timer_is_named_as_it_is_imported(project):
    suites, _ = init(
        project,
        {
            "src/pkg/__init__.py": "",
            "src/pkg/testing.py": OWN_TIMER,
            "b/common.py": OWN_TIMER,
            "b/one.py": "from pkg.testing import clock_it\nprint(clock_it(int))",
            "b/two.py": "import common\nprint(common.clock_it(int))",
            "b/three.py": OWN_TIMER + "print(clock_it(int))",
            "b/four.py": OWN_TIMER + "print(rate(int), train(int))",
        },
    )
    assert {name: suite["timers"] for name, suite in suites.items()} == {
        "b/one": ["pkg.testing.clock_it"],
        "b/two": ["common.clock_it"],
        "b/three": ["clock_it"],
    }


@pytest.mark.parametrize(
    "code, need",
    [
        ("parser.add_argument('-m', '--model', required=True)", "--model MODEL"),
        ("parser.add_argument('size')", "SIZE"),
        ("parser.add_argument('--op')\nif args.op is None: parser.error('no')", "--op OP"),
        ("print(sys.argv[1])", "ARGUMENT1"),
        ("dist.init_process_group('nccl')", "a launcher"),
    ],
)
def test_a_script_that_cannot_run_as_it_is_is_listed(project, code, need):
    optional = "parser.add_argument('size', nargs='?')\nn = sys.argv[1] if len(sys.argv) > 1 else 1"
    suites, said = init(project, {"needy.py": TIMED + code, "easy.py": TIMED + optional})
    assert list(suites) == ["easy"] and f"Left out needy.py, which needs {need}" in said


def test_a_script_that_installs_packages_gets_a_warning(project):
    script = """
def compare(ref): subprocess.run([sys.executable, "-m", "pip", "install", "-e", "."])
parser.add_argument("--against")
ref = args.against
if ref is None: ref = "main"
if ref: compare(ref)
"""
    suites, said = init(project, {"a.py": TIMED + script, "b.py": TIMED + "os.system('pip install x')"})
    assert suites["a"]["run"].endswith("a.py --against ''") and suites["b"]["run"].endswith("b.py")
    assert "a.py can install packages" in said and "b.py can install packages" in said


def test_a_side_gets_the_metadata_that_a_script_reads(project):
    script = "import timeit\nfrom importlib.metadata import version\ntimeit.timeit(int, number=1)\n"
    files = {
        "pyproject.toml": '[project]\nname = "fast_ops"\nversion = "1.2"',
        "bench.py": script + "print(version('fast-ops'))",
    }
    assert output_of_suite(project, init(project, files)[0]["bench"]) == "1.2\n"


def test_scripts_are_read_as_python_reads_them(project):
    (project.folder / "bom.py").write_bytes(b"\xef\xbb\xbf" + TIMED.replace("\n", "\r\n").encode())
    (project.folder / "latin.py").write_bytes(b"# coding: latin-1\nname = 'caf\xe9'\n" + TIMED.encode())
    suites, said = init(project, {"broken.py": TIMED + "def ("})
    assert set(suites) == {"bom", "latin"} and "Left out broken.py" in said


def test_without_python_init_says_what_it_could_not_do(project, tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    for tool in ("git", "cp", "sh"):
        (tmp_path / "tools" / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(tmp_path / "tools"))
    assert "there is no python3 on PATH" in init(project, {"bench.py": TIMED}, code=2)[1]
