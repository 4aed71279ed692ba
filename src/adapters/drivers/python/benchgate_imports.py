"""Calls a function when a module has been imported, before its importer can take any name from it."""

from __future__ import annotations

import sys
from typing import Any, Callable

_callbacks: dict[str, list[Callable[[Any], None]]] = {}


class _Loader:
    """Stands in for a module's loader until the module starts to run."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        name = module.__spec__.name
        module.__spec__.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        for callback in _callbacks.pop(name, []):
            callback(sys.modules.get(name, module))


class _Finder:
    def __init__(self) -> None:
        # Another finder may ask all the others too.
        self._sought: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _callbacks or name in self._sought:
            return None
        self._sought.add(name)
        try:
            specs = (
                finder.find_spec(name, path, target)
                for finder in sys.meta_path
                if hasattr(finder, "find_spec")
            )
            spec: Any = next(filter(None, specs), None)
        finally:
            self._sought.remove(name)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader)
        return spec


def when_imported(name: str, callback: Callable[[Any], None]) -> None:
    if name in sys.modules:
        callback(sys.modules[name])
    else:
        _callbacks.setdefault(name, []).append(callback)


sys.meta_path.insert(0, _Finder())
