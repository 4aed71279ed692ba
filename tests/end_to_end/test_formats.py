"""Every tool's results: as they are written, as people save them, and cut short."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support.tools import RESULTS, benchgate, need, output_of, rows, validated, verdicts

GOOGLE = {
    "copy/size:2/iterations:4/manual_time": 2000,
    "copy/size:8/iterations:4/manual_time": 8000,
    "huge": "failed",
}
PRIMBENCH = {"type: i32, items: 4": 8.125e11, "type: i64, items: 4": 1.5e12}
LONG_NAME = "a name that is long enough to wrap onto another line"
SORT = " (example.com/kernels/sort)"
SCAN = " (example.com/kernels/scan)"
EXPECTED = {
    "asv.json": (
        "asv",
        {
            "speed.Speed.time_work('copy', 1)": 312500,
            "speed.Speed.time_work('copy', 4)": "skipped",
            "speed.Speed.time_work('scan', 1)": "failed",
            "speed.Speed.time_work('scan', 4)": 1.25e6,
            "speed.peakmem_buffer": 120000512,
        },
    ),
    "bencher.json": ("bencher", {"copy": 1500}),
    "benchgate.json": (
        "benchgate",
        {"scan/T=I32/Elements=2^16": 12500, "scan/T=I64/Elements=2^28": "skipped"},
    ),
    "benchmarkdotnet.json": (
        "benchmarkdotnet",
        {"Kernels.Sort.Radix(N: 10)": 812.5, "Kernels.Sort.Huge": "failed"},
    ),
    "benchmarkjs.txt": ("benchmarkjs", {"join": 4073698}),
    "benchmarkluau.txt": ("benchmarkluau", {"sieve": 41.25e6, "n-body": 120.5e6}),
    "cargo.txt": ("cargo", {"fill": 661208.22}),
    "catch2.txt": ("catch2", {"fill (small)": 398.546, LONG_NAME: 575.397, "fill (large)": 179798}),
    "catch2.xml": ("catch2", {"fill (small)": 361.273, LONG_NAME: 543.524, "fill (large)": 182290}),
    "criterion.txt": ("criterion", {"scan": 1201, "reduce/a rather long group name/1024": 3.25e6}),
    "go.txt": (
        "go",
        {
            f"BenchmarkRadix{SORT}": 240130,
            f"BenchmarkMerge/n=10{SORT} - ns/op": 412.5,
            f"BenchmarkMerge/n=10{SORT} - B/op": 96,
            f"BenchmarkRadix{SCAN}": 130070,
            f"BenchmarkHuge{SCAN}": "failed",
        },
    ),
    "go.jsonl": ("go", {f"BenchmarkRadix{SORT}": 240130, f"BenchmarkRadix{SCAN}": 130070}),
    "google.csv": ("googlecpp", GOOGLE),
    "google.json": ("googlecpp", GOOGLE),
    "google.txt": ("googlecpp", GOOGLE),
    "hyperfine.json": ("hyperfine", {"sleep 0.01": 11815396, "sleep 0.02": 21968920}),
    "jmh.json": (
        "jmh",
        {'kernels.Sort.radix ( {"n":"10"} ) (thrpt)': 250, 'kernels.Sort.radix ( {"n":"10"} ) (avgt)': 4e6},
    ),
    "julia.json": ("julia", {"array/copy": 44301, "array/sort": 20}),
    "julia-group.json": ("julia", {"array/copy": 4430.5}),
    "list.json": (None, {"copy": 1.5e6, "bandwidth": 812}),
    "llama-bench.json": (
        "llama-bench",
        {
            "llama 1B Q4_0/pp512": 9000.5,
            "llama 1B Q4_0/tg128/n_gpu_layers=99": 250.25,
            "llama 1B Q4_0/tg128/n_gpu_layers=0": 40.5,
        },
    ),
    "nvbench.csv": (
        "nvbench",
        {
            "scan/T=I32/Elements=2^16": 12500,
            "scan/T=I64/Elements=2^28": "skipped",
            "wait/Duration=0.001": 1.01e6,
            "wait/Duration=0.002": 2.01e6,
        },
    ),
    "nvbench.json": ("nvbench", {"scan/T=I32/Elements=2^16": 12500, "scan/T=I64/Elements=2^28": "skipped"}),
    "pkgbenchmark.json": ("julia", {"array/copy": 4430.5}),
    "plain.csv": ("csv", {"copy, 2d": 1234500, "bandwidth": 812.25}),
    "primbench.csv": ("primbench", PRIMBENCH),
    "primbench.json": ("primbench", PRIMBENCH),
    "pytest.json": ("pytest", {"test_sort.py::test_sort": 30230.65990915382}),
    "triton.csv": (
        "triton",
        {
            "cuBLAS/M=256/N=512": 4.096,
            "cuBLAS/M=512/N=512": 26.2144,
            "Triton/M=256/N=512": 3.5,
            "Triton/M=512/N=512": 24.75,
        },
    ),
}
each_file = pytest.mark.parametrize("name", EXPECTED)


def converted(path, *options):
    done = benchgate("convert", path, *options)
    assert done.returncode == 0, done.stderr
    return validated(done.stdout)["benchmarks"]


def values(path, *options):
    return {
        row["name"]: row["value"] if row["status"] == "ok" else row["status"]
        for row in converted(path, *options)
    }


@each_file
def test_a_file_reads_the_same_with_and_without_its_tools_name(name):
    tool, expected = EXPECTED[name]
    assert values(RESULTS / name) == pytest.approx(expected)
    assert not tool or values(RESULTS / name, "--tool", tool) == pytest.approx(expected)
    assert (
        benchgate("convert", RESULTS / name, "--tool", "julia" if tool != "julia" else "go").returncode == 2
    )


@each_file
def test_a_file_reads_the_same_however_it_was_saved(name):
    text = (RESULTS / name).read_text()
    coloured = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in text.splitlines())
    for saved in (
        text.encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        coloured.encode(),
        f"[INFO] starting {{run}}\nBuilding the benchmarks\n{text}\nDone in 3 s\n".encode(),
    ):
        Path("saved").write_bytes(saved)
        assert values("saved") == pytest.approx(EXPECTED[name][1])


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".json", ".xml"))])
def test_a_document_that_is_cut_short_is_refused(name):
    text = (RESULTS / name).read_text()
    Path("cut").write_text(text[: 2 * len(text) // 3])
    done = benchgate("convert", "cut")
    assert (done.returncode, done.stdout) == (2, "") and re.search(r"cut: line \d+: .*cut short", done.stderr)


@pytest.mark.parametrize(
    "name, end",
    [
        ("go.txt", "240130 ns"),
        ("cargo.txt", "661,2"),
        ("criterion.txt", "1.20"),
        ("benchmarkjs.txt", "ops/sec"),
        ("benchmarkluau.txt", "120.5"),
        ("catch2.txt", "728.59 us"),
        ("plain.csv", "812.2"),
        ("go.jsonl", "240130"),
        ("nvbench.csv", "0.00202,0.01,0.002"),
        ("triton.csv", "26.21"),
    ],
)
def test_a_line_that_is_cut_short_is_refused(name, end):
    text = (RESULTS / name).read_text()
    Path("cut").write_text(text[: text.index(end) + len(end)])
    done = benchgate("convert", "cut")
    assert done.returncode == 2 and re.search(r"cut: line \d+: ", done.stderr)


@each_file
def test_every_format_works_in_paired_rounds(name):
    command = f"cat {RESULTS / name} > {{out}}"
    report = output_of("ab", command, command, "--max-rounds", "4")
    assert {row["name"] for row in report["benchmarks"]} == set(EXPECTED[name][1])
    assert report["summary"]["unchanged"] > 0 and report["summary"]["rounds"] == 4


def test_a_real_tool_runs_as_a_suite():
    need(shutil.which("hyperfine"), "no hyperfine")
    sides = [f"hyperfine -N -r 2 -n nap 'sleep {time}' --export-json {{out}}" for time in (0.01, 0.06)]
    assert verdicts(output_of("ab", *sides, code=1)) == {"nap": "regressed"}


def test_a_spreadsheets_csv_reads_as_it_was_meant():
    Path("sheet.csv").write_text("Results of May;;\n;;\nName;Time (ms);\ncopy;1.234,5;\nscan;0,25;\n")
    assert values("sheet.csv") == {"copy": 1234.5e6, "scan": 0.25e6}
    Path("sheet.csv").write_text("name;value\ncopy;1.234\n")
    done = benchgate("convert", "sheet.csv")
    assert done.returncode == 2 and "sheet.csv: line 2: is the mark" in done.stderr


def test_counters_ride_on_a_row_until_they_are_chosen():
    for name in ("google.json", "google.csv", "google.txt"):
        assert converted(RESULTS / name)[0]["counters"]["bytes_per_second"] == pytest.approx(512e6, rel=1e-4)
    chosen = converted(RESULTS / "google.json", "--metric", "bytes_per_second")[0]
    assert (chosen["metric"], chosen["unit"], chosen["better"]) == ("bytes_per_second", "B/s", "higher")
    assert "did you mean" in benchgate("convert", RESULTS / "google.json", "--metric", "bytes_per_sec").stderr


def test_a_suite_gates_on_the_metric_that_it_chooses(project):
    def results(registers):
        return {
            "out.json": json.dumps({"benchmarks": [{"name": "a", "real_time": 100, "registers": registers}]})
        }

    suite = '[[suite]]\nname = "k"\nrun = "cp out.json {out}"\nmetrics = ["time", "registers"]\n'
    project.commit({"benchgate.toml": suite, **results(32)})
    project.write(results(40))
    found = {row["metric"]: row["verdict"] for row in project.run(code=1)["benchmarks"]}
    assert found == {"time": "unchanged", "registers": "regressed"}
    project.write({"benchgate.toml": suite + '[[rule]]\nmetric = "registers"\ngate = false\n'})
    assert project.run(code=0)["passed"]


def test_one_name_in_two_binaries_or_suites_is_two_benchmarks(project):
    line = "test fill ... bench: {} ns/iter (+/- 1)\n"
    Path("out").write_text(
        "".join(
            f"  Running x.rs (target/deps/{name}-0123456789abcdef)\n" + line.format(n)
            for name, n in (("a", 5), ("b", 7))
        )
    )
    assert values("out") == {"fill (a)": 5, "fill (b)": 7}
    project.commit({"benchgate.toml": project.config() + project.config(name="other")})
    assert len(project.run()["benchmarks"]) == 4


def test_the_same_gpu_under_another_index_is_the_same_testbed():
    Path("moved.json").write_text(
        re.sub(r'("id"|"device"): 3', r"\1: 0", (RESULTS / "nvbench.json").read_text())
    )
    report = output_of("compare", RESULTS / "nvbench.json", "moved.json", code=0)
    assert rows(report)["scan/T=I32/Elements=2^16"]["ratio"] == 1
    assert report["testbed"]["device"] == "NVIDIA H100" and report["notes"] == []


def test_a_primbench_csv_survives_a_spreadsheet():
    header = "NAME,BYTES_PER_SECOND,ITEMS_PER_SECOND,NOISE_PERCENT\n"
    Path("saved.csv").write_text(header + "scan,2000,500,2.5 %\n")
    assert [(row["value"], row["deviation"]) for row in converted("saved.csv")] == [(2000, 50)]
    Path("saved.csv").write_text(header + "scan,2000,500,some\n")
    assert "line 2: its noise_percent is not a number" in benchgate("convert", "saved.csv").stderr
