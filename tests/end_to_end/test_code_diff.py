"""Machine code from the real compilers, through the real disassemblers."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.tools import PROJECT, SCRIPTED, benchgate, need, output_of, rendered, rows, script

SOURCE = PROJECT / "tests/fixtures/kernels/edits.cu"
SMALL = """#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
__global__ void %s(float* out) { *out *= %s; }
"""
ARCHITECTURES = {"cuda": ["sm_80", "sm_90"], "hip": ["gfx1030", "gfx90a"]}


def cuda_tool(name):
    return need(
        shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin"), f"there is no {name} on PATH"
    )


def compiler(vendor, architectures=1):
    chosen = ARCHITECTURES[vendor][-architectures:]
    if vendor == "hip":
        hipcc = need(shutil.which("hipcc"), "there is no hipcc on PATH")
        return [hipcc, "-std=c++17", "-O3", "-fPIC", *(f"--offload-arch={name}" for name in chosen)]
    cuda_tool("cuobjdump")
    targets = [f"-gencode=arch=compute_{name[3:]},code={name}" for name in chosen]
    return [cuda_tool("nvcc"), "-Xcompiler=-fPIC", *targets]


def build(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def kernels(diff, architecture=None):
    chosen = [kernel for kernel in diff["kernels"] if architecture in (None, kernel["architecture"])]
    return {kernel["name"].split("(")[0]: kernel for kernel in chosen}


def statuses(diff, architecture=None):
    return {name: kernel["status"] for name, kernel in kernels(diff, architecture).items()}


def edited_lines(kernel):
    return [line for line in kernel["diff"].splitlines() if line[0] in "+-"]


class Builds:
    """The fixture's kernels: as they are, the same again in another folder, and edited."""

    def __init__(self, vendor, folder):
        self.vendor, self.architectures = vendor, ARCHITECTURES[vendor]
        self.base = self.compile(folder / "base")
        self.moved = self.compile(folder / "the-same-elsewhere")
        self.edited = self.compile(folder / "edited", "-DEDITED")
        self.diff = output_of("code-diff", self.base, self.edited, code=0)

    def compile(self, folder, *flags):
        folder.mkdir()
        source = shutil.copy(SOURCE, folder)
        verbose = ["-Xptxas=-v"] if self.vendor == "cuda" else []
        self.log = build(*compiler(self.vendor, 2), *verbose, *flags, "-c", source, "-o", folder / "edits.o")
        return folder / "edits.o"

    def each(self, name):
        return [kernels(self.diff, architecture)[name] for architecture in self.architectures]


@pytest.fixture(scope="module", params=["cuda", "hip"])
def builds(request, tmp_path_factory):
    return Builds(request.param, tmp_path_factory.mktemp(request.param))


def test_a_rebuild_in_another_folder_is_identical(builds):
    assert builds.vendor == "hip" or builds.base.read_bytes() != builds.moved.read_bytes()
    diff = output_of("code-diff", builds.base, builds.moved, "--exit-code", code=0)
    assert diff["status"] == "identical" and diff["summary"]["identical"] == len(diff["kernels"]) >= 22
    assert kernels(diff)["untouched"]["name"] == "untouched(float*, int)"


def test_each_edit_shows_in_its_own_kernel_and_no_other(builds):
    changed = "other_parameter constant wide_constant constant_memory loop callee spill<150>".split()
    expected = dict.fromkeys(changed, "changed") | {"added": "added", "removed": "removed"}
    expected |= {"unused_last": "signature", "unused_between": "signature", "untouched": "identical"}
    if builds.vendor == "cuda":
        expected["untouched_assertion"] = "identical"
    for architecture in builds.architectures:
        assert statuses(builds.diff, architecture) == expected
    assert benchgate("code-diff", builds.base, builds.edited, "--exit-code").returncode == 1


