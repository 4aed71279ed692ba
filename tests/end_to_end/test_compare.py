"""The commands that read files: compare, convert and changes."""

import html
import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from support.tools import (
    SCRIPTED,
    benchgate,
    output_of,
    rendered,
    rows,
    save,
    script,
    validated,
    value_list,
    verdicts,
)


def save_history(**suites):
    sets = {
        suite: [
            {"commit": {"id": f"{i:03}abc"}, "tool": "julia", "benches": value_list(run)}
            for i, run in enumerate(runs)
        ]
        for suite, runs in suites.items()
    }
    Path("data.js").write_text("window.BENCHMARK_DATA = " + json.dumps({"entries": sets}))
    return "data.js"


def wobbling(commits, noise, level=1000, seed=1):
    chance = random.Random(seed)
    return [{name: level * chance.lognormvariate(0, noise) for name in "abc"} for _ in range(commits)]


def measure(out, **behaviours):
    Path("times").write_text(script(**behaviours))
    subprocess.run(
        [SCRIPTED, "times", "--benchmark_repetitions=5", f"--benchmark_out={out}"],
        capture_output=True,
        check=True,
    )
    return out


def test_convert_reads_what_google_benchmark_really_writes():
    done = benchgate("convert", "-", stdin=Path(measure("out.json", a=1000, b="error")).read_text())
    found = rows(validated(done.stdout))
    assert (found["a"]["status"], len(found["a"]["samples"]), round(found["a"]["value"], -1)) == (
        "ok",
        5,
        1000,
    )
    assert (found["b"]["status"], found["b"]["value"]) == ("failed", None)


def test_files_are_judged_by_spread_and_folders_by_processes():
    for side, time in (("old", 1000), ("new", 1040)):
        Path(side).mkdir()
        for process in range(6):
            measure(f"{side}/{process}.json", a=time)
    single = rows(output_of("compare", "old/0.json", "new/0.json", code=0))["a"]
    several = rows(output_of("compare", "old", "new", code=1))["a"]
    assert (single["basis"], single["verdict"]) == ("spread", "unchanged")
    assert (several["basis"], several["verdict"]) == ("processes", "regressed")


def test_history_after_the_previous_commit_is_not_used():
    calm = wobbling(20, 0.002)
    history = save_history(Suite=calm + wobbling(40, 0.3))
    sides = save("old.json", **calm[-1]), save("new.json", **(calm[-1] | {"a": 1100}))
    assert verdicts(output_of("compare", *sides, "--history", history, code=1))["a"] == "regressed"
    assert (
        output_of("compare", *sides, "--history", history, "--previous-commit", "059")["summary"]["regressed"]
        == 0
    )
    assert benchgate("compare", *sides, "--history", history, "--previous-commit", "fff").returncode == 2


def test_histories_of_different_suites_are_never_mixed():
    history = save_history(cuda=wobbling(20, 0.002), rocm=wobbling(20, 0.3))
    command = "compare", save("old.json", a=1001), save("new.json", a=1101), "--history", history
    assert "choose one with --suite: cuda, rocm" in benchgate(*command).stderr
    assert verdicts(output_of(*command, "--suite", "cuda")) == {"a": "regressed"}
    assert verdicts(output_of(*command, "--suite", "rocm")) != {"a": "regressed"}


def test_changes_finds_the_commit_range_of_a_step():
    history = save_history(Suite=wobbling(25, 0.005) + wobbling(15, 0.005, level=1080, seed=2))
    (change,) = output_of("changes", history, "--filter", "b", code=0)["changes"]
    assert (change["kind"], change["from_commit"], change["to_commit"]) == ("step", "024abc", "025abc")
    assert "024abc..025abc" in benchgate("changes", history).stdout


def test_a_damaged_file_is_refused_with_its_name():
    Path("cut.json").write_text(Path(measure("out.json", a=1000)).read_text()[:-40])
    done = benchgate("compare", "out.json", "cut.json")
    assert (done.returncode, done.stdout) == (2, "") and re.search(
        r"cut.json: line \d+: .* cut short", done.stderr
    )


