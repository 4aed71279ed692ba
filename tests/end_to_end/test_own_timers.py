"""A project's own timer functions. They report scripted times, which their callables really take."""

import pytest
from support.python import NEWEST, activate
from support.tools import output_of, rows

WORK = """import time
MILLISECONDS = {"copy": 3, "reverse": %d}
taken = []

def work(kernel):
    time.sleep(MILLISECONDS[kernel] / 1000)
    taken.append(MILLISECONDS[kernel])
    return [len(kernel) + %d]
"""
TOP = "import statistics\nfrom kernels import MILLISECONDS, taken, work\n"


@pytest.fixture(autouse=True)
def python(monkeypatch):
    activate(NEWEST, monkeypatch)


def commit_timer(project, script, reverse=3):
    suite = '[[suite]]\nname = "s"\nrun = "python3 b.py"\ntool = "timers"\ntimers = ["bench"]\nmax_rounds = 2'
    project.commit({"kernels.py": WORK % (reverse, 0), "b.py": TOP + script, "benchgate.toml": suite})


def milliseconds(report):
    return [(row["previous"] / 1e6, row["current"] / 1e6) for row in report["benchmarks"]]


def test_an_argument_may_choose_the_unit(project):
    script = """def bench(fn, unit):
    fn()
    return taken[-1] * {"ms": 1, "us": 1000}[unit]
for unit in ("ms", "us"):
    bench(lambda: work("copy"), unit)
"""
    commit_timer(project, script)
    assert milliseconds(project.run()) == 2 * [pytest.approx((3, 3))]


def test_a_set_up_is_not_taken_for_what_is_timed(project):
    script = """def bench(setup, fn):
    fn(setup())
    return taken[-1]
bench(lambda: "reverse", work)
"""
    commit_timer(project, script)
    project.write({"kernels.py": WORK % (18, 1)})
    report = project.run(code=1)
    assert milliseconds(report) == [pytest.approx((3, 18))] and rows(report)["b"]["outputs"] == "different"


def test_of_two_callables_that_no_result_tells_apart_neither_is_timed_alone(project):
    commit_timer(project, 'def bench(first, second):\n    second(first())\nbench(lambda: "reverse", work)\n')
    project.write({"kernels.py": WORK % (18, 1)})
    report = project.run()
    ((previous, current),) = milliseconds(report)
    assert previous >= 3 and current >= 18 and rows(report)["b"]["outputs"] == "not_compared"


@pytest.mark.parametrize("mean", ["statistics.mean(kept)", "sum(kept) / max(1, len(kept))"])
def test_a_timer_that_drops_samples_gets_all_that_it_asks_for(project, mean):
    script = f"""def bench(fn, iters=8):
    kept = [(fn(), taken[-1])[1] for _ in range(iters)][2:-2]
    return {mean}
for kernel in ("copy", "reverse"):
    bench(lambda: work(kernel))
"""
    commit_timer(project, script, reverse=9)
    project.write({"kernels.py": WORK % (9, 1)})
    report = project.run(code=0)
    assert milliseconds(report) == [pytest.approx((3, 3)), pytest.approx((9, 9))]
    assert [row["outputs"] for row in report["benchmarks"]] == 2 * ["different"]


def test_a_timer_that_returns_the_output_too_never_returns_another_calls(project):
    script = """def bench(fn):
    output = fn()
    return taken[-1], output
for kernel in ("copy", "reverse"):
    _, (length,) = bench(lambda: work(kernel))
for length in (length,):
    bench(lambda: work("copy"))
"""
    commit_timer(project, script)
    assert output_of("list", cwd=project.folder)["suites"][0]["benchmarks"][-1] == "b/length=7"
    assert list(rows(project.run("--filter", "*length*", code=0))) == ["b/length=7"]


def test_a_timer_may_make_its_calls_in_a_thread(project):
    script = """import timeit
from concurrent.futures import ThreadPoolExecutor
def bench(fn):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(timeit.timeit, fn, number=1).result()
    return taken[-1]
bench(lambda: work("copy"))
"""
    commit_timer(project, script)
    assert milliseconds(project.run(code=0)) == [pytest.approx((3, 3))]


def test_no_output_is_kept_alive_during_the_next_call(project):
    script = """import weakref
class Output: pass
alive = weakref.WeakSet()
def make():
    alive.add(output := Output())
    return work("copy") and output
def bench(fn):
    for _ in range(3):
        fn()
        assert not alive
    return taken[-1]
bench(make)
"""
    commit_timer(project, script)
    assert milliseconds(project.run(code=0)) == [pytest.approx((3, 3))]


def test_a_callable_that_generates_is_no_set_up(project):
    script = """def bench(generate_fn, tokenizer):
    generate_fn(tokenizer())
    return taken[-1]
bench(lambda ids: work("reverse"), lambda: [1, 2])
"""
    commit_timer(project, script)
    project.write({"kernels.py": WORK % (3, 1)})
    assert [row["outputs"] for row in project.run()["benchmarks"]] == ["different"]


def test_looking_into_an_output_is_not_timed(project):
    script = """import time
class Output(list):
    def __iter__(self):
        time.sleep(0.05)
        taken[-1] += 50
        return super().__iter__()
def bench(fn):
    for _ in range(16):
        fn()
    return statistics.mean(taken[-16:])
bench(lambda: work("copy") and Output())
"""
    commit_timer(project, script)
    assert milliseconds(project.run(code=0)) == [pytest.approx((3, 3))]
