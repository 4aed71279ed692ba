"""Submodules of a private repository."""

import pytest
from support.github import REPOSITORY
from support.server import SANDBOXED
from support.tools import Project


def pin(project, url, commit, branch=None):
    """Commits a submodule at lib, and a build that needs it."""
    if branch:
        project.git("checkout", "-B", branch)
    (project.folder / "lib").mkdir(exist_ok=True)
    project.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    head = project.commit(
        {".gitmodules": f'[submodule "a.b"]\npath = lib\nurl = {url}\n', "build.sh": "cat lib/times"}
    )
    project.git("checkout", "main")
    return head


@pytest.fixture
def library(tmp_path, project, github):
    github.repositories[REPOSITORY] = project.folder, True
    return Project(tmp_path / "library")


def test_the_owners_private_submodules_come_at_every_depth(serve, project, github, library, tmp_path):
    inner = Project(tmp_path / "inner")
    github.repositories.update({"acme/library": (library.folder, True), "acme/inner": (inner.folder, True)})
    pin(project, "../library.git", pin(library, "git@127.0.0.1:acme/inner.git", inner.base))
    head = project.commit({"build.sh": "cat lib/lib/times"}, branch="topic")
    serve(clone_url=None).pull(1, head)
    assert github.final_status(head)["description"] == "no change in 2 benchmarks"


def test_other_owners_need_the_allow_list_and_never_get_the_token(serve, project, github, library):
    github.repositories.update(
        {name: (library.folder, False) for name in ("listed/library", "other/library")}
    )
    server = serve(f'submodule_urls = ["{github.url}/listed/*"]', clone_url=None)
    urls = [
        f"{github.url}/listed/library.git",
        "../../other/library.git",
        library.folder,
        f"{github.url}/listed/../other/library.git",
    ]
    for number, url in enumerate(urls, 1):
        server.pull(number, pin(project, url, library.base, f"topic{number}"))
    server.wait_until_idle()
    assert "no change" in github.reports(1)[0] and all(
        "submodule_urls" in github.reports(n)[0] for n in (2, 3, 4)
    )
    assert set(github.git_requests) == {(REPOSITORY, True), ("listed/library", False)}


def test_a_fork_cannot_have_the_token_fetch_another_private_repository(
    serve, sandboxed_project, project, github, library
):
    github.repositories["acme/library"] = library.folder, True
    server = serve(clone_url=None, tables=SANDBOXED)
    own = pin(project, "../library.git", library.base, "own")
    server.pull(1, own)
    assert github.final_status(own)["state"] == "success"
    github.git_requests.clear()
    head = pin(project, "./../library.git", library.base, "fork")
    server.pull(2, head, fork=True)
    assert server.comment(f"/benchgate run {head}", 2)
    assert (
        github.final_status(head)["state"] == "failure" and ("acme/library", True) not in github.git_requests
    )
