"""Finds the scripts and tests that call a timer, and how to start each, for `benchgate init`."""

from __future__ import annotations

import ast
import posixpath
import re
from typing import Any

from call_graph import CallGraph, Code, Trail
from module_finder import ModuleFinder, Target
from script_arguments import required_arguments
from script_environment import install_option, installs_packages, needed_distributions
from source_tree import Content, SourceTree, folders_above, is_test_file, read_content
from syntax_facts import FUNCTIONS, facts_of, imports_of, outline_of

NEVER_SCRIPTS = {"__init__.py", "conftest.py", "setup.py"}
MENTIONS_TIMER = re.compile(rb"timeit|do_bench|perf_report|utils\.benchmark|bench_gpu_time|bench_kineto")
BENCHMARK_NAME = re.compile(r"bench|perf|example|tutorial")


def dotted_name(file: str, root: str) -> str:
    return (
        posixpath.relpath(file, root or ".").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    )


class ScriptSearch:
    def __init__(self, tree: SourceTree, folders: list[str]) -> None:
        self.tree = tree
        self.folders = folders
        self.finder = ModuleFinder(tree, folders)
        self.graph = CallGraph(self.finder)
        self.texts: dict[str, bytes] = {}

    def is_imported(self, file: str) -> bool:
        name = posixpath.basename(file).removesuffix(".py")
        for importer in self.tree.sources:
            syntax = (
                self.tree.syntax(importer)
                if importer != file and name.encode() in self.text(importer)
                else None
            )
            for statement in facts_of(syntax).imports if syntax else []:
                for module, rest, _ in self.finder.find(importer, statement):
                    if file == module or (
                        name in rest + statement.module and file == self.finder.submodule(module, name)
                    ):
                        return True
        return False

    def text(self, file: str) -> bytes:
        """Searching it is much quicker than walking its syntax tree."""
        if file not in self.texts:
            self.texts[file] = read_content(self.tree.files[file])
        return self.texts[file]

    def script_trail(self, file: str, syntax: ast.Module) -> Trail | None:
        outline = outline_of(syntax)
        # A table or an alias of timers calls none.
        if not outline.body.calls:
            return None
        is_started = outline.has_guard or posixpath.basename(file) == "__main__.py"
        if not is_started and self.tree.lies_in_package(file) and not BENCHMARK_NAME.search(file):
            return None
        # click and typer call the functions that they decorate.
        commands = [
            Code(file, node)
            for node in syntax.body
            if isinstance(node, FUNCTIONS)
            and any("command" in facts_of(mark).attributes for mark in node.decorator_list)
        ]
        trail = self.graph.trail([Code(file, syntax), *commands])
        if not trail.measures():
            return None
        if is_started:
            return trail
        # Without a guard, only a statement that does more than bind a name shows that it is a program.
        acts = any(
            isinstance(node, (ast.Expr, ast.For, ast.While, ast.With, ast.If, ast.Try))
            and facts_of(node).calls
            for node in syntax.body
        )
        return trail if acts and not self.is_imported(file) else None

    def test_trail(self, file: str, syntax: ast.Module) -> Trail | None:
        classes = [node for node in syntax.body if isinstance(node, ast.ClassDef) and "Test" in node.name]
        tests = [
            Code(file, node)
            for body in [syntax.body, *(group.body for group in classes)]
            for node in body
            if isinstance(node, FUNCTIONS) and node.name.startswith("test")
        ]
        trail = self.graph.trail(tests + [Code(file, group) for group in classes])
        return trail if tests and trail.timing_files else None

    def package_root(self, file: str, syntax: ast.Module) -> str | None:
        """Where `-m` must start, for a script with relative imports."""
        levels = max((statement.level for statement in facts_of(syntax).imports), default=0)
        if not levels:
            return None
        above = folders_above(file)[levels:]
        return next((folder for folder in above if not self.tree.lies_in_package(folder + "/")), "")

    def is_real(self, target: Target) -> bool:
        """A folder that merely has the name of a library is not."""
        return target.module in self.tree.files or bool(
            target.rest and self.finder.submodule(target.module, target.rest[0])
        )

    def missing_folders(self, script: str, trail: Trail, known: list[str]) -> list[str]:
        folders = []
        for file in sorted({code.file for code in trail.facts}):
            syntax = self.tree.syntax(file)
            assert syntax
            # What a library imports under a condition is optional.
            certain = [statement for node in syntax.body for statement in imports_of(node)]
            for statement in facts_of(syntax).imports if file == script else certain:
                roots = [target.root for target in self.finder.find(file, statement) if self.is_real(target)]
                if roots and roots[0] is not None and not set(roots) & set(known):
                    if file == script or not self.tree.lies_in_package(roots[0] + "/"):
                        folders.append(roots[0])
        return list(dict.fromkeys(folders))

    def timer_name(self, timer: Code, script: str, roots: list[str]) -> str:
        name = str(getattr(timer.node, "name"))
        if timer.file == script:
            return name
        usable = [folder for folder in folders_above(timer.file) if folder in roots]
        imported_from = self.graph.roots.get(timer.file)
        root = imported_from if imported_from in usable else next(iter(usable), "")
        return f"{dotted_name(timer.file, root or '')}.{name}"

    def describe(self, file: str, syntax: ast.Module, trail: Trail, needs_pytest: bool) -> dict[str, Any]:
        root = None if needs_pytest else self.package_root(file, syntax)
        own_folder = posixpath.dirname(file)
        # Python puts a script's folder on sys.path, and pytest the one above a test's package.
        start = root if root is not None else own_folder
        if needs_pytest:
            start = next(folder for folder in folders_above(file) if not self.tree.is_package(folder))
        folders = [root] if root is not None and root not in self.folders else []
        folders += self.missing_folders(file, trail, [start, *self.folders])
        return {
            "file": file,
            "runs_perf_report": trail.runs_perf_report() and not needs_pytest,
            "needs_pytest": needs_pytest,
            "needs_launcher": trail.needs_launcher(),
            "module": "" if root is None else dotted_name(file, root).removesuffix(".__main__"),
            "folders": folders,
            "timers": sorted(
                {self.timer_name(code, file, [start, *folders, *self.folders]) for code in trail.own_timers}
            ),
            "required_arguments": [] if needs_pytest else required_arguments(file, trail),
            "installs_packages": installs_packages(trail),
            "install_option": "" if needs_pytest else install_option(trail),
            "distributions": needed_distributions(self.finder, trail),
        }

    def scripts(self) -> list[dict[str, Any]]:
        programs, tests = {}, {}
        for file in self.tree.sources:
            syntax = self.tree.syntax(file)
            if syntax is None or posixpath.basename(file) in NEVER_SCRIPTS or file.startswith("."):
                continue
            if trail := self.script_trail(file, syntax):
                programs[file] = self.describe(file, syntax, trail, needs_pytest=False)
            elif is_test_file(file) and (trail := self.test_trail(file, syntax)):
                tests[file] = (syntax, trail)
        # A test that only runs one of the scripts would measure it twice.
        return list(programs.values()) + [
            self.describe(file, syntax, trail, needs_pytest=True)
            for file, (syntax, trail) in tests.items()
            if not trail.timing_files <= programs.keys()
        ]


def find_scripts(request: dict[str, Any]) -> dict[str, Any]:
    places = {path: posixpath.join(request["root"], path) for path in request["files"]}
    tree = SourceTree(
        {path: Content("", "", place) for path, place in places.items() if posixpath.isfile(place)}
    )
    broken = [path for path in tree.sources if path not in tree.links and tree.syntax(path) is None]
    return {
        "scripts": ScriptSearch(tree, request["folders"]).scripts(),
        "unreadable": [path for path in broken if MENTIONS_TIMER.search(read_content(tree.files[path]))],
    }
