"""Runs a script that uses Triton's perf_report, with a row for each point and provider.

usage: benchgate_triton.py (SCRIPT | -m MODULE) [ARGUMENT...]
"""

from __future__ import annotations

import __future__
import ast
import copy
import importlib.util
import math
import os
import re
import sys
import types
from typing import Any, Iterator

from benchgate_rounds import Fields, Rows, Skip, serve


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


def measure_bench(function: Any, bench: Any, extra: Fields, rows: Rows) -> list[float]:
    """The value of each call, which is NaN for one that was not made."""
    values: list[float] = []
    plot = title_of(function, bench, extra)

    def call(arguments: Fields) -> Fields:
        returned = function(**arguments, **extra)
        try:
            # With its two bounds.
            value, _, _ = returned
        except TypeError:
            value = returned
        if value is None or not math.isfinite(value):
            raise Skip(f"it returned {value}")
        values[-1] = float(value)
        return {"value": values[-1]}

    for title, point, arguments in calls_of(bench):
        axes = {axis: text_of(value) for axis, value in point.items()}
        in_csv = title + "".join(f"/{axis}={value}" for axis, value in axes.items())
        name = rows.distinct(f"{plot}/{in_csv}")
        values.append(math.nan)
        if rows.wants(name):
            row = {"name": name, "axes": axes, "aliases": [in_csv], "label": str(bench.ylabel)}
            rows.measure(row, lambda: call(arguments))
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


def count_leading_statements(statements: list[ast.stmt]) -> int:
    """Those up to the last of the imports at the top. What follows them usually starts the GPU."""
    count = 0
    for number, statement in enumerate(statements, 1):
        runs = any(isinstance(node, ast.Attribute) and node.attr == "run" for node in ast.walk(statement))
        if runs or isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            break
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            count = number
    return count


def become_script() -> types.ModuleType:
    """Sets up the arguments, the search path and `__main__` as Python itself would."""
    script = types.ModuleType("__main__")
    del sys.argv[0]
    if sys.argv[0] == "-m":
        sys.path[0] = os.getcwd()
        spec = importlib.util.find_spec(sys.argv[1])
        if spec is not None and spec.submodule_search_locations is not None:
            spec = importlib.util.find_spec(sys.argv[1] + ".__main__")
        if spec is None or spec.origin is None:
            sys.exit(f"No module named {sys.argv[1]}")
        script.__spec__, script.__package__ = spec, spec.parent
        sys.argv[:2] = [spec.origin]
    else:
        sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    script.__file__ = os.path.abspath(sys.argv[0])
    sys.modules["__main__"] = script
    return script


def main() -> None:
    script = become_script()
    path = str(script.__file__)
    with open(path, "rb") as source:
        statements = ast.parse(source.read(), path).body
    count = count_leading_statements(statements)
    imports = compile(ast.Module(statements[:count], []), path, "exec", dont_inherit=True)
    flags = imports.co_flags & __future__.annotations.compiler_flag
    rest = compile(ast.Module(statements[count:], []), path, "exec", flags, dont_inherit=True)
    exec(imports, vars(script))

    def run(rows: Rows) -> None:
        take_over_perf_report(rows)
        exec(rest, vars(script))

    serve(run)


main()
