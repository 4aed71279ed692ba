"""Runs a script, with a row for each call of a timer.

usage: benchgate_timers.py (SCRIPT | -m MODULE) [ARGUMENT...]
"""

from __future__ import annotations

import ast
import traceback

from benchgate_link import leave, wait_for_admission
from benchgate_own_timers import OwnTimer
from benchgate_places import stem_of
from benchgate_rounds import describe
from benchgate_script import become_script, compile_in_two
from benchgate_timer_rows import OWN_TIMERS, TimerRows, wrap_timers
from benchgate_wrapping import handling, wrap, wrapped

DECORATOR = "_benchgate_timer"


def decorate_own_timers(statements: list[ast.stmt], stem: str) -> None:
    """The script may define a timer itself, and is imported under no name that could lead to that."""
    for node in ast.walk(ast.Module(statements, [])):
        if not isinstance(node, ast.FunctionDef):
            continue
        names = [
            name
            for name in OWN_TIMERS
            if name.split(".")[-2:] in ([node.name], [stem, node.name], ["__main__", node.name])
        ]
        if names:
            node.decorator_list.insert(0, ast.copy_location(ast.Name(DECORATOR, ast.Load()), node))
            wrapped.update(names)


def main() -> None:
    wrap_timers()
    script, statements = become_script()
    path = str(script.__file__)
    decorate_own_timers(statements, stem_of(path))
    setattr(script, DECORATOR, lambda function: wrap(function, OwnTimer()))
    rows = TimerRows()
    try:
        with handling(rows.on_call):
            imports, rest = compile_in_two(statements, path)
            exec(imports, vars(script))
            wait_for_admission()
            exec(rest, vars(script))
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code not in (0, None):
            # Without this file's own frame.
            traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
            if not rows.has_waited():
                leave(1)
            rows.report_failure(stem_of(path), describe(error))
    rows.finish()


main()
