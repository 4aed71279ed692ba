"""What a piece of syntax imports, mentions and calls."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

# A dotted name, split.
Chain = tuple[str, ...]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)


class Import(NamedTuple):
    """It binds `alias` to what `chain` names. `level` counts the dots of a relative import."""

    alias: str
    chain: Chain
    level: int
    # The module that it loads, which for `import a.b` is more than it binds.
    module: Chain


def imports_of(node: ast.AST) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        for name in node.names:
            module = tuple(name.name.split("."))
            yield Import(name.asname or module[0], module if name.asname else module[:1], 0, module)
    elif isinstance(node, ast.ImportFrom):
        module = tuple(node.module.split(".")) if node.module else ()
        for name in node.names:
            chain = module if name.name == "*" else (*module, name.name)
            yield Import(name.asname or name.name, chain, node.level, module)


def chain_of(node: ast.AST) -> Chain:
    """Empty unless it is a name, or attributes of one."""
    names: list[str] = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return (node.id, *reversed(names)) if isinstance(node, ast.Name) else ()


def called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def text_of(node: ast.AST | None) -> str:
    """A string literal, or the fixed start of a string that is put together."""
    if isinstance(node, ast.JoinedStr) and node.values:
        node = node.values[0]
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        node = node.left
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((given.value for given in call.keywords if given.arg == name), None)


def parameters_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    given = function.args
    return [parameter.arg for parameter in given.posonlyargs + given.args + given.kwonlyargs]


def is_main_guard(node: ast.AST) -> bool:
    if not isinstance(node, ast.If) or not isinstance(node.test, ast.Compare):
        return False
    sides = [node.test.left, *node.test.comparators]
    return isinstance(node.test.ops[0], ast.Eq) and "__main__" in map(text_of, sides)


def walk_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but it yields inner functions and classes without entering them."""
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, DEFINITIONS):
            pending.extend(ast.iter_child_nodes(node))


class Facts:
    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.imports: list[Import] = []
        # Whole chains only: `a.b.c` does not also give `a`.
        self.chains: set[Chain] = set()
        self.attributes: set[str] = set()
        self.strings: set[str] = set()
        self.calls: list[ast.Call] = []
        inner: set[ast.AST] = set()
        for node in nodes:
            if isinstance(node, (ast.Name, ast.Attribute)):
                if node not in inner and isinstance(node.ctx, ast.Load):
                    self.chains.add(chain_of(node))
                if isinstance(node, ast.Attribute):
                    self.attributes.add(node.attr)
                    if isinstance(node.ctx, ast.Load):
                        inner.add(node.value)
            elif isinstance(node, ast.Call):
                self.calls.append(node)
            elif isinstance(node, ast.Constant):
                self.strings.add(text_of(node))
            else:
                self.imports.extend(imports_of(node))
        self.chains.discard(())


@cache
def facts_of(node: ast.AST) -> Facts:
    return Facts(ast.walk(node))


class Outline:
    """A module's top level, including what stands under `if`, `try` and the like."""

    def __init__(self, syntax: ast.Module) -> None:
        nodes = list(walk_scope(syntax))
        self.body = Facts(nodes)
        self.has_guard = any(map(is_main_guard, syntax.body))
        self.definitions: dict[str, list[ast.AST]] = {}
        self.imports: dict[str, list[Import]] = {}
        for node in nodes:
            if isinstance(node, DEFINITIONS):
                self.definitions.setdefault(node.name, []).append(node)
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    for name in ast.walk(target):
                        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                            self.definitions.setdefault(name.id, []).append(node.value)
        for statement in self.body.imports:
            self.imports.setdefault(statement.alias, []).append(statement)


@cache
def outline_of(syntax: ast.Module) -> Outline:
    return Outline(syntax)
