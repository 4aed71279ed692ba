"""Follows imports from a script to every file of the project whose code it can use.

A package's __init__.py often imports everything in the package, so only the names that are asked for, and
those that its own top level uses, are followed there. In any other module, everything counts but the plain
functions that nobody names: a module of thin wrappers must not tie every script to every kernel.
"""

from __future__ import annotations

import ast
import posixpath
import re
from functools import cache
from textwrap import dedent
from typing import NamedTuple

from module_finder import STANDARD_MODULES, ModuleFinder
from source_tree import folders_above, is_package_file
from syntax_facts import (
    FUNCTIONS,
    Chain,
    Facts,
    Import,
    called_name,
    facts_of,
    outline_of,
    parameters_of,
    text_of,
)

IMPORTS_BY_NAME = {"import_module", "__import__", "run_module", "importorskip"}
IMPORTS_BY_PATH = {"spec_from_file_location", "SourceFileLoader", "run_path"}
DOTTED_NAME = re.compile(r"\w+(\.\w+)*\.\w*")


class Use(NamedTuple):
    module: str
    # The attributes that are taken from it. Empty for all of them.
    chain: Chain
    # Only the top level of a package asked for it.
    is_incidental: bool


class Loading(NamedTuple):
    """How a piece of code imports without an import statement."""

    names: list[str]
    # The functions that import whatever their caller names.
    loaders: set[str]
    is_computed: bool
    # The functions that it calls with something else than a literal string first.
    computed_calls: set[str]
    # The other calls, as the function and the string.
    literal_calls: list[tuple[str, str]]


@cache
def loading_of(facts: Facts, scope: ast.AST) -> Loading:
    names, loaders, is_computed = [], set(), False
    for call in facts.calls:
        if called_name(call) not in IMPORTS_BY_NAME | IMPORTS_BY_PATH:
            continue
        name = call.args[0] if call.args and called_name(call) in IMPORTS_BY_NAME else None
        text = text_of(name)
        if isinstance(name, ast.Constant) and text[:1] not in ("", "."):
            names.append(text)
        elif not DOTTED_NAME.fullmatch(text):
            owners = {
                function.name
                for function in (ast.walk(scope) if isinstance(name, ast.Name) else [])
                if isinstance(function, FUNCTIONS) and call in facts_of(function).calls
                if parameters_of(function)[:1] == [getattr(name, "id")]
            }
            loaders |= owners
            is_computed |= not owners
    calls = [(called_name(call), text_of(call.args[0]) if call.args else "") for call in facts.calls]
    computed_calls = {function for function, text in calls if not text}
    return Loading(names, loaders, is_computed, computed_calls, [call for call in calls if call[1]])


@cache
def code_in_string(text: str) -> Facts | None:
    """timeit and PyTorch's Timer take their statement and their setup as strings."""
    try:
        return facts_of(ast.parse(dedent(text))) if "(" in text or "import " in text else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def looks_up_names(syntax: ast.Module) -> bool:
    """Whether its names can be made or used without being written out."""
    ways = {("globals",), ("vars",), ("eval",), ("exec",), ("sys", "modules")}
    return "__getattr__" in outline_of(syntax).definitions or bool(facts_of(syntax).chains & ways)


@cache
def without_plain_functions(syntax: ast.Module) -> Facts:
    """A decorator or a base class may register its subject, which can then run without being named."""
    kept = [node for node in syntax.body if not isinstance(node, FUNCTIONS) or node.decorator_list]
    return Facts(node for statement in kept for node in ast.walk(statement))


def wanted_from(statement: Import, chains: set[Chain], scope: ast.AST, is_package: bool) -> list[Chain]:
    """The attributes that code takes from an import. What it imports and never uses, it needs as a whole."""
    anywhere = [chain[1:] for chain in chains | facts_of(scope).chains if chain[0] == statement.alias]
    if len(statement.chain) < len(statement.module):
        inner = statement.module[1:]
        return anywhere if any(chain[: len(inner)] == inner for chain in anywhere) else [*anywhere, inner]
    if is_package and isinstance(scope, ast.Module):
        return []
    return [chain[1:] for chain in chains if chain[0] == statement.alias] if anywhere else [()]


