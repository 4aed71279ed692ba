"""What a side's folder holds: no stale build, and all that the user's own checkout would."""

import os
import shutil
from pathlib import Path

import pytest
from support.tools import SCRIPTED, SLOWER, Project, benchgate, need, rows, script, verdicts

CMAKE = """cmake_minimum_required(VERSION 3.20)
project(x NONE)
option(FAST "" ON)
set(time 2000)
if(FAST)
  set(time 1000)
endif()
file(WRITE ${CMAKE_SOURCE_DIR}/built "${time} copy\\n")
"""


def suite(build, extra=""):
    return {
        "benchgate.toml": f'[[suite]]\nname = "k"\nbuild = "{build}"\nrun = "{SCRIPTED} built"\n{extra}\n'
    }


def build_from(file, project):
    return {"benchgate.toml": project.config().replace("cp times", f"cp {file}")}


@pytest.mark.parametrize("committed", [False, True])
def test_a_new_default_of_a_cmake_option_takes_effect(project, committed):
    base = project.commit({**suite("cmake -B build"), "CMakeLists.txt": CMAKE})
    revisions = [base, "main"] if committed else []
    project.run(*revisions, code=0)
    (project.commit if committed else project.write)({"CMakeLists.txt": CMAKE.replace(" ON)", " OFF)")})
    assert verdicts(project.run(*revisions, code=1)) == {"copy": "regressed"}


@pytest.mark.parametrize("committed", [False, True])
def test_a_deleted_file_leaves_the_build_and_an_edit_rebuilds_only_itself(project, tmp_path, committed):
    makefile = (
        "built: $(patsubst %.in,%.o,$(wildcard *.in))\n\tcat $^ > $@\n"
        f"%.o: %.in\n\tcp $< $@; echo $< >> {tmp_path}/compiled\n"
    )
    files = {"Makefile": makefile, "a.in": script(copy=1000), "b.in": script(fill=1000)}
    base = project.commit({**suite("make"), **files})
    revisions = [base, "main"] if committed else []
    change = project.commit if committed else project.write
    project.run(*revisions, code=0)
    (tmp_path / "compiled").write_text("")
    change({"a.in": script(copy=2000), "c.in": script(scan=1000)})
    assert verdicts(project.run(*revisions, code=1))["copy"] == "regressed"
    assert (tmp_path / "compiled").read_text().split() == ["a.in", "c.in"]
    (project.folder / "b.in").unlink()
    change({})
    assert verdicts(project.run(*revisions))["fill"] == "removed"


def test_an_upgrade_behind_a_shim_rebuilds_the_base_too(project, tmp_path, monkeypatch):
    (tmp_path / "shims").mkdir()
    (tmp_path / "shims/rustc").write_text(f"#!/bin/sh\ncat {tmp_path}/version\n")
    (tmp_path / "shims/rustc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"), prepend=":")
    project.commit(suite("rustc > built"))
    for time in (1000, 2000):
        (tmp_path / "version").write_text(script(copy=time))
        project.write({"README": str(time)})
        assert rows(project.run(code=0))["copy"]["previous"] == pytest.approx(time, rel=0.01)


@pytest.fixture
def nested(project, tmp_path):
    """The times are in a submodule, and the suite runs only if they change."""
    library = Project(tmp_path / "library")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "lib")
    project.base = project.commit(suite("cp lib/times built", 'paths = ["**/times"]'))
    return project


def bump(project, files):
    project.git("switch", "--create", "topic")
    project.write({f"lib/{name}": text for name, text in files.items()})
    project.git("-C", "lib", "commit", "--all", "--message", "Change")
    return project.commit({})


def test_paths_see_inside_a_submodule(nested):
    nested.write({"lib/README": "other"})
    assert nested.run(code=0)["benchmarks"] == []
    nested.write({"lib/times": SLOWER["times"]})
    assert verdicts(nested.run(code=1))["reverse"] == "regressed"
    bump(nested, {})
    assert verdicts(nested.run("main", "topic", code=1))["reverse"] == "regressed"


