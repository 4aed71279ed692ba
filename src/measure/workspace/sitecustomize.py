"""Makes Python load one side's files, although an editable install or a .pth file points to another checkout.

Python imports this at start-up, since it is first on PYTHONPATH. Run as a program, it lists such installs.
"""

import os
import sys
from importlib import machinery

SIDE = os.environ.get("BENCHGATE_SIDE_FOLDER", "")
BUILDS = os.environ.get("BENCHGATE_BUILDS", "")
# The user's own, and then the repository's other worktrees.
CHECKOUTS = os.environ.get("BENCHGATE_CHECKOUTS", "").splitlines()
PROJECT_NAME = (
    r"""(?s)(?:\[project]|\[tool\.poetry]|\[metadata]|\bsetup\()[^{]*?\bname *= *["']?([\w.-]+)["'\n]"""
)


def checkout_of(path: str) -> str:
    """The user's checkout or another build's, if the path is in one. An environment in there is neither."""
    path = os.path.realpath(path) + "/"
    if SIDE and path.startswith(SIDE + "/"):
        return ""
    if BUILDS and path.startswith(BUILDS + "/"):
        root = os.path.join(BUILDS, path[len(BUILDS) :].split("/")[1], "source")
    else:
        root = max((root for root in CHECKOUTS if path.startswith(root + "/")), key=len, default="")
    if not root or not path.startswith(root + "/"):
        return ""
    folder = path.rstrip("/")
    while folder != root:
        if any(os.path.exists(os.path.join(folder, mark)) for mark in ("pyvenv.cfg", "conda-meta")):
            return ""
        folder = os.path.dirname(folder)
    return root


def on_this_side(path: str) -> str:
    root = checkout_of(path)
    return SIDE + os.path.realpath(path)[len(root) :] if root else path


def local_installs() -> "list[tuple[str, str, bool]]":
    """Each distribution that was installed from a folder: its record, that path, and if it is editable."""
    found = []
    for folder in filter(os.path.isdir, sys.path):
        for name in os.listdir(folder) if folder.endswith("-packages") else []:
            origin = os.path.join(folder, name, "direct_url.json")
            if not name.endswith(".dist-info") or not os.path.exists(origin):
                continue
            # Imported late, since most environments have no such distribution.
            import json
            from urllib.parse import unquote

            with open(origin, encoding="utf-8") as file:
                record = json.load(file)
            path = unquote(record.get("url", "")[len("file://") :])
            if record.get("url", "").startswith("file://"):
                editable = record.get("dir_info", {}).get("editable", False)
                found.append((os.path.join(folder, name, "RECORD"), path, editable))
    return found


def project_name(folder: str) -> str:
    import re

    for name in ("pyproject.toml", "setup.cfg", "setup.py"):
        if os.path.isfile(os.path.join(folder, name)):
            with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
                declared = re.search(PROJECT_NAME, file.read())
            if declared:
                return declared[1]
    return ""


def installs() -> "list[tuple[str, str, bool]]":
    """Those that came from a checkout. Another clone of this project is one too, and is known by its name."""
    found = local_installs()
    for _, path, _ in found:
        name = "" if checkout_of(path) else project_name(path)
        if name and name == project_name(SIDE or CHECKOUTS[0]):
            CHECKOUTS.append(os.path.realpath(path))
    return [install for install in found if checkout_of(install[1])]


def copied_modules() -> "dict[str, str]":
    """The files that `pip install` copied from another checkout, and where each came from."""
    copies = {}
    for record, path, editable in installs():
        if not os.path.exists(record) or (SIDE and record.startswith(SIDE + "/")):
            continue
        with open(record, encoding="utf-8") as file:
            for name in (line.split(",")[0] for line in file):
                # Some editable installs still copy their compiled extensions.
                if not editable or name.endswith(".so"):
                    copies[os.path.join(os.path.dirname(os.path.dirname(record)), name)] = path
    return copies


class OwnFilesFinder:
    """Asks the other finders, and moves what they find in another checkout to this side."""

    def __init__(self) -> None:
        self.copies = copied_modules()

    def find_spec(
        self, name: str, path: "list[str] | None" = None, target: object = None
    ) -> "machinery.ModuleSpec | None":
        own = machinery.PathFinder.find_spec(name, path)
        if (
            own is not None
            and (own.origin or "").startswith(SIDE + "/")
            and name not in sys.builtin_module_names
        ):
            return own
        for finder in sys.meta_path:
            find = getattr(finder, "find_spec", None)
            spec = find(name, path, target) if find and not isinstance(finder, OwnFilesFinder) else None
            if spec is not None:
                return self.moved(spec)
        return None

    def moved(self, spec: machinery.ModuleSpec) -> machinery.ModuleSpec:
        origin = spec.origin if spec.has_location and spec.origin else ""
        if origin in self.copies:
            sys.exit(
                f"benchgate: {origin} is a copy of {self.copies[origin]}, so both sides would run the same "
                "code. Install it with `pip install -e`, or have `build` make it and PYTHONPATH lead to it."
            )
        folders = spec.submodule_search_locations
        if folders is not None and any(map(checkout_of, folders)):
            folders = spec.submodule_search_locations = [on_this_side(folder) for folder in folders]
        if not origin or not checkout_of(origin):
            return spec
        own = on_this_side(origin)
        from importlib.util import spec_from_file_location

        moved = spec_from_file_location(spec.name, own, submodule_search_locations=folders)
        if moved is None or not os.path.exists(own):
            raise ModuleNotFoundError(
                f"benchgate: this side has nothing in place of {origin}. Have `build` make it.",
                name=spec.name,
            )
        return moved


def run_next_sitecustomize() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    spec = machinery.PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "__main__":
    for entry in sys.path[1:]:
        if entry and checkout_of(entry):
            print("editable", entry, sep="\t")
    for _, source, is_editable in installs():
        print("editable" if is_editable else "copy", source, sep="\t")
elif SIDE:
    try:
        sys.meta_path.insert(0, OwnFilesFinder())  # type: ignore[arg-type]
    except Exception as error:
        # Python would go on without this module, and load the user's checkout.
        print(f"benchgate: cannot tell where Python's packages come from: {error!r}", file=sys.stderr)
        os._exit(1)
    run_next_sitecustomize()
    sys.path[:] = [on_this_side(entry) if entry else entry for entry in sys.path]
