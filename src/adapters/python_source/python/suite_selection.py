"""Decides which suites a change can affect, for when = "imports-changed"."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from command_words import read_command
from import_reach import ImportReach
from module_finder import ModuleFinder
from source_tree import Content, SourceTree, is_test_file

# What no program reads. benchgate compares the suites' commands itself.
PROSE = re.compile(
    r"\.(md|rst|adoc|png|jpe?g|gif|svg|pdf|ipynb)$"
    r"|(^|/)(README|LICEN[CS]E|NOTICE|COPYING|AUTHORS|CHANGELOG|CODEOWNERS|CITATION)[A-Z_-]*(\.txt|\.cff)?$"
    r"|(^|/)\.(gitignore|editorconfig|clang-format|clang-tidy|flake8|pre-commit-config\.yaml)$"
    r"|^(\.github/|\.gitea/|\.gitlab-ci\.yml$|mkdocs\.yml$)"
)
SIDE_FOLDER = re.compile(r"^testing/|(^|/)(tests?|docs?|examples?)/")


def is_beside_the_product(path: str, folder: str) -> bool:
    # The project itself may lie in a folder of examples.
    path = path.removeprefix(folder + "/")
    return bool(SIDE_FOLDER.search(path)) or is_test_file(path) or posixpath.basename(path) == "conftest.py"


def reach_of(tree: SourceTree, commands: list[str], folder: str, is_run: bool) -> ImportReach:
    words = [read_command(tree, command, folder) for command in commands]
    reach = ImportReach(ModuleFinder(tree, [entry for command in words for entry in command.folders]))
    for command in words:
        for name in command.modules:
            for entry in command.folders:
                if module := reach.finder.module_at(posixpath.join(entry, *name.split("."))):
                    reach.add(module)
        for file in command.files:
            if file.endswith(".py"):
                reach.add(file)
    if is_run and not (reach.files and all(command.is_python for command in words)):
        reach.doubt = "the run command is not a Python script, module or test of this repository"
    reach.files.update(file for command in words for file in command.files)
    return reach


def may_read(reach: ImportReach, path: str) -> bool:
    """For a file that is not imported, such as a test's data or an example's kernel."""
    name = posixpath.basename(path)
    if path.endswith(".py"):
        return False
    if any(posixpath.basename(text) == name for text in reach.strings):
        return True
    homes = (posixpath.dirname(file) + "/" for file in reach.files if SIDE_FOLDER.search(file))
    return not PROSE.search(path) and any(path.startswith(home) for home in homes)


def select_suites(request: dict[str, Any]) -> dict[str, Any]:
    folder: str = request["folder"]
    changed: list[str] = [path for path in request["changed"] if posixpath.basename(path) != "benchgate.toml"]
    code = [path for path in changed if not PROSE.search(path)]
    imported: set[str] = set()
    names, affected, doubts = set(), set(), {}
    for side in request["sides"]:
        tree = SourceTree({path: Content(*content) for path, *content in side["files"]})
        setups: dict[tuple[str, ...], ImportReach] = {}
        for suite in side["suites"]:
            name, setup = suite["name"], tuple(suite["setup"])
            if setup not in setups:
                setups[setup] = reach_of(tree, list(setup), folder, is_run=False)
            reach = reach_of(tree, [suite["run"]], folder, is_run=True)
            names.add(name)
            imported.update(file for file in reach.files if file.endswith(".py"))
            if any(
                path in reach.files or path in setups[setup].files or may_read(reach, path)
                for path in changed
            ):
                affected.add(name)
            elif reach.doubt and code:
                doubts[name] = reach.doubt
    unreached = [path for path in code if path not in imported and not is_beside_the_product(path, folder)]
    if unreached:
        return {"unaffected": [], "unreached_file": min(unreached), "doubts": {}}
    return {
        "unaffected": sorted(names - affected - set(doubts)),
        "doubts": {name: reason for name, reason in doubts.items() if name not in affected},
    }