def test_the_server_sees_inside_a_submodule(nested, serve, github, tmp_path):
    head = bump(nested, SLOWER)
    nested.git("-C", "lib", "push", "origin", "HEAD:refs/heads/topic")
    nested.git("switch", "main")
    serve(f'submodule_urls = ["{tmp_path}/*"]').pull(1, head)
    assert github.final_status(head)["description"].startswith("1 regression")


def test_git_describe_agrees_with_the_users_own(project, tmp_path):
    project.commit({"build.sh": f"git describe >> {tmp_path}/seen && git describe --tags >> {tmp_path}/seen"})
    assert project.run(code=3)["problems"][0]["step"] == "build"
    project.git("tag", "--annotate", "--message=v1", "v1", project.base)
    project.git("tag", "nightly")
    project.commit({})
    project.run(code=0)
    assert (tmp_path / "seen").read_text().split() == 2 * [
        project.git("describe"),
        project.git("describe", "--tags"),
    ]


@pytest.fixture
def large(project):
    """The times are in Git LFS."""
    need(shutil.which("git-lfs"), "no git-lfs")
    (project.folder.parent / "home").mkdir(exist_ok=True)
    project.git("lfs", "install")
    project.git("lfs", "track", "times")
    project.git("add", "--renormalize", ".")
    project.base = project.commit({})
    return project


def test_large_files_arrive_whole_and_an_old_one_is_fetched(large, tmp_path):
    large.commit(SLOWER)
    large.git("clone", f"file://{large.folder}", tmp_path / "clone")
    assert benchgate("run", "HEAD~1", cwd=tmp_path / "clone").returncode == 1
    assert verdicts(large.run("HEAD~1", "HEAD", code=1))["reverse"] == "regressed"
    assert verdicts(large.run("HEAD", "HEAD~1", code=0))["reverse"] == "improved"


def test_a_pointer_is_never_measured(large):
    large.write({"times": large.git("show", "HEAD:times") + "\n"})
    assert "times is only a Git LFS pointer" in benchgate("run", cwd=large.folder).stderr
    shutil.rmtree(large.folder / ".git/lfs/objects")
    assert (
        "times of " + large.base[:7] + " is kept in Git LFS"
        in benchgate("run", "HEAD", "HEAD", cwd=large.folder).stderr
    )


def test_the_server_brings_large_files_and_tags(large, serve, github):
    large.git("tag", "--annotate", "--message=v1", "v1")
    large.commit({"build.sh": "git describe"})
    head = large.commit(SLOWER, branch="topic")
    serve().pull(1, head)
    assert github.final_status(head)["description"].startswith("1 regression")


@pytest.mark.parametrize(
    "target, committed",
    [("{top}/kernels/chosen", False), ("{top}/alias/chosen/", True), ("../../kernels/chosen", False)],
)
def test_a_link_into_the_checkout_leads_to_each_sides_own_files(project, tmp_path, target, committed):
    (tmp_path / "alias").symlink_to("kernels")
    project.write({"old/times": script(copy=1000), "new/times": script(copy=2000), "bench/README": ""})
    (project.folder / "chosen").symlink_to("old")
    (project.folder / "bench/link").symlink_to(target.format(top=tmp_path))
    base = project.commit(build_from("bench/link/times", project))
    (project.folder / "chosen").unlink()
    (project.folder / "chosen").symlink_to("new")
    revisions = [base, project.commit({})] if committed else []
    for _ in range(2):
        assert verdicts(project.run(*revisions, code=1)) == {"copy": "regressed"}
    assert len(project.builds()) == 2


def test_links_to_data_elsewhere_or_to_an_environment_stay(project, tmp_path):
    (tmp_path / "data").write_text("shared")
    project.write({".gitignore": ".venv\n", ".venv/pyvenv.cfg": "", ".venv/tool": "shared"})
    (project.folder / "data").symlink_to(tmp_path / "data")
    (project.folder / "tool").symlink_to(project.folder / ".venv/tool")
    project.commit({"build.sh": "grep shared data && grep shared tool"})
    assert not project.run(code=0)["problems"]


