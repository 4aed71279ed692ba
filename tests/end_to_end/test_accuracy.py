"""The accuracy table: the docs show it as it is, and its figures keep the promises."""

import subprocess

import pytest
from support.tools import BIN, PROJECT


@pytest.fixture(scope="module")
def printed():
    return subprocess.run([BIN / "accuracy-table"], capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def table(printed):
    """The figures of each row, by its evidence and its noise."""
    titles, _, *lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines())
    return {
        (evidence, noise): dict(zip(titles[2:], (float(cell.rstrip("%")) for cell in cells)))
        for evidence, noise, *cells in lines
    }


@pytest.fixture(scope="module")
def paired(table):
    return {key: row for key, row in table.items() if key[0].startswith("paired")}


def test_the_docs_show_what_the_benchmark_prints(printed):
    assert printed in (PROJECT / "docs/internals/statistics.md").read_text()


def test_paired_rounds_rarely_raise_an_alarm_on_unchanged_code(paired):
    assert len(paired) >= 19
    for (evidence, noise), row in paired.items():
        assert row["False alarms"] <= 1, (evidence, noise)
        assert row["Failed"] <= (0.5 if noise.startswith("H100") else 1), (evidence, noise)


def test_a_row_that_is_twice_as_slow_hardly_ever_passes(table):
    assert {key: row["×2 passed"] for key, row in table.items() if row["×2 passed"] > 1} == {}


def test_paired_rounds_find_small_slowdowns_at_a_small_cost(paired):
    for noise in ("H100", "H100, as rates", "Normal, 1%", "Heavy tails", "Drift", "Pauses"):
        row = paired["paired", noise]
        assert row["+3%"] >= 90 and row["+10%"] >= 97 and row["+30%"] >= 99, noise
        assert row["Undecided"] <= 20, noise
    assert paired["paired", "Two speeds"]["+5%"] >= 85 and paired["paired", "Counts"]["+10%"] >= 97
    assert paired["paired", "H100"]["Passes"] <= 25 and paired["paired", "H100"]["Incomplete"] <= 1


def test_a_survey_saves_passes_and_still_finds_slowdowns_in_rows_whose_work_is_the_same(table):
    surveyed = {key: row for key, row in table.items() if key[0].startswith("surveyed")}
    assert len(surveyed) >= 7 and all(row["False alarms"] <= 0.5 for row in surveyed.values())
    for work in ("other", "same"):
        row = surveyed[f"surveyed, {work} work", "H100"]
        assert row["+5%"] >= 95 and row["Passes"] <= table["paired", "H100"]["Passes"] / 2
    assert surveyed["surveyed, same work", "Two speeds"]["Passes"] < table["paired", "Two speeds"]["Passes"]


def test_weaker_evidence_gets_no_worse(table):
    processes, history = table["processes, 10 a side", "H100"], table["history, 30 commits", "H100"]
    assert processes["Failed"] <= 6 and processes["+10%"] >= 95
    assert history["Failed"] <= 10 and history["+10%"] >= 80
    assert all(table[basis, "H100"]["Failed"] <= 30 for basis in ("sweep", "spread", "threshold"))
