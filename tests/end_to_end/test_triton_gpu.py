"""The Triton example on a real GPU. Run it with -s to see the reports and their times.

$BENCHGATE_TRITON_TUTORIALS may name a folder that has Triton's own 01-vector-add.py and 02-fused-softmax.py.
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from support.python import initialised
from support.tools import PROJECT, rows, verdicts

TUTORIALS = os.environ.get("BENCHGATE_TRITON_TUTORIALS")
PROBE = "import pytest_benchmark, torch, triton; assert torch.cuda.is_available()"
pytestmark = pytest.mark.skipif(
    not shutil.which("nvidia-smi")
    or subprocess.run(["python3", "-c", PROBE], capture_output=True).returncode != 0,
    reason="this machine has no GPU with PyTorch, Triton and pytest-benchmark",
)


@pytest.fixture
def example(project):
    shutil.copytree(PROJECT / "examples/triton", project.folder, dirs_exist_ok=True)
    initialised(project, {})
    return project


def timed_run(project, *options):
    started = time.monotonic()
    report = project.run(*options)
    print(
        f"{time.monotonic() - started:.0f} s",
        report["verdict"],
        report["summary"],
        report["notes"],
        report["problems"],
    )
    assert report["problems"] == [] and not any("other work" in note.lower() for note in report["notes"])
    return report


@pytest.mark.parametrize("suite", ["benchmarks/report", "pytest"])
def test_only_the_slowed_kernels_rows_are_flagged(example, suite):
    source = example.folder / "src/kernels/polynomial.py"
    source.write_text(source.read_text().replace("STEPS = 256", "STEPS = 276"))
    report = timed_run(example, "--suite", suite)
    found = verdicts(report)
    changed = {name: verdict for name, verdict in found.items() if verdict in ("regressed", "improved")}
    assert len(changed) == 6 and changed == {name: "regressed" for name in found if "polynomial" in name}
    assert "`polynomial_kernel` accounts for" in " ".join(
        rows(report)[name]["explanation"]["text"] for name in changed
    )
    (code,) = report["machine_code"]
    assert code["run_time"] and "FFMA" in code["kernels"][0]["diff"]


@pytest.mark.parametrize("suite", 3 * ["benchmarks/report", "pytest"])
def test_the_example_against_itself_flags_nothing(example, suite):
    assert set(verdicts(timed_run(example, "--suite", suite)).values()) <= {"unchanged", "inconclusive"}


@pytest.mark.skipif(not TUTORIALS, reason="$BENCHGATE_TRITON_TUTORIALS is not set")
@pytest.mark.parametrize("name", ["01-vector-add.py", "02-fused-softmax.py"])
def test_tritons_own_tutorials_get_verdicts_unmodified(project, name):
    initialised(project, {name: Path(TUTORIALS, name).read_text()})
    found = list(verdicts(timed_run(project)).values())
    assert set(found) <= {"unchanged", "inconclusive"} and found.count("unchanged") > len(found) / 3
