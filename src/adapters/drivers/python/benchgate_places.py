"""Describes where in a project a timer is being called, by all that could go into its row's name."""

from __future__ import annotations

import ast
import dataclasses
import dis
import enum
import functools
import inspect
import numbers
import os
import re
from types import FrameType
from typing import Any, Iterator, NamedTuple

from benchgate_commons import digest
from benchgate_known_timers import Call
from benchgate_link import Fields
from benchgate_own_timers import REPETITIONS
from benchgate_wrapping import callers

ROOTS = tuple(
    os.path.realpath(root) + "/" for root in filter(None, [os.environ.get("BENCHGATE_ROOT"), os.getcwd()])
)
OWN_FOLDER = os.path.dirname(os.path.realpath(__file__)) + "/"
# Parameters that say how to time, and not what.
SETTINGS = re.compile(rf"{REPETITIONS.pattern}|(n_?|num_)?warm_?ups?(_\w+)?|quantiles|verbose|self|cls")
LONGEST_VALUE = 60
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def scalar_text(value: Any) -> str | None:
    """None for what is no scalar, or may be another in the next process, as a measured time or a path is."""
    text = None
    if isinstance(value, enum.Enum):
        text = value.name
    elif isinstance(value, numbers.Integral):
        text = str(value)
    elif isinstance(value, numbers.Real):
        is_round = float(f"{float(value):.6g}") == value
        text = f"{float(value):g}" if is_round else None
    elif isinstance(value, str):
        text = None if value.startswith("/") else value
    elif isinstance(value, (tuple, list)) and 0 < len(value) <= 8 and not hasattr(value, "_fields"):
        parts = [scalar_text(part) for part in value]
        joint = "x" if all(isinstance(part, numbers.Integral) for part in value) else ","
        text = None if None in parts else joint.join(map(str, parts))
    elif "dtype" in type(value).__name__.lower():
        text = str(value).rpartition(".")[2]
    return (
        re.sub(r"[/\s]+", " ", text) if text and len(text) <= LONGEST_VALUE and " at 0x" not in text else None
    )


def code_name(value: Any) -> str | None:
    """Of a function or a class."""
    value = getattr(value, "func", value) if isinstance(value, functools.partial) else value
    name = getattr(value, "__name__", None) if callable(value) else None
    return name if isinstance(name, str) and name.isidentifier() else None


def details_of(name: str, value: Any) -> Iterator[str]:
    """What a value that is no scalar can tell."""
    if dataclasses.is_dataclass(value) and not inspect.isclass(value):
        value = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        texts = ((scalar_text(key), scalar_text(part)) for key, part in list(value.items())[:16])
        yield from (f"{key}={text}" for key, text in texts if key and text)
    elif isinstance(getattr(value, "shape", None), tuple) and scalar_text(tuple(value.shape)):
        yield f"{name}={scalar_text(tuple(value.shape))}"


@functools.lru_cache(maxsize=None)
def is_own(path: str) -> bool:
    main = getattr(__import__("__main__"), "__file__", None)
    roots = ROOTS + ((os.path.dirname(os.path.realpath(main)) + "/",) if main else ())
    whole = os.path.realpath(path)
    inner = min((whole[len(root) :] for root in roots if whole.startswith(root)), key=len, default="")
    is_installed = re.search(r"(site|dist)-packages/|/lib/python3", whole) or os.path.basename(whole) in (
        "pytest",
        "py.test",
    )
    return bool(inner) and not is_installed and not whole.startswith(OWN_FOLDER) and os.path.isfile(whole)


@functools.lru_cache(maxsize=None)
def tree_of(path: str) -> ast.AST:
    with open(path, "rb") as source:
        return ast.parse(source.read())


class Site(NamedTuple):
    loop_variables: list[str]
    # The variables that its statement assigns.
    targets: list[str]
    statement: str


def names_in(target: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name) and node.id != "_"]


def loop_variables(loop: Any) -> list[str]:
    target = loop.target
    # A position depends on the order of the calls.
    if getattr(getattr(loop.iter, "func", None), "id", "") == "enumerate" and isinstance(target, ast.Tuple):
        target = target.elts[-1]
    return names_in(target)


