"""Several testbeds, GPUs and repositories on one server."""

import json

import pytest
from support.github import TOKEN
from support.server import UNSANDBOXED, server_command, write_config
from support.tools import SLOWER, Project, script


def test_each_testbed_has_a_section_in_the_one_comment(serve, project, github):
    project.commit({"build.sh": "cp $CARD times", "h100": script(copy=1000), "mi210": script(copy=3000)})
    table = '[[testbed]]\nname = "{0}"\nenv = {{ CARD = "{0}" }}\n'
    testbeds = "".join(map(table.format, ("h100", "mi210", "spare")))
    server = serve('testbeds = ["h100", "mi210"]', tables=UNSANDBOXED + testbeds)
    head = project.commit({"mi210": script(copy=3300)}, branch="topic")
    server.pull(1, head)
    status = github.final_status(head)
    assert (status["state"], status["description"]) == (
        "failure",
        "h100: no change in 1 benchmark; mi210: 1 regression in 1 benchmark",
    )
    (comment,) = github.said()
    assert comment.index("**h100**") < comment.index("**mi210**") < comment.index("3.30 µs")
    assert sorted(run["testbed"] for run in server.runs(2)) == ["h100", "mi210"]


def test_two_gpus_work_at_once(serve, project, github, tmp_path):
    meet = f"cd {tmp_path}; touch on$CUDA_VISIBLE_DEVICES; until [ -e on2 -a -e on5 ]; do sleep 0.05; done"
    server = serve(tables=UNSANDBOXED + '[[testbed]]\nname = "h100"\ngpus = [2, 5]')
    heads = [
        project.commit({"build.sh": meet, "own": str(number)}, branch=f"topic{number}") for number in (1, 2)
    ]
    for number, head in enumerate(heads, 1):
        server.pull(number, head)
    assert [github.final_status(head)["state"] for head in heads] == ["success"] * 2


def test_two_repositories_on_an_enterprise_server(serve, project, github, tmp_path):
    other = Project(tmp_path / "other")
    github.repositories = {"acme/kernels": (project.folder, True), "acme/other": (other.folder, True)}
    github.lists_pulls = False
    server = serve(
        api="/api/v3", clone_url=None, tables='[[repository]]\nname = "acme/other"\n' + UNSANDBOXED
    )
    heads = project.commit({"README": "words"}, branch="topic"), other.commit(SLOWER, branch="topic")
    server.pull(1, heads[0])
    event = json.dumps(github.set_pull(2, heads[1])).replace("acme/kernels", "acme/other")
    assert server.deliver("pull_request", event.encode()) == 202
    assert [github.final_status(head)["state"] for head in heads] == ["success", "failure"]
    assert {path for _, path, _, _ in github.requests if heads[1] in path} == {
        "/repos/acme/other/statuses/" + heads[1]
    }


@pytest.mark.parametrize(
    "parts, words",
    [
        ({"tables": '[[testbed]]\nname = "a"\n[[testbed]]\nname = "a"'}, "listed twice"),
        ({"tables": '[[testbed]]\nname = "a"\ngpus = [0]\nslurm = {}'}, "gpus or slurm"),
        ({"tables": '[[testbed]]\nname = "a"\nmounts = ["missing"]'}, "does not exist"),
        ({"tables": 'testbeds = ["h10"]\n[[testbed]]\nname = "h100"'}, 'did you mean "h100"'),
        ({"github": 'app_id = 1\nprivate_key_file = "token"'}, "not an RSA private key"),
        ({"github": 'app_id = 1\ntoken_file = "token"'}, "give either"),
        ({"top": 'disk_budget = "lots"'}, '"50 GB"'),
    ],
)
def test_a_mistake_in_the_settings_is_named_with_its_line(tmp_path, github, parts, words):
    done = server_command("--config", write_config(tmp_path, github.url, TOKEN, **parts))
    assert done.returncode == 2 and "server.toml:" in done.stderr and words in done.stderr
