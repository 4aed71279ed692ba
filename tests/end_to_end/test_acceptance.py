"""One table of situations gets the same acceptance, and the same result, from record, ci and the server."""

import subprocess

import pytest
from support.ci_job import actions_job
from support.tools import SCRIPTED, script

LABEL = "accept-regression"
HALF = {"copy": 1000, "reverse": 3000}

# Each is a list of steps. A step is the times of a push, or "accept". The last push gives the outcome.
SITUATIONS = {
    "nobody accepts it": ([HALF], "fails"),
    "it is accepted": ([HALF, "accept"], "accepted"),
    "the next push is about as slow": ([HALF, "accept", HALF | {"reverse": 3100}], "accepted"),
    "the next push is far slower": ([HALF, "accept", HALF | {"reverse": 9000}], "fails"),
    "another benchmark gets slower too": ([HALF, "accept", HALF | {"copy": 2000}], "fails"),
    "the larger one is accepted": ([HALF, "accept", HALF | {"reverse": 9000}, "accept"], "accepted"),
    "the next push mends it": ([HALF, "accept", HALF | {"reverse": 2000}], "passes"),
    "a benchmark fails": ([HALF | {"copy": "error"}, "accept"], "fails"),
}


class Ci:
    """A job runs for each push, and again for each label."""

    def __init__(self, project, github):
        self.project, self.github = project, github

    def push(self, head):
        self.github.set_pull(1, head)
        pull = {"number": 1, "head": {"sha": head}, "base": {"ref": "main"}}
        self.job = actions_job(self.project, head, "pull_request", {"pull_request": pull}, github=self.github)
        self.measure()

    def accept(self):
        self.github.add_label(1, LABEL)
        self.measure()

    def measure(self):
        self.report = self.job.run(code=None)

    def outcome(self):
        return "accepted" if "acceptance" in self.report else "passes" if self.report["passed"] else "fails"


class Record(Ci):
    def __init__(self, project, github):
        super().__init__(project, github)
        self.record(actions_job(project, project.base, "push", {}))

    def record(self, job, *options):
        with (job.folder / "results.json").open("w") as results:
            subprocess.run([SCRIPTED, "times", "--benchmark_format=json"], cwd=job.folder, stdout=results)
        place = ("--database", self.project.folder.with_name("bench.db"))
        return job.run("results.json", *place, *options, command="record", code=None)

    def measure(self):
        self.report = self.record(self.job, "--pull-request", 1, "--comment", "always")


class Server:
    def __init__(self, server, github):
        self.server, self.github = server, github

    def push(self, head):
        self.head = head
        self.server.pull(1, head)
        self.server.wait_until_idle()

    def accept(self):
        self.server.comment(f"/benchgate accept {self.head} it is worth it")

    def outcome(self):
        status = self.github.status(self.head)
        if status["state"] != "success":
            return "fails"
        return "accepted" if status["description"].startswith("accepted") else "passes"


@pytest.mark.parametrize("way", ["record", "ci", "server"])
@pytest.mark.parametrize("steps, outcome", SITUATIONS.values(), ids=SITUATIONS)
def test_every_way_agrees(request, project, github, way, steps, outcome):
    if way == "server":
        runner = Server(request.getfixturevalue("server"), github)
    else:
        runner = {"record": Record, "ci": Ci}[way](project, github)
    for step in steps:
        if step == "accept":
            runner.accept()
        else:
            runner.push(project.commit({"times": script(**step)}, branch="topic"))
    assert runner.outcome() == outcome
    (comment,) = github.reports()
    assert ("This is accepted" in comment) == (outcome == "accepted")


def test_a_label_that_came_before_any_report_covers_only_the_first(project, github):
    runner = Ci(project, github)
    github.set_pull(1, project.base)
    github.add_label(1, LABEL)
    runner.push(project.commit({"times": script(**HALF)}, branch="topic"))
    assert runner.report["acceptance"]["unseen"] and "No earlier report" in github.reports()[0]
    runner.push(project.commit({"times": script(copy=1000, reverse=9000)}, branch="topic"))
    runner.measure()
    assert runner.outcome() == "fails" and "add it again" in github.reports()[0]


def test_a_label_on_a_change_that_no_suite_covers_accepts_no_later_slowdown(project, github):
    project.base = project.commit({"benchgate.toml": project.config('paths = ["times"]')})
    runner = Ci(project, github)
    github.set_pull(1, project.base)
    github.add_label(1, LABEL)
    runner.push(project.commit({"README": "only text"}, branch="topic"))
    runner.push(project.commit({"times": script(**HALF)}, branch="topic"))
    assert runner.outcome() == "fails"
