"""Scripts that call a timer, with no harness. Their timers read the package's own clock."""

import itertools
import json

import pytest
from support.python import NEWEST, OLDEST, activate, activate_pytorch, package
from support.tools import benchgate, output_of, rows, verdicts

TOP = "import timeit\nfrom kernels import clock, work\n"
LOOPS = f"""{TOP}
def forward(kernel, verbose=True):
    for position, n in enumerate((1, 2)):
        seconds = timeit.timeit(lambda: [work(kernel) for _ in range(n)], number=100_000, timer=clock)
        print(position, n / seconds)

if __name__ == "__main__":
    for kernel in ("copy", "reverse"):
        forward(kernel)
"""


@pytest.fixture(autouse=True)
def python(monkeypatch):
    activate(NEWEST, monkeypatch)


def commit_script(project, text, keys="", run="python3 bench.py", more=None):
    suite = f'[[suite]]\nname = "s"\nrun = "PYTHONPATH=src {run}"\ntool = "timers"\nmax_rounds = 8\n{keys}'
    project.commit({**package(), "bench.py": text, "benchgate.toml": suite, **(more or {})})


def names_in(project):
    return output_of("list", cwd=project.folder)["suites"][0]["benchmarks"]


@pytest.mark.parametrize("prefix", [NEWEST, OLDEST], ids=["newest", "oldest"])
def test_each_call_is_a_row_with_the_time_of_one_call(project, monkeypatch, prefix):
    activate(prefix, monkeypatch)
    commit_script(project, LOOPS)
    project.write(package(reverse=600) | {"bench.py": LOOPS.replace("(1, 2)", "(3, 2, 1)")})
    report = project.run(code=1)
    assert verdicts(report) == {
        f"bench/forward/kernel={kernel}/n={n}": "new" if n == 3 else verdict
        for kernel, verdict in (("copy", "unchanged"), ("reverse", "regressed"))
        for n in (1, 2, 3)
    }
    assert rows(report)["bench/forward/kernel=copy/n=2"]["current"] == pytest.approx(600e3, rel=0.01)


def timed(code):
    return f"timeit.timeit({code}, number=3, timer=clock, globals=globals())"


HELPER = f"{TOP}def report(fn, title='plot', size=0):\n    return {timed('fn')}\n"
NAMES = {
    "literals": (
        [timed("lambda: work('copy')"), timed("lambda: work('reverse')")],
        ["work(copy)", "work(reverse)"],
    ),
    "statements": ([timed("'clock()'"), timed("'clock() / 2'")], ["clock()", "clock() 2"]),
    "targets": ([f"{name} = {timed('clock')}" for name in ("cold", "warm")], ["cold", "warm"]),
    "a helper's parameter": ([f"report(clock, 'same', {size})" for size in (4, 8)], ["size=4", "size=8"]),
    "a mapping": (
        [f"for shape in [dict(m=1, n=2), dict(m=3, n=2)]: {timed('clock')}"],
        ["m=1/n=2", "m=3/n=2"],
    ),
    "a while loop": (
        [f"n = 1\nwhile n < 3:\n    {timed('lambda: clock() * n')}\n    n *= 2"],
        ["n=1", "n=2"],
    ),
    "a comprehension": ([f"[{timed('clock')} for tile in [(8, 16), (4, 4)]]"], ["tile=4x4", "tile=8x16"]),
    "a measured time": (
        [f"def after(earlier, n): {timed('clock')}\nfor n in (1, 2): after(clock() / 7, n)"],
        ["after/n=1", "after/n=2"],
    ),
}


@pytest.mark.parametrize("lines, expected", NAMES.values(), ids=NAMES)
def test_a_name_says_what_tells_the_calls_apart_whatever_their_order(project, lines, expected):
    for order in (lines, lines[::-1]):
        commit_script(
            project, TOP + "from helper import report\n" + "\n".join(order), more={"helper.py": HELPER}
        )
        assert sorted(names_in(project)) == ["bench/" + name for name in expected]


def test_a_second_call_in_the_loop_renames_nothing(project):
    loop = f"{TOP}for n in (1, 2):\n"
    old, new = (f"    {timed(f'lambda: work({kernel!r})')}\n" for kernel in ("reverse", "copy"))
    commit_script(project, loop + old)
    project.write(package(reverse=600) | {"bench.py": loop + new + old})
    found = verdicts(project.run(code=1))
    assert (found["bench/work(reverse)/n=1"], found["bench/work(copy)/n=1"]) == ("regressed", "new")


