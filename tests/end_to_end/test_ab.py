"""Paired rounds on real Google Benchmark programs."""

import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from support.tools import BIN, SCRIPTED, benchgate, is_running, output_of, rows, script, verdicts, wait_for


def programs(previous, current, flags=""):
    Path("previous").write_text(previous)
    Path("current").write_text(current)
    return [f"{SCRIPTED} {side} {flags}" for side in ("previous", "current")]


def value_list(**values):
    return json.dumps([{"name": name, "unit": "ns", "value": value} for name, value in values.items()])


def test_only_the_slowed_benchmark_is_flagged_and_the_others_retire(launches):
    report = output_of(
        "ab", *programs(script(a=1000, b=1000, c=1000), script(a=1000, b=1050, c=1000)), code=1
    )
    assert verdicts(report) == {"a": "unchanged", "b": "regressed", "c": "unchanged"}
    assert rows(report)["b"]["ratio"] == pytest.approx(1.05, abs=0.005)
    assert launches()[:8] == [(3, 18)] * 8
    assert set(launches()[8:]) == {(1, 6)}


def test_the_previous_side_opens_and_then_the_order_varies():
    sides = [f"echo {side} >> order; echo '{value_list(a=501)}' > {{out}}" for side in "AB"]
    output_of("ab", *sides, code=0)
    order = "".join(Path("order").read_text().split())
    assert order in ("ABBAABAB", "ABBABABA")


def test_narrowing_copes_with_thousands_of_names_full_of_regex_characters(launches):
    awkward = r"f<T*>(a|b)[0]{1}^$.+?\d 'q' {out} {args} $(x)"
    names = [f"{i}/{awkward}" for i in range(2000)]
    before = script(steady=1000, **dict.fromkeys(names, 1000))
    after = script(steady=1000, **dict.fromkeys(names, 1200))
    done = benchgate("ab", *programs(before, after, "--benchmark_repetitions=1"), "--format", "json")
    report = json.loads(done.stdout)
    assert report["summary"]["regressed"] == 2000 and report["summary"]["unchanged"] == 1
    narrowed = [count for count, _ in launches()[8:]]
    assert max(narrowed) < 2000 and sum(narrowed) == 2000 * 2 * (report["summary"]["rounds"] - 4)


def test_the_users_own_flags_are_respected(launches):
    flags = "--benchmark_filter='^keep' --benchmark_repetitions=3 --benchmark_out=mine.json"
    sides = programs(
        script(keep1=1000, keep2=1000, drop=1000), script(keep1=1000, keep2=1100, drop=9000), flags
    )
    assert verdicts(output_of("ab", *sides)) == {"keep1": "unchanged", "keep2": "regressed"}
    assert set(launches()) == {(2, 6), (1, 3)}
    assert json.loads(Path("mine.json").read_text())["benchmarks"]


def test_filter_runs_only_what_it_selects(launches):
    sides = programs(script(a=1000, b=1000), script(a=1000, b="crash"))
    assert verdicts(output_of("ab", *sides, "--filter", "a/*", code=0)) == {"a": "unchanged"}
    assert max(launches()) == (1, 6)


def test_a_program_that_rejects_the_flags_is_run_whole():
    Path("strict").write_text('[ $# = 1 ] || exit 1\ncat "$1"')
    Path("old").write_text(value_list(a=501, b=501))
    Path("new").write_text(value_list(a=501, b=601))
    assert verdicts(output_of("ab", "sh strict old", "sh strict new")) == {"a": "unchanged", "b": "regressed"}


def test_a_program_whose_filter_takes_other_names_is_run_whole():
    sides = programs(
        script(a=1000, b=1000), script(a=1000, b=1100), "{args} --benchmark_out={out} --benchmark_color=no"
    )
    renaming = [side + " && sed -i 's,/iterations:1/manual_time,,' {out}" for side in sides]
    assert verdicts(output_of("ab", *renaming)) == {"a": "unchanged", "b": "regressed"}


