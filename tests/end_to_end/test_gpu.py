"""From a webhook to a comment, with real kernels on a real GPU. Run it with -s to see the comments."""

import shutil
import subprocess

import pytest
from support.github import TOKEN
from support.server import Server, pull_request_event, write_config
from support.tools import PROJECT, rows


def has_gpu():
    listing = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    return bool(shutil.which("nvcc") and listing and listing.startswith(b"GPU"))


@pytest.mark.skipif(not has_gpu(), reason="this machine has no NVIDIA GPU, or no nvcc")
def test_only_the_slowed_kernels_benchmarks_are_flagged(tmp_path, github):
    repository = tmp_path / "kernels"
    subprocess.run([PROJECT / "ci/scratch-repository", repository], check=True)
    config = write_config(tmp_path, github.url, TOKEN, f'clone_url = "{repository}"\npublic = true')
    with Server(tmp_path / "log", "--config", config) as server:

        def changed_rows(branch, number):
            head = subprocess.check_output(["git", "rev-parse", branch], cwd=repository, text=True).strip()
            assert server.deliver("pull_request", pull_request_event(head, number)) == 202
            github.final_status(head, seconds=600)
            print(*github.reports(number))
            report = server.get(f"/runs/{number}/report")
            assert report["testbed"]["driver"] and not report["problems"]
            return {name for name, row in rows(report).items() if row["verdict"] in ("regressed", "improved")}

        assert changed_rows("slower-reverse", 1) == {
            f"array/reverse/{shape}" for shape in ("1d", "1dL", "2d", "2dL")
        }
        assert changed_rows("comment-only", 2) == set()
