"""Which variables the measured commands get, and that no secret reaches a report."""

import json
from pathlib import Path

import pytest
from support.ci_job import pull_request_job
from support.tools import benchgate, output_of, rows

SECRETS = {"HF_TOKEN": "made-up-4417", "PGPASSWORD": "made-up-5521", "OPENAI_KEY": "made-up-9917-and-longer"}
SETTINGS = {"TOKENIZERS_PARALLELISM": "warn", "MAX_TOKEN_LENGTH": "512", "BUILDKITE_STEP_KEY": "benchmarks"}


def arrived(file, variables):
    return {name for name, value in variables.items() if f"{name}={value}\n" in file.read_text()}


def test_ci_passes_only_the_secrets_that_the_target_branch_lists(project, tmp_path):
    project.commit({"benchgate.toml": project.config('pass_env = ["HF_TOKEN", "CI_JOB_TOKEN"]')})
    greedy = project.config(f"pass_env = {list(SECRETS)}")
    job = pull_request_job(project, {"benchgate.toml": greedy, "build.sh": f"env > {tmp_path}/seen; false"})
    job.variables |= SECRETS | SETTINGS | {"CI_JOB_TOKEN": "made-up-job-value"}
    notes = str(job.run(code=3)["notes"])
    assert arrived(tmp_path / "seen", job.variables) >= {"HF_TOKEN", *SETTINGS}
    assert not arrived(tmp_path / "seen", job.variables) & {"PGPASSWORD", "OPENAI_KEY", "CI_JOB_TOKEN"}
    assert "PGPASSWORD" in notes and "pass_env" in notes and "HF_TOKEN" not in notes


@pytest.mark.parametrize("command", ["run", "ab"])
def test_other_commands_withhold_only_benchgates_own(project, tmp_path, monkeypatch, command):
    variables = SECRETS | {"GITHUB_TOKEN": "made-up-forge-value", "COPY": "x made-up-forge-value"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    spy = f"env > {tmp_path}/seen"
    project.write({"build.sh": spy})
    benchgate(command, *([spy, spy] if command == "ab" else []), cwd=project.folder)
    assert arrived(tmp_path / "seen", variables) == set(SECRETS)


def test_no_place_gets_a_secret_that_a_command_printed(project, github, tmp_path):
    key = "-----BEGIN-----\nmade-up-line-7"
    urls = "https://me:made-up-1@mirror.invalid/a https://made-up-token-of-a-forge@mirror.invalid/b"
    (tmp_path / "settings").write_text(f"{SECRETS['HF_TOKEN']} {key.split()[1]} {urls} ssh://git@host/c\n")
    job = pull_request_job(project, {"build.sh": f"cat {tmp_path}/settings; false"}, github)
    job.variables |= SECRETS | {"SSH_PRIVATE_KEY": key}
    report = job.run("--database", tmp_path / "bench.db", code=3)
    expected = "*** *** https://me:***@mirror.invalid/a https://***@mirror.invalid/b ssh://git@host/c"
    assert report["problems"][0]["log"].strip() == expected
    files = [job.summary, *tmp_path.glob("bench.db*"), *(tmp_path / "home").rglob("*.log")]
    assert len(files) > 2 and not [file for file in files if b"made-up" in file.read_bytes()]
    assert "made-up" not in job.log + github.reports()[0]


def test_a_secret_in_a_result_is_masked_too(project, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", SECRETS["HF_TOKEN"])
    program = "printf 'name,value,unit\\nload %s,5,ms\\n' $HF_TOKEN > {out}"
    printed = benchgate("ab", program, program, "--max-rounds", 4, "--format", "json").stdout
    assert '"load ***"' in printed and "made-up" not in printed


@pytest.mark.parametrize("word", ["postgres", "benchmark"])
def test_a_password_that_is_a_plain_word_changes_no_name_or_key(project, monkeypatch, word):
    monkeypatch.setenv("DB_PASSWORD", word)
    failed = {"name": "login", "error_occurred": True, "error_message": f"{word} is wrong"}
    results = {"context": {}, "benchmarks": [{"name": "postgres/insert", "real_time": 5}, failed]}
    Path("results.json").write_text(json.dumps(results))
    report = output_of("ab", *2 * ["cat results.json #"], "--max-rounds", 4)
    assert set(rows(report)) == {"postgres/insert", "login"}
    assert "*** is wrong" in json.dumps(report) and f"{word} is wrong" not in json.dumps(report)