def test_any_tool_can_read_the_undecided_names():
    sides = [f"cat {{filter_file}} >> seen; echo '{value_list(a=501, b=b)}' > {{out}}" for b in (501, 601)]
    assert verdicts(output_of("ab", *sides)) == {"a": "unchanged", "b": "regressed"}
    assert set(Path("seen").read_text().split()) == {"b"}


def test_the_budget_ends_a_slow_suite_with_what_is_known():
    sides = [f"sleep 0.3; echo '{value_list(a=value)}' #" for value in (501, 1503)]
    report = output_of("ab", *sides, "--budget", "1s", code=1)
    assert rows(report)["a"]["basis"] == "threshold"
    assert "ended after 1 round" in report["notes"][0]


def test_noise_is_inconclusive_and_never_a_pass_in_silence():
    # The current side takes three times as long, then a third, and then as long.
    noisy = script(a="1000,3000,1000,3000,2000,2000")
    report = output_of("ab", *programs(noisy, noisy), "--max-rounds", "3", code=0)
    assert report["verdict"] == "incomplete" and rows(report)["a"]["could_hide"] > 0.02


@pytest.mark.parametrize(
    "behaviour, message", [("crash", "crashed"), ("hang", "timed out"), ("error", "an error")]
)
def test_a_broken_benchmark_fails_with_the_end_of_its_log(behaviour, message):
    report = output_of("ab", *programs(script(a=1000), script(a=behaviour)), "--run-timeout", "3s", code=1)
    assert verdicts(report) == {"a": "failed"}
    assert message in report["problems"][0]["message"] and "last words of a" in report["problems"][0]["log"]


def test_commands_that_measure_nothing_are_an_error():
    report = output_of("ab", "true", "no-such-program", code=3)
    assert {problem["side"] for problem in report["problems"]} == {"previous", "current"}


def test_a_terminal_gets_one_progress_line_that_is_wiped():
    controller, terminal = pty.openpty()
    command = [BIN / "benchgate", "ab", *programs(script(a=1000), script(a=1000))]
    subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True
    )
    shown = os.read(controller, 65536).decode()
    assert "round 4 of at most 64" in shown and "\n" not in shown and shown.endswith("\r\x1b[K")


def test_an_interrupt_leaves_nothing_behind(tmp_path):
    (tmp_path / "tmp").mkdir()
    hang = "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600 #"
    process = subprocess.Popen(
        [BIN / "benchgate", "ab", hang, hang], env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    )
    wait_for(Path("pid").exists)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert not is_running(int(Path("pid").read_text())) and not any((tmp_path / "tmp").iterdir())


def test_calibrate_tells_steady_benchmarks_from_noisy_ones(launches):
    command = programs(script(steady=1000, wild="1000,3000,2000"), "")[0]
    calibration = rows(output_of("calibrate", "--command", command, code=0))
    assert calibration["steady"]["smallest_change"] < 0.01 and not calibration["steady"]["too_noisy"]
    assert calibration["wild"]["too_noisy"]
    assert launches() == [(2, 12)] * 64
    assert 'match = "wild/' in benchgate("calibrate", "--command", command).stdout


def test_a_crash_is_traced_to_its_benchmark():
    report = output_of("ab", *programs(script(a=1000, b=1000), script(a=1000, b="crash")), code=1)
    assert verdicts(report) == {"a": "unchanged", "b": "failed"}


def test_a_baseline_that_crashes_once_hides_no_slowdown():
    previous, current = programs(script(a=1000), script(a=1200))
    crashes_once = f"""case "$*" in *benchmark_out*) echo >> runs; [ $(wc -l < runs) != 2 ] || exit 1;; esac
exec {previous} "$@"
"""
    Path("flaky").write_text(crashes_once)
    report = output_of("ab", "sh flaky", current, code=1)
    assert verdicts(report) == {"a": "regressed"} and "Repeated 1 round" in report["notes"][0]


