"""What becomes of a label that accepted a regression, once a real forge has merged the pull request."""

import pytest
from support.ci_job import actions_job
from support.gitea_site import REPOSITORY, Site
from support.tools import SLOWER


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
def test_the_label_covers_the_push_that_brings_its_pull_request_alone(gitea, project, tmp_path, style):
    site = Site(gitea, project, tmp_path)
    project.commit(SLOWER, branch="topic")
    project.commit({"notes": "a second commit"}, branch="topic")
    earlier_tip = project.commit({"README": "the target moves on"})
    site.push("main")
    site.open_pull_request()
    tip = site.merge(style)

    def push_job(before):
        job = actions_job(project, tip, "push", {"before": before})
        job.variables |= {"GITHUB_API_URL": gitea.url + "/api/v1", "GITHUB_TOKEN": gitea.token}
        return job

    push_job(earlier_tip).run(code=1)
    label = gitea.api(REPOSITORY + "/labels", {"name": "accept-regression", "color": "#00aa00"})
    gitea.api(REPOSITORY + "/issues/1/labels", {"labels": [label["id"]]})
    report = push_job(earlier_tip).run(code=0)
    assert report["verdict"] == "regressed" and report["acceptance"]["reason"] == "accept-regression"
    push_job(project.base).run(code=1)
