"""Runs whose pages are easy to get wrong: a large sweep with a trace, a broken suite, and odd histories."""

import itertools
import random

from .site import COMMITS, HOSTILE, changed_kernel, new_token, recording, row, upload

KERNEL = changed_kernel()["kernels"][0]["name"]
LONG_UNIT = "elements per second per multiprocessor"
# It would end the element that holds a report, if it were written into a page as it is.
CLOSING = f"</script><!-- {HOSTILE}"


def activity(kind, name, previous, current, size=0):
    sides = {"previous": previous, "current": current}
    costs = {
        side: {"count": count, "time_ns": time, "bytes": size * count}
        for side, (count, time) in sides.items()
    }
    return {"kind": kind, "name": name, "short_name": name.split("(")[0], **costs}


def explanation():
    launch = {
        "grid": [4096, 1, 1],
        "block": [640, 1, 1],
        "registers": 24,
        "shared_bytes": 35840,
        "local_bytes": 0,
    }
    launches = {"previous": launch, "current": {**launch, "block": [512, 1, 1], "registers": 40}}
    kernel = activity("kernel", KERNEL, (1, 1_770_000), (1, 1_930_000))
    for side, own in launches.items():
        kernel[side]["launch"] = own
    return {
        "cause": "kernel",
        "text": "`reverse<float>` accounts for 91% of the extra time. Block 640 → 512, registers 24 → 40.",
        "kernel": KERNEL,
        "share": 0.91,
        "activities": [
            kernel,
            activity("copy", "device to host", (0, 0), (2, 16_000), 4096),
            activity("kernel", HOSTILE, (1, 90_000), (1, 90_000)),
        ],
        "launch": launches,
        "counters": [{"name": "Achieved occupancy", "unit": "%", "previous": 61.2, "current": 48.0}],
        "profile_command": "ncu --kernel-name reverse ./bench",
    }


def sweep(chance):
    """480 rows. With KeyT=I64 and ValueT=I32, a few regress, and more improve."""
    types = ("I8", "I16", "I32", "I64", "I128")
    for values in itertools.product(
        types, (*types, "F32"), ("2^16", "2^20", "2^24", "2^28"), ("1", "4", "8", "64")
    ):
        axes = dict(zip(("KeyT", "ValueT", "Elements", "Segment"), values))
        name = "base/" + "/".join(f"{axis}={value}" for axis, value in axes.items())
        ratio = 1 if values[:2] != ("I64", "I32") else 1.09 if values[2] == "2^28" else 0.8
        one = row(name, 1_770_000, ratio * chance.gauss(1, 0.002), chance, axes=axes)
        if ratio > 1:
            one["explanation"] = explanation()
        if values == ("I8", "I8", "2^16", "1"):
            one.update(verdict="failed", current=None, ratio=None, interval=None, note="out of memory")
            one["status"] = {"previous": "ok", "current": "failed"}
        yield one


def fill_awkward_runs(server):
    """Returns a write token, and the ids of the runs that are for pull requests."""
    token, chance = new_token(server, "write"), random.Random(1)
    for number in range(1, 48):
        run = recording(number, "h100", chance)
        run["report"]["benchmarks"] += [
            row("throughput", 123_456_000 + 700 * (number % 5), 1, chance, unit=LONG_UNIT, better="higher"),
            row("jumpy", 1000 if number < 45 else 10_000, 1, chance),
        ]
        upload(server, run, token)

    def pull_request(number, subject, **report):
        run = {**recording(len(COMMITS) - number, "h100", chance), "pull_request": number}
        run["commits"][0]["subject"] = subject
        run["report"].update(report)
        return upload(server, run, token)

    slower = row(CLOSING, 1000, 1.4, chance)
    problem = {
        "suite": "cub",
        "side": "current",
        "step": "build",
        "message": "it exited with 1",
        "log": "a.cu: error",
    }
    return token, {
        "sweep": pull_request(
            1,
            "Tune unique_by_key",
            verdict="regressed",
            benchmarks=list(sweep(chance)),
            machine_code=[changed_kernel()],
        ),
        "broken": pull_request(
            2,
            "Break one suite",
            verdict="error",
            benchmarks=[{**slower, "gated": False}],
            problems=[problem],
            suggested_renames=[{"from": "array/*", "to": "vector/*"}],
        ),
        "ungated": pull_request(
            3,
            HOSTILE,
            verdict="improved",
            passed=True,
            benchmarks=[{**slower, "gated": False}, row("faster", 1000, 0.5, chance)],
        ),
    }
