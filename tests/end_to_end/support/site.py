"""A private repository with a history on two testbeds, a sweep, machine code, logs, and hostile text."""

import json
import random

from .server import server_command

HOSTILE = '<img src=x onerror="document.title=`hacked`">'
FORMULA = "=1+1"
COMMITS = [f"{number:03}".ljust(40, "c") for number in range(60)]
STEP, NEW_DRIVER = 30, 50


def row(name, previous, ratio, chance, **more):
    verdict = "regressed" if ratio > 1.05 else "improved" if ratio < 0.95 else "unchanged"
    sides = {"previous": previous, "current": previous * ratio}
    return {
        "suite": "kernels",
        "name": name,
        "metric": "time",
        "verdict": verdict,
        "basis": "paired",
        "unit": "ns",
        "better": "lower",
        "ratio": ratio,
        "interval": [ratio / 1.01, ratio * 1.01],
        "threshold": 0.02,
        "status": dict.fromkeys(sides, "ok"),
        "samples": {
            side: [value * chance.gauss(1, 0.004) for _ in range(8)] for side, value in sides.items()
        },
        **sides,
        **more,
    }


def changed_kernel():
    figures = {"instructions": 2, "registers": 24, "shared_bytes": 0, "stack_bytes": 0, "spill_bytes": 0}
    kernel = {
        "name": "reverse<float>(float*)",
        "status": "changed",
        "architecture": "sm_90",
        "previous": figures,
        "current": {**figures, "registers": 40, "spill_bytes": 16},
        "diff": "@@ -1,2 +1,2 @@\n-MOV R1, R2\n+STL [R1], R2\n EXIT\n",
    }
    return {
        "schema": "benchgate.code/1",
        "not_compared": [],
        "summary": {"changed": 1},
        "kernels": [kernel],
        "files": {"previous": ["bench"], "current": ["bench"]},
    }


def recording(number, testbed, chance):
    def scaled(level, slows):
        return level * (1.2 if slows and number > STEP else 1), (
            1.2 if slows and number == STEP else 1
        ) * chance.gauss(1, 0.005)

    speed = 1000 if testbed == "h100" else 1500
    rows = [
        row(name, *scaled(speed, name == "array/reverse"), chance)
        for name in ("array/copy", "array/reverse", HOSTILE, FORMULA)
    ]
    for key in ("I32", "I64"):
        for size in ("2^16", "2^20", "2^24"):
            axes = {"KeyT": key, "Elements": size}
            rows.append(
                row(f"unique/KeyT={key}/Elements={size}", *scaled(9 * speed, key == "I64"), chance, axes=axes)
            )
    report = {
        "schema": "benchgate.report/1",
        "verdict": "regressed" if number == STEP else "unchanged",
        "testbed": {
            "name": testbed,
            "device": testbed.upper(),
            "driver": "580" if number >= NEW_DRIVER else "550",
        },
        "previous": {"commit": COMMITS[number - 1]},
        "current": {"commit": COMMITS[number]},
        "machine_code": [changed_kernel()] * (number == STEP),
        "benchmarks": rows,
    }
    commit = {
        "id": COMMITS[number],
        "parents": [COMMITS[number - 1]],
        "depth": number,
        "committed_at": 1_790_000_000 + 86400 * number,
        "subject": HOSTILE if number == STEP else f"Change {number}",
    }
    return {"report": report, "commits": [commit], "knows_ancestry": True, "on_default_branch": True}


def new_token(server, scope):
    return server_command(*server.args, "token", "create", "--scope", scope).stdout.strip()


def upload(server, run, token):
    """Returns the run's id."""
    status, text = server.request(server.api + "/runs", "POST", json.dumps(run), token)
    assert status == 201, text
    return json.loads(text)["id"]


def fill_history(server, testbeds=("mi210", "h100")):
    """Returns a read token."""
    write, read = new_token(server, "write"), new_token(server, "read")
    chance = random.Random(1)
    for testbed in testbeds:
        for number in range(1, len(COMMITS)):
            upload(server, recording(number, testbed, chance), write)
    return read
