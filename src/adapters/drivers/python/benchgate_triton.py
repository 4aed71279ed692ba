"""Runs a script that uses Triton's perf_report, with a row for each point and provider.

usage: benchgate_triton.py (SCRIPT | -m MODULE) [ARGUMENT...]
"""

from __future__ import annotations

import copy
import importlib
import math
import re
from typing import Any, Iterator

from benchgate_commons import SIDE, digest, load, save
from benchgate_link import Fields
from benchgate_rounds import Rows, Skip, serve
from benchgate_script import become_script, compile_in_two
from benchgate_timer_rows import wrap_timers
from benchgate_timing import common_method, find_gpu_method, own_fields


def text_of(value: Any) -> str:
    """As the saved CSV is read, so that both give a point one name."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "__name__", value))


def calls_of(bench: Any) -> Iterator[tuple[str, Fields, Fields]]:
    """Each provider's title, point and arguments, in the order in which Triton takes them."""
    for values in bench.x_vals:
        if not isinstance(values, (list, tuple)):
            values = [values] * len(bench.x_names)
        if len(values) != len(bench.x_names):
            raise ValueError(f"x_names has {len(bench.x_names)} names, but a point is {values}")
        point = dict(zip(bench.x_names, values))
        for provider, title in zip(bench.line_vals, bench.line_names):
            yield str(title), point, {**point, bench.line_arg: provider, **bench.args}


def title_of(function: Any, bench: Any, extra: Fields) -> str:
    """With the arguments that the plot's name does not show, since several plots may share a name."""
    title = str(bench.plot_name or function.__name__)
    suffix = ""
    for name, value in {**bench.args, **extra}.items():
        text = text_of(value)
        # An array or an address would be another in each process.
        is_steady = len(text) <= 40 and " at 0x" not in text and not hasattr(value, "shape")
        if is_steady and not re.search(rf"(?<!\d){re.escape(text)}(?!\d)", title):
            suffix += f"/{name}={text}"
    return title + suffix


def gpu_method_of(name: str) -> str | None:
    notes = [load(f"point-{side}-{digest(name)}") for side in ("previous", "current")]
    return common_method([note["gpu"] for note in notes if note])


def own_fields_of(name: str, rows: Rows) -> Fields:
    """A point that calls several timers has no one callable."""
    if len(rows.calls) != 1 or rows.is_comparing:
        return {}
    if rows.is_warm_up:
        save(f"point-{SIDE}-{digest(name)}", {"gpu": find_gpu_method(rows.calls[0])})
        return {}
    return own_fields(rows.calls[0], gpu_method_of(name))


def measure_bench(function: Any, bench: Any, extra: Fields, rows: Rows) -> list[float]:
    """The value of each call, which is NaN for one that was not made."""
    values: list[float] = []
    plot = title_of(function, bench, extra)

    def call(name: str, arguments: Fields) -> Fields:
        returned = function(**arguments, **extra)
        try:
            # With its two bounds.
            value, _, _ = returned
        except TypeError:
            value = returned
        if value is None or not math.isfinite(value):
            raise Skip(f"it returned {value}")
        values[-1] = float(value)
        return {"value": values[-1], **own_fields_of(name, rows)}

    for title, point, arguments in calls_of(bench):
        axes = {axis: text_of(value) for axis, value in point.items()}
        in_csv = title + "".join(f"/{axis}={value}" for axis, value in axes.items())
        name = rows.distinct(f"{plot}/{in_csv}")
        values.append(math.nan)
        if rows.wants(name):
            row = {"name": name, "axes": axes, "aliases": [in_csv], "label": str(bench.ylabel)}
            rows.measure({**row, "has_gpu_time": bool(gpu_method_of(name))}, lambda: call(name, arguments))
    return values


def table_of(mark: Any, bench: Any, values: list[float]) -> Any:
    """What `return_df` gives. Triton makes it, from the values that were measured."""
    remaining = iter(values)
    plain = copy.copy(bench)
    plain.plot_name = ""
    return type(mark)(lambda **_: next(remaining), plain)._run(plain, "", False, False)


def take_over_perf_report(rows: Rows) -> None:
    testing: Any = importlib.import_module("triton.testing")

    def run(
        mark: Any,
        show_plots: Any = False,
        print_data: Any = False,
        save_path: Any = "",
        return_df: Any = False,
        **extra: Any,
    ) -> Any:
        for option in ("diff_col", "save_precision"):
            extra.pop(option, None)
        is_single = isinstance(mark.benchmarks, testing.Benchmark)
        tables = []
        for bench in [mark.benchmarks] if is_single else mark.benchmarks:
            values = measure_bench(mark.fn, bench, extra, rows)
            tables.append(table_of(mark, bench, values) if return_df else None)
        return None if not return_df else tables[0] if is_single else tables

    testing.Mark.run = run


def main() -> None:
    wrap_timers()
    script, statements = become_script()
    path = str(script.__file__)
    imports, rest = compile_in_two(statements, path)
    exec(imports, vars(script))

    def run(rows: Rows) -> None:
        take_over_perf_report(rows)
        exec(rest, vars(script))

    serve(run)


main()
