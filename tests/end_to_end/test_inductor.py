"""torch.compile decides by measuring, and both sides must decide alike. These are the real Inductor's tuners,
with timings that are drawn anew in each process and kernels that are never compiled."""

import json
import os
import subprocess

from support.python import NEWEST, activate, activate_pytorch
from support.tools import PROJECT

DRIVERS = PROJECT / "src/adapters/drivers/python"
SCRIPT = """import contextlib, json, os, pathlib, random, sys, types, unittest.mock
if os.environ["STEERS"]:
    import benchgate_rounds
import torch, triton
from torch._dynamo.device_interface import CpuInterface
from torch._inductor import async_compile
from torch._inductor.codegen.triton import TritonScheduling
from torch._inductor.fx_passes import pad_mm
from torch._inductor.runtime import compile_tasks, hints, triton_heuristics
from torch._inductor.virtualized import V

luck = random.Random(os.environ["BENCHGATE_SIDE"])
triton_heuristics.benchmarker.benchmark = lambda *_, **__: luck.random()
CpuInterface.device = contextlib.nullcontext


class Launcher:
    n_regs = n_spills = shared = 0
    cache_hash = ""

    def __init__(self, config):
        self.config = config

    def make_launcher(self):
        return self


def tuned(source):
    configs = [triton.Config({"XBLOCK": size}) for size in (64, 256, 1024)]
    device = hints.DeviceProperties("cpu", 0, 1, 0, warp_size=32)
    # Kernels of different graphs often have one name.
    kernel = types.SimpleNamespace(__name__="kernel", src=source, fn=print, arg_names=[])
    tuner = triton_heuristics.CachingAutotuner(
        kernel, {"device": device}, configs, None, [], False, hints.HeuristicType.POINTWISE, {"x": 1 << 20}
    )
    tuner.launchers, tuner._precompile_config = list(map(Launcher, configs)), Launcher
    tuner.autotune_to_one_config()
    first = tuner.launchers[0]
    return str(first.config), str(tuner.coordinate_descent_tuning(first).config)


def fused():
    path = os.path.join(os.environ["TORCHINDUCTOR_CACHE_DIR"], "digest")
    with open(path + ".kernel_perf", "w") as file:
        print(luck.random(), file=file)
    graph = types.SimpleNamespace(device_type="cpu", get_current_device_or_throw=lambda: 0)
    kernel = types.SimpleNamespace(__file__=path + ".py")
    with V.set_graph_handler(graph):
        return TritonScheduling.benchmark_codegened_module(None, kernel)[0]


def uses_pytorchs_ptxas():
    # For what the process compiles later, if its pool of workers was ready for its first kernel.
    folder = pathlib.Path(os.environ["TORCHINDUCTOR_CACHE_DIR"])
    (folder / "bin").mkdir()
    (folder / "bin/ptxas").touch(0o755)
    compile_tasks.__file__ = folder / "runtime/compile_tasks.py"
    compiler = async_compile.AsyncCompile()
    compiler.use_process_pool, compiler.process_pool = lambda: True, unittest.mock.Mock()
    compiler.triton("kernel", "source")
    return "TRITON_PTXAS_PATH" in os.environ


first, descended = zip(*(tuned(f"source {number}") for number in range(8)))
padded = [pad_mm.is_padded_faster(f"shape {number}", 0.5, luck.random()) for number in range(16)]
found = {"first": first, "descended": descended, "padded": padded, "fused": fused()}
json.dump({**found, "ptxas": uses_pytorchs_ptxas()}, sys.stdout)
"""


def decisions(folder, side, steers):
    (folder / side).mkdir(parents=True)
    variables = {
        "BENCHGATE_COMMONS": str(folder),
        "BENCHGATE_OUTBOX": str(folder / side),
        "BENCHGATE_SIDE": side,
        "TORCHINDUCTOR_CACHE_DIR": str(folder / side),
        "STEERS": steers,
    }
    done = subprocess.run(
        ["python3", "-B", "-c", SCRIPT], env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_both_sides_make_the_same_decisions(tmp_path, monkeypatch):
    activate(NEWEST, monkeypatch)
    activate_pytorch(monkeypatch)
    (tmp_path / "triton").symlink_to(NEWEST / "lib/python3.12/site-packages/triton")
    monkeypatch.setenv("PYTHONPATH", f"{DRIVERS}:{tmp_path}")
    previous, current = (decisions(tmp_path / "steered", side, "1") for side in ("previous", "current"))
    assert previous == current and previous["first"] != previous["descended"]
    assert len(set(previous["descended"])) > 1 and len(set(previous["padded"])) == 2
    alone = decisions(tmp_path / "alone", "current", "")
    assert all(alone[decision] != previous[decision] for decision in alone)
