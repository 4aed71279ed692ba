"""From traces that a real GPU gave to the report's words."""

import pytest
from support.recorded_traces import TRACES, WITHOUT_A_GPU, replay
from support.tools import output_of, rows, verdicts


@pytest.fixture(autouse=True)
def without_a_gpu(monkeypatch):
    monkeypatch.setenv(*WITHOUT_A_GPU)


def explanation_of(name, sides=("fast", "slow"), code=1):
    report = output_of("ab", *(replay(f"{name}-{side}") for side in sides), "--tool", "csv", code=code)
    return rows(report)[name]["explanation"]


@pytest.mark.parametrize(
    "name, cause, text",
    [
        ("steps", "kernel", "`iterate` accounts for all of the extra time."),
        ("grid", "kernel", "`iterate` accounts for all of the extra time. Grid 4096 → 128."),
        ("reverse", "kernel", "`reverse_kernel` accounts for 98% of the extra time. Registers 30 → 40."),
        (
            "copy",
            "copies",
            "Copying from device to device accounts for 98% of the extra time. "
            "Copies 0 → 1, size 0 B → 128 MiB.",
        ),
        (
            "wait",
            "synchronisations",
            "There are more synchronisations. Calls of `cuStreamSynchronize` 0 → 4.",
        ),
        ("host", "host", "The GPU's work is the same, so the time was lost on the host."),
    ],
)
def test_the_cause_is_named_in_both_directions(name, cause, text):
    explanation = explanation_of(name)
    assert (explanation["cause"], explanation["text"]) == (cause, text)
    undone = explanation_of(name, ("slow", "fast"), code=0)
    assert undone["cause"] == cause and ("saved" in undone["text"] or "fewer" in undone["text"])


def test_a_lost_overlap_is_named():
    explanation = explanation_of("overlap")
    assert explanation["cause"] == "overlap" and explanation["overlap_ns"]["current"] == 0
    assert "More of the work overlaps" in explanation_of("overlap", ("slow", "fast"), code=0)["text"]


def test_the_set_up_and_the_harnesss_own_kernel_are_left_out():
    recording = (TRACES / "reverse-slow.json").read_text()
    assert "hold_stream_kernel" in recording and "generate_kernel" in recording
    (kernel,) = explanation_of("reverse")["activities"]
    assert kernel["short_name"] == "reverse_kernel"
    assert kernel["previous"]["count"] == kernel["current"]["count"] == 1


def test_a_whole_program_has_a_row_for_each_kernel():
    report = output_of("ab", replay("steps-fast"), replay("steps-slow"), "--tool", "trace", code=1)
    assert {name for name, verdict in verdicts(report).items() if verdict != "unchanged"} == {
        "iterate",
        "GPU busy",
        "first launch to end",
    }
    assert rows(report)["iterate"]["ratio"] == pytest.approx(1.05, abs=0.005)
    assert rows(report)["kernel launches"]["current"] == 35
