"""From a merged pull request to its record, on a real forge."""

import random
import time

import pytest
from support.gitea_site import REPOSITORY, Site
from support.server import Server, server_command
from support.tools import SLOWER, script, wait_for


@pytest.fixture
def site(gitea, project, tmp_path):
    return Site(gitea, project, tmp_path)


def following(tmp_path, config):
    server = Server(tmp_path / "log", "--config", config)
    wait_for(lambda: ": following " in server.log.read_text())
    return server


def records(server):
    return server.get("/regressions")["regressions"]


@pytest.mark.parametrize("kills", [False, True], ids=["undisturbed", "killed at random"])
def test_a_scheduled_suite_finds_the_culprit_among_sixteen_commits(site, project, tmp_path, kills):
    # The build is slow enough that a kill can land in any part of a step.
    project.commit(
        {"benchgate.toml": project.config('when = "schedule"\nevery = "1s"'), "build.sh": "sleep 0.3"}
    )
    site.push("main")
    with following(tmp_path, site.configure()) as server:
        server.stop()
        for number in range(5):
            project.commit({"before": str(number)})
        site.push("main")
        project.commit(SLOWER, branch="topic")
        site.open_pull_request()
        culprit = site.merge("squash")
        for number in range(10):
            project.commit({"after": str(number)})
        site.push("main")
        server.start()
        wait_for(lambda: records(server))
        chance, killed = random.Random(1), 0
        while kills and killed < 40 and not records(server)[0]["pull_request"]:
            time.sleep(chance.uniform(0, 0.3 + killed / 10))
            server.kill()
            server.start()
            killed += 1
        wait_for(lambda: records(server)[0]["pull_request"])
        server.wait_until_idle()
        (record,), (comment,) = records(server), site.comments()
        assert (record["state"], record["commit"], record["pull_request"]) == ("open", culprit, 1)
        assert f"1 benchmark got slower at {culprit[:7]}" in comment and "| Current | Previous |" in comment
        steps = [job for job in server.get("/jobs?limit=500")["jobs"] if job["kind"] == "bisect"]
        assert len(steps) == 6 and killed >= 2 * kills

        project.git("revert", "--no-edit", culprit)
        site.push("main")
        wait_for(lambda: records(server)[0]["fixed_by"] == project.git("rev-parse", "HEAD"))
        server.wait_until_idle()
        assert records(server)[0]["state"] == "fixed" and [
            "It is fixed" in one for one in site.comments()
        ] == [True]


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
def test_an_acceptance_is_carried_to_the_default_branch(site, project, tmp_path, style):
    site.push("main")
    with following(tmp_path, site.configure()) as server:
        project.commit({"times": script(copy=1000, reverse=2400)}, branch="topic")
        head = project.commit({"README": "explains it"}, branch="topic")
        project.commit({"other": "work"})
        site.push("main")
        site.open_pull_request()
        assert site.final_state(head) == "failure"
        site.say(f"/benchgate accept {head} it is worth it")
        wait_for(lambda: site.final_state(head) == "success")
        tip = site.merge(style)
        slow = project.git("rev-parse", "HEAD~1") if style == "rebase" else tip
        assert [site.final_state(tip), site.final_state(slow)] == ["success"] * 2
        server.wait_until_idle()
        (record,) = records(server)
        assert (record["commit"], record["accepted"]) == (slow, {"by": "acme", "reason": "it is worth it"})
        assert len(site.comments()) == 2


def test_a_token_that_may_not_look_up_permissions_is_found_and_named(site, gitea, project, tmp_path):
    user = {"username": "bot", "email": "bot@example.com", "password": "a-test-password"}
    gitea.api("/admin/users", {**user, "must_change_password": False})
    gitea.api(REPOSITORY + "/collaborators/bot", {"permission": "write"}, method="PUT")
    site.push("main")
    config = site.configure(
        gitea.finish(*"admin user generate-access-token -u bot --scopes all --raw".split())
    )
    done = server_command("--config", config, "doctor")
    assert done.returncode == 1 and "make its user an administrator" in done.stdout
    with following(tmp_path, config):
        project.commit({"README": "words"}, branch="topic")
        site.open_pull_request()
        site.say("/benchgate run")
        wait_for(lambda: "may not look up who has write permission" in str(site.comments()))
        gitea.api(REPOSITORY + "/collaborators/bot", {"permission": "admin"}, method="PUT")
        assert server_command("--config", config, "doctor").returncode == 0
        site.say("/benchgate help")
        wait_for(lambda: "accept passes the check" in str(site.comments()))


def test_a_renamed_repository_keeps_its_history_and_its_comment(site, gitea, project, tmp_path):
    site.push("main")
    config = site.configure()
    with following(tmp_path, config) as server:
        head = project.commit(SLOWER, branch="topic")
        site.open_pull_request()
        assert site.final_state(head) == "failure"
        server.stop()
        site.say("/benchgate run")
        gitea.api(REPOSITORY, {"name": "renamed"}, method="PATCH")
        config.write_text(config.read_text().replace("acme/kernels", "acme/renamed"))
        server.api = server.api.replace("kernels", "renamed")
        server.start()
        server.runs(2)
        server.wait_until_idle()
        assert len(site.comments()) == 2 and "keeps its history" in server.log.read_text()
