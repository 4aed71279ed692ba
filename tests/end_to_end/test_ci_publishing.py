"""What `ci` and `publish` do with a report, and what a pull request cannot do to them."""

import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.ci_job import actions_job, pull_request_job, runner_commands
from support.github import TOKEN
from support.history import sets_in
from support.tools import PROJECT, SLOWER, benchgate, output_of, rendered, save, script, validated, verdicts


def test_one_comment_is_edited_even_when_the_change_breaks(project, github):
    pull_request_job(project, SLOWER, github).run(code=1)
    assert ["1 regression" in body for body in github.reports()] == [True]
    pull_request_job(project, {"benchgate.toml": "not TOML"}, github).run(code=3)
    (comment,) = github.reports()
    assert "regression" not in comment and "benchgate.toml" in comment


@pytest.mark.parametrize("status", [401, 403])
@pytest.mark.parametrize("files, code", [(SLOWER, 1), ({"n": "1"}, 0)])
def test_a_token_that_may_not_write_is_only_a_warning(project, github, status, files, code):
    github.faults = [status]
    job = pull_request_job(project, files, github)
    job.run("--server", github.url, code=code)
    assert "no comment was posted" in job.log and "were not stored" in job.log and not github.reports()


def test_a_pull_request_gets_no_token_and_cannot_loosen_the_gate(project, github, tmp_path):
    loosened = project.config('[[rule]]\nmatch = "*"\nthreshold = "90%"\ngate = false')
    job = pull_request_job(
        project, {**SLOWER, "benchgate.toml": loosened, "build.sh": f"env > {tmp_path}/seen"}, github
    )
    job.variables |= {"INPUT_GITHUB-TOKEN": TOKEN, "MIRROR": f"https://{TOKEN}@example.com", "KEPT": "yes"}
    job.run(code=1)
    seen = (tmp_path / "seen").read_text()
    assert "KEPT=yes" in seen and TOKEN not in seen and github.reports()


@pytest.mark.parametrize(
    "files, code",
    [(SLOWER, 0), ({"build.sh": "false"}, 3), ({"times": script(copy=1000, reverse="error")}, 1)],
)
def test_a_label_accepts_a_regression_and_nothing_else(project, files, code):
    report = pull_request_job(project, files, labels=["Accept-Regression"]).run(code=code)
    assert report.get("acceptance") == (
        {"by": None, "reason": "accept-regression", "unseen": True} if code == 0 else None
    )


def test_only_the_default_branch_enters_the_history(project, tmp_path):
    places = [("--data-js", tmp_path / "data.js"), ("--database", tmp_path / "bench.db")]
    pull = pull_request_job(project, SLOWER)
    tip = project.git("rev-parse", "main")
    for place in places:
        actions_job(project, tip, "push", {"before": project.base}).run(*place, code=0)
        pull.run(*place, code=1)
    (tmp_path / "exported.js").write_text(benchgate("export", *places[1], "--format", "data.js").stdout)
    for file in ("data.js", "exported.js"):
        assert [entry["commit"]["id"] for entry in sets_in(tmp_path / file)["kernels"]] == [tip]


def test_one_measurement_gives_every_format(project, tmp_path):
    project.write({"times": SLOWER["times"].replace("reverse", "a<b>&") + SLOWER["times"].splitlines()[1]})
    formats = [f"--report={name}={tmp_path}/out/{name}" for name in ("json", "markdown", "junit")]
    assert project.run(*formats, code=1) == validated((tmp_path / "out/json").read_text())
    assert "1 regression" in (tmp_path / "out/markdown").read_text()
    cases = ElementTree.parse(tmp_path / "out/junit").iter("testcase")
    assert {case.get("name").split("/")[0]: case[0].tag for case in cases} == {
        "copy": "system-out",
        "a<b>&": "skipped",
        "reverse": "failure",
    }