OWN_TIMER = """import time
def bench(fn, iters=200):
    for _ in range(iters):
        fn()
    return {result}
"""
USES_OWN = """import os, time
from kernels import MICROSECONDS
for kernel in ("copy", "reverse"):
    os.environ["MICROSECONDS"] = str(10 * MICROSECONDS[kernel])
    print(bench(lambda: time.sleep(MICROSECONDS[kernel] / 1e5)))
"""


@pytest.mark.parametrize(
    "result, place",
    [("us / 1000", "bench"), ("us / 1e6, 0, 1", "lib.bench"), ("{'std': 1, 'mean': us}", "lib.bench")],
)
def test_a_projects_own_timer_is_read_in_its_unit(project, result, place):
    timer = OWN_TIMER.format(result=result.replace("us", "float(__import__('os').environ['MICROSECONDS'])"))
    script = (timer if place == "bench" else "from lib import bench\n") + USES_OWN
    commit_script(project, script, f'timers = ["{place}"]', more={"lib.py": timer})
    project.write(package(reverse=600))
    found = rows(project.run(code=1))
    assert [(row["previous"], row["verdict"]) for row in found.values()] == [
        (pytest.approx(3e6), "unchanged"),
        (pytest.approx(3e6), "regressed"),
    ]


@pytest.mark.parametrize(
    "script, keys, run, words",
    [
        ("print(1)", "", "python3 bench.py", "called no timer"),
        (LOOPS, 'timers = ["kernels.bench"]', "python3 bench.py", '"kernels.bench", which is no function'),
        ("import absent", "", "python3 bench.py", "No module named 'absent'"),
    ],
)
def test_a_mistake_is_named(project, script, keys, run, words):
    commit_script(project, script, keys, run)
    problem = project.run(code=3)["problems"][-1]
    assert words in problem["message"] + problem["log"]


def test_a_command_without_python_is_refused(project):
    commit_script(project, LOOPS, run="sh bench.sh")
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and "python3 SCRIPT" in done.stderr


@pytest.mark.parametrize(
    "old, new, failed",
    [
        ("[work(kernel)", "[1 / (n - 1) + (work(kernel) or 0)", ["copy/n=1", "reverse/n=1"]),
        ("        forward(kernel)", "        forward(kernel)\n        1 / 0", ["reverse/n=1", "reverse/n=2"]),
    ],
    ids=["in a callable", "between calls"],
)
def test_an_exception_fails_only_the_rows_that_it_costs(project, old, new, failed):
    commit_script(project, LOOPS)
    project.write({"bench.py": LOOPS.replace(old, new)})
    found = rows(project.run(code=1))
    broken = {name: row["note"] for name, row in found.items() if row["verdict"] != "unchanged"}
    assert list(broken) == ["bench/forward/kernel=" + name for name in failed]
    assert all("ZeroDivisionError" in note for note in broken.values())


def test_tests_that_call_a_timer_are_rows_and_a_filter_selects_among_them(project):
    tests = f"""{TOP}import pytest
@pytest.mark.parametrize("kernel", ["copy", "reverse"])
def test_speed(kernel, tmp_path):
    assert {timed("lambda: work(kernel)")} > 0

def test_other():
    assert False
"""
    commit_script(project, "", run="pytest -x test_kernels.py", more={"test_kernels.py": tests})
    project.write(package(reverse=600))
    assert verdicts(project.run("--filter", "*=rev*", code=1)) == {
        "test_kernels/test_speed/kernel=reverse": "regressed"
    }


def test_processes_wait_together_and_only_one_is_timed(project, tmp_path):
    script = f"""{TOP}import os
def log(event):
    print(event, os.getpid(), file=open("{tmp_path}/events", "a"))
log("start")
{timed("lambda: (log('call'), work('copy'))")}
"""
    commit_script(project, script)
    assert project.run(code=0)["summary"]["rounds"] == 4
    events = [line.split() for line in (tmp_path / "events").read_text().splitlines()]
    warming = [process for event, process in events if event == "start"][:2]
    rounds = [event for event in events if event[1] not in warming]
    assert [event for event, _ in rounds[:9]] == 8 * ["start"] + ["call"]
    # Nothing else happens during a process's calls. The last two make the longer window.
    turns = [turn for turn, _ in itertools.groupby(rounds) if turn[0] == "call"]
    assert len(turns) == len({process for _, process in turns}) == 10


