"""Follows a script's code from function to function, through the project's modules."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from module_finder import ModuleFinder
from source_tree import folders_above
from syntax_facts import FUNCTIONS, Chain, Facts, Import, called_name, facts_of, keyword
from timer_functions import TIMER_METHODS, is_built_in_timer, is_own_timer

# Their timer calls choose a configuration, and are no benchmarks.
AUTOTUNER = re.compile(r"auto_?tun|tuner", re.IGNORECASE)
MEASURING_MODULE = re.compile(r"bench|test|profil|perf|tim(er|ing)")


class Code(NamedTuple):
    """A function, a class, a method, the value of a global, or a module's top level."""

    file: str
    node: ast.AST


class Mentions:
    def __init__(self) -> None:
        self.code: set[Code] = set()
        # Dotted names as they were imported, whether or not the project holds them.
        self.imported: set[Chain] = set()


class Findings(NamedTuple):
    facts: Facts
    mentions: Mentions
    names_built_in_timer: bool
    is_own_timer: bool


class Trail:
    """All the code that can run from some starting points."""

    def __init__(self) -> None:
        self.facts: dict[Code, Facts] = {}
        self.imported: set[Chain] = set()
        self.attributes: set[str] = set()
        self.own_timers: set[Code] = set()
        # The files that name a timer themselves.
        self.timing_files: set[str] = set()

    def runs_perf_report(self) -> bool:
        return "run" in self.attributes and any(name[-1] == "perf_report" for name in self.imported)

    def needs_launcher(self) -> bool:
        """It joins a group of processes that it does not start."""
        starts_them = self.attributes & {"spawn", "Process", "Popen", "start_processes"}
        return not starts_them and any(
            called_name(call) == "init_process_group"
            and not (keyword(call, "rank") and keyword(call, "init_method"))
            and "MASTER_ADDR" not in facts.strings
            for facts in self.facts.values()
            for call in facts.calls
        )

    def measures(self) -> bool:
        return bool(self.timing_files) or self.runs_perf_report()


class CallGraph:
    """A function that is mentioned counts as called, since scripts often pass theirs to a runner."""

    def __init__(self, finder: ModuleFinder) -> None:
        self.finder = finder
        self.known: dict[Code, Findings] = {}
        # For each module, the entry of sys.path through which it was imported.
        self.roots: dict[str, str] = {}

    def resolve_import(self, file: str, statement: Import, rest: Chain, found: Mentions, depth: int) -> None:
        if not statement.level:
            found.imported.add(statement.chain + rest)
            if is_built_in_timer(statement.chain + rest):
                return
        for target in self.finder.find(file, statement)[:1]:
            if target.root is not None:
                self.roots.setdefault(target.module, target.root)
            self.resolve(target.module, target.rest + rest, found, depth + 1)

    def resolve(self, module: str, chain: Chain, found: Mentions, depth: int = 0) -> None:
        # Modules may import a name from each other.
        if not chain or depth > 12:
            return
        outline = self.finder.outline(module)
        if outline:
            found.code.update(Code(module, node) for node in outline.definitions.get(chain[0], []))
            for statement in outline.imports.get(chain[0], []):
                self.resolve_import(module, statement, chain[1:], found, depth)
            for statement in outline.imports.get("*", []):
                if statement in self.finder.stars_with(module, chain[0]) or not self.finder.find(
                    module, statement
                ):
                    self.resolve_import(module, statement, chain, found, depth)
        if inner := self.finder.submodule(module, chain[0]):
            self.resolve(inner, chain[1:], found, depth + 1)

    def facts_of_code(self, code: Code) -> Facts:
        outline = self.finder.outline(code.file)
        if isinstance(code.node, ast.Module) and outline:
            return outline.body
        if isinstance(code.node, ast.ClassDef):
            return Facts(node for base in code.node.bases for node in ast.walk(base))
        return facts_of(code.node)

    def examine(self, code: Code) -> Findings:
        if code not in self.known:
            facts, found = self.facts_of_code(code), Mentions()
            inner_imports = [] if isinstance(code.node, ast.Module) else facts.imports
            for chain in facts.chains:
                statements = [statement for statement in inner_imports if statement.alias == chain[0]]
                for statement in statements:
                    self.resolve_import(code.file, statement, chain[1:], found, 0)
                if not statements:
                    self.resolve(code.file, chain, found)
            # A project may be the home of a built-in timer, whose insides are then of no interest.
            timers = {inner for inner in found.code if self.defines_built_in_timer(inner)}
            found.code -= timers
            names_timer = any(
                [timers, facts.attributes & TIMER_METHODS, *map(is_built_in_timer, found.imported)]
            )
            self.known[code] = Findings(
                facts, found, names_timer, not names_timer and is_own_timer(code.node)
            )
        return self.known[code]

    def defines_built_in_timer(self, code: Code) -> bool:
        packages = [folder for folder in folders_above(code.file) if self.finder.tree.is_package(folder)]
        return bool(packages) and is_built_in_timer(
            (posixpath.basename(packages[-1]), getattr(code.node, "name", ""))
        )

    def methods_of(self, code: Code) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
        """A library's objects time themselves only to tune themselves, so their methods are left out."""
        if not isinstance(code.node, ast.ClassDef):
            return []
        if self.finder.tree.lies_in_package(code.file) and not MEASURING_MODULE.search(code.file):
            if not self.finder.has_guard(code.file) and "bench" not in code.node.name.lower():
                return []
        return [
            node for node in code.node.body if isinstance(node, FUNCTIONS) and node.name not in TIMER_METHODS
        ]

    def trail(self, starts: Iterable[Code]) -> Trail:
        trail = Trail()
        pending = list(starts)
        own_files = {code.file for code in pending}
        # A method can run once both its class and its name have been mentioned.
        waiting: dict[str, list[Code]] = {}
        while pending:
            code = pending.pop()
            is_tuner = code.file not in own_files and AUTOTUNER.search(
                code.file + getattr(code.node, "name", "")
            )
            if code in trail.facts or is_tuner:
                continue
            facts, mentions, names_timer, is_timer = self.examine(code)
            trail.facts[code] = facts
            trail.imported |= mentions.imported
            trail.attributes |= facts.attributes
            if is_timer:
                trail.own_timers.add(code)
            if names_timer or is_timer:
                trail.timing_files.add(code.file)
            pending += mentions.code
            for name in facts.attributes:
                pending += waiting.pop(name, [])
            for method in self.methods_of(code):
                is_due = method.name.startswith("__") or method.name in trail.attributes
                (pending if is_due else waiting.setdefault(method.name, [])).append(Code(code.file, method))
        return trail
