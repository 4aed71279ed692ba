"""Help, man pages, bad usage, and manners on a terminal."""

import re
import subprocess

import pytest
from support.tools import BIN, benchgate, save
from support.usage import commands, help_of, listed, on_terminal


def test_every_help_has_an_example_that_uses_only_real_options():
    for command in commands():
        text = help_of(command)
        program, *words = command.split()
        examples = re.search(r"^Examples?:\n((?:  .*\n)+)", text, re.M)[1]
        assert all(word in examples for word in command.split()), command
        if words:
            own = re.findall(rf"\b{words[-1]}\b(.*)", re.sub("'.*?'", "", examples))
            assert set(re.findall(r"--[\w-]+", " ".join(own))) <= set(listed("Options", text)), command


def test_a_man_page_has_every_command_and_option():
    for command in commands():
        done = subprocess.run([BIN / command.split()[0], "--man-page"], capture_output=True, text=True)
        page = done.stdout.replace("\\-", "-")
        for term in [command, *listed("Options", help_of(command))]:
            assert f"\n.B {term}" in page


@pytest.mark.parametrize(
    "words, advice",
    [
        ("", 'Run "benchgate --help"'),
        ("rnu", 'did you mean "run"'),
        ("run --treshold=5%", 'did you mean "--threshold"'),
        ("compare only-one", 'CURRENT is required\nRun "benchgate compare --help"'),
    ],
)
def test_bad_usage_says_what_to_do(words, advice):
    done = benchgate(*words.split())
    assert (done.returncode, done.stdout) == (2, "") and advice in done.stderr


@pytest.fixture
def comparison():
    return f"benchgate compare {save('old.json', reverse=1234)} {save('new.json', reverse=2471)}"


@pytest.mark.parametrize("columns", [40, 80])
def test_output_fits_the_terminal(comparison, columns):
    subprocess.run(["git", "init", "--quiet"], check=True)
    for command in (comparison, "benchgate doctor", "benchgate record --help"):
        lines = on_terminal(command, columns, NO_COLOR="1").splitlines()
        # Examples stay whole, so that they can be copied.
        assert max(len(line) for line in lines if "benchgate record results" not in line) <= columns


def test_colour_is_only_for_a_terminal_that_wants_it(comparison):
    for command in (comparison, "benchgate doctor"):
        assert "\x1b[" in on_terminal(command, 80)
        assert "\x1b" not in on_terminal(command, 80, NO_COLOR="1")
        assert "\x1b" not in benchgate(*command.split()[1:]).stdout


def test_a_reader_that_leaves_early_changes_nothing(comparison):
    words = [BIN / "benchgate", *comparison.split()[1:]]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
