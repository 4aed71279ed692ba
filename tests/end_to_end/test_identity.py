"""A benchmark's history goes on when its neighbours change its name."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support.histories import SUITES, go_results, record_arguments
from support.tools import PROJECT, benchgate, output_of, validated, wait_for

STORED = {
    "go": {"BenchmarkRadix", "BenchmarkMerge/n=10 - ns/op", "BenchmarkMerge/n=10 - GFLOPS"},
    "nvbench": {"k/P=0.5", "k/P=0.33333"},
}


def record(suite, number, results, *place):
    done = benchgate(*record_arguments(suite, number), *place, "--format", "json", stdin=results)
    assert done.stdout, done.stderr
    return validated(done.stdout)["benchmarks"]


def series_lengths(file, suite):
    if file.endswith(".db"):
        done = benchgate("export", "--database", file, "--format", "csv")
        names = [row["name"] for row in csv.DictReader(done.stdout.splitlines()) if row["suite"] == suite]
    else:
        entries = json.loads(Path(file).read_text().partition("=")[2])["entries"][suite]
        names = [bench["name"] for entry in entries for bench in entry["benches"]]
    return Counter(names)


@pytest.mark.parametrize("grown", [False, True])
@pytest.mark.parametrize("option, file", [("--database", "benchgate.db"), ("--data-js", "data.js")])
def test_what_the_first_release_stored_is_continued(option, file, grown):
    shutil.copy(PROJECT / "tests/fixtures/histories/0.1.0" / file, file)
    for suite, results in SUITES.items():
        old = [row for row in record(suite, 6, results(1000, grown), option, file) if row["verdict"] != "new"]
        # 0.1.0 kept too little of a float to tell which of two close values it was.
        known = STORED[suite] - ({"k/P=0.33333"} if grown else set())
        paired = [row for row in old if row["ratio"]]
        assert {row.get("previous_name", row["name"]) for row in paired} == known
        assert {(row["basis"], row["verdict"]) for row in paired} == {("history", "unchanged")}
        slower = record(suite, 7, results(1100, grown), option, file)
        found = {row.get("previous_name", row["name"]) for row in slower if row["verdict"] == "regressed"}
        assert found == {name for name in known if "GFLOPS" not in name}
        assert {series_lengths(file, suite)[name] for name in known} == {8}


def test_a_failure_under_benchmem_finds_its_history():
    record("go", 0, go_results(1000, grown=True), "--database", "b.db")
    failing = go_results(1000, grown=True).replace(
        "BenchmarkRadix-4\t9\t1000 ns/op\t16 B/op", "--- FAIL: BenchmarkRadix-4"
    )
    found = Counter(row["verdict"] for row in record("go", 1, failing, "--database", "b.db"))
    assert found == {"failed": 2, "unchanged": 3}


def test_the_servers_chart_goes_on_under_the_first_name(project, serve):
    suite = '[[suite]]\nname = "go"\ntool = "csv"\nrun = "cp rows {out}"\n'
    rows = "name,size,time_ns\ncopy,1,100\n"
    project.commit({"benchgate.toml": suite, "rows": rows})
    server = serve()
    for number, more in enumerate(["", "copy,2,200\n", "copy,2,200\n"]):
        before = project.git("rev-parse", "HEAD")
        server.push(before, project.commit({"rows": rows + more, "n": str(number)}))
        wait_for(lambda: any(run["previous"] == before for run in server.get("/runs")["runs"]))
    assert {one["name"] for one in server.get("/benchmarks")["benchmarks"]} == {"copy", "copy/size=2"}


def test_a_calibrated_count_stays_out_of_a_name(tmp_path):
    (tmp_path / "a.csv").write_text("name,size,calls,time_ms\na,1,1000,1\na,2,500,2\n")
    assert [row["name"] for row in output_of("compare", "a.csv", "a.csv")["benchmarks"]] == [
        "a/size=1",
        "a/size=2",
    ]
    (tmp_path / "a.csv").write_text("name,iterations,time_ms\na,100,1\na,110,1.01\n")
    assert "column titled run" in benchgate("convert", "a.csv").stderr


@pytest.mark.parametrize("title", ["Throughput (MB)", "bandwidth_GB", "latency (GB/s)"])
def test_a_title_that_contradicts_its_unit_is_asked_about(tmp_path, title):
    (tmp_path / "a.csv").write_text(f"name,{title}\na,800\n")
    done = benchgate("convert", "a.csv")
    assert done.returncode == 2 and "title and unit disagree" in done.stderr
