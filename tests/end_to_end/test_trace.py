"""The real tracer and the whole way to the report, with a stand-in for CUPTI."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.github import TOKEN
from support.server import Server, write_config
from support.stand_in_cuda import START, TOOLKIT
from support.tools import BIN, PROJECT, benchgate, need, output_of, rendered, rows, verdicts

TRACER = BIN.parent / "lib/benchgate/libbenchgate-tracer.so"
SCALE = "_Z5scaleIfEvPT_"

# Each side takes its own number of samples, after set-up that only looks like a benchmark.
SUITE = """
wanted = open(sys.argv[1]).read().split() or benchmarks
for name in wanted:
    gpu.kernel("fill", 900_000, times=4)
    print(f"{name},{gpu.%s(benchmarks[name], samples)},ns")
"""

TRITON_SCRIPT = """import sys
import triton.testing as testing
sys.path.insert(0, %r)
from stand_in_gpu import Gpu

sizes = testing.Benchmark(["n"], [1, 2], "provider", ["ours"], ["ours"], "scale", {}, ylabel="GB/s")

@testing.perf_report(sizes)
def measure(n, provider):
    gpu = Gpu()
    gpu.load("compiled")
    return 1e9 / gpu.time_with_events(lambda: gpu.kernel("scale", %d if n == 2 else 1000), 10)

