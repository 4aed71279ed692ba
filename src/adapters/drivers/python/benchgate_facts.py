"""What a process has loaded: the versions of the main libraries, and the project's Triton kernels."""

from __future__ import annotations

import glob
import json
import os
import re
import sys
from typing import Any
from urllib.parse import unquote, urlsplit

from benchgate_commons import digest
from benchgate_link import TRACE_FOLDER, Fields

LIBRARIES = {
    "cupy": "CuPy",
    "flashinfer": "FlashInfer",
    "jax": "JAX",
    "jaxlib": "jaxlib",
    "numba": "Numba",
    "numpy": "NumPy",
    "tilelang": "TileLang",
    "torch": "PyTorch",
    "triton": "Triton",
}
reported: set[tuple[int, int]] = set()


def is_dependency(name: str, module: Any) -> bool:
    """A library that is itself the project under test has another version at each commit."""
    packages = os.path.dirname(os.path.dirname(getattr(module, "__file__", None) or ""))
    records = glob.glob(os.path.join(glob.escape(packages), f"*{name}*.dist-info"))
    for origin in filter(os.path.exists, (os.path.join(record, "direct_url.json") for record in records)):
        with open(origin, encoding="utf-8") as file:
            source = unquote(urlsplit(json.load(file)["url"]).path)
        # conda's packages name a folder too, on the machine that built them.
        if os.path.isdir(source):
            return False
    return bool(records)


def library_versions() -> dict[str, str]:
    return {
        title: str(getattr(sys.modules[name], "__version__", ""))
        for name, title in LIBRARIES.items()
        if name in sys.modules and is_dependency(name, sys.modules[name])
    }


def triton_sources() -> dict[str, set[str]]:
    """By the function's name, which several modules may use."""
    sources: dict[str, set[str]] = {}
    for name, module in list(sys.modules.items()):
        if name.split(".")[0] in ("torch", "triton"):
            continue
        for value in list(getattr(module, "__dict__", {}).values()):
            while {"Autotuner", "Heuristics"} & {kind.__name__ for kind in type(value).__mro__}:
                value = value.fn
            if type(value).__name__ == "JITFunction" and value.fn.__module__ == name:
                sources.setdefault(value.fn.__name__, set()).add(value.src)
    return sources


def kernel_digests() -> dict[str, str]:
    """Each covers the functions that its kernel calls. A function that another one calls is no kernel."""
    texts = {name: "".join(sorted(versions)) for name, versions in triton_sources().items()}
    calls = {name: set(re.findall(r"\w+", text)) & texts.keys() - {name} for name, text in texts.items()}
    digests = {}
    for kernel in texts.keys() - set().union(*calls.values()):
        reached = [kernel]
        for name in reached:
            reached += sorted(calls[name].difference(reached))
        if any("program_id" in texts[name] for name in reached):
            digests[kernel] = digest(*(texts[name] for name in reached))
    return digests


def new_facts() -> Fields:
    """Nothing unless more has been imported or defined since the last call."""
    state = (len(sys.modules), len(vars(sys.modules["__main__"])) if TRACE_FOLDER else 0)
    if state in reported:
        return {}
    reported.add(state)
    is_surveyed = TRACE_FOLDER and "triton" in sys.modules
    try:
        return {"libraries": library_versions(), "kernels": kernel_digests() if is_surveyed else {}}
    except Exception:
        # A module may be any object, and no benchmark must fail for that.
        return {}
