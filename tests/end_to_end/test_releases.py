"""What each release stored and printed still holds. keep_release.py wrote the fixtures; never edit them."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from support.github import TOKEN
from support.history import parse, sets_in
from support.server import Server, server_command, write_config
from support.tools import PROJECT, benchgate, output_of, validated, wait_for
from support.usage import help_of, listed


@pytest.fixture(
    params=sorted((PROJECT / "tests/fixtures/releases").iterdir()), ids=lambda folder: folder.name
)
def release(request):
    return request.param


@pytest.fixture
def database(release, tmp_path):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(release / "benchgate.db", tmp_path / "data"))


def load(path):
    return json.loads(path.read_text())


def cut_to(old, new):
    """`new`, without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def row_counts(file):
    stored = sqlite3.connect(f"file:{file}?mode=ro&immutable=1", uri=True)
    tables = [name for (name,) in stored.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return {name: stored.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


def test_its_database_opens_whole(release, database, tmp_path):
    with Server(tmp_path / "server.log", "--database", database, "--listen", "127.0.0.1:0") as server:
        for path, old in load(release / "answers.json").items():
            status, text = server.request(path)
            assert status == 200 and cut_to(old, json.loads(text)) == old, path
    assert sqlite3.connect(database).execute("PRAGMA foreign_key_check").fetchall() == []
    counts = row_counts(release / "benchgate.db")
    assert cut_to(counts, row_counts(database)) == counts


def test_a_backup_of_its_database_still_opens_in_that_release(release, database, tmp_path):
    def version_of(file):
        return sqlite3.connect(file).execute("PRAGMA user_version").fetchone()

    before = version_of(database)
    assert server_command("--database", database, "backup", tmp_path / "copy.db").returncode == 0
    assert version_of(database) == version_of(tmp_path / "copy.db") == before
    assert row_counts(tmp_path / "copy.db") == row_counts(release / "benchgate.db")


def test_its_imported_history_comes_out_as_it_went_in(release, database):
    done = benchgate("export", "--database", database, "--repository", "acme/imported")
    assert parse(done.stdout)["entries"] == sets_in(release / "data.js")


def test_a_server_goes_on_from_it(release, database, github, project, tmp_path):
    github.set_pull(
        2,
        load(release / "answers.json")["/api/v1/repositories/acme/kernels/jobs"]["jobs"][0]["commit"],
        fork=True,
    )
    config = write_config(tmp_path, github.url, TOKEN, f'clone_url = "{project.folder}"')
    with Server(tmp_path / "server.log", "--config", config) as server:
        assert server.request(server.api + "/runs")[0] == 401
        assert server.get("/runs", token=load(release / "token.json"))["runs"]
        # The release left this comment unsent.
        wait_for(lambda: any("/benchgate run" in comment["body"] for comment in github.comments))


def test_its_outputs_fit_todays_schemas(release):
    schemas = {validated(file.read_text())["schema"] for file in (release / "outputs").iterdir()}
    assert len(schemas) >= 6


def test_its_results_and_its_config_are_still_read(release):
    file = release / "outputs/results.json"
    assert cut_to(load(file), validated(benchgate("convert", file).stdout)) == load(file)
    assert output_of("compare", file, file, "--config", release / "benchgate.toml", code=0)["benchmarks"]


def test_its_commands_and_options_remain(release):
    for command, options in load(release / "options.json").items():
        text = help_of(command)
        assert f"Usage: {command} " in text and set(options) <= set(listed("Options", text))
