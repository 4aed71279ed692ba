"""Each side loads its own files, whatever points to the user's checkout."""

import shutil
import subprocess
import sys

import pytest
from support.tools import benchgate, need, verdicts

BENCH = 'import kernels.speed\nprint(f"copy,{kernels.speed.TIME},ns")\n'
# As scikit-build-core's does, it goes before PYTHONPATH.
FINDER = """import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        files = {{"kernels": "__init__.py", "kernels.speed": "speed.py"}}
        if name in files:
            return importlib.util.spec_from_file_location(name, "{folder}/src/kernels/" + files[name])
sys.meta_path.insert(0, Finder())
"""


def slowed(project, run="python3 bench.py", extra=""):
    suite = f'[[suite]]\nname = "k"\ntool = "csv"\nrun = "{run} > {{out}}"\nmax_rounds = 8\n{extra}\n'
    files = {"bench.py": BENCH, "src/kernels/__init__.py": "", "src/kernels/speed.py": "TIME = 100"}
    project.commit(
        {"benchgate.toml": suite, ".gitignore": ".venv\nout\n__pycache__\n*.egg-info\nbuild\n", **files}
    )
    project.write({"src/kernels/speed.py": "TIME = 1000"})


@pytest.fixture
def site(project, monkeypatch):
    """The packages of an active environment, which lies in the checkout."""
    environment = project.folder / ".venv"
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", environment], check=True
    )
    monkeypatch.setenv("PATH", str(environment / "bin"), prepend=":")
    return next(environment.glob("lib/*/site-packages"))


def pip_install(project, *options):
    has_tools = subprocess.run(["python3", "-c", "import setuptools, pip, wheel"]).returncode == 0
    need(has_tools, "no pip, setuptools or wheel")
    project.write({"pyproject.toml": '[project]\nname = "kernels"\nversion = "1"\n'})
    command = [
        "python3",
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-build-isolation",
        "--disable-pip-version-check",
    ]
    subprocess.run([*command, *options, project.folder], check=True, capture_output=True)


def test_a_search_path_is_moved_to_each_side_even_through_a_link(project, tmp_path, monkeypatch):
    slowed(project)
    (tmp_path / "link").symlink_to(project.folder)
    monkeypatch.setenv("PYTHONPATH", f"/nowhere:{tmp_path}/link/src")
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}
    assert f"PYTHONPATH has {project.folder}/src; each side" in benchgate("doctor", cwd=project.folder).stdout


def test_so_is_any_variable_that_names_tracked_files(project, monkeypatch):
    slowed(project, "sed 's/TIME = /copy,/; s/$/,ns/' $KERNELS/speed.py")
    monkeypatch.setenv("KERNELS", f"{project.folder}/src/kernels")
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}


def test_a_built_folder_must_be_made_by_each_side(project, monkeypatch):
    slowed(project)
    shutil.copytree(project.folder / "src", project.folder / "out")
    monkeypatch.setenv("PYTHONPATH", f"{project.folder}/out")
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and f"PYTHONPATH has {project.folder}/out, which git ignores" in done.stderr
    project.git("checkout", ".")
    slowed(project, extra='build = "cp -rT src out"')
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}


@pytest.mark.parametrize("run", ["python3 bench.py", "PYTHONPATH=. python3 bench.py"])
def test_an_editable_install_loads_each_sides_files(project, site, run):
    slowed(project, run)
    pip_install(project, "--editable")
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}
    assert "editable install of " + str(project.folder) in benchgate("doctor", cwd=project.folder).stdout


def test_so_does_one_with_a_finder_of_its_own(project, site):
    slowed(project)
    (site / "finder.py").write_text(FINDER.format(folder=project.folder))
    (site / "finder.pth").write_text("import finder\n")
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}


def test_an_installed_copy_is_refused_by_its_path(project, site):
    slowed(project)
    pip_install(project)
    assert f"is a copy of {project.folder}" in project.run(code=3)["problems"][0]["log"]
    assert "Python has a copy of" in benchgate("doctor", cwd=project.folder).stdout


@pytest.mark.parametrize(
    "run, files",
    [
        ("python3 -I bench.py", {}),
        ("python3 {folder}/bench.py", {}),
        ("julia --project=bench b.jl", {"bench/Manifest.toml": '[[deps.Kernels]]\npath = "{folder}"\n'}),
    ],
)
def test_what_cannot_be_redirected_is_refused_by_run_and_doctor(project, site, run, files):
    slowed(project, run.format(folder=project.folder))
    project.write({name: text.format(folder=project.folder) for name, text in files.items()})
    (site / "kernels.pth").write_text(f"{project.folder}/src\n")
    done = benchgate("run", cwd=project.folder)
    assert done.returncode == 2 and f"leads to {project.folder}" in done.stderr
    done = benchgate("doctor", cwd=project.folder)
    assert done.returncode == 1 and f"leads to {project.folder}" in done.stdout


@pytest.mark.parametrize("making", [("worktree", "add"), ("clone", ".")])
def test_an_install_from_another_checkout_is_redirected_too(project, site, tmp_path, making):
    slowed(project)
    pip_install(project, "-e")
    project.commit({"src/kernels/speed.py": "TIME = 100"})
    project.git(*making, tmp_path / "other")
    project.folder = tmp_path / "other"
    project.write({"src/kernels/speed.py": "TIME = 1000"})
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}
    assert "editable install" in benchgate("doctor", cwd=project.folder).stdout


def test_so_is_a_search_path_into_another_worktree(project, tmp_path, monkeypatch):
    slowed(project)
    project.git("worktree", "add", tmp_path / "other")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}/other/src")
    assert verdicts(project.run(code=1)) == {"copy": "regressed"}
