"""Runs a script or a module in this process, as Python itself would."""

from __future__ import annotations

import __future__
import ast
import importlib.util
import os
import sys
import types


def become_script() -> tuple[types.ModuleType, list[ast.stmt]]:
    """Sets up the arguments, the search path and `__main__`. Returns that, and its statements."""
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
    with open(script.__file__, "rb") as source:
        return script, ast.parse(source.read(), script.__file__).body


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


def compile_in_two(statements: list[ast.stmt], path: str) -> tuple[types.CodeType, types.CodeType]:
    """The imports at the top, and the rest."""
    count = count_leading_statements(statements)
    imports = compile(ast.Module(statements[:count], []), path, "exec", dont_inherit=True)
    flags = imports.co_flags & __future__.annotations.compiler_flag
    return imports, compile(ast.Module(statements[count:], []), path, "exec", flags, dont_inherit=True)
