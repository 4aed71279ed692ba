"""A pytest plugin that makes a row of each call of a timer in the tests."""

from __future__ import annotations

import sys
from typing import Any, Iterator

import pytest
from benchgate_link import leave, wait_for_admission
from benchgate_places import stem_of
from benchgate_pytest_reports import message_of, take_over_options
from benchgate_timer_rows import TimerRows, wrap_timers
from benchgate_wrapping import handling

wrap_timers()
rows = TimerRows()
failures: list[Any] = []


def pytest_cmdline_main(config: Any) -> None:
    take_over_options(config, __name__, {"maxfail": 0, "continue_on_collection_errors": True})


def pytest_collection_finish() -> None:
    wait_for_admission()


def pytest_runtest_call() -> Iterator[None]:
    with handling(rows.on_call):
        yield


def pytest_runtest_logreport(report: Any) -> None:
    if report.failed:
        failures.append(report)


pytest_collectreport = pytest_runtest_logreport


def pytest_sessionfinish(exitstatus: int) -> None:
    for report in failures:
        print(report.longreprtext, file=sys.stderr)
    if not rows.has_waited() and exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        leave(exitstatus)
    for report in failures:
        path, *names = report.nodeid.partition("[")[0].split("::")
        rows.report_failure("/".join([stem_of(path), *names[-1:]]), message_of(report))
    rows.finish()


# Applied by a call, since the type checker cannot see pytest's own decorator.
pytest.hookimpl(tryfirst=True)(pytest_cmdline_main)
pytest.hookimpl(hookwrapper=True)(pytest_runtest_call)
