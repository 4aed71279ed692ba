"""Finds the tests that get pytest-benchmark's fixture, without running any.

pytest knows the fixtures that a test declares. One that it asks for while it runs shows only in its code.
"""

from __future__ import annotations

import functools
import inspect
import sysconfig
import types
from typing import Any, Iterable, Iterator, NamedTuple

LIBRARY_FOLDERS = tuple(sysconfig.get_path(kind) + "/" for kind in ("stdlib", "purelib", "platlib"))


class Mentions(NamedTuple):
    """What a function's code holds."""

    asks_for_fixtures: bool
    texts: frozenset[str]
    functions: tuple[types.FunctionType, ...]


def code_within(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from code_within(constant)


def is_a(value: object, *kinds: type) -> bool:
    """`isinstance` would read an attribute, which makes a lazy object run its code."""
    return issubclass(type(value), kinds)


def texts_in(values: Iterable[Any]) -> set[str]:
    groups = (value if is_a(value, tuple, list, frozenset) else [value] for value in values)
    return {part for group in groups for part in group if is_a(part, str)}


def functions_in(values: Iterable[Any]) -> Iterator[types.FunctionType]:
    """The project's own, with those that a decorator has wrapped."""
    for value in values:
        if is_a(value, types.MethodType, staticmethod, classmethod):
            value = value.__func__
        for function in {value, inspect.unwrap(value)} if is_a(value, types.FunctionType) else ():
            if inspect.isfunction(function) and not function.__code__.co_filename.startswith(LIBRARY_FOLDERS):
                yield function


def members_of(value: Any) -> dict[str, Any]:
    if is_a(value, type):
        return {name: member for base in reversed(value.__mro__) for name, member in vars(base).items()}
    return dict(vars(value)) if is_a(value, types.ModuleType) else {}


@functools.lru_cache(maxsize=None)
def mentions_of(function: types.FunctionType, owner: type | None) -> Mentions:
    """`owner` is the test's class, whose methods the function may call."""
    codes = list(code_within(function.__code__))
    names = {name for code in codes for name in code.co_names}
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for members in map(members_of, [owner, *values]):
        values += [members[name] for name in names if name in members]
    values += function.__defaults__ or ()
    constants = [constant for code in codes for constant in code.co_consts]
    return Mentions(
        "getfixturevalue" in names, frozenset(texts_in(values + constants)), tuple(functions_in(values))
    )


@functools.lru_cache(maxsize=None)
def reach_of(start: types.FunctionType, owner: type | None) -> Mentions:
    """Of the function, and of all that it may call."""
    seen, pending = {start}, [start]
    while pending:
        called = set(mentions_of(pending.pop(), owner).functions) - seen
        seen |= called
        pending += called
    parts = [mentions_of(function, owner) for function in seen]
    texts = frozenset(text for part in parts for text in part.texts)
    return Mentions(any(part.asks_for_fixtures for part in parts), texts, ())


def gets_fixture(item: Any, definitions: dict[str, Any]) -> bool:
    owner = getattr(item, "cls", None)
    parameters = list(item.callspec.params.values()) if hasattr(item, "callspec") else []
    # That is how the plugins for lazy fixtures pass one as a parameter.
    lazy = [getattr(value, "name", None) for value in parameters if "LazyFixture" in type(value).__name__]
    names = set(getattr(item, "fixturenames", ())) | texts_in(lazy)
    known: set[str] = set()
    functions = [getattr(item, "function", None)]
    texts, asks_for_fixtures = texts_in(parameters), False
    while "benchmark" not in names:
        fixtures = [fixture for name in names - known for fixture in visible(definitions, name, item)]
        known |= names
        names |= {name for fixture in fixtures for name in fixture.argnames}
        for function in functions_in(functions + [fixture.func for fixture in fixtures]):
            reach = reach_of(function, owner)
            texts |= reach.texts & definitions.keys()
            asks_for_fixtures = asks_for_fixtures or reach.asks_for_fixtures
        functions = []
        if asks_for_fixtures:
            names |= texts & definitions.keys()
        if names == known:
            return False
    return True


def visible(definitions: dict[str, Any], name: str, item: Any) -> list[Any]:
    """Another folder may have a fixture of the same name."""
    return [fixture for fixture in definitions.get(name, ()) if item.nodeid.startswith(fixture.baseid)]


def benchmarks_among(session: Any) -> list[Any]:
    return [item for item in session.items if gets_fixture(item, session._fixturemanager._arg2fixturedefs)]
