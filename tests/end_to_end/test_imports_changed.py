"""Which suites are measured with when = "imports-changed"."""

import pytest

RESULT = """\nprint('[{"name": "t", "unit": "ns", "value": 1}]')\n"""
CONFIG = """[[suite]]
name = "{target}"
each = ["norm", "rope", "loss"]
run = 'PYTHONPATH="$PWD/src${PYTHONPATH:+:$PYTHONPATH}" python3 -B bench/{target}.py'
tool = "customSmallerIsBetter"
when = "imports-changed"
"""
FILES = {
    "benchgate.toml": CONFIG,
    "src/pkg/__init__.py": "from .norm import norm\nfrom pkg.rope import *\nfrom . import loss\n"
    "from .device import setup\nsetup()\n",
    "src/pkg/norm.py": "from .sizes import BLOCK\ndef norm(): pass\n",
    "src/pkg/rope.py": "def rope():\n    from pkg import sizes\n",
    "src/pkg/loss.py": "def loss(): pass\n",
    "src/pkg/sizes.py": "BLOCK = 1\n",
    "src/pkg/device.py": "def setup(): pass\n",
    "bench/norm.py": "from pkg import norm" + RESULT,
    "bench/rope.py": "import pkg\npkg.rope()" + RESULT,
    "bench/loss.py": "import pkg as p\np.loss.loss()" + RESULT,
}
ALL = {"norm", "rope", "loss"}


@pytest.fixture
def scripts(project):
    project.commit(FILES)
    return project


def edited(*paths):
    return {path: FILES.get(path, "") + "# edited\n" for path in paths}


def measured(project, *args):
    report = project.run(*args, "--max-rounds", 2, code=0)
    return {row["suite"] for row in report["benchmarks"]}, " ".join(report["notes"])


@pytest.mark.parametrize(
    "path, expected",
    [
        ("src/pkg/norm.py", {"norm"}),
        ("src/pkg/rope.py", {"rope"}),
        ("src/pkg/loss.py", {"loss"}),
        ("bench/loss.py", {"loss"}),
        ("src/pkg/sizes.py", {"norm", "rope"}),
        ("src/pkg/device.py", ALL),
        ("src/pkg/__init__.py", ALL),
    ],
)
def test_a_change_selects_the_suites_that_import_it(scripts, path, expected):
    scripts.write(edited(path))
    assert measured(scripts)[0] == expected


@pytest.mark.parametrize("path", ["csrc/norm.cu", "requirements.txt", "setup.py", "src/pkg/plugin.py"])
def test_a_file_that_no_suite_imports_selects_them_all(scripts, path):
    scripts.write(edited(path))
    suites, notes = measured(scripts)
    assert suites == ALL and f"because {path} changed" in notes


def test_tests_docs_and_examples_select_none_but_a_named_suite_runs(scripts):
    scripts.write(edited("tests/test_norm.py", "docs/conf.py", "README.md", "examples/a.cu"))
    suites, notes = measured(scripts)
    assert not suites and "Skipped 3 suites whose imports did not change: norm, rope, loss." in notes
    assert measured(scripts, "--suite", "rope")[0] == {"rope"}


def test_a_file_that_only_the_previous_commit_imports_counts(scripts):
    before = scripts.git("rev-parse", "HEAD")
    scripts.git("rm", "src/pkg/sizes.py")
    after = scripts.commit({"src/pkg/norm.py": "def norm(): pass", "src/pkg/rope.py": "def rope(): pass"})
    assert measured(scripts, before, after)[0] == {"norm", "rope"}


@pytest.mark.parametrize(
    "code, may_import_it",
    [
        ("import_module('pkg.loss')", False),
        ("import_module('pkg.sizes')", True),
        ("def load(name): import_module(name)\nload('json')", False),
        ("def load(name): import_module(name)\nload('nosj'[::-1])", True),
        ("for name in ['loss']: import_module(f'pkg.{name}')", True),
        ("import_module('nosj'[::-1])", True),
    ],
)
def test_dynamic_imports(scripts, code, may_import_it):
    scripts.commit({"bench/norm.py": "from importlib import import_module\n" + code + RESULT})
    scripts.write(edited("src/pkg/sizes.py"))
    assert measured(scripts)[0] == ({"rope", "norm"} if may_import_it else {"rope"})


@pytest.mark.parametrize(
    "script, is_affected",
    [
        ("from wrappers import plain", False),
        ("from wrappers import indirect", True),
        ("import wrappers\ngetattr(wrappers, 'wrapped')", True),
        ("import timeit\ntimeit.timeit('loss()', 'from pkg.loss import loss', number=1)", True),
    ],
)
def test_a_module_of_wrappers_and_code_in_strings(scripts, script, is_affected):
    wrappers = "from pkg.loss import loss\ndef wrapped(): loss()\n"
    wrappers += "def indirect(): wrapped()\ndef plain(): pass"
    scripts.commit({"bench/wrappers.py": wrappers, "bench/norm.py": script + RESULT})
    scripts.write(edited("src/pkg/loss.py"))
    assert measured(scripts)[0] == ({"loss", "norm"} if is_affected else {"loss"})


def test_a_suite_whose_imports_cannot_be_followed_is_measured(scripts):
    unused = "def never():\n    import newer\n"
    scripts.commit({"bench/newer.py": "def (", "bench/rope.py": unused + RESULT})
    scripts.write(edited("src/pkg/loss.py"))
    suites, notes = measured(scripts)
    assert suites == {"loss", "rope"} and "bench/newer.py could not be parsed" in notes


def test_a_changed_command_or_one_of_the_paths_selects_a_suite(scripts):
    scripts.commit({"benchgate.toml": CONFIG + 'paths = ["tests/{target}.json"]'})
    scripts.write(edited("src/pkg/loss.py") | {f"tests/{name}.json": "" for name in ALL})
    assert measured(scripts)[0] == ALL
    scripts.commit({})
    scripts.write({"tests/rope.json": "1"} | edited("bench/norm.py"))
    assert measured(scripts)[0] == {"rope", "norm"}
    scripts.commit({})
    scripts.write({"benchgate.toml": CONFIG.replace("-B", "-uB")})
    assert measured(scripts)[0] == ALL


def test_shards_share_the_selected_suites(scripts):
    scripts.write(edited("src/pkg/sizes.py"))
    assert [measured(scripts, "--shard", shard)[0] for shard in ("1/2", "2/2")] == [{"norm"}, {"rope"}]


def test_without_a_working_python_everything_is_measured(scripts, tmp_path, monkeypatch):
    scripts.write({"README": "changed"})
    (tmp_path / "python3").write_text('#!/bin/sh\ntest "$1" = -I && exit 9\nexec /usr/bin/python3 "$@"')
    (tmp_path / "python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    suites, notes = measured(scripts)
    assert suites == ALL and "could not be read: python3 exited with code 9" in notes


def test_the_server_reads_imports_from_its_mirror(project, server, github):
    project.commit(FILES)
    slower = FILES["bench/loss.py"].replace(": 1}", ": 2}")
    head = project.commit({"bench/loss.py": slower}, branch="topic")
    server.pull(1, head)
    github.final_status(head)
    assert "Skipped 2 suites whose imports did not change: norm, rope." in str(github.said())
