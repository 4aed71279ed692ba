"""The commands that read files: compare, convert and changes."""

import html
import json
import random
import re
import subprocess
from pathlib import Path

from support.tools import SCRIPTED, benchgate, output_of, rows, script, validated, verdicts


def entries(values):
    return [{"name": name, "unit": "ns", "value": value} for name, value in values.items()]


def save(name, **values):
    Path(name).write_text(json.dumps(entries(values)))
    return name


def save_history(**suites):
    sets = {
        suite: [
            {"commit": {"id": f"{i:03}abc"}, "tool": "julia", "benches": entries(run)}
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


def test_names_and_messages_show_as_written_and_do_nothing():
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
    markdown = benchgate("compare", "old", "new", "--format", "markdown").stdout
    render = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
    page = subprocess.run(render, input=markdown, capture_output=True, text=True, check=True).stdout
    spans = {html.unescape(span) for span in re.findall(r"<td><code>(.*?)</code></td>", page)}
    assert {name.replace("\n", " ") for name in names} <= spans
    assert message in html.unescape(re.sub("</?code>", "", page))
    assert not re.search("@|#1|<img|<a |<strong", re.sub("<code>.*?</code>", "", page))