def test_several_programs_in_one_command_all_count():
    Path("more").write_text(script(z=1000))
    sides = programs(script(a=1000), script(a=3000))
    # Only the last program would get the flags, so none does.
    whole = output_of("ab", *(f"{side} && {SCRIPTED} more" for side in sides), code=1)
    assert verdicts(whole) == {"a": "regressed", "z": "unchanged"} and whole["sampling"] == {"": "own"}
    report = output_of("ab", *(f"{side} {{args}} && {SCRIPTED} more {{args}}" for side in sides), code=1)
    assert verdicts(report) == {"a": "regressed", "z": "unchanged"}


def test_a_wrapper_that_hides_the_output_is_still_steered(launches):
    Path("wrapper").write_text(f'{SCRIPTED} "$@" > /dev/null 2>&1')
    programs(script(a=1000, b=1000), script(a=1000, b=1100))
    report = output_of("ab", "sh wrapper previous", "sh wrapper current")
    assert verdicts(report) == {"a": "unchanged", "b": "regressed"} and launches()[-1] == (1, 6)


@pytest.mark.parametrize("tool", ["googlecpp", None])
def test_a_wrapper_that_ignores_the_flags_is_run_whole(launches, tool):
    Path("wrapper").write_text(f"{SCRIPTED} $1 --benchmark_format=json")
    programs(script(a=1000, b=1000), script(a=1000, b=1100))
    report = output_of("ab", "sh wrapper previous", "sh wrapper current", *(["--tool", tool] if tool else []))
    assert verdicts(report) == {"a": "unchanged", "b": "regressed"} and set(launches()) == {(2, 2)}
    assert report["sampling"] == {"": "own"}


def test_a_filter_that_is_refused_is_blamed_on_nobody():
    Path("wrapper").write_text(f'case "$*" in *_filter*) echo bad flag; exit 2;; esac; {SCRIPTED} "$@"')
    programs(script(a=1000, b=1000), script(a=1000, b=1100))
    report = output_of("ab", "sh wrapper previous", "sh wrapper current")
    assert verdicts(report) == {"a": "unchanged", "b": "regressed"} and not report["problems"]


def test_a_flag_on_one_side_is_added_to_neither(launches):
    previous, current = programs(script(a=1000), script(a=1000))
    output_of("ab", previous + " --benchmark_repetitions=2", current, code=0)
    assert set(launches()) == {(1, 2), (1, 1)}


def test_own_sampling_adds_nothing_but_still_narrows(launches):
    sides = programs(script(a=1000, b=1000), script(a=1000, b=1100))
    report = output_of("ab", *sides, "--sampling", "own", code=1)
    assert set(launches()) == {(2, 2), (1, 1)} and report["sampling"] == {"": "own"}


def test_a_log_gets_a_line_for_each_round():
    done = benchgate("ab", *programs(script(a=1000, b=1000), script(a=1000, b=2000)))
    lines = [line for line in done.stderr.splitlines() if line.startswith("Measuring")]
    assert len(lines) == 8 and "1 of 2 undecided, at most " in lines[-1]
    assert "1 regression so far: b/" in lines[-1] and "short sampling" in done.stdout


def test_a_filter_that_matches_nothing_is_bad_usage():
    done = benchgate("ab", *programs(script(a="crash"), script(a="crash")), "--filter", "b")
    assert done.returncode == 2 and 'no benchmark matches "b"' in done.stderr


def test_a_change_that_only_lacks_rounds_is_shown():
    steady = dict.fromkeys("bcdefgh", 1000)
    done = benchgate("ab", *programs(script(a=1000, **steady), script(a=1300, **steady)), "--max-rounds", "3")
    assert done.stdout.startswith("benchgate: incomplete") and done.stdout.count("looks changed") == 1
