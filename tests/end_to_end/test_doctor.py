"""The two doctor commands."""

from support.github import TOKEN
from support.sandbox import need_sandbox
from support.server import server_command, write_config
from support.tools import benchgate


def examine(tmp_path, github, project, token=TOKEN, **parts):
    config = write_config(tmp_path, github.url, token, f'clone_url = "{project.folder}"', **parts)
    return server_command("--config", config, "doctor")


def test_a_sound_server_passes_and_nothing_is_written(tmp_path, github, project):
    need_sandbox()
    done = examine(tmp_path, github, project, tables="")
    assert (
        done.returncode == 0 and "ok       sandbox" in done.stdout and "ok       acme/kernels" in done.stdout
    )
    assert not (tmp_path / "data").exists()


def test_each_failure_comes_with_its_fix(tmp_path, github, project, broken_sandbox):
    done = examine(tmp_path, github, project, "expired", tables="")
    failures = [line for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert done.returncode == 1 and "user namespaces" in failures[0] and "token is valid" in failures[1]
    assert "expired" not in done.stdout


def test_a_projects_file_is_checked(project, broken_sandbox):
    done = benchgate("doctor", cwd=project.folder)
    assert done.returncode == 0 and "1 suite" in done.stdout and "No permissions to create" in done.stdout
    project.write({"benchgate.toml": project.config("budgett = 1")})
    done = benchgate("doctor", cwd=project.folder)
    assert done.returncode == 1 and 'did you mean "budget"' in done.stdout


def test_a_token_is_tried_on_the_origin(project, github, monkeypatch):
    project.git("remote", "add", "origin", f"{github.url}/acme/kernels.git")
    monkeypatch.setenv("GITHUB_API_URL", github.url)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    done = benchgate("doctor", cwd=project.folder)
    assert done.returncode == 0 and "may write to acme/kernels" in done.stdout
    monkeypatch.setenv("GITHUB_TOKEN", "expired")
    done = benchgate("doctor", cwd=project.folder)
    assert done.returncode == 1 and "token is valid" in done.stdout
