"""The files of one commit or folder, and their syntax trees."""

from __future__ import annotations

import ast
import posixpath
import subprocess
from functools import cache
from typing import NamedTuple

LINK_MODE = "120000"
# Larger files are generated data, and their trees would take gigabytes.
LARGEST_SOURCE = 4 << 20


class Content(NamedTuple):
    # Git's, or empty for a file on disk.
    mode: str
    id: str
    # The repository that has the object, or the file on disk.
    place: str


@cache
def object_reader(repository: str) -> subprocess.Popen[bytes]:
    command = ["git", "-C", repository, "cat-file", "--batch"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def read_content(content: Content) -> bytes:
    if not content.mode:
        with open(content.place, "rb") as file:
            return file.read(LARGEST_SOURCE + 1)
    git = object_reader(content.place)
    assert git.stdin and git.stdout
    git.stdin.write(content.id.encode() + b"\n")
    git.stdin.flush()
    header = git.stdout.readline().split()
    if len(header) != 3:
        raise OSError(f"git has no object {content.id}")
    return git.stdout.read(int(header[2]) + 1)[:-1]


@cache
def parse(content: Content) -> ast.Module | None:
    """Given bytes, the parser honours a byte order mark and a declared encoding, as an import does."""
    try:
        source = read_content(content)
        return ast.parse(source) if len(source) <= LARGEST_SOURCE else None
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def folders_above(path: str) -> list[str]:
    """The nearest first. The last is the root, which is empty."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]


def is_package_file(path: str) -> bool:
    return posixpath.basename(path) == "__init__.py"


def is_test_file(path: str) -> bool:
    return path.endswith("_test.py") or (
        posixpath.basename(path).startswith("test_") and path.endswith(".py")
    )


class SourceTree:
    def __init__(self, files: dict[str, Content]) -> None:
        self.files = files
        self.links = {
            path
            for path, content in files.items()
            if content.mode == LINK_MODE or (not content.mode and posixpath.islink(content.place))
        }
        self.sources = sorted(path for path in files if path.endswith(".py"))
        self.folders = {folder for path in self.sources for folder in folders_above(path)}

    def syntax(self, path: str) -> ast.Module | None:
        return None if path in self.links else parse(self.files[path])

    def is_package(self, folder: str) -> bool:
        return folder != "" and folder + "/__init__.py" in self.files

    def lies_in_package(self, path: str) -> bool:
        return any(self.is_package(folder) for folder in folders_above(path))

    def sources_under(self, folder: str) -> list[str]:
        return [path for path in self.sources if not folder or path.startswith(folder + "/")]