@pytest.mark.parametrize("options", [["--cone", "--sparse-index"], ["--no-cone"]])
def test_a_sparse_checkout_is_measured_whole(project, options):
    project.commit({**build_from("far/times", project), "far/times": script(copy=1000), "near/a": ""})
    project.git("switch", "--create", "topic")
    project.commit({"far/times": script(copy=2000)})
    project.git("sparse-checkout", "set", *options, "near")
    assert not (project.folder / "far").exists()
    for _ in range(2):
        assert verdicts(project.run(code=1)) == {"copy": "regressed"}
    assert len(project.builds()) == 2
    # Only the index has the change now.
    project.git("reset", "--soft", "main")
    assert verdicts(project.run("--rebuild", code=1)) == {"copy": "regressed"}
    project.git("reset", "--hard", "main")
    assert verdicts(project.run(code=0)) == {"copy": "unchanged"}


def test_a_sparse_partial_clone_shares_a_definition_that_it_leaves_out(project, tmp_path):
    config = suite("cp far/times built", 'definition = ["far/**"]\nshare_definition = true')
    project.commit({**config, "far/times": script(copy=1000)})
    project.commit({"far/times": script(copy=3000)})
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--sparse", "--filter=blob:none", f"file://{project.folder}", tmp_path / "clone")
    project.folder = tmp_path / "clone"
    copy = rows(project.run("HEAD~1", code=0))["copy"]
    assert [copy["previous"], copy["current"]] == pytest.approx([3000, 3000], rel=0.01)


def test_the_cache_of_a_deleted_checkout_is_removed(project, tmp_path):
    caches = Path.home() / ".cache/benchgate"
    for name in ("deleted", "resting", "remote", "forgotten"):
        Project(tmp_path / name).run("--max-rounds", 2)
    for name in ("remote", "forgotten"):
        (owner,) = caches.glob(f"{name}-*/checkout")
        owner.write_text(f"another host\n{tmp_path / name}")
    os.utime(owner, (0, 0))
    for name in ("deleted", "remote", "forgotten"):
        shutil.rmtree(tmp_path / name)
    project.run(code=0)
    left = {folder.name.split("-")[0] for folder in caches.glob("*-*")} - {"machine"}
    assert left == {"kernels", "resting", "remote"}


def test_a_build_that_replaces_another_suites_program_is_an_error(project):
    suite = '[[suite]]\nname = "{0}"\nbuild = "cp {0} built"\nrun = "{1} built"\n'
    config = "".join(suite.format(name, SCRIPTED) for name in ("fp16", "fp32"))
    project.commit({"benchgate.toml": config, "fp16": script(gemm=1000), "fp32": script(gemm=2000)})
    report = project.run("HEAD", code=3)
    assert "the build of fp32 replaced built" in report["problems"][0]["message"]
    for name, time in (("fp16", 1000), ("fp32", 2000), ("fp16", 1000)):
        (row,) = project.run("HEAD", "--suite", name, code=0)["benchmarks"]
        assert (row["previous"], row["current"]) == pytest.approx((time, time), rel=0.01)


def test_two_suites_may_make_one_program_with_the_same_settings(project):
    suite = '[[suite]]\nname = "{0}"\nbuild = "make -B bench {0}"\nrun = "sh bench {0}"\n'
    makefile = f"bench:\n\techo 'exec {SCRIPTED} $$1 #' $$$$ >bench\n"
    config = "".join(suite.format(name) for name in ("small", "large"))
    files = {"small": script(a=1000), "large": script(b=2000), "Makefile": makefile, "benchgate.toml": config}
    project.commit(files)
    assert verdicts(project.run("HEAD", code=0)) == {"a": "unchanged", "b": "unchanged"}


def test_a_token_that_a_makefile_names_causes_no_new_build(project, monkeypatch):
    project.commit({"Makefile": "release:\n\tupload $(GITHUB_TOKEN)\n"})
    for token in ("first-token", "second-token"):
        monkeypatch.setenv("GITHUB_TOKEN", token)
        project.run("HEAD", code=0)
    assert len(project.builds()) == 2
