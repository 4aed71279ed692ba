"""Runs a script or a module in this process, as Python itself would."""

from __future__ import annotations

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
