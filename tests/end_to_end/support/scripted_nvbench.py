"""Takes nvbench's flags, and reports a sweep. Its first argument is the slowdown of 64-bit keys."""

import itertools
import json
import os
import random
import sys

AXES = {
    "KeyT": ["I8", "I16", "I32", "I64"],
    "ValueT": ["I8", "I32", "I64", "I128"],
    "Elements": [16, 20, 24, 28],
}
KNOWN = (
    "-a -b -d --json --stopping-criterion --min-samples --min-time --max-noise --timeout --skip-time".split()
)


def chosen_sweeps(flags):
    """Each -b starts a sweep, which the -a flags after it narrow."""
    sweeps = []
    for flag, value in flags:
        if flag == "-b":
            assert value == "0"
            sweeps.append(dict(AXES))
        elif flag == "-a":
            axis, text = value.split("=")
            sweeps[-1][axis.removesuffix("[pow2]")] = [int(text) if axis == "Elements[pow2]" else text]
    return sweeps or [AXES]


def parse(words):
    """As nvbench did in 2025, it acts on each flag as it comes, and stops at one that it does not know."""
    flags = []
    while words:
        flag, *words = words
        if flag in ("--help", "--version"):
            print("* `--help-axes`, `--help-axis`" if flag == "--help" else "NVBench v0.1.0")
            sys.exit()
        if flag not in KNOWN:
            sys.exit(f"Unrecognized command-line argument: `{flag}`.")
        flags.append((flag, words.pop(0)))
        if flag == "--json":
            open(flags[-1][1], "w").close()
    return flags


def summary(tag, value):
    return {
        "tag": f"nv/cold/time/gpu/{tag}",
        "hint": "duration" if tag == "mean" else "",
        "data": [{"name": "value", "value": str(value)}],
    }


def state(key, value, power, slowdown):
    time = 1e-9 * 2**power * (slowdown if key == "I64" else 1) * random.uniform(0.999, 1.001)
    values = [("string", key), ("string", value), ("int64", str(2**power))]
    return {
        "device": 0,
        "axis_values": [
            {"name": name, "type": kind, "value": text} for name, (kind, text) in zip(AXES, values)
        ],
        "summaries": [summary("mean", time), summary("stdev/relative", 0.01)],
    }


def main(slowdown, *words):
    flags = parse(list(words))
    states = [
        state(*point, float(slowdown))
        for sweep in chosen_sweeps(flags)
        for point in itertools.product(*sweep.values())
    ]
    benchmark = {"name": "unique", "axes": [{"name": "Elements", "flags": "pow2"}], "states": states}
    with open(dict(flags)["--json"], "w") as out:
        json.dump({"devices": [{"id": 0, "name": "GPU"}], "benchmarks": [benchmark]}, out)
    with open(os.environ["LAUNCH_LOG"], "a") as log:
        print(len(states), 1, file=log)


main(*sys.argv[1:])
