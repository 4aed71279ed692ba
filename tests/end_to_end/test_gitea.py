"""The whole way through, on a real forge and a private repository."""

import os
import shutil

from support.gitea import Gitea
from support.server import SECRET, Server, write_config
from support.tools import need, script, wait_for

REPOSITORY = "/repos/acme/kernels"


def test_a_pull_request_on_gitea_gets_its_comment(project, tmp_path):
    program = need(shutil.which("gitea"), "no Gitea; with micromamba, ci/test installs it")
    with Gitea(program) as gitea:
        gitea.api("/user/repos", {"name": "kernels", "private": True, "default_branch": "main"})
        remote = gitea.url.replace("://", f"://acme:{gitea.token}@") + "/acme/kernels.git"
        slower = project.commit({"times": script(copy=1000, reverse=2200)}, branch="topic")
        project.git("push", remote, "main", "topic")
        wait_for(lambda: len(gitea.api(REPOSITORY + "/branches") or []) == 2)

        def final_state(commit):
            return wait_for(
                lambda: {gitea.api(f"{REPOSITORY}/commits/{commit}/status")["state"]} & {"success", "failure"}
            )

        with Server(
            tmp_path / "log", "--config", write_config(tmp_path, gitea.url + "/api/v1", gitea.token)
        ) as server:
            hook = {
                "url": f"http://127.0.0.1:{server.port}/webhook",
                "content_type": "json",
                "secret": SECRET,
            }
            gitea.api(
                REPOSITORY + "/hooks",
                {"type": "gitea", "active": True, "config": hook, "events": ["push", "pull_request"]},
            )
            gitea.api(REPOSITORY + "/pulls", {"title": "Slow it down", "head": "topic", "base": "main"})
            assert final_state(slower) == {"failure"}
            (comment,) = gitea.api(REPOSITORY + "/issues/1/comments")
            assert (
                "1 regression in 2 benchmarks" in comment["body"]
                and "| Current | Previous | Ratio |" in comment["body"]
            )

            mended = project.commit({"times": script(copy=1000, reverse=2001)}, branch="topic")
            project.git("push", remote, "topic")
            assert final_state(mended) == {"success"}
            (edited,) = gitea.api(REPOSITORY + "/issues/1/comments")
            assert edited["id"] == comment["id"] and "no change" in edited["body"]

            tip = project.commit({"README": "on main"})
            project.git("push", remote, "main")
            assert final_state(tip) == {"success"}
            assert gitea.token not in server.log.read_text()
        kept = [*(tmp_path / "data").glob("jobs/**/*.*"), *(tmp_path / "data").glob("mirrors/*/*/config")]
        assert kept and not any(gitea.token in path.read_text() for path in kept)