def test_an_unused_parameter_is_only_a_new_signature(builds):
    for kernel in builds.each("unused_between"):
        assert kernel["previous_name"] == "unused_between(float*, int)"
        assert kernel["name"] == "unused_between(float*, long, int)"
        assert kernel["previous"] == kernel["current"] and "diff" not in kernel


def test_a_changed_constant_is_one_line_of_the_diff(builds):
    values = ("2.5", "3.5") if builds.vendor == "cuda" else ("0x40200000", "0x40600000")
    for kernel in builds.each("constant"):
        before, after = edited_lines(kernel)
        assert values[0] in before and after == "+" + before[1:].replace(*values)


def test_a_changed_loop_has_labels_and_no_addresses(builds):
    for kernel in builds.each("loop"):
        assert kernel["current"]["instructions"] != kernel["previous"]["instructions"]
        assert ".L1" in kernel["diff"] and not re.search(r"(BRA|s_cbranch\w+) (0x)?\d", kernel["diff"])


def test_a_forced_spill_shows_registers_stack_and_spills(builds):
    for kernel in builds.each("spill<150>"):
        before, after = kernel["previous"], kernel["current"]
        assert before["registers"] > after["registers"]
        assert after["spill_bytes"] > before["spill_bytes"] and after["stack_bytes"] > before["stack_bytes"]
        # That one has too few registers for either version.
        assert before["spill_bytes"] == 0 or kernel["architecture"] == "gfx1030"
        if builds.vendor == "cuda":
            assert (
                f"{after['stack_bytes']} bytes stack frame, {after['spill_bytes']} bytes spill" in builds.log
            )
    assert all(kernel["current"]["shared_bytes"] == 256 for kernel in builds.each("untouched"))
    text = benchgate("code-diff", builds.base, builds.edited, "--diff").stdout
    assert re.search(r"kernels: spill \(\w+\), instructions \d+ → \d+, registers \d+ → \d+, stack", text)
    assert "+++ loop(float*, int) for " in text


@pytest.mark.parametrize("vendor", ["cuda", "hip"])
def test_a_report_covers_the_libraries_that_the_build_made(vendor, project):
    """The program has no kernels. Its library has two source files, and the second one is edited."""
    compile_with = " ".join(compiler(vendor))
    link = "-Wl,--no-as-needed -L. -lkernels -Wl,-rpath,'$ORIGIN'"
    files = {
        "first.cu": SMALL % ("first", 3),
        "second.cu": SMALL % ("second", 3),
        "main.c": "#include <unistd.h>\nint main(int n, char** words) { return execv(words[1], words + 1); }",
        "build.sh": f"{compile_with} -shared first.cu second.cu -o libkernels.so && cc main.c -o main {link}",
        "benchgate.toml": project.config().replace('run = "', 'run = "./main '),
    }
    base = project.commit(files)
    project.commit({"second.cu": SMALL % ("second", 5), "times": script(copy=1000, reverse=3000)})
    report = project.run(base, "HEAD", code=1)
    (diff,) = report["machine_code"]
    if vendor == "hip":
        assert (
            rows(report)["reverse"]["explanation"]["text"] == "Not traced: only NVIDIA's GPUs can be traced."
        )
    assert statuses(diff) == {"first": "identical", "second": "changed"}
    assert diff["files"]["current"] == ["libkernels.so"] and diff["suites"] == ["kernels"]
    assert len(edited_lines(kernels(diff)["second"])) == 2
    markdown = benchgate("run", base, "HEAD", "--format", "markdown", cwd=project.folder).stdout
    assert "Machine code changed in 1 of 2 kernels: <code>second</code>." in rendered(markdown)


@pytest.fixture(scope="module")
def cubin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cubin")
    (folder / "scale.cu").write_text(SMALL % ("scale", 3))
    build(*compiler("cuda"), "-cubin", "scale.cu", cwd=folder)
    return folder / "scale.cubin"


