"""A previous side that does not work is tried again, and then replaced by an ancestor."""

import pytest
from support.ci_job import actions_job
from support.tools import SLOWER, rows, script, verdicts

BROKEN, MENDED = {"build.sh": "exit 1"}, {"build.sh": ""}


def test_a_build_that_fails_once_is_tried_again(project, tmp_path):
    project.commit({"build.sh": f"grep -q 2200 times || ! mkdir {tmp_path}/failed"})
    project.write(SLOWER)
    report = project.run("HEAD", code=1)
    assert not report["problems"] and "previous_commit" not in rows(report)["reverse"]


@pytest.mark.parametrize("files, code", [(SLOWER, 1), ({}, 0)])
def test_the_nearest_ancestor_that_works_stands_in(project, files, code):
    project.commit(BROKEN | files)
    before = project.commit({"n": "1"})
    project.write(MENDED)
    local = project.run(code=code)
    in_ci = actions_job(project, project.commit({}), "push", {"before": before}).run(code=code)
    for report in (local, in_ci):
        assert {row["previous_commit"] for row in report["benchmarks"]} == {project.base}
        assert project.base[:7] in str(report["notes"]) and not report["problems"]


def test_a_commit_that_the_user_named_is_not_replaced(project):
    project.commit(BROKEN)
    project.write(MENDED)
    report = project.run("HEAD", code=3)
    assert (report["verdict"], report["problems"][0]["side"]) == ("error", "previous")


def test_eight_ancestors_are_tried(project):
    for number in range(9):
        project.commit(BROKEN | {"n": str(number)})
    project.write(MENDED)
    assert "8 ancestors" in str(project.run(code=3)["notes"])


@pytest.mark.parametrize("failure", ["error", "crash"])
def test_a_benchmark_that_comes_back_is_compared_with_where_it_worked(project, failure):
    project.commit({"times": script(copy=1000, reverse=failure)})
    project.write(SLOWER)
    report = project.run(code=1)
    assert verdicts(report) == {"copy": "unchanged", "reverse": "regressed"}
    assert [row.get("previous_commit") for row in report["benchmarks"]] == [None, project.base]


def test_a_previous_side_that_fails_with_shared_definitions_gets_its_own(project):
    project.commit({"benchgate.toml": project.config('definition = ["build.sh"]\nshare_definition = true')})
    project.write(SLOWER | {"build.sh": "test -e new-interface", "new-interface": ""})
    assert verdicts(project.run(code=1))["reverse"] == "regressed"


def test_the_server_finds_a_slowdown_that_landed_in_a_broken_commit(server, project, github):
    broken = project.commit(BROKEN | SLOWER)
    server.push(project.base, broken)
    assert github.final_status(broken)["state"] == "failure"
    mended = project.commit(MENDED)
    server.push(broken, mended)
    assert "1 regression" in github.final_status(mended)["description"]
    server.wait_until_idle()
    assert [record["previous"] for record in server.get("/regressions")["regressions"]] == [project.base]
