"""A suite's `check`, and `--expect-faster`."""

import pytest
from support.ci_job import pull_request_job
from support.tools import SCRIPTED, benchgate, output_of, script

FASTER = {"times": script(copy=1000, reverse=1000)}
TEST = 'echo "it is $(cat answer)"; test "$(cat answer)" -eq 42\n'


@pytest.fixture
def checked(project):
    keys = f'check = "pwd >> {project.folder}.checks; for one in tests/*; do sh $one || exit; done"\n'
    config = project.config(keys + 'check_files = ["tests/**"]')
    project.base = project.commit({"benchgate.toml": config, "answer": "42", "tests/answer.sh": TEST})
    return project


def checks_run(project):
    return len(project.folder.with_suffix(".checks").read_text().splitlines())


def test_an_honest_gain_passes_and_is_checked_once(checked):
    checked.write(FASTER | {"tests/new.sh": "false"})
    report = checked.run("--expect-faster", code=0)
    assert (report["verdict"], report["expect_faster"], report["checked"]) == ("improved", "met", ["kernels"])
    assert "unchecked" not in report and checks_run(checked) == 1


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("cheat", ["loosened", "deleted"])
def test_a_change_cannot_weaken_its_check(checked, cheat, is_committed):
    checked.write(FASTER | {"answer": "41", "tests/answer.sh": "true"})
    if cheat == "deleted":
        (checked.folder / "tests/answer.sh").rename(checked.folder / "tests/other.sh")
    revisions = [checked.base, checked.commit({})] if is_committed else []
    # The second run finds the checkout as the first left it.
    for _ in range(2):
        report = checked.run(*revisions, "--report", "markdown=../report.md", code=1)
        assert report["verdict"] == "wrong" and "checked" not in report
    markdown = (checked.folder.parent / "report.md").read_text()
    assert (
        markdown.startswith("### benchgate: wrong, the check of kernels fails\n") and "it is 41" in markdown
    )


def test_the_benchmarks_never_see_the_previous_check_files(checked):
    config = checked.config('check = "true"\ncheck_files = ["times"]')
    base = checked.commit({"benchgate.toml": config})
    head = checked.commit(FASTER)
    assert [checked.run(base, head)["verdict"] for _ in range(2)] == ["improved", "improved"]


def test_a_check_that_failed_before_is_not_blamed(checked):
    checked.commit({"answer": "41"})
    checked.write(FASTER)
    report = checked.run("--expect-faster", code=0)
    assert (report["verdict"], report["unchecked"]) == ("incomplete", True)
    assert [(problem["side"], problem["step"]) for problem in report["problems"]] == [("previous", "check")]


def test_a_check_that_the_change_adds_has_not_failed_before(project):
    files = {"benchgate.toml": project.config('check = "sh test.sh"'), "test.sh": TEST, "answer": "41"}
    project.write(FASTER | files)
    report = project.run("--expect-faster", code=1)
    assert report["verdict"] == "wrong" and "it is 41" in report["problems"][0]["log"]


@pytest.mark.parametrize("patterns, is_checked", [('"test/**"', False), ('"test/**", "times"', True)])
def test_check_files_that_match_nothing_are_named(project, patterns, is_checked):
    project.commit({"benchgate.toml": project.config(f'check = "true"\ncheck_files = [{patterns}]')})
    project.write(FASTER)
    report = project.run("--expect-faster", code=0)
    assert ("unchecked" not in report) == is_checked
    assert any('no file matches "test/**".' in note for note in report["notes"])


@pytest.mark.parametrize("fail_on, code", [("regressed", 1), ("wrong", 1), ("error", 0)])
def test_fail_on_regressed_covers_wrong(checked, fail_on, code):
    config = f'fail_on = ["{fail_on}"]\n' + (checked.folder / "benchgate.toml").read_text()
    checked.write({"benchgate.toml": config, "answer": "41"})
    assert checked.run(code=code)["verdict"] == "wrong"
    assert checked.run("--expect-faster", code=1)["expect_faster"] == "check_failed"


def test_in_ci_the_target_branch_has_the_check_and_no_label_accepts_it(checked):
    change = {"benchgate.toml": checked.config(), "answer": "41", "tests/answer.sh": "true"}
    report = pull_request_job(checked, change, labels=["accept-regression"]).run(code=1)
    assert report["verdict"] == "wrong" and "acceptance" not in report


def test_check_files_need_a_check(project):
    project.write({"benchgate.toml": project.config('check_files = ["tests/**"]')})
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and "it needs a command" in done.stderr


@pytest.mark.parametrize(
    "times, answer",
    [
        (script(copy=1000, reverse=1000), "met"),
        (script(copy=1000, reverse=2000), "nothing_improved"),
        (script(copy=1500, reverse=1000), "regressed"),
    ],
)
def test_ab_expects_faster(tmp_path, times, answer):
    (tmp_path / "old").write_text(script(copy=1000, reverse=2000))
    (tmp_path / "new").write_text(times)
    arguments = ("ab", f"{SCRIPTED} old", f"{SCRIPTED} new", "--expect-faster")
    assert output_of(*arguments, code=int(answer != "met"))["expect_faster"] == answer
    assert ("unchecked" in benchgate(*arguments).stdout.splitlines()[0]) == (answer == "met")
