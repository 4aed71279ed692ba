"""What tests of sandboxed commands share."""

import shutil
import subprocess
from pathlib import Path

from .tools import SCRIPTED, need

# Its build is whatever build.sh says, and leaves no trace outside.
SUITE = f"""[[suite]]
name = "kernels"
prepare = "CACHE={{cache}} sh prepare.sh"
build = "sh build.sh"
run = "{SCRIPTED} times"
"""


def need_sandbox():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    need(shutil.which("bwrap") and subprocess.run(trial).returncode == 0, "bubblewrap cannot start here")


def processes_named(word):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if word in file.read_text(errors="replace").split("\0"):
                found.append(int(file.parent.name))
        except OSError:
            pass
    return found
