"""A report with all that only a GPU gives, after a short history in which PyTorch is upgraded."""

import random

from .edge_cases import run_at
from .site import new_token, row, upload


def script_rows(name, chance, own, on_gpu, memory=1, **more):
    yield row(name, 900_000, own, chance, **more)
    yield row(name, 40_000, on_gpu, chance, metric="gpu_time")
    yield row(name, 1 << 28, memory, chance, metric="peak_memory", unit="B", gated=False, detail=True)


def fill_gpu_report(server, traced_row):
    """Returns the id of the report's run, and the report."""
    token, chance = new_token(server, "write"), random.Random(1)
    for number in range(1, 9):
        run = run_at(number, [row("steady", 1000 if number < 5 else 1500, 1, chance)], chance)
        run["report"]["testbed"]["libraries"] = {"kernels": {"PyTorch": "2.9" if number < 5 else "2.10"}}
        upload(server, run, token)
    rows = [
        {**traced_row, "suite": "kernels"},
        *script_rows("rms_norm", chance, 1, 1.7, verdict="inconclusive", reason="launch_bound"),
        *script_rows("softmax", chance, 1, 1, memory=2),
        *script_rows("unjoined", chance, 0.05, 1, verdict="inconclusive", reason="work_escapes_timer"),
    ]
    run = {**run_at(8, rows, chance), "pull_request": 1}
    report = run["report"]
    report["testbed"]["libraries"] = {"kernels": {"Triton": "3.4"}}
    report.update(
        verdict="regressed",
        previous_libraries={"kernels": {"Triton": "3.3"}},
        changed_kernels=[{"name": "forgotten", "benchmarked": False}, {"name": "tiled", "benchmarked": True}],
    )
    return upload(server, run, token), report
