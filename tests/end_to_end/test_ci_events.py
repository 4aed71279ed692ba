"""`benchgate ci` finds the two commits from each system's variables, with no token."""

import os

import pytest
from support.ci_job import Job, actions_job, commits_of, open_pull_request, pull_request_job
from support.tools import SLOWER, Project, verdicts


def test_a_pull_request_is_compared_with_where_it_left_its_target(project):
    for number in range(40):
        project.commit({"n": str(number)}, branch="topic")
    job = pull_request_job(project, SLOWER)
    report = job.run(code=1)
    assert commits_of(report) == (project.base, job.head)
    assert verdicts(report) == {"copy": "unchanged", "reverse": "regressed"}
    assert "::warning::benchgate: no comment was posted" in job.log
    summary = job.summary.read_text()
    assert f"benchgate run {project.base[:7]}" in summary and "`accept-regression`" in summary
    assert "achine code" not in summary


@pytest.mark.parametrize("event", ["issue_comment", "copy", "dispatch"])
def test_an_event_that_has_only_a_number_finds_the_head_and_the_target(project, event):
    fork_point = project.commit({"n": "released"}, branch="release")
    project.git("branch", "topic", "release")
    head, _ = open_pull_request(project, SLOWER, "release", 7)
    arguments = ["--pull-request", 7] if event == "dispatch" else []
    if event == "copy":
        job = actions_job(project, head, "push", {"before": "0" * 40}, "refs/heads/pull-request/7")
    else:
        payload = {"issue": {"number": 7, "pull_request": {}}} if event == "issue_comment" else {}
        job = actions_job(project, project.base, event, payload)
    assert commits_of(job.run(*arguments, code=1)) == (fork_point, head)


@pytest.mark.parametrize("event", ["push", "merge_group"])
def test_no_commit_of_a_push_or_of_a_merge_group_goes_unmeasured(project, event):
    branch = "gh-readonly-queue/main/pr-1-" + project.base if event == "merge_group" else None
    project.commit(SLOWER, branch)
    tip = project.commit({"n": "1"}, branch)
    ref = f"refs/heads/{branch or 'main'}"
    group = {"base_sha": project.base, "base_ref": "refs/heads/main", "head_ref": ref}
    job = actions_job(
        project, tip, event, {"merge_group": group} if branch else {"before": project.base}, ref
    )
    assert commits_of(job.run(code=1)) == (project.base, tip)


def test_without_an_earlier_tip_the_parent_is_used(project):
    slow, tip = project.commit(SLOWER), project.commit({"n": "1"})
    assert commits_of(actions_job(project, tip, "push", {}).run(code=0)) == (slow, tip)


def test_a_forced_push_is_measured_from_below_its_first_commit(project):
    slow, tip = project.commit(SLOWER), project.commit({"n": "1"})
    for commits in ([slow, tip], [tip, slow]):
        payload = {"before": "e" * 40, "commits": [{"id": commit} for commit in commits]}
        assert commits_of(actions_job(project, tip, "push", payload).run(code=1)) == (project.base, tip)
    actions_job(project, tip, "push", {"before": "e" * 40}).start("ci", code=3)


@pytest.mark.parametrize("fetch", ["--filter=blob:none", "--filter=tree:0"])
def test_a_partial_clone_gets_the_files_that_it_lacks(project, fetch):
    project.git("config", "uploadpack.allowFilter", "true")
    tip = project.commit(SLOWER)
    actions_job(project, tip, "push", {"before": project.base}, fetch=fetch).run(code=1)


def test_a_merge_train_that_fast_forwards_measures_all_of_its_request(project):
    project.commit(SLOWER, branch="train")
    tip = project.commit({"n": "1"}, branch="train")
    facts = {
        "IID": "1",
        "EVENT_TYPE": "merge_train",
        "TARGET_BRANCH_NAME": "main",
        "TARGET_BRANCH_SHA": project.base,
    }
    variables = {f"CI_MERGE_REQUEST_{name}": value for name, value in facts.items()}
    job = Job(project, tip, GITLAB_CI="true", CI_COMMIT_SHA=tip, CI_DEFAULT_BRANCH="main", **variables)
    assert commits_of(job.run(code=1)) == (project.base, tip)


def test_gitlabs_subgroups_have_their_own_histories(project, tmp_path):
    variables = {"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "main", "CI_DEFAULT_BRANCH": "main"}
    for group in ("red", "blue"):
        job = Job(project, project.base, CI_PROJECT_PATH=f"{group}/gpu/kernels", **variables)
        job.run("--database", tmp_path / "bench.db", code=0)
    job.start("export", "--database", tmp_path / "bench.db", code=2)
    assert "red.gpu/kernels" in job.log and "blue.gpu/kernels" in job.log


def test_buildkites_token_goes_to_the_forge_that_has_the_checkout(project, github):
    head, _ = open_pull_request(project, SLOWER)
    github.set_pull(1, head)
    github.repositories["acme/kernels"] = (project.folder, True)
    origin = f"{github.url}/acme/kernels.git"
    job = Job(project, head, BUILDKITE="true", BUILDKITE_REPO=origin, BUILDKITE_PULL_REQUEST="1")
    job.variables |= {"GITHUB_API_URL": "", "GITHUB_TOKEN": github.tokens[0]}
    project.git("-C", job.folder, "remote", "set-url", "origin", origin)
    job.run(code=1)
    assert "1 regression" in github.reports()[0]


def test_a_submodule_with_an_ssh_address_is_fetched_over_the_web(project, github, tmp_path):
    library = Project(tmp_path / "library")
    github.repositories["acme/library"] = (library.folder, True)
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "library")
    base = project.commit({"build.sh": "cp library/times times"})
    library.commit(SLOWER)
    project.git("-C", "library", "pull")
    job = actions_job(project, project.commit({}), "push", {"before": base}, github=github)
    project.git("-C", job.folder, "clone", "--depth=1", f"file://{library.folder}", "library")
    project.git("-C", job.folder / "library", "remote", "set-url", "origin", "git@127.0.0.1:acme/library.git")
    job.variables |= {"GITHUB_SERVER_URL": github.url, "GIT_SSH_COMMAND": "false"}
    assert verdicts(job.run(code=1))["reverse"] == "regressed"


