"""A change has levels that the benchmark really had, and one commit and one size wherever it is shown."""

import contextlib
import os
import random
import statistics
from pathlib import Path
from urllib.parse import urlencode

import pytest
from support.history import data_js, entry, sets_in
from support.server import Server
from support.site import COMMITS, STEP, fill_history, new_token, recording, upload
from support.tools import benchgate, output_of, rows, script

# A folder of other projects' data.js files, to check as well as the generated history.
REAL_HISTORIES = sorted(Path(os.environ.get("BENCHGATE_HISTORIES", "/nonexistent")).glob("*.js"))


def commit(number):
    return f"{number:04}".ljust(40, "d")


def history_file(unit="ns", **series):
    entries = [
        entry(commit(i), {name: values[i] for name, values in series.items()}, i + 1, unit)
        for i in range(len(next(iter(series.values()))))
    ]
    Path("data.js").write_text(data_js({"kernels": entries}))
    return "data.js"


@pytest.fixture
def imported(tmp_path):
    with contextlib.ExitStack() as running:

        def start(file):
            done = benchgate("import", file, "--database", "b.db", "--repository", "acme/kernels")
            assert done.returncode == 0, done.stderr
            arguments = "--database", tmp_path / "b.db", "--listen", "127.0.0.1:0"
            return running.enter_context(Server(tmp_path / "log", *arguments))

        yield start


def essence(changes):
    fields = "name", "to_commit", "from_commit", "kind", "verdict", "before", "after", "confirmed"
    return sorted(tuple(one[field] for field in fields) for one in changes)


def long_history():
    """Steps of all sizes, creeps, spikes and two speeds, over several of the search's windows."""
    chance = random.Random(3)

    def series(number):
        level, values = 1000, []
        for i in range(700):
            level *= chance.choice([0.8, 0.96, 1.04, 1.3]) if chance.random() < 0.02 else 1
            level *= 1.001 if number % 3 == 0 and 350 < i < 550 else 1
            level *= 1.2 if i == 445 + 7 * number else 1
            spike = 1.3 if chance.random() < 0.03 * (number % 2) else 1
            values.append(level * spike * chance.lognormvariate(0, 0.01))
        return values

    return history_file(**{f"b{number}": series(number) for number in range(10)})


@pytest.mark.parametrize("file", [None, *REAL_HISTORIES], ids=lambda file: file.name if file else "generated")
def test_every_view_has_the_same_changes_and_their_levels_are_the_files(imported, file):
    file = file or long_history()
    server = imported(file)
    (entries,) = sets_in(file).values()
    place = {one["commit"]["id"]: i for i, one in enumerate(entries)}
    listed = output_of("changes", file)["changes"]
    assert len(listed) > 10 and essence(output_of("changes", "b.db")["changes"]) == essence(listed)

    def since(count, changes):
        return essence(one for one in changes if place[one["to_commit"]] >= len(entries) - count)

    assert essence(server.get("/changes?limit=5000")["changes"]) == since(200, listed)
    for name, unit in {(one["name"], one["unit"]) for one in listed}:
        own = [one for one in listed if (one["name"], one["unit"]) == (name, unit)]
        for limit in (30, 10_000):
            page = server.get("/history?" + urlencode({"name": name, "unit": unit, "limit": limit}))
            assert essence(page["changes"]) == since(len(entries) - place[page["points"][0]["commit"]], own)
        values = {
            i: b["value"]
            for i, one in enumerate(entries)
            for b in one["benches"]
            if (b["name"], b["unit"]) == (name, unit)
        }
        for step in (one for one in own if one["kind"] == "step"):
            at = place[step["to_commit"]]
            before, after = [v for i, v in values.items() if i < at], [
                v for i, v in values.items() if i >= at
            ]
            for level, near in ((step["before"], before[-5:]), (step["after"], after[:5])):
                middle = statistics.median_low(near), statistics.median_high(near)
                assert any(level == pytest.approx(value) for value in middle), step

    steps = [one for one in listed if one["kind"] == "step" and one["confirmed"]]
    for step in steps[:: 1 if file in REAL_HISTORIES else 10]:
        report = server.get(f"/compare?previous={step['from_commit']}&current={step['to_commit']}")
        row = rows(report)[step["name"]]
        own = [
            rows(server.get(f"/commits/{step[end]}"))[step["name"]]["value"]
            for end in ("from_commit", "to_commit")
        ]
        assert [row["verdict"], row["previous"], row["current"]] == [step["verdict"], *own]


def test_short_levels_recent_jumps_and_zeros_are_steps(imported):
    file = history_file(
        "B",
        plateau=[100] * 20 + [200] * 5 + [100] * 15,
        spike=[100] * 20 + [200] * 4 + [100] * 16,
        recent=[100] * 36 + [1000] * 4,
        latest=[100] * 39 + [1000],
        early=[100] * 4 + [1000] * 36,
        zero=[0] * 20 + [64] * 20,
        paused=[100] * 15 + [0] * 10 + [300] * 15,
    )
    changes = imported(file).get("/changes")["changes"]
    assert {one["kind"] for one in changes} == {"step"}
    assert sorted(
        (one["name"], int(one["to_commit"][:4]), one["before"], one["after"], one["ratio"], one["confirmed"])
        for one in changes
    ) == [
        ("early", 4, 100, 1000, 10, True),
        ("latest", 39, 100, 1000, 10, False),
        ("paused", 15, 100, 0, None, True),
        ("paused", 25, 0, 300, None, True),
        ("plateau", 20, 100, 200, 2, True),
        ("plateau", 25, 200, 100, 0.5, True),
        ("recent", 36, 100, 1000, 10, False),
        ("zero", 20, 0, 64, None, True),
    ]
    assert essence(output_of("changes", file)["changes"]) == essence(changes)
    assert "step, to be confirmed" in benchgate("changes", file).stdout