class ImportReach:
    def __init__(self, finder: ModuleFinder) -> None:
        self.finder = finder
        self.files: set[str] = set()
        self.strings: set[str] = set()
        # Why there may be more files.
        self.doubt = ""
        self.loaders: dict[str, str] = {}
        self.computed_calls: set[str] = set()
        self.literal_calls: list[tuple[str, tuple[str, str]]] = []
        self.seen: set[Use] = set()
        self.pending: list[Use] = []
        self.followed: set[tuple[Facts, str, bool]] = set()
        self.by_file_name: dict[str, list[str]] = {}
        for path in finder.tree.sources:
            self.by_file_name.setdefault(posixpath.basename(path), []).append(path)

    def add(self, module: str) -> None:
        self.use(module, ())
        while self.pending:
            while self.pending:
                self.look_up(self.pending.pop())
            for caller, (function, text) in self.literal_calls:
                if function in self.loaders:
                    self.follow_dotted_name(caller, text)
        for loader in sorted(self.computed_calls.intersection(self.loaders)):
            self.doubt = self.doubt or f"{self.loaders[loader]} imports a module whose name it computes"

    def use(self, module: str, chain: Chain, is_incidental: bool = False) -> None:
        # Modules that import each other could lengthen a chain for ever.
        use = Use(module, chain if len(chain) < 10 else (), is_incidental)
        if use not in self.seen:
            self.seen.add(use)
            self.pending.append(use)

    def use_folder(self, folder: str) -> None:
        for path in self.finder.tree.sources_under(folder):
            self.use(path, ())

    def load(self, module: str) -> None:
        tree = self.finder.tree
        if module in self.files or module not in tree.files:
            return
        self.files.add(module)
        for folder in folders_above(module):
            if tree.is_package(folder):
                self.load(folder + "/__init__.py")
        syntax, outline = tree.syntax(module), self.finder.outline(module)
        if syntax is None or outline is None:
            reason = "is a symbolic link" if module in tree.links else "could not be parsed"
            self.doubt = self.doubt or f"{module} {reason}"
        elif is_package_file(module):
            self.follow(module, outline.body, syntax, is_incidental=True)
        else:
            facts = facts_of(syntax) if looks_up_names(syntax) else without_plain_functions(syntax)
            self.follow(module, facts, syntax, is_incidental=False)

    def follow(self, module: str, facts: Facts, scope: ast.AST, is_incidental: bool) -> None:
        is_package = is_package_file(module)
        is_incidental = is_incidental and is_package
        if (facts, module, is_incidental) in self.followed:
            return
        self.followed.add((facts, module, is_incidental))
        snippets = [snippet for snippet in map(code_in_string, facts.strings) if snippet]
        chains = facts.chains.union(*(snippet.chains for snippet in snippets))
        for statement in facts.imports + [statement for snippet in snippets for statement in snippet.imports]:
            for chain in wanted_from(statement, chains, scope, is_package):
                self.follow_import(module, statement, chain, is_incidental)
        for chain in chains:
            self.follow_name(Use(module, chain, is_incidental))
        loading = loading_of(facts, scope)
        for name in loading.names:
            self.follow_dotted_name(module, name)
        # A package that scans itself for plug-ins does no more than one that imports them all.
        if is_incidental:
            return
        self.follow_strings(module, facts.strings)
        self.computed_calls |= loading.computed_calls
        self.literal_calls += [(module, call) for call in loading.literal_calls]
        self.loaders.update(dict.fromkeys(loading.loaders, module))
        if loading.is_computed and is_package:
            self.use_folder(posixpath.dirname(module))
        elif loading.is_computed:
            self.doubt = self.doubt or f"{module} imports a module whose name it computes"

    def follow_import(self, importer: str, statement: Import, chain: Chain, is_incidental: bool) -> None:
        targets = self.finder.find(importer, statement)
        for target in targets:
            self.use(target.module, target.rest + chain, is_incidental)
        if not targets and not statement.level and statement.module[0] not in STANDARD_MODULES:
            # The importer may have put any folder on sys.path.
            for path in self.by_file_name.get(statement.module[0] + ".py", []):
                if not self.finder.tree.lies_in_package(path):
                    self.use(path, ())

    def follow_dotted_name(self, importer: str, text: str) -> None:
        """The text may be only the start of a name, as in f"models.{name}"."""
        names = tuple(text.rstrip(".").split("."))
        for module, rest, _ in self.finder.find(importer, Import("", names, 0, names[:1])):
            while rest and (inner := self.finder.submodule(module, rest[0])):
                module, rest = inner, rest[1:]
            self.use(module, rest)
            folder = self.finder.package_folder(module)
            if folder is not None and (rest or text.endswith(".")):
                start = posixpath.join(folder, *rest[:1] or [""])
                for path in self.finder.tree.sources:
                    if path.startswith(start):
                        self.use(path, ())

    def follow_strings(self, module: str, strings: set[str]) -> None:
        """A string may name a module to import, or a script to start."""
        self.strings |= strings
        for text in strings:
            if text.endswith(".py"):
                for path in self.by_file_name.get(posixpath.basename(text), []):
                    if not is_package_file(path):
                        self.use(path, ())
            elif DOTTED_NAME.fullmatch(text):
                self.follow_dotted_name(module, text)

    def follow_name(self, use: Use) -> bool:
        """Returns whether the module binds the chain's first name."""
        module, chain, is_incidental = use
        outline = self.finder.outline(module)
        if outline is None:
            return False
        imports = outline.imports.get(chain[0], [])
        stars = self.finder.stars_with(module, chain[0])
        definitions = outline.definitions.get(chain[0], [])
        for statement in imports:
            self.follow_import(module, statement, chain[1:], is_incidental)
        for statement in stars:
            self.follow_import(module, statement, chain, is_incidental)
        for definition in definitions:
            self.follow(module, facts_of(definition), definition, is_incidental)
        return bool(imports or stars or definitions)

    def look_up(self, use: Use) -> None:
        module, chain, is_incidental = use
        self.load(module)
        folder, outline = self.finder.package_folder(module), self.finder.outline(module)
        syntax = self.finder.tree.syntax(module) if outline else None
        if folder is None and syntax and (not chain or not self.follow_name(use)):
            self.follow(module, facts_of(syntax), syntax, is_incidental=False)
        if not chain or folder is None:
            if folder is not None and outline is None:
                self.use_folder(folder)
            elif folder is not None and outline is not None:
                for name in outline.definitions:
                    self.use(module, (name,), is_incidental)
                for statement in outline.body.imports:
                    self.follow_import(module, statement, (), is_incidental)
            return
        inner = self.finder.submodule(module, chain[0])
        if inner:
            self.use(inner, chain[1:], is_incidental)
        if self.follow_name(use) or inner or chain[0].startswith("__"):
            return
        # Otherwise the name is that of a compiled extension.
        if syntax and looks_up_names(syntax):
            self.use_folder(folder)