def test_another_branch_is_compared_with_where_it_left_the_default_one(project):
    first = project.commit(SLOWER, branch="topic")
    head, _ = open_pull_request(project, {"n": "1"})
    job = actions_job(project, head, "push", {"before": first}, "refs/heads/topic")
    assert commits_of(job.run(code=1)) == (project.base, head)


def test_buildkite_gets_an_annotation(project, tmp_path):
    head, _ = open_pull_request(project, SLOWER)
    agent = tmp_path / "buildkite-agent"
    agent.write_text(f'#!/bin/sh\n(echo "$@" $BUILDKITE_AGENT_ACCESS_TOKEN; cat) > {tmp_path}/annotation\n')
    agent.chmod(0o755)
    job = Job(
        project,
        head,
        PATH=f"{tmp_path}:{os.environ['PATH']}",
        BUILDKITE="true",
        BUILDKITE_AGENT_ACCESS_TOKEN="the-agents-own",
        BUILDKITE_REPO="git@example.com:acme/kernels.git",
        BUILDKITE_BRANCH="topic",
        BUILDKITE_COMMIT=head,
        BUILDKITE_PULL_REQUEST="1",
        BUILDKITE_PULL_REQUEST_BASE_BRANCH="main",
        BUILDKITE_PIPELINE_DEFAULT_BRANCH="main",
    )
    assert commits_of(job.run(code=1)) == (project.base, head)
    options, heading = (tmp_path / "annotation").read_text().splitlines()[:2]
    assert options.endswith("--style error the-agents-own") and "1 regression" in heading

    tip = project.git("rev-parse", "main")
    pushed = {"BUILDKITE_BRANCH": "main", "BUILDKITE_COMMIT": "HEAD", "BUILDKITE_PULL_REQUEST": "false"}
    job = Job(project, tip, **job.variables | pushed | {"BUILDKITE_PULL_REQUEST_BASE_BRANCH": ""})
    assert commits_of(job.run(code=0)) == (project.base, tip)


@pytest.mark.parametrize("kind", ["detached", "merged_result", "merge_train"])
def test_gitlab_merge_requests(project, kind):
    head, merge = open_pull_request(project, SLOWER)
    commit = head if kind == "detached" else merge
    job = Job(
        project,
        commit,
        GITLAB_CI="true",
        CI_PROJECT_PATH="acme/gpu/kernels",
        CI_DEFAULT_BRANCH="main",
        CI_COMMIT_SHA=commit,
        CI_COMMIT_BEFORE_SHA="0" * 40,
        CI_MERGE_REQUEST_IID="1",
        CI_MERGE_REQUEST_EVENT_TYPE=kind,
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
        CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="" if kind == "detached" else head,
    )
    expected = (project.git("rev-parse", "main"), merge) if kind == "merge_train" else (project.base, head)
    assert commits_of(job.run(code=1)) == expected and "warning" not in job.log


def test_any_other_system_names_the_revisions(project):
    head, _ = open_pull_request(project, SLOWER)
    job = Job(project, head)
    job.start("ci", code=2)
    assert "--pull-request N" in job.log
    assert commits_of(job.run("origin/main~1", code=1)) == (project.base, head)


@pytest.mark.parametrize("is_merged, code", [(False, 1), (True, 0)])
def test_in_any_other_system_a_change_cannot_loosen_its_gate(project, is_merged, code):
    loose = {"benchgate.toml": project.config("[[rule]]\ngate = false")}
    head = project.commit(SLOWER | loose, branch=None if is_merged else "topic")
    job = Job(project, head)
    project.git("-C", job.folder, "fetch", "origin")
    job.run(project.base, "HEAD", code=code)


def test_a_pull_request_that_is_merged_already_is_still_measured_whole(project):
    project.commit(SLOWER, branch="topic")
    job = pull_request_job(project, {"typo": "mended"})
    project.git("merge", "--no-ff", "topic", "-m", "Merge")
    project.commit({"later": ""})
    assert commits_of(job.run(code=1)) == (project.base, job.head)


def test_a_checkout_of_another_user_is_measured(project):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    job = pull_request_job(project, SLOWER)
    for folder in (job.folder, job.folder / ".git"):
        os.chown(folder, 1234, 1234)
    assert job.run(code=1)["verdict"] == "regressed"
