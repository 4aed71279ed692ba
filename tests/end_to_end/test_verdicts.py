"""What users see when a slowdown is unconfirmed, a run is cut short, or their configuration misses."""

import json
import re
import shlex
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.tools import (
    BIN,
    SLOWER,
    benchgate,
    output_of,
    rendered,
    save,
    stalled_build,
    stalled_process,
    validated,
    verdicts,
    wait_for,
)

REPORTS = [
    word for style in ("json", "markdown", "junit") for word in ("--report", f"{style}=report.{style}")
]


def printing(**values):
    """A command that prints these times, or only the ones that its filter file names."""
    lines = "".join(f"{name},{value},ns\\n" for name, value in values.items())
    narrow = "if [ -s {filter_file} ]; then grep -f {filter_file}; else cat; fi"
    return f"echo name,value,unit; printf '{lines}' | {narrow}"


def test_an_unconfirmed_slowdown_fails_every_output():
    name = "<b>@all</b>"
    done = benchgate("compare", save("old", **{name: 2e6}), save("new", **{name: 3e6}), *REPORTS)
    report = validated(Path("report.json").read_text())
    assert (done.returncode, report["verdict"], report["passed"]) == (3, "unconfirmed", False)
    assert {"verdict": "inconclusive", "suspected": True, "reason": "one_tick"}.items() <= report[
        "benchmarks"
    ][0].items()
    assert done.stdout.startswith(
        f"benchgate: unconfirmed, {name} looks 50% slower: time it with a finer clock"
    )
    assert "<b>" not in rendered(Path("report.markdown").read_text())
    assert ElementTree.parse("report.junit").getroot().get("failures") == "1"
    assert benchgate("publish", "report.json", "--no-comment").returncode == 3


def test_the_headline_counts_only_what_was_compared():
    done = benchgate("compare", save("old", a=101.5), save("new", a=101.5, b=7, c=9))
    assert done.stdout.startswith("benchgate: no change in 1 benchmark; 2 new\n")


def test_a_new_benchmark_that_hangs_costs_no_other_row():
    hangs_unless_narrowed = "[ -s {filter_file} ] || sleep 600; "
    sides = printing(a=501.5, b=701.5), hangs_unless_narrowed + printing(a=501.5, b=701.5)
    report = output_of("ab", *sides, "--run-timeout", "2s", code=0)
    assert verdicts(report) == {"a": "unchanged", "b": "unchanged"} and report["verdict"] == "incomplete"
    assert "timed out" in report["problems"][0]["message"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_reports_the_rounds_that_it_finished(number):
    stalls = "echo >> launches; [ $(wc -l < launches) -lt 6 ] || { touch waiting; exec sleep 600; }; "
    command = [BIN / "benchgate", "ab", printing(a=501.5), stalls + printing(a=5015.5), *REPORTS]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    wait_for(Path("waiting").exists)
    process.send_signal(number)
    assert process.communicate(timeout=60)[0].startswith(
        "benchgate: interrupted; 1 regression in 1 benchmark"
    )
    report = validated(Path("report.json").read_text())
    assert process.returncode == 128 + number and report["interrupted"] and report["summary"]["rounds"] == 5


def test_a_run_that_is_interrupted_while_it_builds_never_passes(project, tmp_path):
    project.commit(stalled_build(tmp_path))
    file = tmp_path / "report.json"
    process = subprocess.Popen(
        [BIN / "benchgate", "run", "HEAD~1", "HEAD", "--report", f"json={file}"], cwd=project.folder
    )
    stalled_process(tmp_path)
    process.terminate()
    assert process.wait(60) == 143 and json.loads(file.read_text())["verdict"] == "error"
    assert benchgate("publish", file, "--no-comment", cwd=project.folder).returncode == 3


def test_rules_and_paths_that_match_nothing_are_named(project):
    rules = '[[rule]]\nmatch = "copy*"\nthreshold = "5%"\n[[rule]]\nmatch = "cpoy*"\ngate = false'
    project.commit({"benchgate.toml": project.config('paths = ["tiems"]\n' + rules)})
    project.commit(SLOWER)
    report = output_of("run", "HEAD~1", "HEAD", cwd=project.folder, code=1)
    assert report["notes"] == [
        'In the paths of kernels, no file matches "tiems". So the suite is measured for every change.',
        'The rule with match = "cpoy*" applies to no benchmark here.',
    ]


def test_one_good_pattern_still_skips_the_suite(project):
    project.commit({"benchgate.toml": project.config('paths = ["times", "gone/**"]')})
    project.commit({"README": "new"})
    report = output_of("run", "HEAD~1", "HEAD", cwd=project.folder, code=0)
    assert not report["benchmarks"] and report["notes"] == [
        'In the paths of kernels, no file matches "gone/**".'
    ]


def test_the_comments_command_repeats_the_run(project):
    project.commit({"benchgate.toml": project.config('when = "request"', name="it's slow")})
    project.commit(SLOWER)
    options = [
        "--suite",
        "it's*",
        "--filter",
        "rev*",
        "--threshold",
        "7.5%",
        "--budget",
        "90s",
        "--max-rounds",
        "9",
    ]
    comment = benchgate("run", "HEAD~1", "HEAD", *options, "--format", "markdown", cwd=project.folder).stdout
    offered = shlex.split(re.search(r"^benchgate (run .*)$", comment, re.MULTILINE)[1])
    assert offered[3:] == options
    assert verdicts(output_of(*offered, cwd=project.folder, code=1)) == {"reverse": "regressed"}


@pytest.mark.parametrize("tool", ["customSmallerIsBetter", "csv"])
def test_prose_is_refused_whichever_format_is_named(tool):
    Path("prose").write_text(
        "softmax(x)\n  Median: 41.50 us\n  25 measurements, 100 runs per measurement, 1 thread\n"
    )
    done = benchgate("convert", "prose", "--tool", tool)
    assert done.returncode == 2 and "no table" in done.stderr
    for table in ("softmax,41.5,us\n", "a log line\nsoftmax, 41.5 us\n"):
        Path("table").write_text(table)
        assert (
            json.loads(benchgate("convert", "table", "--tool", tool).stdout)["benchmarks"][0]["value"]
            == 41500
        )
