"""What benchgate's two plugins for pytest share."""

from __future__ import annotations

import os
from typing import Any


def take_over_options(config: Any, plugin: str, wanted: dict[str, object]) -> None:
    """A project's `addopts` often suit its tests, and not its benchmarks."""
    plugins = os.environ.get("PYTEST_PLUGINS", "").split(",")
    os.environ["PYTEST_PLUGINS"] = ",".join(name for name in plugins if name != plugin)
    for name, value in {"numprocesses": 0, "dist": "no", "tx": [], **wanted}.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)


def message_of(report: Any) -> str:
    if isinstance(report.longrepr, tuple):
        return str(report.longrepr[-1]).removeprefix("Skipped: ")
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
    lines = (
        str(crash.message).splitlines()
        if crash
        else marked[-1:] or [getattr(report.longrepr, "errorstring", "")]
    )
    return str(lines[0]) if lines and lines[0] else "it failed"
