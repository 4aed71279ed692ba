"""A pytest plugin that collects the tests once, and then runs the benchmarks that benchgate asks for."""

from __future__ import annotations

import os
import sys
import time
from typing import Any, Callable, Iterator

import pytest
from benchgate_link import Fields
from benchgate_pytest_fixtures import benchmarks_among
from benchgate_pytest_reports import message_of, take_over_options
from benchgate_rounds import Failure, Rows, Skip, serve, time_fields
from benchgate_seeds import reseed

DEFAULT_MAX_TIME = 1.0
SHORT_MAX_TIME = 0.03
WARM_UP_SECONDS = 0.003

collection_reports: list[Any] = []
test_reports: list[Any] = []
shared_set_up_seconds: list[float] = []
shortened_fixtures: list[Any] = []


def pytest_cmdline_main(config: Any) -> None:
    take_over_options(config, __name__, {"benchmark_disable": False, "benchmark_skip": False})


def pytest_collectreport(report: Any) -> None:
    if not report.passed:
        collection_reports.append(report)


def pytest_runtest_logreport(report: Any) -> None:
    test_reports.append(report)


def pytest_fixture_setup(fixturedef: Any) -> Iterator[None]:
    started, earlier = time.perf_counter(), len(shared_set_up_seconds)
    # A shared fixture is set up in whichever test comes first.
    reseed("fixture " + fixturedef.argname)
    yield
    if fixturedef.scope != "function":
        # This includes any fixture that it asked for meanwhile.
        shared_set_up_seconds[earlier:] = [time.perf_counter() - started]


def pytest_runtest_call() -> None:
    reseed("test")


def pytest_runtestloop(session: Any) -> None:
    if not session.config.pluginmanager.has_plugin("benchmark"):
        pytest.exit("pytest-benchmark is not installed for " + sys.executable, returncode=4)
    benchmarks = benchmarks_among(session)
    serve(lambda rows: run_benchmarks(session, benchmarks, rows))


# Applied by a call, since the type checker cannot see pytest's own decorator.
for hook in (pytest_cmdline_main, pytest_runtest_call, pytest_runtestloop):
    pytest.hookimpl(tryfirst=True)(hook)
pytest.hookimpl(hookwrapper=True)(pytest_fixture_setup)


def mentions_benchmarks(path: str) -> bool:
    """A test file that cannot be imported matters here only if it could have benchmarks."""
    if not os.path.isfile(path):
        return True
    with open(path, "rb") as source:
        return b"benchmark" in source.read()


def steer_fixture(rows: Rows) -> None:
    from pytest_benchmark import fixture

    calibrate = fixture.BenchmarkFixture._calibrate_timer

    def warm_up_and_calibrate(benchmark: Any, runner: Any) -> Any:
        # The first call loads kernels, and would make the function seem too slow for more than a few rounds.
        runner(range(1))
        end = time.perf_counter() + rows.warm_up_seconds(WARM_UP_SECONDS)
        while time.perf_counter() < end:
            runner(range(1))
        if rows.is_warm_up:
            benchmark._max_time, benchmark._min_rounds = 0, 1
        elif benchmark._max_time == DEFAULT_MAX_TIME:
            benchmark._max_time = rows.window or SHORT_MAX_TIME
            shortened_fixtures.append(benchmark)
        # Some versions take a second in every process to find this.
        if benchmark._timer not in benchmark._precisions and (precision := timer_precision(benchmark._timer)):
            benchmark._precisions[benchmark._timer] = precision
        plans = [calibrate(benchmark, runner)]
        # One dear call here would leave so few rounds that they miss the next one.
        if plans[0][0] < benchmark._max_time:
            plans.append(calibrate(benchmark, runner))
        return min(plans, key=lambda plan: float(plan[0] / plan[1]))

    fixture.BenchmarkFixture._calibrate_timer = warm_up_and_calibrate


def capture_outputs(rows: Rows) -> None:
    from pytest_benchmark import fixture

    make_runner = fixture.BenchmarkFixture._make_runner

    def make_watched_runner(benchmark: Any, function: Any, *rest: Any) -> Any:
        return make_runner(benchmark, rows.capture.watched(function), *rest)

    fixture.BenchmarkFixture._make_runner = make_watched_runner


def timer_precision(timer: Callable[[], float]) -> float | None:
    """None for a timer that is too coarse to move meanwhile."""
    gaps = [-timer() + timer() for _ in range(100)]
    return min((gap for gap in gaps if gap > 0), default=None)


def run_test(item: Any, following: Any, rows: Rows) -> Fields | None:
    recorded = item.config._benchmarksession.benchmarks
    earlier = len(recorded)
    test_reports.clear()
    shared_set_up_seconds.clear()
    shortened_fixtures.clear()
    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
    rows.charge_to_all(sum(shared_set_up_seconds))
    for report in test_reports:
        if report.failed:
            print(report.longreprtext, file=sys.stderr)
            raise Failure(message_of(report))
    for report in test_reports:
        if report.skipped:
            raise Skip(message_of(report))
    samples = recorded[-1].stats.data if len(recorded) > earlier else None
    return {**time_fields(samples), "needs_window": bool(shortened_fixtures)} if samples else None


def row_of(item: Any) -> Fields:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    axes = {name: str(value) for name, value in parameters.items() if isinstance(value, (int, float, str))}
    return {"name": item.nodeid, "aliases": [item.nodeid.split("::")[0]], "axes": axes}


def run_benchmarks(session: Any, benchmarks: list[Any], rows: Rows) -> None:
    for report in collection_reports:
        if mentions_benchmarks(os.path.join(session.config.rootpath, report.nodeid)):
            print(report.longreprtext, file=sys.stderr)
            rows.report_module(report.nodeid or ".", report.outcome, message_of(report))
    if rows.is_short or rows.is_warm_up:
        steer_fixture(rows)
    if rows.is_warm_up:
        capture_outputs(rows)
    wanted = [item for item in benchmarks if rows.wants(item.nodeid)]
    for item, following in zip(wanted, wanted[1:] + [None]):
        rows.measure(row_of(item), lambda: run_test(item, following, rows))