measure.run()
"""

NCU = """#!/bin/sh
echo "$*" | grep -e --kernel-name >>%s
case $* in *a.py*) SIDE=1 ;; *) SIDE=2 ;; esac
until [ "$1" = --log-file ]; do shift; done
cat >"$2" <<END
%s
END
shift 2
exec "$@"
"""


def suite(samples, timer="time_with_events", **benchmarks):
    entries = ", ".join(f"{name!r}: lambda: ({work})" for name, work in benchmarks.items())
    return f"samples = {samples}\nbenchmarks = {{{entries}}}" + SUITE % timer


def compare(gpu_program, previous, current, *options, code=1):
    commands = [
        gpu_program(name, lines) + " {filter_file}" for name, lines in (("a.py", previous), ("b.py", current))
    ]
    return output_of("ab", *commands, "--tool", "csv", "--report", "markdown=comment", *options, code=code)


def why(report, name):
    explanation = rows(report)[name]["explanation"]
    return explanation["cause"], explanation["text"]


@pytest.mark.parametrize("timer", ["time_with_events", "time_on_host"])
def test_each_planted_cause_is_named(gpu_program, timer):
    plain = f"gpu.kernel({SCALE!r}, 100_000, shared=35840)"
    edits = {
        "tuned": f"gpu.kernel({SCALE!r}, 120_000, block=512, registers=40, shared=20480)",
        "twice": f"{plain}, {plain}",
        "copied": plain + ", gpu.copy(30_000, 1 << 20)",
        "waits": plain + ", gpu.call('cuCtxSynchronize_v2', 9000)",
        "allocates": plain + ", gpu.call('cuMemAlloc_v2', 9000)",
        "host": f"gpu.call('cuCtxGetCurrent', 9000), {plain}",
        "faster": f"gpu.kernel({SCALE!r}, 50_000, grid=2048, shared=35840)",
        "same": plain,
    }
    report = compare(gpu_program, suite(20, timer, **dict.fromkeys(edits, plain)), suite(31, timer, **edits))
    assert why(report, "tuned") == (
        "kernel",
        "`scale` accounts for all of the extra time. "
        "Block 256 → 512, registers 32 → 40, shared memory 35 KiB → 20 KiB.",
    )
    assert why(report, "twice") == ("launches", "`scale` accounts for all of the extra time. Launches 1 → 2.")
    assert why(report, "copied") == (
        "copies",
        "Copying from device to host accounts for all of the extra time. Copies 0 → 1, size 0 B → 1 MiB.",
    )
    assert why(report, "waits") == (
        "synchronisations",
        "There are more synchronisations. Calls of `cuCtxSynchronize` 0 → 1.",
    )
    assert why(report, "allocates")[0] == "allocations"
    assert why(report, "host") == ("host", "The GPU's work is the same, so the time was lost on the host.")
    assert why(report, "faster") == (
        "kernel",
        "`scale` accounts for all of the saved time. Grid 1024 → 2048.",
    )
    assert "explanation" not in rows(report)["same"]
    tuned = rows(report)["tuned"]["explanation"]
    assert tuned["kernel"] == "scale<float>(float*)"
    assert [one["short_name"] for one in tuned["activities"] if one["kind"] in ("kernel", "memset")] == [
        "scale"
    ]
    assert tuned["profile_command"].startswith("ncu --clock-control none ")


def test_rows_with_one_cause_share_a_line_and_a_name_stays_text(gpu_program):
    name = "@octocat <b>`x`*y*"
    sides = [
        suite(5, small=f"gpu.kernel({name!r}, {time})", large=f"gpu.kernel({name!r}, {time * time // 1000})")
        for time in (10_010, 12_010)
    ]
    compare(gpu_program, *sides)
    (line,) = [line for line in rendered(Path("comment").read_text()).splitlines() if "Why" in line]
    assert "(<code>large</code> and 1 more): <code>@octocat 'x'*y*</code> accounts for all" in line


@pytest.mark.parametrize(
    "fault, cause, reason",
    [
        ("os.abort()", "not_traced", "under the tracer, the benchmark process crashed"),
        ("gpu.kernel('k', 1); gpu.cupti.play_other_profiler()", "not_traced", "uses CUPTI itself"),
        (
            "os.symlink('/', os.environ['BENCHGATE_TRACE_FOLDER'] + '/x')",
            "not_traced",
            "its trace is damaged",
        ),
        ("time = 100_000", "unexplained", "did not show when the benchmark ran under the tracer"),
        ("time = 900_000", "unexplained", "changed by much more in the traces"),
    ],
)
def test_a_trace_that_goes_wrong_invents_no_cause_and_leaves_the_verdict(gpu_program, fault, cause, reason):
    lines = suite(5, one="gpu.kernel('k', time)")
    faulty = f"time = 120_000\nif 'BENCHGATE_TRACE_FOLDER' in os.environ:\n    {fault}\n"
    report = compare(gpu_program, "time = 100_000\n" + lines, faulty + lines)
    assert rows(report)["one"]["ratio"] == pytest.approx(1.2) and not report["problems"]
    assert why(report, "one")[0] == cause and reason in why(report, "one")[1]


def compare_with_ncu(gpu_program, monkeypatch, log):
    """`log` is what Nsight Compute writes. Its `$SIDE` is 1 for the previous side, and else 2."""
    ncu = Path("tools/ncu").resolve()
    ncu.parent.mkdir()
    ncu.write_text(NCU % (ncu.parent / "calls", log))
    ncu.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ncu.parent}:{os.environ['PATH']}")
    sides = [
        suite(
            5,
            small=f"gpu.kernel({SCALE!r}, {time})",
            large=f"gpu.kernel({SCALE!r}, {time * time // 1000})",
            other=f"gpu.kernel('shift', {time})",
        )
        for time in (10_010, 12_010)
    ]
    found = {name: row["explanation"] for name, row in rows(compare(gpu_program, *sides)).items()}
    return found, (ncu.parent / "calls").read_text().splitlines()


def test_each_blamed_kernel_is_profiled_once_a_side(gpu_program, monkeypatch):
    log = '"ID","dram__bytes_read.sum"\n"","byte"\n"0","${SIDE}0,000,000"'
    found, calls = compare_with_ncu(gpu_program, monkeypatch, log)
    assert [re.search(r"--kernel-name (\S+)", call)[1] for call in calls] == [SCALE, SCALE, "shift", "shift"]
    reads = [{"name": "DRAM reads", "unit": "B", "previous": 1e7, "current": 2e7}]
    assert found["large"]["counters"] == found["other"]["counters"] == reads
    assert not found["large"].get("profile_command") and " -k scale " in found["small"]["profile_command"]


def test_counters_that_are_refused_are_asked_for_once_and_leave_the_cause(gpu_program, monkeypatch):
    found, calls = compare_with_ncu(gpu_program, monkeypatch, "==ERROR== ERR_NVGPUCTRPERM")
    assert len(calls) == 1 and [one["cause"] for one in found.values()] == 3 * ["kernel"]
    assert all(one["profile_command"].startswith("ncu ") for one in found.values())


def test_nothing_is_traced_unless_a_row_changed_and_it_is_wanted(gpu_program):
    spy = "if 'BENCHGATE_TRACE_FOLDER' in os.environ: open('traced', 'w')\n"
    fast, slow = (spy + suite(5, one=f"gpu.kernel('k', {time})") for time in (1001, 2003))
    compare(gpu_program, fast, fast, code=0)
    compare(gpu_program, fast, slow, "--no-explain")
    assert not Path("traced").exists()


def test_a_suite_for_the_processor_gets_no_remark(gpu_program):
    report = output_of("ab", "echo one,10,ns", "echo one,20,ns", "--tool", "csv", code=1)
    assert "explanation" not in rows(report)["one"]


def test_benchmarks_that_only_run_together_are_not_told_apart(gpu_program):
    lines = "gpu.kernel('k', 5, times=9)\nprint('one,%d,ns\\ntwo,5,ns')"
    report = output_of(
        "ab", gpu_program("a.py", lines % 5), gpu_program("b.py", lines % 9), "--tool", "csv", code=1
    )
    assert why(report, "one") == ("not_traced", "Not traced: its program cannot run one benchmark alone.")


def test_code_that_a_forked_python_compiled_is_compared_in_the_sandbox(gpu_program, cupti_folder, project):
    need(shutil.which("bwrap"), "there is no bwrap")
    python = PROJECT / ".cache/python"
    need((python / "bin/python").exists(), "there is no Python with Triton")
    disassemblers = [
        Path(need(shutil.which(name), f"there is no {name}")) for name in ("cuobjdump", "nvdisasm")
    ]
    config = f'[[suite]]\nname = "jit"\ntool = "triton"\nrun = "{python}/bin/python bench.py"\n'
    for factor, time in ((3, 1000), (5, 1300)):
        Path("k.cu").write_text(f'extern "C" __global__ void scale(float* out) {{ *out *= {factor}; }}')
        subprocess.run(
            [TOOLKIT / "bin/nvcc", "-cubin", "k.cu", "-o", project.folder / "compiled"], check=True
        )
        project.commit({"benchgate.toml": config, "bench.py": TRITON_SCRIPT % (str(cupti_folder), time)})
    folders = {cupti_folder, python} | {
        path.parent for tool in disassemblers for path in (tool, tool.resolve())
    }
    mounts = [word for folder in folders for word in ("--mount", folder)]
    report = project.run("HEAD~1", "HEAD", "--sandbox", *mounts, code=1)
    assert why(report, "scale/ours/n=2") == (
        "kernel",
        "`scale` accounts for all of the extra time. Its machine code changed.",
    )
    (diff,) = report["machine_code"]
    assert diff["run_time"] and re.search(r"^\+.*FMUL.*, 5", diff["kernels"][0]["diff"], re.M)


def test_python_is_imported_once_for_all_traced_rows(gpu_program, cupti_folder, project, tmp_path):
    python = PROJECT / ".cache/python/bin/python"
    need(python.exists(), "there is no Python with Triton")
    run = f"PYTHONPATH=lib {python} bench.py"
    spy = f"import os\nif 'BENCHGATE_TRACE_FOLDER' in os.environ: open('{tmp_path}/imports', 'a').write('x')"
    script = "import spy\n" + TRITON_SCRIPT.replace("n == 2", "n > 0").replace('gpu.load("compiled")', "")
    config = f'[[suite]]\nname = "jit"\ntool = "triton"\nrun = "{run}"\n'
    for time in (1000, 1300):
        project.commit(
            {"benchgate.toml": config, "lib/spy.py": spy, "bench.py": script % (str(cupti_folder), time)}
        )
    report = project.run("HEAD~1", "HEAD", code=1)
    explanations = [row["explanation"] for row in report["benchmarks"]]
    assert [one["cause"] for one in explanations] == ["kernel", "kernel"]
    assert (tmp_path / "imports").read_text() == "xx", "once on each side"
    assert explanations[0]["profile_command"].endswith(f" -k scale sh -c '{run}'")


def test_the_server_explains_in_its_sandbox_and_serves_the_explanation(
    gpu_program, cupti_folder, project, github, tmp_path
):
    need(shutil.which("bwrap"), "there is no bwrap")
    sides = [
        START % str(cupti_folder) + suite(5, one=f"gpu.kernel('k', {time}, grid={grid})")
        for time, grid in ((1001, 8), (1503, 4))
    ]
    config = f'[[suite]]\nname = "own"\ntool = "csv"\nrun = "{sys.executable} -S bench.py {{filter_file}}"\n'
    project.commit({"benchgate.toml": config, "bench.py": sides[0]})
    head = project.commit({"bench.py": sides[1]}, branch="slow")
    testbed = f'[[testbed]]\nname = "here"\nmounts = ["{cupti_folder}"]\n'
    keys = f'clone_url = "{project.folder}"\npublic = true'
    with Server(
        tmp_path / "log", "--config", write_config(tmp_path, github.url, TOKEN, keys, testbed), github=github
    ) as server:
        server.pull(1, head)
        github.final_status(head)
        (run,) = server.get("/runs?pull_request=1")["runs"]
        assert why(server.get(f"/runs/{run['id']}/report"), "one")[1].endswith("Grid 8 → 4.")
        assert (
            "**Why.** `k` accounts for"
            in server.request(f"{server.api}/runs/{run['id']}/report?format=markdown")[1]
        )


def test_any_program_is_a_suite_of_its_kernels(gpu_program, project):
    lines = START + f"gpu.kernel({SCALE!r}, %d, times=50)\ngpu.kernel('sum', 700, times=20)\n%s"
    cupti_folder = os.path.dirname(os.environ["BENCHGATE_CUPTI"])
    project.git("rm", "benchgate.toml")
    project.commit({"example.py": "if False:\n    import torch\n" + lines % (cupti_folder, 1000, "")})
    offer = benchgate("init", cwd=project.folder)
    assert offer.returncode == 2 and re.search(r"benchgate init --trace '?python3 example.py", offer.stderr)
    assert benchgate("init", "--trace", f"{sys.executable} -S example.py", cwd=project.folder).returncode == 0
    project.commit({})
    assert set(verdicts(project.run("HEAD~1", "HEAD", code=0)).values()) == {"unchanged"}
    project.commit({"example.py": lines % (cupti_folder, 1050, "gpu.copy(10, 4096)")})
    report = project.run("HEAD~1", "HEAD", code=1)
    changed = {name for name, verdict in verdicts(report).items() if verdict != "unchanged"}
    assert changed == {"GPU busy", "first launch to end", "scale<float>", "copied from device to host"}
    assert rows(report)["kernel launches"]["current"] == 70
    assert why(report, "scale<float>") == ("kernel", "`scale` took 52.5 µs, and 50.0 µs before.")


def test_the_command_sums_child_processes_and_compares_two_programs(gpu_program):
    child = gpu_program(
        "child.py", "gpu.kernel('k', 100, times=3)\ngpu.copy(5, 64, between_gpus=True)\nos.fork()"
    )
    kernel, copy = output_of("trace", f"{child} && {child}", code=0)["activities"]
    assert (kernel["current"]["count"], kernel["current"]["time_ns"]) == (6, 600) and "previous" not in kernel
    assert (copy["name"], copy["current"]["bytes"]) == ("device to device", 128)
    text = benchgate("trace", child, gpu_program("other.py", "gpu.kernel('k', 200, grid=8, times=3)")).stdout
    assert re.search(r"kernel +k +3 +300 ns → 600 ns +2.00 +grid 1024 → 8", text)


def test_ten_million_launches_leave_a_small_trace_with_exact_totals(gpu_program):
    report_size = "; du -sk $BENCHGATE_TRACE_FOLDER > size"
    (kernel,) = output_of(
        "trace", gpu_program("a.py", "gpu.kernel('k', 3, times=10**7)") + report_size, code=0
    )["activities"]
    assert (kernel["current"]["count"], kernel["current"]["time_ns"]) == (10**7, 3 * 10**7)
    assert int(Path("size").read_text().split()[0]) < 2000


@pytest.mark.parametrize(
    "lines, cupti, reason",
    [
        ("gpu.kernel('k', 1)\nos._exit(0)", None, "left without its exit handlers"),
        ("gpu.call('cuMemAlloc')", None, "it did no work on an NVIDIA GPU"),
        ("sys.exit(7)", None, "it exited with code 7"),
        ("gpu.kernel('k', 1)", "/nowhere/libcupti.so", "was not found; set CUDA_HOME"),
    ],
)
def test_the_command_says_why_it_could_not_trace(gpu_program, monkeypatch, lines, cupti, reason):
    if cupti:
        monkeypatch.setenv("BENCHGATE_CUPTI", cupti)
    done = benchgate("trace", gpu_program("a.py", lines))
    assert done.returncode == 3 and reason in done.stderr and not done.stdout


def test_the_real_cupti_is_found_and_has_every_function():
    need(list(TOOLKIT.glob("**/libcupti.so.1[23]")), "there is no CUPTI")
    load = "import ctypes, os; ctypes.CDLL(os.environ['CUDA_INJECTION64_PATH']).InitializeInjection()"
    done = benchgate("trace", f'{sys.executable} -S -c "{load}"')
    # Which of the two depends on whether there is a driver.
    assert re.search(r"libcupti.so.1\d could not start: CUPTI_ERROR|no work on an NVIDIA GPU", done.stderr)


def test_the_tracer_brings_nothing_into_a_program_but_its_own_functions():
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", TRACER], text=True).split()
    assert sorted(exported) == ["InitializeInjection", "benchgate_begin_part", "benchgate_finish_trace"]
    assert "libstdc++" not in subprocess.check_output(["ldd", TRACER], text=True)


def streams(overlap):
    return f"gpu.kernel('a', 10_000), gpu.overlap({overlap}), gpu.kernel('b', 10_000)"


def test_overlapping_kernels_count_once_and_a_lost_overlap_is_named(gpu_program):
    shorter = "gpu.kernel('a', 9000, grid=8), gpu.overlap(1000), gpu.kernel('b', 9000, grid=8)"
    report = compare(
        gpu_program,
        suite(9, lost=streams(8000), tuned=streams(8000)),
        suite(9, lost=streams(0), tuned=shorter),
    )
    assert why(report, "lost") == (
        "overlap",
        "An overlap was lost: the work that runs beside other work went from 8.00 µs to none.",
    )
    cause, text = why(report, "tuned")
    assert cause == "kernel" and "Grid 1024 → 8. An overlap was lost" in text
    explanation = rows(report)["tuned"]["explanation"]
    assert [
        sum(one[side]["time_ns"] for one in explanation["activities"]) for side in ("previous", "current")
    ] == [12_000, 17_000]
    assert [(one["start_ns"], one["time_ns"]) for one in explanation["timeline"]["previous"]] == [
        (0, 10_000),
        (2000, 10_000),
    ]


@pytest.mark.parametrize(
    "previous, current, verdict",
    [
        ("gpu.kernel('tile<16>', 11_900)", "gpu.kernel('tile<64>', 29_900)", "regressed"),
        ("gpu.kernel('a', 11_300), gpu.kernel('b', 10_000)", "gpu.kernel('fused', 38_900)", "regressed"),
        (streams(8000), streams(0), "regressed"),
        ("gpu.kernel('a', 10_600)", "gpu.kernel('a', 1075, times=4)", "improved"),
        ("gpu.kernel('a', 9000)", "gpu.kernel('a', 9000), gpu.call('cuCtxGetCurrent', 3000)", "regressed"),
        (
            "gpu.kernel('a', 1000), gpu.kernel('b', 9001)",
            "gpu.kernel('a', 2000), gpu.kernel('c', 8001)",
            "unchanged",
        ),
    ],
)
def test_a_traced_program_is_judged_as_a_whole(gpu_program, previous, current, verdict):
    commands = [
        gpu_program(name, f"for _ in range(51): {work}")
        for name, work in (("a.py", previous), ("b.py", current))
    ]
    report = output_of("ab", *commands, "--tool", "trace", code=int(verdict == "regressed"))
    assert report["verdict"] == verdicts(report)["first launch to end"] == verdict
    if verdict != "unchanged" and "cuCtxGetCurrent" not in current:
        assert why(report, "GPU busy")[0] in ("kernel", "launches", "overlap")


def test_starting_and_compiling_are_no_work(gpu_program):
    lines = """
