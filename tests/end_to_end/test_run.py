"""benchgate run, on real git repositories."""

import fcntl
import os
import subprocess
from pathlib import Path

from support.tools import BIN, SUFFIX, Project, benchgate, output_of, rows, script, verdicts

SLOWER = {"times": script(copy=1000, reverse=2200)}


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()
    }


def test_by_default_the_working_tree_meets_its_merge_base_and_is_left_alone(project):
    project.commit({"notes": "on the branch"}, branch="topic")
    project.commit({"times": script(copy=500, reverse=2000)})
    project.git("checkout", "topic")
    project.write(SLOWER)
    os.utime(project.folder / "notes", (0, 0))
    before = snapshot(project.folder)
    report = project.run(code=1)
    assert verdicts(report) == {"copy": "unchanged", "reverse": "regressed"}
    assert report["previous"]["commit"] == project.base and report["current"]["modified"]
    assert snapshot(project.folder) == before


def test_both_sides_are_built_at_paths_of_equal_length(project):
    project.run("main", project.commit(SLOWER, branch="topic"), code=1)
    first, second = project.builds()
    assert first != second and len(first) == len(second)


def test_a_second_run_rebuilds_only_what_changed(project, tmp_path):
    compiled = tmp_path / "compiled"
    rule = f"for s in *.cu; do [ $s.o -nt $s ] || {{ echo $s >> {compiled}; sleep 0.02; touch $s.o; }}; done"
    project.commit({"build.sh": "sleep 0.02; " + rule, "a.cu": "a", "b.cu": "b", "gone.cu": "c"})
    project.run(code=0)
    compiled.write_text("")
    project.run(code=0)
    assert len(project.builds()) == 2

    project.write({"b.cu": "edited", "untracked.cu": "new"})
    project.run(code=0)
    assert compiled.read_text().split() == ["b.cu", "untracked.cu"]
    (project.folder / "gone.cu").unlink()
    project.run(code=0)
    assert not Path(project.builds()[-1], "gone.cu").exists()
    project.run("--rebuild", code=0)
    assert len(project.builds()) == 6


def test_submodules_are_built_on_both_sides(project, tmp_path):
    library = Project(tmp_path / "library")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "library")
    project.commit({"build.sh": "cp library/times times"})
    project.write({"library/times": SLOWER["times"]})
    assert verdicts(project.run(code=1))["reverse"] == "regressed"


def test_a_failed_build_is_an_error_with_its_log(project):
    project.write({"build.sh": "seq 1000; echo 'reverse.cu(7): error' >&2; exit 2"})
    report = project.run(code=3)
    assert report["problems"][0]["step"] == "build" and "reverse.cu(7): error" in report["problems"][0]["log"]
    project.write({"build.sh": ""})
    project.run(code=0)


def test_the_first_commit_with_benchmarks_has_no_baseline(project):
    report = project.run("HEAD~1", "HEAD", code=0)
    assert report["verdict"] == "incomplete" and set(verdicts(report).values()) == {"new"}


def test_rules_renames_and_the_threshold_option_apply(project):
    project.write({"times": script(copy=1050, backwards=2000)})
    assert project.run(code=1)["verdict"] == "regressed"
    extra = (
        '[[rule]]\nmatch = "copy/*"\nthreshold = "10%"\n[[rename]]\nfrom = "reverse/*"\nto = "backwards/*"'
    )
    project.write({"benchgate.toml": project.config(extra)})
    assert verdicts(project.run(code=0)) == {"copy": "unchanged", "backwards": "unchanged"}
    assert verdicts(project.run("--threshold", "3%", code=1))["copy"] == "regressed"


def test_a_changed_definition_is_noted(project):
    project.commit({"benchgate.toml": project.config('definition = ["bench/**"]')})
    project.write({"bench/sizes.h": "1024"})
    assert "bench/sizes.h changed" in project.run(code=0)["notes"][0]


