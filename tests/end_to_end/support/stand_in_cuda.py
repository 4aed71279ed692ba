"""Fixtures for programs that play their GPU work to the real tracer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .tools import PROJECT, need

SUPPORT = PROJECT / "tests/end_to_end/support"
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
START = "import os, sys\nsys.path.insert(0, %r)\nfrom stand_in_gpu import Gpu\ngpu = Gpu()\n"


@pytest.fixture(scope="session")
def cupti_folder(tmp_path_factory):
    need((TOOLKIT / "include/cupti.h").exists(), "there is no CUDA toolkit with CUPTI's headers")
    folder = tmp_path_factory.mktemp("cupti")
    command = [
        "c++",
        "-O2",
        "-shared",
        "-fPIC",
        "-isystem",
        TOOLKIT / "include",
        SUPPORT / "stand_in_cupti.cpp",
    ]
    subprocess.run([*command, "-o", folder / "libcupti.so.13"], check=True)
    shutil.copy(SUPPORT / "stand_in_gpu.py", folder)
    return folder


@pytest.fixture
def gpu_program(cupti_folder, monkeypatch):
    monkeypatch.setenv("BENCHGATE_CUPTI", str(cupti_folder / "libcupti.so.13"))

    def write(name, lines):
        Path(name).write_text(START % str(cupti_folder) + lines)
        return f"{sys.executable} -S {name}"

    return write