@functools.lru_cache(maxsize=None)
def site_at(path: str, line: int) -> Site:
    def holds_line(node: Any) -> bool:
        return bool(getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", line))

    variables: list[str] = []
    statement: Any = None
    pending = [tree_of(path)]
    while pending:
        node = pending.pop()
        if isinstance(node, FUNCTIONS) and line >= node.body[0].lineno:
            variables = []
        elif isinstance(node, ast.For) and node.body[0].lineno <= line <= (node.body[-1].end_lineno or line):
            variables += loop_variables(node)
        elif isinstance(node, ast.comprehension):
            variables += loop_variables(node)
        statement = node if isinstance(node, ast.stmt) else statement
        pending += reversed(list(filter(holds_line, ast.iter_child_nodes(node))))
    targets = [ast.unparse(target) for target in getattr(statement, "targets", [])]
    return Site(variables, targets, ast.dump(statement) if statement else "")


def subject_label(subject: Any) -> str:
    """A function's name, a statement, or what a lambda calls, with the literals that it passes."""
    if isinstance(subject, str):
        return re.sub(r"[/\s]+", " ", subject).strip()[:LONGEST_VALUE]
    literals = (
        [*getattr(subject, "args", ()), *getattr(subject, "keywords", {}).values()]
        if isinstance(subject, functools.partial)
        else []
    )
    name = code_name(subject) or type(subject).__name__
    if getattr(subject, "__name__", "") == "<lambda>":
        steps = [step for step in dis.get_instructions(subject) if step.opname.startswith("LOAD_")]
        called = steps[:1]
        while len(called) < len(steps) and steps[len(called)].opname in ("LOAD_ATTR", "LOAD_METHOD"):
            called.append(steps[len(called)])
        name = ".".join(str(step.argval) for step in called)
        constants = [step.argval for step in steps if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT")]
        # A tuple of texts holds the names of keyword arguments.
        literals = [
            one for one in constants if not (isinstance(one, tuple) and one and isinstance(one[0], str))
        ]
    texts = list(filter(None, map(scalar_text, literals)))
    return f"{name}({', '.join(texts)})" if texts else name


def captured_by(subject: Any) -> Iterator[tuple[str, Any]]:
    # A function of another file may read any state of its own module.
    if inspect.isfunction(subject) and any(
        frame.f_code.co_filename == subject.__code__.co_filename for frame in callers()
    ):
        for name, cell in zip(subject.__code__.co_freevars, subject.__closure__ or ()):
            try:
                yield name, cell.cell_contents
            except ValueError:
                continue
        yield from (
            (name, subject.__globals__[name])
            for name in subject.__code__.co_names
            if name in subject.__globals__
        )
        yield from zip(reversed(parameters_of(subject.__code__)), reversed(subject.__defaults__ or ()))
    elif isinstance(subject, functools.partial):
        yield from ((f"argument{i}", value) for i, value in enumerate(subject.args, 1))


def parameters_of(code: Any) -> tuple[str, ...]:
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return tuple(name for name in names if name.isidentifier())


def is_at_default(frame: FrameType, name: str) -> bool:
    """So that a new parameter with a default renames nothing."""
    function: Any = inspect.unwrap(frame.f_globals.get(frame.f_code.co_name, is_at_default))
    if getattr(function, "__code__", None) is not frame.f_code:
        return False
    default = inspect.signature(function).parameters[name].default
    return default is not inspect.Parameter.empty and scalar_text(default) == scalar_text(
        frame.f_locals[name]
    )


def own_frames() -> list[FrameType]:
    return [frame for frame in callers() if is_own(frame.f_code.co_filename)][::-1]


def stem_of(path: str) -> str:
    folder, stem = os.path.split(os.path.splitext(path)[0])
    return os.path.basename(folder) if stem == "__main__" else stem


def describe_place(call: Call) -> Fields:
    """A variable is a name, a value and a kind: "loop", "parameter", or "helper" for another file's."""
    frames = own_frames()
    script = frames[0].f_code.co_filename if frames else "script"
    variables: list[list[str]] = []
    details: list[str] = []
    passed: list[str] = []
    sites = [site_at(frame.f_code.co_filename, frame.f_lineno) for frame in frames]

    def add(name: str, value: Any, kind: str) -> None:
        text = scalar_text(value) or (code_name(value) if kind == "loop" else None)
        if text is None:
            details.extend(details_of(name, value))
            passed.extend(filter(None, [code_name(value)]))
        elif [name, text] not in (variable[:2] for variable in variables):
            variables.append([name, text, kind])

    for frame, site in zip(frames, sites):
        values = frame.f_locals
        for name in parameters_of(frame.f_code):
            if (
                name in values
                and not SETTINGS.fullmatch(name)
                and not (scalar_text(values[name]) and is_at_default(frame, name))
            ):
                add(name, values[name], "parameter" if frame.f_code.co_filename == script else "helper")
        for name in site.loop_variables:
            if name in values:
                add(name, values[name], "loop")
    subject = call.timer.subject(call)
    arguments = [(name, value) for name, value in call.arguments.items() if not SETTINGS.fullmatch(name)]
    for name, value in [*captured_by(subject), *arguments]:
        text = scalar_text(value)
        if text is None:
            details.extend(details_of(name, value))
        elif text not in (variable[1] for variable in variables) and name in dict(captured_by(subject)):
            details.append(f"{name}={text}")
    named = [frame for frame in frames if frame.f_code.co_name.isidentifier()]
    functions = [frame.f_code.co_name for frame in named if frame.f_code.co_filename == script]
    return {
        "script": stem_of(script),
        "functions": [name for name in functions[:-1] if name != "main"] + functions[-1:],
        "variables": variables,
        "labels": {
            "subject": subject_label(subject),
            "passed": passed[0] if passed else "",
            "target": "/".join(target for site in sites for target in site.targets).replace(" ", ""),
            "route": "/".join(
                [
                    *(frame.f_code.co_name for frame in named[len(functions) :]),
                    getattr(call.function, "__name__", ""),
                ]
            ),
            "details": "/".join(dict.fromkeys(details)),
            "code": digest([site.statement for site in sites])[:6],
        },
    }