@pytest.mark.parametrize("choice", ["json", "yaml=x", "json=.", "json=a.json/x"])
def test_a_mistaken_report_option_costs_no_measurement(project, choice):
    save(project.folder / "a.json", a=1)
    assert benchgate("run", "--report", choice, cwd=project.folder).returncode == 2 and not project.builds()


def test_shards_are_merged_and_a_missing_one_is_an_error(project, github, tmp_path):
    project.commit({"benchgate.toml": "".join(project.config(name=name) for name in "abc")})
    job = pull_request_job(project, SLOWER, github)
    whole = job.run("--no-comment", code=1)
    files = [tmp_path / f"shards/{index}/report.json" for index in (1, 2, 3, 4)]
    for index, file in enumerate(files, 1):
        job.run("--shard", f"{index}/4", "--report", f"json={file}", code=int(index < 4))
    assert not github.reports()
    merged = job.run(tmp_path / "shards", command="publish", code=1)
    assert "3 regressions in 6 benchmarks" in github.reports()[0]
    assert {row["confidence"] for row in merged["benchmarks"]} == {
        row["confidence"] for row in whole["benchmarks"]
    }
    assert len(job.run(files[3], command="publish", code=3)["problems"]) == 3
    assert "shard 2/4 is missing" in github.reports()[0]
    job.start("publish", files[3], files[3].parent / "../4/report.json", code=2)


def test_the_shards_of_two_testbeds_report_a_broken_build(project, tmp_path):
    project.commit({"benchgate.toml": project.config(name="a") + project.config(name="b")})
    job = pull_request_job(project, {"build.sh": "false"})
    for testbed, index in (("h100", 1), ("h100", 2), ("mi210", 1), ("mi210", 2)):
        job.run(
            "--shard",
            f"{index}/2",
            "--testbed",
            testbed,
            f"--report=json={tmp_path}/all/{testbed}{index}.json",
            code=3,
        )
    assert len(job.run(tmp_path / "all", command="publish", code=3)["problems"]) == 4


def test_sides_that_were_built_elsewhere_are_not_built_again(project, tmp_path):
    job = pull_request_job(project, SLOWER)
    for name, commit in (("old", project.base), ("new", job.head)):
        project.git("clone", ".", tmp_path / name)
        project.git("-C", tmp_path / name, "checkout", commit)
        shutil.copy(tmp_path / name / "times", tmp_path / name / "built")
    folders = ["--previous-dir", tmp_path / "old", "--current-dir", tmp_path / "new"]
    assert verdicts(job.run(*folders, code=1))["reverse"] == "regressed"
    job.start("ci", "--previous-dir", tmp_path / "new", "--current-dir", tmp_path / "old", code=2)
    assert f"is a checkout of {job.head[:7]}" in job.log
    for name in ("old", "new"):
        shutil.rmtree(tmp_path / name / ".git")
    assert verdicts(project.run(*folders, code=1))["reverse"] == "regressed" and not project.builds()


@pytest.fixture
def fork(project, github):
    """The report of a fork's job, and a function that publishes it from the workflow that follows."""
    job = pull_request_job(project, SLOWER)
    for number, branch in ((1, "topic"), (2, "same-commit")):
        github.set_pull(number, job.head, fork=True)
        github.pulls[number]["head"]["ref"] = branch
    run = {
        "event": "pull_request",
        "head_sha": job.head,
        "head_branch": "topic",
        "head_repository": {"full_name": "stranger/kernels"},
    }
    following = actions_job(project, project.base, "workflow_run", {"workflow_run": run}, github=github)

    def publish(report, code):
        (following.folder / "report.json").write_text(json.dumps(report))
        return following.start("publish", "report.json", code=code)

    return job.run(code=1), publish


