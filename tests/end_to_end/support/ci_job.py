"""A CI job: a shallow, detached checkout of one commit, and the variables that its system documents."""

import json
import os
import subprocess

from .tools import BIN, validated


class Job:
    def __init__(self, project, commit, fetch="--depth=1", **variables):
        self.folder = project.folder.with_name(f"job-{len(list(project.folder.parent.glob('job-*/')))}")
        self.variables = variables
        project.git("init", self.folder)
        project.git("-C", self.folder, "remote", "add", "origin", f"file://{project.folder}")
        project.git("-C", self.folder, "fetch", fetch, "origin", commit)
        project.git("-C", self.folder, "checkout", "--detach", commit)

    def start(self, *args, code):
        done = subprocess.run(
            [BIN / "benchgate", *map(str, args)],
            cwd=self.folder,
            env=os.environ | self.variables,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert code in (None, done.returncode), done.stdout + done.stderr
        self.log = done.stderr
        return done.stdout

    def run(self, *args, code, command="ci"):
        return validated(self.start(command, *args, "--format=json", code=code))


def actions_job(project, commit, name, payload, ref="refs/heads/main", github=None, fetch="--depth=1"):
    job = Job(project, commit, fetch)
    event = job.folder.with_suffix(".event")
    event.write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
    job.summary = job.folder.with_suffix(".summary")
    job.variables = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_REPOSITORY": "acme/kernels",
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(event),
        "GITHUB_SHA": commit,
        "GITHUB_REF": ref,
        "GITHUB_STEP_SUMMARY": str(job.summary),
    }
    if github:
        job.variables |= {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.tokens[0]}
    return job


def open_pull_request(project, files, target="main", number=1):
    """Returns its head and its test merge. The target moves on meanwhile."""
    head = project.commit(files, branch="topic")
    tip = project.commit({"README": head}, branch=None if target == "main" else target)
    merge = project.git("commit-tree", "topic^{tree}", "-p", tip, "-p", head, "-m", "Merge")
    for kind in ("pull", "merge-requests"):
        project.git("update-ref", f"refs/{kind}/{number}/head", head)
        project.git("update-ref", f"refs/{kind}/{number}/merge", merge)
    return head, merge


def pull_request_job(project, files, github=None, labels=()):
    head, merge = open_pull_request(project, files)
    labels = [{"name": name} for name in labels]
    pull = {"number": 1, "head": {"sha": head}, "base": {"ref": "main"}, "labels": labels}
    if github:
        github.set_pull(1, head, labels=labels)
    job = actions_job(project, merge, "pull_request", {"pull_request": pull}, "refs/pull/1/merge", github)
    job.head = head
    return job


def commits_of(report):
    return report["previous"]["commit"], report["current"]["commit"]


def runner_commands(log):
    """The lines in which GitHub's runner would find a command."""
    return [line for line in log.splitlines() if line.strip().startswith("::") or "##[" in line]