def test_only_the_chosen_suites_are_built(project):
    config = project.config('paths = ["src/**"]') + project.config('when = "request"', name="long")
    project.commit({"benchgate.toml": config, "src/a.cu": ""})
    project.write({"README": "words"})
    assert project.run(code=0)["benchmarks"] == [] and project.builds() == []
    assert {row["suite"] for row in project.run("--suite", "long", code=0)["benchmarks"]} == {"long"}
    project.write({"src/a.cu": "code"})
    assert {row["suite"] for row in project.run(code=0)["benchmarks"]} == {"kernels"}


def test_a_deleted_suite_shows_as_removed(project):
    project.commit({"benchgate.toml": project.config() + project.config(name="extra")})
    project.write({"benchgate.toml": project.config()})
    report = project.run(code=0)
    assert report["verdict"] == "incomplete" and report["summary"]["removed"] == 2


def test_single_mode_takes_one_pass_a_side(project, launches):
    project.commit({"benchgate.toml": project.config('mode = "single"')})
    project.write({"times": script(copy=1000, reverse=3000)})
    assert project.run(code=1)["sampling"] == {"kernels": "own"} and launches() == [(2, 2)] * 2
    project.write({"benchgate.toml": project.config('mode = "single"\nsampling = "short"')})
    assert rows(project.run(code=1))["reverse"]["basis"] == "spread" and launches()[2:] == [(2, 12)] * 2


def test_list_shows_what_each_suite_would_get(project):
    plain = '[[suite]]\nname = "plain"\nwhen = "request"\nrun = "cat results > {out}"\n'
    project.write({"benchgate.toml": project.config() + plain})
    kernels, plain = output_of("list", cwd=project.folder, code=0)["suites"]
    assert (kernels["harness"], kernels["sampling"], kernels["can_narrow"]) == ("googlecpp", "short", True)
    assert kernels["benchmarks"] == ["copy" + SUFFIX, "reverse" + SUFFIX]
    assert (plain["harness"], plain["can_narrow"], plain["benchmarks"]) == (None, False, None)
    text = benchgate("list", "main", cwd=project.folder).stdout
    assert "kernels: Google Benchmark" in text and " ".join(kernels["flags"]) in text and "plain" not in text
    project.write({"build.sh": "echo no compiler; exit 1"})
    assert "no compiler" in output_of("list", cwd=project.folder, code=3)["suites"][0]["problem"]["log"]


def test_calibrate_builds_once(project):
    assert output_of("calibrate", "--max-rounds", "8", cwd=project.folder, code=0)["rounds"] == 8
    assert len(project.builds()) == 1


def test_waiting_for_the_gpu_counts_against_no_budget(project, tmp_path):
    (tmp_path / "locks").mkdir()
    with open(tmp_path / "locks/benchgate-gpu-3.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [BIN / "benchgate", "run", "--gpu", "3", "--budget", "4s"]
        process = subprocess.Popen(
            command, cwd=project.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        assert any("Waiting for the GPU" in line for line in process.stderr)
        subprocess.run(["sleep", "4.5"], check=True)
    assert "4 paired rounds" in process.communicate(timeout=60)[0]


def test_bad_usage_exits_with_2_and_says_why(project, tmp_path):
    for args, message in [
        (["run", "nope"], '"nope" is not a commit'),
        (["run", "--suite", "kernel"], 'did you mean "kernels"'),
        (["run", "--threshold", "5"], "not a percentage"),
        (["run", "--format", "jsno"], 'did you mean "json"'),
        (["rnu"], 'did you mean "run"'),
    ]:
        done = benchgate(*args, cwd=project.folder)
        assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
    project.write({"benchgate.toml": project.config('budgt = "1m"')})
    assert (
        'benchgate.toml:5: unknown key "budgt"; did you mean "budget"?'
        in benchgate("run", cwd=project.folder).stderr
    )
    assert "not in a git repository" in benchgate("run", cwd=tmp_path).stderr
