"""benchgate init, on CUDA programs that Make builds. The C compiler stands in for nvcc."""

import json
import shutil
import tomllib

import pytest
from support.tools import benchgate, need

MAKEFILE = """NVCC := cc -x c
SPY := $(shell touch "$$HOME.make-ran")
%: %.cu
\t$(NVCC) $< -o $@
PROGRAMS = gelu softmax \\
  adam
all: $(PROGRAMS)
run_all: all
\t./gelu
%.ptx: %
\tcuobjdump $< >$@
"""
SWEEP = (
    r'for (int b = 32; b <= 64; b *= 2) printf("block_size %4d | time %.4f ms | %.2f GB/s\n", b, COST, 9.5);'
)
ONCE = r"""// printf("old %f ms\n", 1.0);
printf("time gpu " "%.4f ms\n", COST); printf("time cpu %.4f ms\n", 70.0);"""


def program(body):
    return f'#include <stdio.h>\n#include "common.h"\nint main(int argc, char** argv) {{\n{body}\n}}\n'


def proposed(project, files, *args):
    project.git("rm", "benchgate.toml")
    project.commit(files)
    done = benchgate("init", *args, cwd=project.folder)
    assert done.returncode == 0, done.stderr
    return tomllib.loads((project.folder / "benchgate.toml").read_text())["suite"]


def folder_of_programs(**more):
    sources = {"gelu": SWEEP, "softmax": SWEEP, "adam": ONCE, **more}
    return {
        "dev/Makefile": MAKEFILE,
        "dev/common.h": '#include "../include/cost.h"\n',
        "include/cost.h": "#define COST 1.0001\n",
        **{f"dev/{name}.cu": program(body) for name, body in sources.items()},
    }


def test_a_change_measures_the_programs_that_it_can_affect(project, tmp_path):
    need(shutil.which("make"), "no make")
    assert [suite["each"] for suite in proposed(project, folder_of_programs())] == [
        ["adam"],
        ["gelu", "softmax"],
    ]
    assert not (tmp_path / "home.make-ran").exists()
    project.commit({})

    def regressed():
        report = project.run(code=1)
        assert {row["verdict"] for row in report["benchmarks"]} == {"regressed"}
        return {(row["suite"], row["name"]) for row in report["benchmarks"]}

    project.write({"dev/gelu.cu": program(SWEEP.replace("COST", "2 * COST"))})
    assert regressed() == {("gelu", "time/block_size=32"), ("gelu", "time/block_size=64")}
    # The Makefile does not list this header, and gelu has been built already.
    project.write({"include/cost.h": "#define COST 3.0003\n"})
    assert {suite for suite, _ in regressed()} == {"adam", "gelu", "softmax"}
    assert project.run("--suite", "gelu")["benchmarks"][0]["ratio"] == pytest.approx(6)


def test_programs_that_cannot_simply_be_run_are_left_out(project):
    files = folder_of_programs(
        silent='puts("ok");',
        ranks="MPI_Init(0, 0);" + SWEEP,
        usage='if (argc < 2) { puts("usage"); return 1; }' + SWEEP,
        train='fopen("weights.bin", "rb");' + SWEEP,
    )
    targets = [target for suite in proposed(project, files) for target in suite["each"]]
    assert targets == ["adam", "gelu", "softmax"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_program_of_several_objects_watches_all_their_sources(project, line_end):
    makefile = (
        "include rules.mk\nOBJECTS = main.o\nOBJECTS += scan.o\nbin/scan: $(OBJECTS) | bin\n\tnvcc $^\n"
    )
    files = {
        "Makefile": makefile.replace("\n", line_end),
        "rules.mk": "%.o: src/%.cu\n\tnvcc -c $<\n",
        "src/main.cu": program(r'fprintf(stderr, "%s: %g us (n=%zu)\n", name, time, n);'),
        "src/scan.cu": "",
        "headers/common.h": "",
    }
    (suite,) = proposed(project, files)
    assert suite["each"] == ["bin/scan"]
    assert suite["paths"] == ["Makefile", "headers/common.h", "rules.mk", "src/main.cu", "src/scan.cu"]
    read = benchgate("convert", "-", "--pattern", suite["pattern"], stdin="warp scan: 2 us (n=8)\n")
    assert '"warp scan/n=8"' in read.stdout


@pytest.mark.parametrize("cpu, gpu", [("CPU", "GPU"), ("cpu_time", "gpu_time"), ("host", "device")])
def test_a_line_that_times_the_cpu_first_is_read_for_the_gpu(project, cpu, gpu):
    files = folder_of_programs(both=rf'printf("{cpu}: %.3f ms, {gpu}: %.3f +/- %.3f ms\n", a, b, c);')
    (suite,) = [suite for suite in proposed(project, files) if "both" in suite["each"]]
    line = f"{cpu}: 90.000 ms, {gpu}: 2.000 +/- 0.100 ms\n"
    read = json.loads(benchgate("convert", "-", "--pattern", suite["pattern"], stdin=line).stdout)
    assert [row["value"] for row in read["benchmarks"]] == [2e6]


def test_a_copy_from_the_host_is_no_reference(project):
    files = folder_of_programs(upload=r'printf("host to device: %.3f ms\n", a);')
    (suite,) = [suite for suite in proposed(project, files) if "upload" in suite["each"]]
    read = benchgate("convert", "-", "--pattern", suite["pattern"], stdin="host to device: 2.000 ms\n")
    assert [row["value"] for row in json.loads(read.stdout)["benchmarks"]] == [2e6]


def test_unknown_prerequisites_leave_a_program_without_paths(project):
    files = {"Makefile": "scan: scan.cu $(wildcard *.inc)\n\tnvcc $<\n", "scan.cu": program(SWEEP)}
    assert "paths" not in proposed(project, files)[0]


@pytest.mark.parametrize(
    "command, rules, build",
    [
        ("python3 train.py", "", None),
        ("python3 train.py", "libscale.so: scale.cu\n\tnvcc $<\n", "make libscale.so"),
        ("./demo --size 3", "demo: scale.cu\n\tnvcc $<\n", "make demo"),
        ("out/demo", "$(OUT)/demo: $(wildcard *.cu)\n\tnvcc $<\n", "make out/demo"),
    ],
)
def test_a_traced_program_is_never_built_by_a_bare_make(project, command, rules, build):
    files = {"Makefile": ".PHONY: all\nall:\n\truff format .\n" + rules, "scale.cu": "", "train.py": ""}
    assert proposed(project, files, "--trace", command)[0].get("build") == build
