"""Real Python harnesses, and a small package for them to measure."""

import os
import subprocess

from .tools import PROJECT, benchgate, need

NEWEST = PROJECT / ".cache/python"
OLDEST = PROJECT / ".cache/python3.9"
PYTORCH = PROJECT / ".cache/torch"

# The harnesses read the package's own clock, since a real one shows whatever else the machine is doing.
PACKAGE = """MICROSECONDS = {{"copy": 300, "reverse": {reverse}}}
now = 0.0


def clock():
    global now
    now += 0.123
    return now / 1e6


def work(kernel):
    global now
    now += MICROSECONDS[kernel]
"""
PYPROJECT = '[project]\nname = "kernels"\nversion = "1"\n'


def package(reverse=300, folder="src/"):
    return {f"{folder}kernels/__init__.py": PACKAGE.format(reverse=reverse)}


def activate(prefix, monkeypatch):
    need((prefix / "bin/asv").exists(), f"no Python harnesses in {prefix}; CI installs them")
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=":")
    monkeypatch.setenv("PYTHONUSERBASE", os.path.join(os.environ["HOME"], "packages"))


def activate_pytorch(monkeypatch):
    need((PYTORCH / "bin/torchrun").exists(), "there is no PyTorch; CI installs it")
    monkeypatch.setenv("PATH", str(PYTORCH / "bin"), prepend=":")


def initialised(project, files, editable=False):
    """Commits the files with what `benchgate init` writes for them."""
    project.git("rm", "benchgate.toml")
    project.write({"pyproject.toml": PYPROJECT, ".gitignore": "__pycache__\n*.egg-info\n", **files})
    if editable:
        options = [
            "--user",
            "--no-index",
            "--no-build-isolation",
            "--disable-pip-version-check",
            "--editable",
        ]
        subprocess.run(
            ["python3", "-m", "pip", "install", *options, project.folder], check=True, capture_output=True
        )
    done = benchgate("init", cwd=project.folder)
    assert done.returncode == 0, done.stderr
    project.base = project.commit({})
    return done.stdout