def shipping(project, cubin, build_step):
    shutil.copy(cubin, project.folder / "shipped")
    config = project.config('binaries = ["out/*.cubin"]')
    return project.commit({"benchgate.toml": config, "build.sh": "mkdir -p out\n" + build_step})


def test_the_same_kernels_are_still_measured_and_a_slowdown_is_put_down_to_the_host(project, cubin):
    base = shipping(project, cubin, "cp shipped out/scale.cubin")
    project.commit({"times": script(copy=1000, reverse=3000)})
    done = benchgate("run", base, "HEAD", cwd=project.folder)
    assert done.returncode == 1 and "Machine code is identical in 1 kernel." in done.stdout
    assert "1 benchmark regressed although no kernel in its binaries changed" in done.stdout


@pytest.mark.parametrize(
    "change, options, is_measured",
    [("", [], False), ("", ["--suite", "kernels"], True), ("code", [], True), ("unreadable", [], True)],
)
def test_a_suite_can_wait_for_its_gpu_code_to_change(project, cubin, change, options, is_measured):
    shipping(project, cubin, "cp shipped out/scale.cubin")
    base = project.commit(
        {"benchgate.toml": project.config('binaries = ["out/*.cubin"]\nwhen = "gpu-code-changed"')}
    )
    if change == "code":
        project.write({"scale.cu": SMALL % ("scale", 5)})
        build(*compiler("cuda"), "-cubin", "scale.cu", "-o", "shipped", cwd=project.folder)
    project.commit(
        {"times": script(copy=1000, reverse=3000)} | ({"shipped": "?"} if change == "unreadable" else {})
    )
    done = benchgate("run", base, "HEAD", *options, cwd=project.folder)
    assert done.returncode == is_measured, done.stdout
    for words in ("not measured, since no GPU code changed", "kernels. A change on the host is not covered"):
        assert (words in done.stdout) != is_measured


def test_compressed_bundles_of_several_source_files_are_read(tmp_path):
    bundler = need(
        shutil.which("clang-offload-bundler-19"), "there is no clang-offload-bundler-19 to compress with"
    )
    target = "hipv4-amdgcn-amd-amdhsa--gfx90a"
    for name in ("first", "second"):
        (tmp_path / "k.cu").write_text(SMALL % (name, 3))
        build(*compiler("hip"), "--genco", "k.cu", "-o", "plain")
        build(bundler, "--unbundle", "--type=o", f"--targets={target}", "--input=plain", "--output=code")
        targets = f"--targets=host-x86_64-unknown-linux,{target}"
        build(
            bundler, "--compress", "--type=o", targets, "--input=/dev/null", "--input=code", "--output=small"
        )
        # As the linker lays them out.
        with (tmp_path / "bundles").open("ab") as bundles:
            bundles.write((tmp_path / "small").read_bytes().ljust(4096, b"\0"))
    assert statuses(output_of("code-diff", "bundles", "bundles", code=0)) == {
        "first": "identical",
        "second": "identical",
    }


def test_in_the_sandbox_the_tools_see_only_the_checkout(project, cubin, tmp_path, monkeypatch):
    need(shutil.which("bwrap"), "there is no bwrap")
    tools = tmp_path / "tools"
    tools.mkdir()
    real = Path(cuda_tool("cuobjdump")).resolve().parent
    spy = f'#!/bin/sh\n[ ! -e {cubin} ] || exit 1\nPATH={real}:$PATH exec cuobjdump "$@"\n'
    (tools / "cuobjdump").write_text(spy)
    (tools / "cuobjdump").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    shipping(project, cubin, f"cp shipped out/scale.cubin && ln -s {cubin} out/link.cubin")
    project.commit({"benchgate.toml": project.config('binaries = ["out/*.cubin"]').replace("pwd >>", "true")})
    project.commit({"README": "again\n"})
    mounts = [word for folder in (tools, real.parent, SCRIPTED.parent) for word in ("--mount", folder)]
    (diff,) = project.run("HEAD~1", "HEAD", "--sandbox", *mounts, code=0)["machine_code"]
    assert diff["status"] == "identical" and diff["files"]["current"] == ["out/scale.cubin"]