def test_a_forks_report_stays_text_and_cannot_choose_its_place(fork, github):
    report, publish = fork
    text = "<img src=x> @acme/all [a](http://example.com)\n::error::b"
    report |= {
        "pull_request": 2,
        "notes": [text],
        "acceptance": {"by": "really", "reason": "really", "unseen": False},
        "headline": text,
        "passed": True,
        "verdict": "unchanged",
    }
    report["testbed"] |= {"name": text, "device": text}
    report["current"]["label"] = text
    for row in report["benchmarks"]:
        row |= {"name": text + row["name"], "note": text, "unit": text, "suite": text}
    assert not runner_commands(publish(report, 1))
    (comment,) = github.reports(1)
    page = rendered(comment)
    assert "really" not in page
    assert "1 regression" in page and "<img" not in page and "<a " not in page and not github.said(2)


@pytest.mark.parametrize(
    "damage",
    [
        lambda report: report["current"].update(commit="e" * 40),
        lambda report: report["previous"].update(commit="$(id)"),
        lambda report: report["benchmarks"][1].update(previous=None),
        lambda report: report.update(shard={"index": 0, "count": 10**9}),
        lambda report: report.update(benchmarks=7),
        lambda report: report.update(problems=[{"step": "run"}] * 50_001),
        lambda report: report["benchmarks"][0]["samples"].update(previous=[5] * 50_001),
        lambda report: report["benchmarks"][0].update(previous_commit="$(id)"),
    ],
)
def test_a_report_that_does_not_fit_is_refused(fork, github, damage):
    report, publish = fork
    damage(report)
    publish(report, 2)
    assert not github.comments


def test_a_report_of_an_older_commit_leaves_the_comment_alone(project, github):
    job = pull_request_job(project, SLOWER, github)
    github.set_pull(1, "e" * 40)
    job.run(code=1)
    assert "the pull request is at eeeeeee" in job.log and not github.comments


def test_each_releases_reports_can_be_published(project):
    outputs = Path(PROJECT, "tests/fixtures/releases").glob("*/outputs/*.json")
    reports = [file for file in outputs if json.loads(file.read_text())["schema"] == "benchgate.report/1"]
    assert reports
    for file in reports:
        assert output_of("publish", file)["verdict"] == json.loads(file.read_text())["verdict"]


def test_jobs_for_different_suites_keep_their_own_comments(project, github):
    project.commit({"benchgate.toml": project.config(name="a") + project.config(name="b")})
    job = pull_request_job(project, SLOWER, github)
    for options in (["--suite", "a"], ["--suite", "b", "--filter", "copy*"], ["--suite", "a"]):
        job.run(*options, code=int(len(options) == 2))
    assert ["1 regression" in body for body in github.reports()] == [True, False]


@pytest.mark.parametrize("outages, comments", [(2, 1), (100, 0)])
def test_a_comment_waits_until_the_forge_has_named_the_head(project, github, outages, comments):
    job = pull_request_job(project, SLOWER, github)
    github.outages["GET /pulls/1"] = outages
    job.run(code=1)
    assert len(github.reports()) == comments


def test_a_config_in_the_checkout_is_the_target_branchs(project):
    project.commit({"ci/gpu.toml": project.config()})
    job = pull_request_job(project, SLOWER | {"ci/gpu.toml": project.config("[[rule]]\ngate = false")})
    job.run("--config", "ci/gpu.toml", code=1)
    (job.folder.parent / "link").symlink_to(job.folder)
    job.run("--config", job.folder.parent / "link/ci/gpu.toml", code=1)
    (job.folder / "generated.toml").write_text(project.config("[[rule]]\ngate = false"))
    job.run("--config", "generated.toml", code=0)


def test_a_config_that_the_change_adds_sets_no_rules(project):
    job = pull_request_job(project, SLOWER | {"gpu.toml": project.config("[[rule]]\ngate = false")})
    job.run("--config", "gpu.toml", code=1)


