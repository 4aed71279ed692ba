"""A project on a real Gitea, with one pull request."""

import urllib.error

from .server import write_config
from .tools import wait_for

REPOSITORY = "/repos/acme/kernels"
POLLING = 'token_file = "token"\npoll_interval = "300ms"'


class Site:
    def __init__(self, gitea, project, folder):
        self.gitea, self.project, self.folder = gitea, project, folder
        self.remote = gitea.url.replace("://", f"://acme:{gitea.token}@") + "/acme/kernels.git"
        gitea.api("/user/repos", {"name": "kernels", "default_branch": "main"})

    def configure(self, token=None):
        api = self.gitea.url + "/api/v1"
        return write_config(self.folder, api, token or self.gitea.token, "public = true", github=POLLING)

    def push(self, branch):
        self.project.git("push", self.remote, branch)
        commit = self.project.git("rev-parse", branch)
        wait_for(lambda: commit in str(self.gitea.api(REPOSITORY + "/branches")))

    def open_pull_request(self):
        self.push("topic")
        self.gitea.api(REPOSITORY + "/pulls", {"title": "Slow it down", "head": "topic", "base": "main"})

    def merge(self, style):
        def attempt():
            try:
                return self.gitea.api(REPOSITORY + "/pulls/1/merge", {"Do": style}) or True
            except urllib.error.HTTPError as error:
                # It is still checking for conflicts.
                assert error.code == 405

        wait_for(attempt)
        self.project.git("pull", "--ff-only", self.remote, "main")
        return self.project.git("rev-parse", "HEAD")

    def comments(self):
        return [comment["body"] for comment in self.gitea.api(REPOSITORY + "/issues/1/comments")]

    def say(self, text):
        self.gitea.api(REPOSITORY + "/issues/1/comments", {"body": text})

    def final_state(self, commit):
        path = f"{REPOSITORY}/commits/{commit}/status"
        return wait_for(lambda: {self.gitea.api(path)["state"]} & {"success", "failure"}).pop()
