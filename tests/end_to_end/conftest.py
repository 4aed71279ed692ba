import contextlib
import os
import shutil

import pytest
from support.gitea import Gitea
from support.github import TOKEN, GitHub
from support.github_description import DESCRIPTION, check_request
from support.sandbox import SUITE, need_sandbox
from support.server import Server, write_config
from support.stand_in_cuda import cupti_folder, gpu_program  # noqa: F401
from support.tools import Project, need, wait_for

HIDDEN_VARIABLES = ("GIT_", "GITHUB_", "GITEA_", "GITLAB_", "BUILDKITE", "CI_", "XDG_", "BENCHMARK_")


@pytest.fixture(autouse=True)
def isolation(tmp_path, monkeypatch):
    """No test sees the user's settings, caches, locks or proxy."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(HIDDEN_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BENCHGATE_LOCK_DIR", str(tmp_path / "locks"))
    monkeypatch.setenv("LAUNCH_LOG", str(tmp_path / "launches"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GITHUB_API_URL", "no forge has been started")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def launches(tmp_path):
    """The rows and repetitions that each scripted benchmark process ran."""
    return lambda: [
        tuple(map(int, line.split())) for line in (tmp_path / "launches").read_text().splitlines()
    ]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "kernels")


@pytest.fixture
def broken_sandbox(tmp_path, monkeypatch):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1"
    )
    (tmp_path / "broken/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "broken"), prepend=":")


@pytest.fixture
def github():
    with GitHub() as stand_in:
        yield stand_in
    for request in stand_in.requests if DESCRIPTION.exists() else ():
        check_request(*request)


@pytest.fixture
def gitea():
    with Gitea(need(shutil.which("gitea"), "no Gitea; with micromamba, ci/test installs it")) as running:
        yield running


@pytest.fixture
def serve(tmp_path, project, github):
    """Starts a server for the project; the arguments are write_config's."""
    with contextlib.ExitStack() as running:

        def start(keys="", public=True, api="", clone_url=project.folder, wrapper=(), **parts):
            keys += f"\npublic = {str(public).lower()}\n" + (
                f'clone_url = "{clone_url}"' if clone_url else ""
            )
            config = write_config(tmp_path, github.url + api, TOKEN, keys, **parts)
            server = running.enter_context(
                Server(tmp_path / "server.log", "--config", config, github=github, wrapper=wrapper)
            )
            # Its first poll settles what counts as the past.
            wait_for(lambda: ": following " in server.log.read_text())
            return server

        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def sandboxed_project(project):
    need_sandbox()
    project.base = project.commit({"benchgate.toml": SUITE, "prepare.sh": ""})
    return project
