"""`pattern` and `unit`, which make rows from any program's printed lines."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from support.tools import benchgate, output_of, rows, validated, verdicts

NAMED = r"(?P<name>\w+): (?P<value>\S+) (?P<unit>\S+)"
BLOCKS = """Using kernel 2
All results match, in 71.5 ms.
block_size   32 | time 0.5000 ms | bandwidth 1091.20 GB/s
block_size 1024 | time 0.2500 ms | bandwidth 2182.40 GB/s
"""


def convert(text, *options):
    Path("output").write_bytes(text if isinstance(text, bytes) else text.encode())
    return benchgate("convert", "output", *options)


def results(text, pattern, *options):
    done = convert(text, "--pattern", pattern, *options)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in validated(done.stdout)["benchmarks"]}


def values(text, pattern, *options):
    return {name: row.get("value") for name, row in results(text, pattern, *options).items()}


def refusal(text, *options):
    done = convert(text, *options)
    assert done.returncode == 2, done.stdout
    return done.stderr


def advised(message):
    return tomllib.loads(re.search(r"pattern='.*'", message)[0])["pattern"]


def suite(pattern, extra=""):
    return f"[[suite]]\nname = 'k'\nrun = 'cat printed'\npattern = '{pattern}'\n{extra}\n"


def test_other_groups_are_axes_and_a_row_needs_no_name():
    pattern = r"block_size +(?P<block>\d+) \| time (?P<value>[\d.]+) (?P<unit>ms)"
    assert values(BLOCKS, pattern) == {"time/block=32": 5e5, "time/block=1024": 2.5e5}


def test_the_unit_may_be_an_option_and_a_rate():
    found = results(BLOCKS, r"size +(?P<block>\d+).*bandwidth (?P<value>[\d.]+)", "--unit", "GB/s")
    row = found["value/block=32"]
    assert (row["value"], row["unit"], row["better"]) == (1091.2, "GB/s", "higher")


@pytest.mark.parametrize(
    "text",
    [
        b"\x1b[32mgelu\x1b[0m: \x1b[1m1234.5\x1b[0m ms\n",
        b"\xef\xbb\xbfgelu: 1234.5 ms\r\n",
        "gelu: 1234.5 ms\r\n".encode("utf-16"),
        b"working...\rgelu: 1,234.5 ms",
        b"gelu: 1.234,5 ms\n",
        b"gelu: 1.2345e+03 ms\n",
    ],
)
def test_output_as_it_is_really_saved(text):
    assert values(text, f"^{NAMED}$") == {"gelu": 1234.5e6}


def test_a_value_that_is_not_finite_fails_only_its_row():
    found = results("a: -nan ms\nb: 2 ms\nc: inf ms\n", NAMED)
    assert {name: row["status"] for name, row in found.items()} == {"a": "failed", "b": "ok", "c": "failed"}


@pytest.mark.parametrize("number", ["1,234.5", "1.2e-05", "0,5", "1\u202f250.3", "-1.25"])
def test_a_part_of_a_number_is_never_taken_for_the_value(number):
    assert "of a longer number" in refusal(
        f"took {number} ms\n", "--pattern", r"(?P<value>[\d.]+) (?P<unit>ms)"
    )


def test_commas_may_separate_numbers():
    assert values("gelu,32,125.5\n", r"(?P<n>\d+),(?P<value>[\d.]+)", "--unit", "ns") == {"time/n=32": 125.5}


def test_lines_of_one_name_are_repetitions_only_if_the_pattern_says_so():
    text = "gelu: 1 ms\ngelu: 9 ms\ngelu: 2 ms\n"
    assert "(?P<repetition>)" in refusal(text, "--pattern", NAMED)
    assert values(text, NAMED + "(?P<repetition>)") == {"gelu": 2e6}


def compared(previous, current, pattern=NAMED):
    for name, text in (("previous", previous), ("current", current)):
        Path(name).write_text(text)
    done = benchgate("ab", "cat previous", "cat current", "--pattern", pattern, "--format=json")
    return validated(done.stdout)


@pytest.mark.parametrize("times", [(90.123, 1.801, 1.802), (60.123, *[3.001] * 9)])
def test_a_cold_first_repetition_hides_no_slowdown(times):
    before = (90.123, *[1.501] * (len(times) - 1))
    sides = ("".join(f"a: {time} ms\n" for time in side) for side in (before, times))
    assert verdicts(compared(*sides, NAMED + "(?P<repetition>)")) == {"a": "regressed"}


@pytest.mark.parametrize(
    "previous, current, verdict",
    [
        ("0.01 ms", "0.02 ms", "inconclusive"),
        ("0.02 ms", "0.01 ms", "inconclusive"),
        ("0.01 ms", "0.01 ms", "inconclusive"),
        ("3 TFLOPS", "2 TFLOPS", "inconclusive"),
        ("0.01 ms", "0.09 ms", "regressed"),
        ("0.0100 ms", "0.0200 ms", "regressed"),
        ("1.000e-2 ms", "1.000e-2 ms", "unchanged"),
    ],
)
def test_a_value_is_as_exact_as_its_last_digit(previous, current, verdict):
    report = compared(f"a: {previous}", f"a: {current}")
    assert verdicts(report) == {"a": verdict} and (report["passed"] or previous != current)


def test_a_repetition_of_zero_makes_the_others_no_more_exact():
    text = "a: 0.00 ms\n" + 9 * "a: 0.03 ms\n"
    assert verdicts(compared(text, text, NAMED + "(?P<repetition>)")) == {"a": "inconclusive"}


@pytest.mark.parametrize("unit", ["GB/s,", "GB/s)", "ns/day", "tokens/hour"])
def test_a_rate_that_falls_has_regressed(unit):
    assert verdicts(compared(f"a: 800.5 {unit}", f"a: 400.2 {unit}")) == {"a": "regressed"}


@pytest.mark.parametrize(
    "previous, current",
    [("940.3 us", "1.882 ms"), ("940.3 ms", "1.882 s"), ("1.500 TFLOPS", "700.0 GFLOPS")],
)
def test_a_suggested_pattern_follows_a_row_into_another_unit(previous, current):
    pattern = advised(refusal(f"it took {previous}\n"))
    assert list(verdicts(compared(f"it took {previous}", f"it took {current}", pattern)).values()) == [
        "regressed"
    ]


def test_a_suggested_pattern_takes_no_word_for_a_time():
    pattern = advised(refusal("a 1.5 ms\nb 2.5 ms\n"))
    assert values("Test status: ok\nAll iterations\na 1.5 ms\nb nan ms\n", pattern) == {"a": 1.5e6, "b": None}


def test_beside_a_plain_value_every_other_group_is_an_axis():
    pattern = r"(?P<value_size>\d+) (?P<unit_count>\d+) (?P<value>\S+) (?P<unit>ms)"
    assert values("8 2 1.5 ms\n", pattern) == {"time/value_size=8/unit_count=2": 1.5e6}
    assert "nothing gives the unit" in refusal("", "--pattern", r"(?P<unit_count>\d+) (?P<value>\S+)")


def test_a_row_that_always_fails_does_not_excuse_an_exit_code():
    Path("program").write_text('echo "a: nan ms"; echo "b: $1 ms"; exit $2')
    report = output_of("ab", "sh program 2.345 0", "sh program 1.345 1", "--pattern", NAMED, code=1)
    assert [problem["side"] for problem in report["problems"]] == ["current"]


def test_a_unit_with_no_direction_needs_one():
    assert "value:higher" in refusal("gelu: 3 points\n", "--pattern", NAMED)
    assert results("gelu: 3 points\n", NAMED, "--metric", "value:higher")["gelu"]["better"] == "higher"


@pytest.mark.parametrize(
    "options, complaint",
    [
        (["--pattern", "(?P<value>"], "no valid regular expression"),
        (["--pattern", r"(?<=time )(?P<value>\d+)"], "look-behind"),
        (["--pattern", r"(\d+) ms"], "no group named value"),
        (["--pattern", r"(?P<value>\d+)"], "(?P<unit>ms)"),
        (["--pattern", NAMED, "--tool", "go"], "remove one"),
        (["--unit", "ms"], "add a pattern"),
        (["--tool", "pattern"], "needs a pattern"),
        (["--pattern", r"gelu (?P<value>\w+) (?P<unit>ms)"], "line 1: what the pattern's value group takes"),
        (["--pattern", r"b (?P<value>\S+) (?P<unit>ms)"], "decimals or thousands"),
    ],
)
def test_bad_options_and_values_are_explained(options, complaint):
    assert complaint in refusal("gelu in ms\nb 1,234 ms\n", *options)


@pytest.mark.parametrize(
    "text, expected",
    [
        (BLOCKS, {"time/block_size=32": 5e5, "time/block_size=1024": 2.5e5}),
        ("vector add: 12us\ngelu: 1.5 ms\n", {"vector add": 12e3, "gelu": 1.5e6}),
        ("time gpu 2.0 ms\n", {"time": 2e6}),
        ("[sum] N=8 took 2 s.\n[max] N=8 took 3 s.\n", {"sum/N=8": 2e9, "max/N=8": 3e9}),
        ("It's 2.0 ms for size 1\nIt's 3.0 ms for size 2\n", {"time/size=1": 2e6, "time/size=2": 3e6}),
        ("run 1: 1.0 ms\nrun 2: 3.0 ms\n", {"time": 2e6}),
        ("copy reached 1,200.5 GB/s\nadd reached 900.0 GB/s\n", {"copy": 1200.5, "add": 900}),
        ("gemm: 1.5 +/- 0.2 ms\n", {"time": 1.5e6}),
        ("a: 15±2 us\nb: 16±1 us\n", {"a": 15e3, "b": 16e3}),
        ("gemm: 1.5+/-0.2ms\n", {"time": 1.5e6}),
        ("gemm: 1.5 ms ± 0.2 ms\n", {"time": 1.5e6}),
        ("N=8 CPU: 90.5 ms, GPU: 1.5 ms\n", {"time/N=8": 1.5e6}),
        ("N=8 cuBLAS: 1.0 ms, ours: 900.0 us\n", {"cuBLAS/N=8": 1e6, "ours/N=8": 9e5}),
        ("a: min 1.0 ms avg 2.0 ms max 9.0 ms\n", {"min": 1e6, "avg": 2e6}),
        ("reduce max: 1.0 ms, setup 9.0 ms\n", {"max": 1e6, "setup": 9e6}),
        ("a: 2.0 ms avg, 1.0 ms min, 9.0 ms max\n", {"avg": 2e6, "min": 1e6}),
        ("gpu_time 1.0 ms, cpu_time 9.0 ms, std_dev 0.1 ms\n", {"time": 1e6}),
        ("sum, with 32 threads, took 2.0 ms\n", {"time/with=32": 2e6}),
    ],
)
def test_unreadable_output_gets_a_pattern_that_reads_it(text, expected):
    assert values(text, advised(refusal(text))) == expected


@pytest.mark.parametrize("last, options", [(2048, []), (256, ["--tool", "csv"])])
def test_a_row_that_could_be_a_sentence_is_read_once_the_file_is_known_to_be_a_csv(last, options):
    Path("rows").write_text(f"gemm/n=128,285.5 ms\ngemm/n={last},950.5 ms\n")
    found = json.loads(benchgate("convert", "rows", *options).stdout)["benchmarks"]
    assert [(row["name"], row["value"]) for row in found] == [
        ("gemm/n=128", 285.5e6),
        (f"gemm/n={last}", 950.5e6),
    ]


def test_commas_that_could_be_either_are_named_as_the_cause():
    assert "separate columns or mark thousands" in refusal("gemm/n=128,285.5 ms\ngemm/n=256,950.5 ms\n")


def test_a_pattern_that_matches_nothing_gets_a_better_one():
    message = refusal(BLOCKS, "--pattern", NAMED)
    assert "no line matches the pattern" in message and len(values(BLOCKS, advised(message))) == 2


def test_both_streams_are_read_and_the_program_gets_no_arguments():
    Path("program").write_text('echo $# >>counts; printf "a: 1.000 "; echo "b: $TIME ms" >&2; echo ms')
    report = output_of("ab", "TIME=1.0001 sh program", "TIME=2.0003 sh program", "--pattern", NAMED, code=1)
    assert verdicts(report) == {"a": "unchanged", "b": "regressed"}
    assert set(Path("counts").read_text().split()) == {"0"}


@pytest.mark.parametrize("redirection", ["", ">&2"])
def test_a_report_shows_a_pattern_for_either_stream(redirection):
    Path("printed").write_text(BLOCKS)
    Path("program").write_text(f"cat printed {redirection}")
    shown = benchgate("ab", "sh program", "sh program").stdout
    assert len(values(BLOCKS, advised(shown))) == 2


def test_an_invalid_pattern_in_the_file_names_its_line(project):
    project.write({"benchgate.toml": suite("(?P<value>[")})
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and "benchgate.toml:4" in done.stderr and "backslash" in done.stderr


def test_a_target_stands_in_the_pattern_as_it_is(project):
    config = suite(r"^{target} (?P<value>\d+)", "unit = 'ms'\neach = ['a+b', 'a.b']")
    project.commit({"benchgate.toml": config, "printed": "a+b 1\na.b 2\n"})
    found = project.run("--max-rounds", 2)["benchmarks"]
    assert {row["suite"]: row["current"] for row in found} == {"k/a+b": 1e6, "k/a.b": 2e6}


def test_each_side_is_read_by_its_own_pattern_and_the_report_says_so(project):
    project.commit({"benchgate.toml": suite(NAMED), "printed": "gelu: 1.0001 ms\n"})
    changed = suite(r"(?P<name>\w+) took (?P<value>\d+)", "unit = 'us'")
    project.write({"benchgate.toml": changed, "printed": "gelu took 3001\n"})
    report = project.run(code=1)
    assert rows(report)["gelu"]["ratio"] == pytest.approx(3, rel=0.001)
    assert any("its pattern or unit changed" in note for note in report["notes"])
