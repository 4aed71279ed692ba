"""The whole way through, on a real forge and a private repository."""

from support.server import SANDBOXED, SECRET, Server, write_config
from support.tools import SLOWER, script, wait_for

REPOSITORY = "/repos/acme/kernels"


def test_a_pull_request_on_gitea_gets_its_comment(gitea, project, tmp_path):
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


def test_a_fork_is_approved_and_accepted_by_polling_alone(gitea, sandboxed_project, project, tmp_path):
    def push(owner, branch):
        project.git(
            "push", f"{gitea.url}/{owner}/kernels.git".replace("://", f"://acme:{gitea.token}@"), branch
        )
        wait_for(lambda: branch in str(gitea.api(f"/repos/{owner}/kernels/branches")))

    def say(text, user="acme"):
        gitea.api(REPOSITORY + "/issues/1/comments", {"body": text}, user)

    def wait_for_text(path, words):
        wait_for(lambda: words in str(gitea.api(REPOSITORY + path)))

    gitea.api(
        "/admin/users",
        {
            "username": "visitor",
            "email": "visitor@example.com",
            "password": "a-test-password",
            "must_change_password": False,
        },
    )
    gitea.api("/user/repos", {"name": "kernels", "default_branch": "main"})
    push("acme", "main")
    gitea.api(REPOSITORY + "/forks", {"name": "kernels"}, "visitor")
    head = project.commit(SLOWER, branch="topic")
    push("visitor", "topic")
    polling = 'token_file = "token"\npoll_interval = "500ms"'
    config = write_config(tmp_path, gitea.url + "/api/v1", gitea.token, tables=SANDBOXED, github=polling)
    with Server(tmp_path / "log", "--config", config) as server:
        gitea.api(
            REPOSITORY + "/pulls",
            {"title": "Slow it down", "head": "visitor:topic", "base": "main"},
            "visitor",
        )
        wait_for_text("/issues/1/comments", f"/benchgate run {head}")
        say(f"/benchgate run {head}", "visitor")
        wait_for_text("/issues/1/comments", "write permission")
        assert "measuring" not in server.log.read_text()
        say(f"/benchgate run {head}")
        wait_for_text(f"/commits/{head}/status", "1 regression")
        say(f"/benchgate accept {head} it is worth it")
        wait_for_text(f"/commits/{head}/status", "accepted by acme")
        server.wait_until_told()
        assert "will try again" not in server.log.read_text()
