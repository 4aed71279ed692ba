import signal
import subprocess

import pytest
from support.tools import BIN, benchgate, is_running, output_of, rendered, script, verdicts, wait_for


def history(project, length, times, broken=(), scripts=None):
    """Commits numbered from 1, after the good one at 0. `times` gives the time of reverse from each on."""
    commits, time = [project.base], 2000
    for number in range(1, length + 1):
        time = times.get(number, time)
        build = "exit 1" if number in broken else (scripts or {}).get(number, "")
        files = {"number": str(number), "times": script(copy=1000, reverse=time), "build.sh": build}
        commits.append(project.commit(files))
    return commits


def bisect(project, *args, code=0):
    return output_of("bisect", project.base, "main", *args, cwd=project.folder, code=code)


def candidates(result):
    return [candidate["commit"] for candidate in result["candidates"]]


@pytest.mark.parametrize("culprit", [1, 11, 23, 32])
def test_a_slowdown_among_32_commits_takes_at_most_8_builds(project, launches, culprit):
    commits = history(project, 32, {culprit: 2100}, broken={16})
    result = bisect(project, "--filter", "reverse*")
    assert result["outcome"] == "found" and result["culprit"] == commits[culprit]
    assert [step["result"] for step in result["steps"][:2]] == ["slow", "skipped"]
    assert result["steps"][1]["commit"] == commits[16]
    print(len(project.builds()), "builds")
    assert len(project.builds()) <= 8
    assert {rows for rows, _ in launches()} <= {0, 1}, "only the chosen benchmark runs"
    confirmation = result["report"]
    assert confirmation["previous"]["commit"] == commits[culprit - 1]
    assert verdicts(confirmation) == {"reverse": "regressed"}
    assert project.git("status", "--porcelain") == "" and project.git("branch", "--show-current") == "main"


def test_a_broken_commit_just_before_the_culprit_leaves_a_range(project):
    commits = history(project, 32, {17: 2100}, broken={16})
    result = bisect(project, "--filter", "reverse*")
    assert (result["outcome"], result["culprit"], candidates(result)) == ("range", None, commits[16:18])
    builds = len(project.builds())
    text = benchgate("bisect", project.base, "main", cwd=project.folder).stdout
    assert f"the slowdown is in the 2 commits from {commits[16][:7]} to {commits[17][:7]}" in text
    assert len(project.builds()) == builds + 1, "only the broken one is tried again"


def test_a_build_is_reused_only_on_its_own_testbed(project):
    history(project, 1, {1: 2100})
    counts = []
    for testbed in ("h100", "h100", "a100"):
        bisect(project, "--testbed", testbed)
        counts.append(len(project.builds()))
    assert counts == [2, 2, 4]


def test_a_creep_is_not_blamed_on_the_commit_that_crosses_the_threshold(project):
    commits = history(project, 6, {2: 2030, 4: 2060})
    result = bisect(project)
    assert (result["outcome"], candidates(result)) == ("range", commits[1:])
    assert "small steps" in result["notes"][0]


def test_an_interrupted_search_goes_on_where_it_stood(project, tmp_path, launches):
    gate, sleeper = tmp_path / "gate", tmp_path / "sleeper"
    hang = f"[ -e {gate} ] || {{ echo $$ > {sleeper}; sleep 60; }}"
    commits = history(project, 8, {6: 2100}, broken={4}, scripts={6: hang})
    search = subprocess.Popen([BIN / "benchgate", "bisect", project.base, "main"], cwd=project.folder)
    build = wait_for(lambda: sleeper.exists() and sleeper.read_text().strip())
    search.send_signal(signal.SIGINT)
    assert search.wait(timeout=30) == 130
    wait_for(lambda: not is_running(build))
    before = project.builds()
    gate.touch()
    result = bisect(project)
    assert result["culprit"] == commits[6] and result["notes"][0].startswith("Resumed after")
    assert set(project.builds()[len(before) :]) & set(before) == {before[-1]}, "only the one that was cut off"
    assert len({(step["commit"], step["against"]) for step in result["steps"]}) == len(result["steps"])


def test_two_slowdowns_are_both_found_and_a_merge_comes_with_the_next_search(project):
    project.commit({"times": script(copy=1000, reverse=2200)}, branch="feature")
    project.commit({"README": "meanwhile\n"})
    project.git("merge", "--no-ff", "feature", "--message", "Merge <b>@everyone</b>")
    merge = project.git("rev-parse", "HEAD")
    last = project.commit({"times": script(copy=1500, reverse=2200)})
    markdown = benchgate("bisect", project.base, "main", "--format", "markdown", cwd=project.folder).stdout
    assert f"the first slow commit is {merge[:7]}" in markdown and "<b>" not in rendered(markdown)
    assert f"To search its branch, bisect from {project.base[:7]}" in markdown
    assert "; 1 further slowdown" in markdown and f"Fresh rounds of {last[:7]}" in markdown


def test_every_commit_that_slowed_one_benchmark_is_found_and_the_first_is_the_culprit(project):
    commits = history(project, 12, {2: 2200, 7: 3300, 11: 3630})
    result = bisect(project)
    assert (result["outcome"], result["culprit"]) == ("found", commits[2])
    assert [(one["culprit"], one["benchmarks"][0]["ratio"]) for one in result["findings"]] == [
        (commits[number], pytest.approx(ratio, rel=0.01)) for number, ratio in ((2, 1.1), (7, 1.5), (11, 1.1))
    ]
    assert result["report"] == result["findings"][0]["report"]


def test_ends_that_cannot_be_bisected(project):
    history(project, 2, {})
    assert bisect(project, code=1)["outcome"] == "not_slower"
    for args, complaint in (
        (["main", project.base], "is not an ancestor"),
        (["main", "main"], "the same commit"),
        (["nowhere", "main"], "is not a commit"),
        ([project.base, ""], "must be revisions"),
        ([project.base, "main", "--filter", "absent"], "no benchmark matches"),
    ):
        done = benchgate("bisect", *args, cwd=project.folder)
        assert done.returncode == 2 and complaint in done.stderr
    project.commit({"build.sh": "exit 1"})
    result = bisect(project, code=3)
    assert result["outcome"] == "error" and result["report"]["problems"][0]["step"] == "build"


@pytest.mark.parametrize("how, message", [("kill -SEGV $$", "crashed"), ("sleep 60", "timed out")])
def test_a_crash_or_a_hang_is_found_like_any_slowdown(project, how, message):
    suite = '[[suite]]\nname = "k"\ntool = "csv"\nrun = "sh run.sh > {out}"\nrun_timeout = "2s"\n'
    project.base = project.commit({"benchgate.toml": suite, "run.sh": "echo copy,100,ns"})
    changes = [{"run.sh": "echo copy,105,ns"}, {"n": "1"}, {"run.sh": how}, {"n": "2"}]
    commits = [project.commit(files) for files in changes]
    result = bisect(project)
    assert (result["outcome"], result["culprit"]) == ("found", commits[2])
    assert message in result["steps"][0]["note"] and result["benchmarks"][0]["ratio"] is None


def test_a_good_commit_that_does_not_build_is_an_error_with_the_compilers_message(project):
    project.git("rm", "benchgate.toml")
    good = project.commit({"build.sh": "echo 'k.cu(3): error: no such kernel' >&2; exit 1"})
    project.commit({"benchgate.toml": project.config(), "build.sh": ""})
    done = benchgate("bisect", good, "main", cwd=project.folder)
    assert done.returncode == 3 and "could not be compared" in done.stdout and "no such kernel" in done.stdout