def test_neither_sides_processes_always_start_first(project, tmp_path):
    """Which cores and memory a process gets depends on how many have started before it."""
    script = f"""{TOP}import os
{timed("lambda: work('copy')")}
print(os.environ["BENCHGATE_SIDE"], os.environ["STARTED"], file=open("{tmp_path}/starts", "a"))
"""
    commit_script(project, script, run="STARTED=$$ python3 bench.py")
    output_of("calibrate", "--max-rounds", "32", cwd=project.folder)
    starts = [line.split() for line in (tmp_path / "starts").read_text().splitlines()]
    previous, current = ([int(id) for side, id in starts if side == own] for own in ("previous", "current"))
    firsts = [one < other for one, other in zip(previous, current)]
    assert min(firsts.count(True), firsts.count(False)) >= 3, firsts


@pytest.mark.parametrize("side", ["previous", "current"])
@pytest.mark.parametrize("number, slowness", [(100_000, 2), (100_000, 50), (60, 2)])
def test_one_sides_slow_warm_up_does_not_decide_how_it_is_sampled(project, tmp_path, side, number, slowness):
    """Early calls cost more, so a side that made fewer calls would seem slower."""
    script = f"""{TOP}import itertools, os
calls, slowness = itertools.count(1), 1
def step():
    global slowness
    call = next(calls)
    if os.environ["BENCHGATE_SIDE"] == "{side}" and not os.path.exists("{tmp_path}/warm"):
        open("{tmp_path}/warm", "w").close()
        slowness = {slowness}
    for _ in range(slowness * {{1: 100, 5: 10}}.get(call, 1)):
        work("copy")
timeit.timeit(step, number={number}, timer=clock)
"""
    commit_script(project, script)
    project.write({"bench.py": script + "# The same.\n"})
    (row,) = project.run()["benchmarks"]
    assert (row["verdict"], row["ratio"]) == ("unchanged", pytest.approx(1))
    # A long pause leaves both sides with few calls, which the longer window then shows.
    assert row.get("reason") == ("short_samples_mislead" if slowness == 50 else None)


@pytest.mark.parametrize("number", [5, 90, 110, 100_000])
def test_the_first_call_is_left_out_however_few_calls_the_script_makes(project, number):
    script = f"""{TOP}
costs = iter([100] + {number - 1} * [1])
timeit.timeit(lambda: [work("copy") for _ in range(next(costs))], number={number}, timer=clock)
"""
    commit_script(project, script)
    project.write({"bench.py": script + "# The same.\n"})
    (row,) = project.run()["benchmarks"]
    assert (row["verdict"], row["current"]) == ("unchanged", pytest.approx(300e3, rel=0.01))


def test_memory_that_waiting_processes_take_is_no_fault_of_the_commit(project, tmp_path):
    script = f"""{TOP}import os
open(f"{tmp_path}/{{os.getpid()}}.process", "w").close()
def allocate():
    started = [name.partition(".")[0] for name in os.listdir("{tmp_path}") if name.endswith(".process")]
    if sum(os.path.exists("/proc/" + process) for process in started) > 2:
        raise RuntimeError("CUDA out of memory")
    work("copy")
{timed("allocate")}
"""
    commit_script(project, script)
    report = project.run(code=0)
    assert (report["verdict"], report["benchmarks"][0].get("note")) == ("unchanged", None)


def test_a_choice_that_inductor_passes_over_is_no_lack_of_memory(project):
    complaint = "No valid triton configs. OutOfMemoryError: out of resource: triton_mm Required: 294912"
    commit_script(project, f"{TOP}def copy():\n    work('copy')\n{timed('copy')}\nprint({complaint!r})\n")
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 0 and "with no other process waiting" not in done.stderr


TUNED = """{top}import os, random
from triton import Config
from triton.runtime.autotuner import Autotuner

class Kernel:
    cache_key = {source!r}
    fn = staticmethod(work)
    def run(self, n, size, **_):
        Kernel.size = size

def lucky(launch, quantiles):
    launch()
    print(os.environ["BENCHGATE_SIDE"], os.getpid(), file=open("{log}", "a"))
    return [{time}] * 3

configs = [Config(dict(size=size)) for size in range(1, 30)]
tuned = Autotuner(Kernel(), ["n", "size"], configs, ["n"], None, None, do_bench=lucky)
tuned.run(1)
timeit.timeit(lambda: [work("copy") for _ in range(Kernel.size)], number=3, timer=clock)
"""


