"""What a side's folder holds: no stale build, and all that the user's own checkout would."""

import shutil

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
