"""A long history on one testbed, and a report whose rows are at the edges of what the pages show."""

import itertools
import random

from .awkward_runs import explanation
from .site import changed_kernel, new_token, recording, row, upload

LONG_HISTORY = [f"{number:03}".ljust(40, "d") for number in range(300)]


def run_at(number, rows, chance):
    run = recording(1, "h100", chance)
    commit, parent = LONG_HISTORY[number], LONG_HISTORY[number - 1]
    run["report"].update(previous={"commit": parent}, current={"commit": commit}, benchmarks=rows)
    run["commits"][0].update(id=commit, parents=[parent], depth=number, subject=f"Change {number}")
    return run


def odd_rows(chance):
    for kind, size, fill in itertools.product(("f32", "f64"), "23456789", ("0.125", "0.25", "0.5")):
        ratio = 1 if size != "6" else 1.3 if kind == "f64" else 0.7
        axes = {"T": kind, "N": size, "Fill": fill}
        yield row(f"fill/T={kind}/N={size}/Fill={fill}", 1000, ratio, chance, axes=axes)
    long_name = {**explanation(), "text": f"`{'k' * 177}` accounts for all of the extra time."}
    yield row("traced", 1000, 3, chance, explanation=long_name)
    yield row("untraced", 1000, 2, chance, explanation={"cause": "not_traced", "text": "Not traced."})
    yield row(
        "bandwidth", 2100, 1, chance, unit="GB/s", better="higher", samples={"previous": [], "current": []}
    )
    yield row(
        "rewritten", 1000, 1, chance, outputs="different", note="its outputs differ: the result is missing"
    )


def fill_edge_cases(server):
    """Returns a write token, and the id of the odd report's run."""
    token, chance = new_token(server, "write"), random.Random(1)
    for number in range(1, len(LONG_HISTORY)):
        stepping = row("stepping", (1000 if number < 30 else 1500) * chance.gauss(1, 0.003), 1, chance)
        grown = row("grown", 1000, 545, chance, definition_changed=True)
        upload(server, run_at(number, [stepping, grown] if number == 299 else [stepping], chance), token)
    run = {**run_at(299, list(odd_rows(chance)), chance), "pull_request": 1}
    code = changed_kernel()
    code["kernels"][0]["diff"] = "".join(f"+MOV R{number}\n" for number in range(9000))
    run["report"].update(verdict="regressed", machine_code=[code])
    return token, upload(server, run, token)


def upload_failing_reports(server, token):
    """Returns the ids of a run that is wrong, and of one that is unconfirmed and has lost its rounds."""
    chance = random.Random(1)
    wrong = {**run_at(299, [row("quick", 1000, 0.5, chance)], chance), "pull_request": 2}
    problem = {"suite": "kernels", "side": "current", "step": "check", "message": "its check exited with 1"}
    wrong["report"].update(verdict="wrong", problems=[{**problem, "log": "FAILED test_last_tile"}])
    doubt = {"verdict": "inconclusive", "suspected": True, "unresolved": True, "interval": [0.9, 4.4]}
    rows = [row("shaky", 1000, 2, chance, samples={"previous": [], "current": []}, **doubt)]
    unconfirmed = {**run_at(299, rows, chance), "pull_request": 3}
    unconfirmed["report"]["verdict"] = "unconfirmed"
    return {"wrong": upload(server, wrong, token), "unconfirmed": upload(server, unconfirmed, token)}
