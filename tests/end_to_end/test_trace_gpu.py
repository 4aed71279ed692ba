"""Planted causes, traced on a real GPU."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support.tools import PROJECT, output_of, rows, verdicts

pytestmark = pytest.mark.skipif(
    not (Path("/dev/nvidiactl").exists() and shutil.which("nvcc")), reason="there is no NVIDIA GPU with nvcc"
)


@pytest.fixture(scope="module")
def causes(tmp_path_factory):
    program = tmp_path_factory.mktemp("causes") / "causes"
    source = PROJECT / "tests/fixtures/kernels/causes.cu"
    subprocess.run(["nvcc", "-std=c++17", "-O2", "-arch=native", source, "-o", program], check=True)
    return program


@pytest.mark.parametrize(
    "name, cause, words",
    [
        ("steps", "kernel", "`iterate` accounts for"),
        ("grid", "kernel", "Grid 4096 → 128, with the same machine code."),
        ("copy", "copies", "Copying from device to device accounts for"),
        ("wait", "synchronisations", "Calls of `cuStreamSynchronize` 1 → 5."),
        ("host", "host", "lost on the host"),
        ("overlap", "overlap", "An overlap was lost"),
    ],
)
def test_a_planted_cause_is_named(causes, name, cause, words):
    commands = [f"{causes} {side} {{filter_file}}" for side in ("fast", "slow")]
    explanation = rows(output_of("ab", *commands, "--tool", "csv", "--filter", name, code=1))[name][
        "explanation"
    ]
    assert explanation["cause"] == cause and words in explanation["text"], explanation


def test_work_on_a_stream_that_nobody_waits_for_is_no_gain(causes):
    Path("names").write_text("unjoined")
    report = output_of(
        "ab", f"{causes} slow names", f"{causes} fast names", "--tool", "csv", "--expect-faster", code=1
    )
    assert report["expect_faster"] == "gain_refused"
    assert rows(report)["unjoined"]["reason"] == "work_escapes_timer"


@pytest.mark.parametrize("name", ["steps", "tile", "fusion", "overlap"])
def test_a_traced_program_fails_if_its_work_takes_longer(causes, name):
    Path("names").write_text(name)
    report = output_of("ab", f"{causes} fast names", f"{causes} slow names", "--tool", "trace", code=1)
    assert verdicts(report)["GPU busy"] == "regressed"
    assert rows(report)["GPU busy"]["explanation"]["cause"] in ("kernel", "launches", "overlap")


def test_a_traced_program_may_split_its_work_into_more_launches(causes):
    Path("names").write_text("split")
    report = output_of("ab", f"{causes} slow names", f"{causes} fast names", "--tool", "trace", code=0)
    assert report["verdict"] == "improved" and verdicts(report)["kernel launches"] == "regressed"


@pytest.mark.parametrize("attempt", range(2))
def test_a_traced_program_is_unchanged_against_itself(causes, attempt):
    Path("names").touch()
    report = output_of("ab", f"{causes} fast names", f"{causes} fast names", "--tool", "trace", code=0)
    assert report["verdict"] == "unchanged"