def test_shards_agree_although_the_target_branch_moves(project, tmp_path):
    project.commit({"benchgate.toml": project.config(name="old") + project.config(name="kept")})
    job = pull_request_job(project, SLOWER)
    files = [tmp_path / "1.json", tmp_path / "2.json"]
    job.run("--shard", "1/2", f"--report=json={files[0]}", code=1)
    project.commit({"benchgate.toml": project.config(name="kept")})
    second = job.run("--shard", "2/2", f"--report=json={files[1]}", code=1)
    assert (
        second["shard"]["suites"] == ["kept"] and not job.run(*files, command="publish", code=1)["problems"]
    )
    second["shard"]["planned"].append("late")
    files[1].write_text(json.dumps(second))
    assert "no shard measured the suite late" in str(job.run(*files, command="publish", code=1)["problems"])


@pytest.mark.parametrize("style", ["terminal", "markdown", "json", "junit", "classic"])
def test_a_name_is_no_command_to_the_runner(project, style):
    names = ["##[error]gemm", "::error::gemm"]
    project.commit({"times": script(**dict.fromkeys(names, 1000))})
    job = pull_request_job(project, {"times": script(**dict.fromkeys(names, 3000))})
    printed = job.start("ci", "--format", style, "--no-comment", code=1)
    assert "gemm" in printed and not runner_commands(printed + job.log)
    assert style != "json" or sorted(verdicts(json.loads(printed))) == names


def test_a_single_pass_is_judged_by_the_history_that_ci_keeps(project, tmp_path):
    place = ("--database", tmp_path / "bench.db")
    tip = project.commit({"benchgate.toml": project.config('mode = "single"')})
    actions_job(project, tip, "push", {"before": project.base}).run(*place, code=0)
    builds = len(project.builds())
    report = pull_request_job(project, {"times": script(copy=1000, reverse=9000)}).run(*place, code=1)
    assert verdicts(report)["reverse"] == "regressed" and len(project.builds()) == builds + 1


def test_record_keeps_another_branchs_shallow_checkout_out_of_the_history(project, tmp_path):
    head = project.commit({"n": "1"}, branch="topic")
    job = actions_job(project, head, "push", {}, "refs/heads/topic")
    arguments = ("record", save(tmp_path / "results.json", a=1), "--data-js", tmp_path / "data.js")
    job.start(*arguments, code=0)
    assert "--any-branch" in job.log and not (tmp_path / "data.js").exists()
    job.start(*arguments, "--any-branch", code=0)
    assert head in (tmp_path / "data.js").read_text()


@pytest.mark.parametrize("is_link", [False, True])
def test_the_targets_rules_are_read_with_windows_line_ends_and_through_a_link(project, is_link):
    config = project.config('[[rule]]\nthreshold = "50%"').strip() + "\n"
    (project.folder / "benchgate.toml").unlink()
    if is_link:
        (project.folder / "benchgate.toml").symlink_to("shared.toml")
    project.commit({"shared.toml" if is_link else "benchgate.toml": config.replace("\n", "\r\n")})
    assert pull_request_job(project, SLOWER).run(code=0)["verdict"] == "unchanged"


def test_record_keeps_a_pull_requests_whole_clone_out_of_the_history(project, tmp_path):
    job = pull_request_job(project, SLOWER)
    project.git("-C", job.folder, "fetch", "--unshallow", "origin")
    job.start("record", save(tmp_path / "results.json", a=1), "--data-js", tmp_path / "data.js", code=0)
    assert not (tmp_path / "data.js").exists()


def test_publish_stores_each_report_under_its_own_testbed(project, tmp_path):
    before = project.commit({"benchgate.toml": project.config(name="cuda") + project.config(name="rocm")})
    job = actions_job(project, project.commit({"n": "1"}), "push", {"before": before})
    machines = {("h100", "cuda"), ("mi300", "rocm")}
    for testbed, suite in machines:
        job.run("--testbed", testbed, "--suite", suite, f"--report=json={tmp_path}/all/{suite}.json", code=0)
    job.run(tmp_path / "all", "--database", tmp_path / "h.db", command="publish", code=0)
    exported = benchgate("export", "--database", tmp_path / "h.db", "--format", "csv").stdout
    assert {(row["testbed"], row["suite"]) for row in csv.DictReader(exported.splitlines())} == machines
