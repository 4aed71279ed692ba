"""Says which of a project's files an import names."""

from __future__ import annotations

import posixpath
import sys
from typing import NamedTuple

from source_tree import SourceTree, folders_above, is_package_file, is_test_file
from syntax_facts import Chain, Import, Outline, outline_of

STANDARD_MODULES: frozenset[str] = getattr(sys, "stdlib_module_names", frozenset())
PACKAGE_HOMES = ("src", "python")


class Target(NamedTuple):
    """`rest` is to be looked up in `module`, which is a file, or the folder of a namespace package."""

    module: str
    rest: Chain
    # The entry of sys.path that leads there. None for a relative import.
    root: str | None


class ModuleFinder:
    """Scripts often add to sys.path, so besides `folders` it looks in those above the importing file."""

    def __init__(self, tree: SourceTree, folders: list[str]) -> None:
        self.tree = tree
        self.folders = folders
        self.found: dict[tuple[str, str], list[Target]] = {}
        self.stars: dict[tuple[str, str], list[Import]] = {}
        self.top_packages: dict[str, list[str]] = {}
        for folder in sorted(tree.folders):
            if tree.is_package(folder) and not tree.lies_in_package(folder):
                self.top_packages.setdefault(posixpath.basename(folder), []).append(folder)

    def outline(self, module: str) -> Outline | None:
        syntax = self.tree.syntax(module) if module in self.tree.files else None
        return outline_of(syntax) if syntax else None

    def has_guard(self, module: str) -> bool:
        outline = self.outline(module)
        return bool(outline and outline.has_guard)

    def module_at(self, path: str) -> str | None:
        for file in (posixpath.join(path, "__init__.py"), path + ".py", path):
            if file in self.tree.links or (file != path and file in self.tree.files):
                return file
        return path if path in self.tree.folders else None

    def package_folder(self, module: str) -> str | None:
        if is_package_file(module):
            return posixpath.dirname(module)
        return None if module in self.tree.files else module

    def submodule(self, module: str, name: str) -> str | None:
        folder = self.package_folder(module)
        return None if folder is None else self.module_at(posixpath.join(folder, name))

    def find(self, importer: str, statement: Import) -> list[Target]:
        """The likeliest first. Empty for what the project does not hold."""
        if statement.level:
            above = folders_above(importer)[statement.level - 1 :]
            package = self.module_at(above[0]) if above else None
            found = [] if package is None else [Target(package, statement.module, None)]
        else:
            key = (importer, statement.module[0])
            if key not in self.found:
                self.found[key] = self.top_modules(*key)
            found = [target._replace(rest=statement.module[1:]) for target in self.found[key]]
        targets = []
        for target in found:
            # `import a.b` binds `a`, and the others bind something in the module that they load.
            if len(statement.chain) < len(statement.module):
                targets.append(target._replace(rest=()))
                continue
            module, rest = target.module, target.rest
            while rest and (inner := self.submodule(module, rest[0])):
                module, rest = inner, rest[1:]
            # Any folder would pass for a namespace package, unless the import has to find something in it.
            if module in self.tree.files or not rest:
                targets.append(Target(module, rest + statement.chain[len(statement.module) :], target.root))
        return targets

    def top_modules(self, importer: str, name: str) -> list[Target]:
        own_folder, *above = folders_above(importer)
        may_be_script = is_test_file(importer) or "bench" in importer or self.has_guard(importer)
        roots = [own_folder] if may_be_script or not self.tree.lies_in_package(importer) else []
        roots += self.folders
        if name not in STANDARD_MODULES:
            for folder in [own_folder, *above]:
                if not self.tree.lies_in_package(folder + "/"):
                    roots += [folder, *(posixpath.join(folder, home) for home in PACKAGE_HOMES)]
            roots += map(posixpath.dirname, self.top_packages.get(name, []))
        modules = ((self.module_at(posixpath.join(root, name)), root) for root in dict.fromkeys(roots))
        found = [Target(module, (), root) for module, root in modules if module and module != importer]
        return sorted(found, key=lambda target: target.module not in self.tree.files)

    def stars_with(self, module: str, name: str, seen: frozenset[str] = frozenset()) -> list[Import]:
        """The module's `from ... import *` statements that can bring that name."""
        outline = self.outline(module)
        if outline is None or module in seen:
            return []
        if (module, name) in self.stars:
            return self.stars[module, name]

        def has_name(source: str) -> bool:
            inner = self.outline(source)
            if inner is None or name in inner.definitions or name in inner.imports:
                return True
            return bool(self.submodule(source, name) or self.stars_with(source, name, seen | {module}))

        stars = outline.imports.get("*", [])
        stars = [star for star in stars if any(has_name(found.module) for found in self.find(module, star))]
        # Within a circle of imports, the answer is only partial.
        if not seen:
            self.stars[module, name] = stars
        return stars