gpu.kernel('fill', 500)
gpu.call('cuCtxGetCurrent', %d)
for step in range(20):
    if step == 10:
        gpu.call('cuCtxGetCurrent', %d)
        gpu.load(__file__)
    gpu.kernel('step', 1001)
"""
    commands = [
        gpu_program(name, lines % (pause, pause)) for name, pause in (("a.py", 10), ("b.py", 10**9))
    ]
    report = output_of("ab", *commands, "--tool", "trace", code=0)
    assert rows(report)["first launch to end"]["current"] == 500 + 20 * 1001


def test_more_memory_is_shown_and_fails_only_by_a_rule(gpu_program):
    lines = "gpu.allocate(8, 1000)\ngpu.free(8)\ngpu.allocate(16, %d)\ngpu.allocate(8, 1000)\n"
    lines += "gpu.kernel('k', 1001, times=9)"
    commands = [gpu_program(name, lines % size) for name, size in (("a.py", 1000), ("b.py", 3000))]
    report = output_of("ab", *commands, "--tool", "trace", "--report", "markdown=comment", code=0)
    assert (
        report["verdict"],
        rows(report)["GPU memory"]["previous"],
        rows(report)["GPU memory"]["current"],
    ) == ("unchanged", 2000, 4000)
    assert "no change in 2 benchmarks; peak memory rose by up to 100%" in Path("comment").read_text()
    Path("rules.toml").write_text('[[rule]]\nmetric = "peak_memory"\ngate = true\n')
    assert (
        output_of("ab", *commands, "--tool", "trace", "--config", "rules.toml", code=1)["verdict"]
        == "regressed"
    )


def test_a_gain_is_taken_back_if_its_trace_shows_work_outside_the_timer(gpu_program):
    lines = "gpu.kernel('k', 131_001, times=9)\nprint('one,%d,ns')"
    commands = [gpu_program(name, lines % time) for name, time in (("a.py", 131_001), ("b.py", 6001))]
    report = output_of("ab", *commands, "--tool", "csv", "--expect-faster", code=1)
    assert (report["verdict"], rows(report)["one"]["reason"]) == ("unchanged", "work_escapes_timer")
    assert why(report, "one")[1] == "The GPU does the same work as before, and takes as long for it."
