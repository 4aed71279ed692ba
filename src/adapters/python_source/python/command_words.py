"""Reads a suite's shell command for the Python files that it starts."""

from __future__ import annotations

import posixpath
import re
import shlex
from typing import NamedTuple

from source_tree import SourceTree, folders_above

CURRENT_FOLDER = re.compile(r"\$PWD|\$\{PWD\}|\$\(pwd\)")
PYTHON = re.compile(r"(.*/)?(python[\d.]*|pytest|torchrun)")
ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)


class CommandWords(NamedTuple):
    # What it puts on sys.path.
    folders: list[str]
    # The project's files that it names, of any kind.
    files: list[str]
    # The words that may be modules.
    modules: list[str]
    # It starts Python, and nothing of the project's but Python.
    is_python: bool


def inside(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, CURRENT_FOLDER.sub(".", path)))
    return "" if joined == "." else joined


def split_words(command: str) -> list[str]:
    lexer = shlex.shlex(command.replace("\\\n", ""), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        return list(lexer)
    except ValueError:
        return []


def pytest_files(tree: SourceTree, paths: list[str]) -> list[str]:
    files = [file for path in paths for file in ([path] if path in tree.files else tree.sources_under(path))]
    settings = [posixpath.join(folder, "conftest.py") for file in files for folder in folders_above(file)]
    return files + [file for file in dict.fromkeys(settings) if file in tree.files]


def read_command(tree: SourceTree, command: str, folder: str) -> CommandWords:
    words = split_words(command)
    folders, files, modules, tests = [], [], [], []
    is_pytest = has_python = has_other = False
    for before, word in zip(["", *words], words):
        path = inside(folder, word.split("::")[0].split("=")[-1])
        if before.lstrip("(") == "cd":
            folder = path
        elif word.startswith("PYTHONPATH="):
            entries = re.sub(r"\$\{PYTHONPATH[^}]*\}", "", word.partition("=")[2]).split(":")
            folders += [inside(folder, entry) for entry in entries]
        elif PYTHON.fullmatch(word):
            has_python = True
            is_pytest = word.endswith("pytest")
        elif before == "-c" and not is_pytest:
            has_other = True
        elif is_pytest and not word.startswith("-") and (path in tree.files or path in tree.folders):
            tests.append(path)
        elif path in tree.files:
            files.append(path)
            has_other |= path.endswith((".sh", ".bash"))
            folders += [posixpath.dirname(path)] if path.endswith(".py") else []
        elif before == "-m" and not is_pytest:
            modules += [word, word + ".__main__"]
            folders.append(folder)
        elif not ASSIGNMENT.fullmatch(word) and re.fullmatch(r"\w+(\.\w+)+", word):
            modules.append(word)
    if is_pytest:
        files += pytest_files(tree, tests or [folder])
    return CommandWords(folders, files, modules, has_python and not has_other)