def test_a_unit_that_goes_and_comes_back_loses_no_change(imported):
    values = [(100, "a")] * 6 + [(200, "a")] * 6 + [(1, "b")] * 6 + [(3, "b")] * 6 + [(200, "a")] * 6
    entries = [entry(commit(i), {"rate": value}, i + 1, unit) for i, (value, unit) in enumerate(values)]
    Path("data.js").write_text(data_js({"kernels": entries}))
    changes = imported("data.js").get("/changes")["changes"]
    assert [(one["unit"], one["after"]) for one in changes] == [("b", 3), ("a", 200)]
    assert essence(output_of("changes", "data.js")["changes"]) == essence(changes)


def test_a_comparison_agrees_with_the_history_and_its_headline_with_its_rows(imported):
    # Its spikes make any one value of it poor evidence.
    spiky = [550 if i in (8, 14, 20) or i >= 30 else 1000 + i % 3 for i in range(45)]
    server = imported(history_file(spiky=spiky, blip=[1500 if i == 25 else 1000 + i % 3 for i in range(45)]))

    def compare(previous, current):
        report = server.get(f"/compare?previous={commit(previous)}&current={commit(current)}&wording=true")
        return report["wording"]["headline"]

    assert [one["to_commit"] for one in server.get("/changes")["changes"]] == [commit(30)]
    assert compare(29, 30) == compare(22, 40) == "1 improvement in 2 benchmarks"
    assert compare(30, 29) == "1 regression in 2 benchmarks"
    assert compare(19, 20).startswith("no change in 1 benchmark; 1 looks different")
    assert compare(24, 25).endswith("could not be decided, and one looks 50% slower")
    assert compare(5, 6) == "no change in 2 benchmarks"


def test_a_runs_own_verdict_is_the_change_everywhere(server, tmp_path):
    fill_history(server, ["h100"])
    overview = server.get("/changes")["changes"]
    assert essence(output_of("changes", tmp_path / "data/benchgate.db")["changes"]) == essence(overview)
    (change,) = server.get("/history?name=array/reverse")["changes"]
    assert essence([change])[0] in essence(overview)
    row = rows(server.get(f"/compare?previous={COMMITS[STEP - 1]}&current={COMMITS[STEP]}"))["array/reverse"]
    assert (change["kind"], change["ratio"]) == ("run", pytest.approx(row["ratio"], abs=1e-5))


def test_the_rules_of_the_default_branch_apply(server, project, tmp_path):
    file = history_file(loose=[100] * 10 + [120] * 10, fine=[1000] * 10 + [1010] * 10)
    database = tmp_path / "data/benchgate.db"
    assert benchgate("import", file, "--database", database, "--testbed", "old").returncode == 0
    assert [one["name"] for one in server.get("/changes?testbed=old")["changes"]] == ["loose"]
    # Imported commits leave the branch once git tells its history, so the same values go to real ones.
    rules = '[[rule]]\nmatch = "loose"\nthreshold = "30%"\n[[rule]]\nmatch = "fine"\nthreshold = "0.5%"'
    line = [project.commit({"n": str(i)}) for i in range(19)]
    line.append(project.commit({"benchgate.toml": project.config(rules), "times": script(copy=1000)}))
    text = Path(file).read_text()
    for number, real in enumerate(line):
        text = text.replace(commit(number), real)
    Path(file).write_text(text)
    assert benchgate("import", file, "--database", database, "--testbed", "new").returncode == 0
    server.push(line[-2], line[-1])
    server.wait_until_idle()

    assert [one["name"] for one in server.get("/changes?testbed=new")["changes"]] == ["fine"]
    assert server.get("/history?testbed=new&name=loose")["changes"] == []
    assert [one["name"] for one in output_of("changes", database, "--testbed", "new")["changes"]] == ["fine"]
    compared = rows(server.get(f"/compare?testbed=new&previous={line[9]}&current={line[10]}"))
    assert (compared["fine"]["verdict"], compared["loose"]["threshold"]) == ("regressed", 0.3)
    assert compared["loose"]["verdict"] != "regressed"


def test_uploaded_runs_bring_their_thresholds(server):
    token = new_token(server, "write")
    for number in range(STEP - 8, STEP + 8):
        run = recording(number, "h100", random.Random(number))
        for row in run["report"]["benchmarks"]:
            row.update(verdict="unchanged", threshold=0.02 if row["name"] == "array/reverse" else 0.5)
        upload(server, run, token)
    assert [(one["name"], one["kind"]) for one in server.get("/changes")["changes"]] == [
        ("array/reverse", "step")
    ]
    (note,) = server.get(f"/compare?previous={COMMITS[STEP - 1]}&current={COMMITS[STEP]}")["notes"]
    assert "a step here in 1 benchmark, which these paired rounds did not find" in note
