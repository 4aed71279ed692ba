"""import and export."""

import csv
import io
import json
from pathlib import Path

from support.history import data_js, entry, parse
from support.server import Server
from support.tools import benchgate, output_of, save

DATABASE = "--database", "bench.db"


def imported(sets, *options):
    Path("data.js").write_text(data_js(sets))
    done = benchgate("import", "data.js", *DATABASE, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_awkward_history_comes_back_as_it_was_and_imports_once():
    again = entry("c1", {"a": "7", "zero": 0}, date=5, unit="us")
    again["benches"][0] |= {"range": "± 3", "extra": 'µ\n"x"'}
    sets = {
        "Z": [entry("c1", {"a": 1.5}, 9), entry("c2", {"a": 2}, 3), again, again],
        "A": [entry("c3", {"a": None})],
    }
    assert imported(sets) == "Added 5 of 5 runs to acme/kernels.\n"
    assert imported(sets).startswith("Added 0 of 5")
    assert json.dumps(parse(benchgate("export", *DATABASE).stdout)) == json.dumps(parse(data_js(sets)))
    sets["Z"].append(entry("c4", {"a": 3}, 10))
    assert imported(sets).startswith("Added 1 of 6")


def test_an_imported_history_judges_as_the_file_does():
    imported({"Suite": [entry(f"c{i}", {"a": 1000.5 + i % 3}, date=100 - i) for i in range(20)]})
    sides = save("old", a=1001.5), save("new", a=1100.5)
    by_file, by_database = (
        output_of("compare", *sides, "--history", file, code=1) for file in ("data.js", "bench.db")
    )
    assert (
        by_file["benchmarks"] == by_database["benchmarks"] and by_file["benchmarks"][0]["basis"] == "history"
    )


def test_testbeds_keep_their_own_histories():
    imported({"Suite": [entry("c1", {"a": 1}), entry("c3", {"a": 3}, 30)]}, "--testbed", "h100")
    imported({"Suite": [entry("c2", {"a": 20}, 20)]}, "--testbed", "mi210")
    assert list(parse(benchgate("export", *DATABASE).stdout)["entries"]) == ["Suite (h100)", "Suite (mi210)"]
    assert list(parse(benchgate("export", *DATABASE, "--testbed", "mi210").stdout)["entries"]) == ["Suite"]
    assert "h100" in benchgate("export", *DATABASE, "--testbed", "h10").stderr


def test_imported_commits_take_their_true_places_once_git_is_seen(project, tmp_path):
    commits = [project.commit({"n": str(i)}) for i in range(3)]
    imported(
        {
            "Suite": [entry(commits[i], {"a": i + 1}, date) for date, i in enumerate((1, 0))]
            + [entry("f" * 40, {"a": 9}, 5)]
        }
    )
    report = output_of(
        "record", save(tmp_path / "new", a=2.01), "--database", tmp_path / "bench.db", cwd=project.folder
    )
    assert report["previous"]["commit"] == commits[1]
    with Server(tmp_path / "log", *DATABASE, "--listen", "127.0.0.1:0") as server:
        assert [point["commit"] for point in server.get("/history?name=a")["points"]] == commits
    assert parse(benchgate("export", *DATABASE).stdout)["entries"]["Suite"][-1]["benches"] == [
        {"name": "a", "value": 2.01, "unit": "ns"}
    ]


def test_exported_csv_never_starts_a_formula():
    names = ["=cmd()", "+1", "-1", "@SUM(A1)", "\t=1", " =1", 'a;=1,"b"']
    imported({"=suite": [entry("c1", dict.fromkeys(names, -2.5))]})
    table = list(csv.DictReader(io.StringIO(benchgate("export", *DATABASE, "--format", "csv").stdout)))
    assert [row["name"].replace("'", "") for row in table] == names and table[0]["value"] == "-2.5"
    cells = [part for row in table for key in ("name", "suite") for part in row[key].split(";")]
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


def test_a_damaged_history_stores_nothing():
    whole = data_js({"Suite": [entry("c1", {"a": 1})]})
    for text, cause in (
        (whole[:-9], "cut short"),
        ("", "empty"),
        (data_js({"S": [entry("c", {}), {}]}), "entry 2"),
        (whole + whole, "more text"),
    ):
        Path("data.js").write_text(text)
        done = benchgate("import", "data.js", *DATABASE)
        assert done.returncode == 2 and "data.js: " in done.stderr and cause in done.stderr
    assert not Path("bench.db").exists()