@pytest.mark.parametrize("style", ["markdown", "classic", "nvbench"])
def test_names_and_messages_show_as_written_and_do_nothing(style):
    names = [
        "a|b",
        r"a\|b",
        "``a`",
        "vector<int>",
        "@octocat #1",
        "**b** [l](http://x.test)",
        "a\nb",
        "</details>",
        " a ",
    ]
    message = "<img src=x> @octocat http://x.test | `"
    for side, value in (("old", 101), ("new", 303)):
        found = [{"name": name, "real_time": value} for name in names]
        found.append(
            {"name": "broken", "real_time": 1, "error_occurred": side == "new", "error_message": message}
        )
        Path(side).write_text(json.dumps({"benchmarks": found}))
    page = rendered(benchgate("compare", "old", "new", "--format", style).stdout)
    spans = {html.unescape(span) for span in re.findall(r"<code>(.*?)</code>", page)}
    assert {name.replace("\n", " ") for name in names} <= spans
    assert style != "markdown" or message in html.unescape(re.sub("</?code>", "", page))
    assert not re.search("@|#1|<img|<a |<strong", re.sub("<code>.*?</code>", "", page))


def test_the_classic_table_is_the_old_actions():
    for side, values in (("old", [100, 7, 0, 10]), ("new", [100.4, 7, 0, 5, 1])):
        units = ["ns", "ns", "B", "ops/s", "ns"]
        Path(side).write_text(
            json.dumps([dict(name=n, value=v, unit=u) for n, v, u in zip("abcde", values, units)])
        )
    assert benchgate("compare", "old", "new", "--format", "classic").stdout.splitlines()[:7] == [
        "| Benchmark suite | Current: new | Previous: old | Ratio |",
        "|-|-|-|-|",
        "| `a` | `100.4` ns | `100` ns | `1.00` |",
        "| `b` | `7` ns | `7` ns | `1` |",
        "| `c` | `0` B | `0` B | `1` |",
        "| `d` | `5` ops/s | `10` ops/s | `2` |",
        "| `e` | `1` ns |  |  |",
    ]


def test_a_changed_unit_is_converted_or_else_noted():
    Path("old").write_text("name,value,unit\na,2,us\nb,5,ms\n")
    Path("new").write_text("name,value,unit\na,2000,ns\nb,5,GB/s\n")
    found = rows(output_of("compare", "old", "new"))
    assert (found["a"]["ratio"], found["b"]["ratio"]) == (1, None) and "unit changed" in found["b"]["note"]


def test_odd_values_and_one_sided_rows_stay_out_of_every_figure():
    old = save("old", steady=100, zero=100, nan=100, infinite=100, gone=1)
    new = save("new", steady=110, zero=0, nan=float("nan"), infinite=float("inf"), added=9)
    report = output_of("compare", old, new, code=1)
    assert report["summary"]["geometric_mean"] == pytest.approx(1.1) and report["summary"]["improved"] == 0
    assert [name for name, row in rows(report).items() if row["ratio"]] == ["steady"]
    assert (verdicts(report)["gone"], verdicts(report)["added"]) == ("removed", "new")


def test_nothing_in_common_is_never_a_pass():
    done = benchgate("compare", save("old", a=1), save("new", b=1))
    assert done.returncode == 3 and "no benchmark in common" in done.stdout


def test_markdown_fits_a_comment_unless_every_row_is_asked_for():
    files = [
        save(side, **{f"benchmark_{i}": time for i in range(3000)})
        for side, time in (("a", 100.5), ("b", 200.5))
    ]
    short = benchgate("compare", *files, "--format", "markdown").stdout
    assert 30_000 < len(short.encode()) <= 65_535 and "3000 regressions" in short
    assert benchgate("compare", *files, "--format", "markdown", "--all").stdout.count("benchmark_2999") == 2