def test_a_kernel_that_is_the_same_is_tuned_once_for_both_sides(project, tmp_path):
    commit_script(project, TUNED.format(top=TOP, source="a", log=tmp_path / "log", time="random.random()"))
    assert project.run(code=0)["benchmarks"][0]["ratio"] == pytest.approx(1)
    assert len(set((tmp_path / "log").read_text().splitlines())) == 1


def test_a_changed_kernels_unlucky_choice_is_no_regression(project, tmp_path):
    commit_script(project, TUNED.format(top=TOP, source="a", log=tmp_path / "log", time="Kernel.size"))
    first_tuning = f"sum('current' in line for line in open('{tmp_path}/log')) <= 29"
    unlucky = f"99 if Kernel.size == 1 and {first_tuning} else Kernel.size"
    project.write({"bench.py": TUNED.format(top=TOP, source="b", log=tmp_path / "log", time=unlucky)})
    assert project.run(code=0)["benchmarks"][0]["ratio"] == pytest.approx(1)


def test_pytorchs_timer_is_one_row_for_each_call(project, monkeypatch, tmp_path):
    activate_pytorch(monkeypatch)
    script = f"""import json, torch
from kernels import clock, work
from torch.utils.benchmark import Compare, Timer

results = []
for dtype in (torch.float32, torch.bfloat16):
    x = torch.ones(8, dtype=dtype)
    statement = "x + 1; work('reverse' if x.dtype == torch.float32 else 'copy')"
    timer = Timer(statement, globals=globals(), timer=clock, description="add")
    results += [timer.timeit(10**7)]
    results += [timer.blocked_autorange(min_run_time=1000)]
Compare(results).print()
json.dump([one.median for one in results], open("{tmp_path}/seen", "w"))
"""
    commit_script(project, script)
    project.write(package(reverse=600))
    assert verdicts(project.run(code=1)) == {
        f"bench/{method}/dtype={dtype}": verdict
        for method in ("blocked_autorange", "timeit")
        for dtype, verdict in (("bfloat16", "unchanged"), ("float32", "regressed"))
    }
    assert json.loads((tmp_path / "seen").read_text())[2:] == pytest.approx([300e-6] * 2, rel=0.01)


CHECKED = f"""{TOP}
for kernel in ("copy", "reverse"):
    out = []
    timeit.timeit(lambda: (work(kernel), out.append(kernel)), number=3, timer=clock)
    assert out[0] == kernel
"""


def test_a_script_may_check_what_a_call_that_is_not_wanted_has_computed(project):
    commit_script(project, CHECKED)
    assert names_in(project) == ["bench/kernel=copy", "bench/kernel=reverse"]
    project.write(package(reverse=600))
    report = project.run("--filter", "*reverse", code=1)
    assert verdicts(report) == {"bench/kernel=reverse": "regressed"}
    assert report["problems"] == report["notes"] == []


def test_a_call_that_is_not_wanted_and_fails_still_gives_a_result_of_its_form(project):
    last = f"min(timeit.repeat(lambda: 1 / 0, number=3))\nfor case in ['wanted']: {timed('clock')}\n"
    commit_script(project, CHECKED + last)
    assert list(verdicts(project.run("--filter", "*wanted*", code=0)).values()) == ["unchanged"]


def test_listing_a_script_that_breaks_after_a_call_says_so(project):
    commit_script(project, CHECKED.replace("== kernel", "== 'copy'"))
    done = benchgate("list", cwd=project.folder)
    assert done.returncode == 3 and "AssertionError" in done.stdout + done.stderr


@pytest.mark.parametrize("pool", ["Thread", "Process"])
def test_calls_in_a_worker_are_not_dropped_in_silence(project, pool):
    script = f"""{TOP}from concurrent.futures import {pool}PoolExecutor as Pool
def one(kernel):
    return {timed("lambda: work(kernel)")}
one("copy")
with Pool(1) as pool:
    print(pool.submit(one, "reverse").result())
"""
    commit_script(project, script)
    assert "in another thread or process" in project.run(code=3)["problems"][-1]["message"]


def test_a_worker_may_tune_while_its_parent_waits_for_it(project):
    script = f"""{TOP}import multiprocessing, tuner
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(tuner.tune).get(timeout=60)
{timed("clock")}
"""
    commit_script(project, script, more={"tuner.py": f"{TOP}def tune():\n    {timed('clock')}\n"})
    assert list(verdicts(project.run(code=0)).values()) == ["unchanged"]