def not_compared(*files):
    diff = output_of("code-diff", *files, code=3)
    assert diff["status"] == "not_compared"
    return " ".join(diff["not_compared"])


def test_what_is_not_gpu_code_is_never_identical(tmp_path):
    Path("text").write_text("hello")
    Path("empty").touch()
    assert "there is no GPU code in" in not_compared(SCRIPTED, SCRIPTED)
    assert "text: it is not a program" in not_compared("text", "empty")
    for name, cause in (("absent", "No such file"), (tmp_path, "not a file")):
        done = benchgate("code-diff", name, SCRIPTED)
        assert done.returncode == 2 and cause in done.stderr


def test_only_ptx_is_not_compared(cubin):
    build(cuda_tool("nvcc"), "-gencode=arch=compute_90,code=compute_90", "-c", cubin.with_suffix(".cu"))
    assert "1 kernel only as PTX" in not_compared("scale.o", "scale.o")
    assert not_compared(cubin, "scale.o").startswith("on the current side")


def test_a_damaged_file_is_not_compared(cubin):
    Path("-cut `short`.cubin").write_bytes(cubin.read_bytes()[:700])
    assert "cuobjdump failed" in not_compared(cubin, Path("-cut `short`.cubin").resolve())


@pytest.mark.parametrize(
    "tool, reason",
    [
        (None, "cuobjdump is missing"),
        ("exit 0", "printed no instructions"),
        ('"$REAL" "$@" | grep -v "/\\* 0x"', "printed no instructions"),
        ("echo too old >&2; exit 1", "cuobjdump failed: too old"),
    ],
)
def test_a_missing_or_silent_tool_is_not_compared(cubin, tmp_path, monkeypatch, tool, reason):
    monkeypatch.setenv("REAL", str(Path(cuda_tool("cuobjdump")).resolve()))
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "od tr grep sed sort paste mktemp rm readlink tail cat seq ldd".split():
        (tools / name).symlink_to(shutil.which(name))
    if tool:
        (tools / "nvdisasm").symlink_to(cuda_tool("nvdisasm"))
        (tools / "cuobjdump").write_text(f"#!/bin/sh\n{tool}\n")
        (tools / "cuobjdump").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools))
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    assert reason in not_compared(cubin, cubin)


def test_a_pattern_that_matches_nothing_is_named(project):
    project.commit({"benchgate.toml": project.config('binaries = ["build/*.so"]')})
    (diff,) = project.run("HEAD~1", "HEAD", code=0)["machine_code"]
    assert (
        diff["status"] == "not_compared"
        and 'no file matches "build/*.so" in binaries' in diff["not_compared"]
    )


def test_a_cubin_is_disassembled_once_whoever_has_it(tmp_path, monkeypatch):
    for name, factor in (("shared", 3), ("old", 3), ("new", 5)):
        Path(f"{name}.cu").write_text(SMALL % ("shared" if name == "shared" else "edited", factor))
        build(*compiler("cuda"), "-c", f"{name}.cu")
    for name in ("old", "new"):
        build("c++", "-shared", "shared.o", f"{name}.o", "-o", f"{name}.so")
    spy = tmp_path / "tools/cuobjdump"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/calls\nexec {cuda_tool("cuobjdump")} "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}:{os.environ['PATH']}")
    first = output_of("code-diff", "old.so", "new.so", code=0)
    assert statuses(first) == {"shared": "identical", "edited": "changed"}
    assert output_of("code-diff", "old.so", "new.so", code=0) == first
    assert Path("calls").read_text().count(" -sass ") == 3
    cached = list(tmp_path.glob("**/machine-code/*"))
    for file in cached:
        file.write_bytes(file.read_bytes()[:-9])
    assert len(cached) == 3 and output_of("code-diff", "old.so", "new.so", code=0) == first
