"""The rules of docs/internals/architecture.md that no compiler checks."""

import re
import subprocess
from collections import Counter

from support.tools import PROJECT

SOURCES = [file for folder in ("src", "service") for file in (PROJECT / folder).rglob("*.[ch]pp")]


def files_with(pattern):
    return {file.name for file in SOURCES if re.search(pattern, file.read_text())}


def test_one_place_gives_a_row_its_verdict():
    gives = r"(?:[^=!<>]=|\breturn|\?|\s:)\s*Verdict::\w+"
    # The two headers have their members' defaults, and a stored change has one too.
    assert files_with(gives) == {"decide.cpp", "decide.hpp", "report.hpp", "change.hpp"}
    assert files_with(r"\.(?:gated|unresolved|suspected) =[^=]") == {
        "decide.cpp",
        "draft.cpp",
        "report_json.cpp",
    }


def test_only_the_metric_reads_a_units_text():
    assert files_with(r'[=!]= "ns"') == {"units.cpp"}


def test_no_two_headers_define_a_type_of_one_name():
    """The linker would give both types the same inline functions, without a word."""
    types = Counter()
    for text in (file.read_text() for file in SOURCES if file.suffix == ".hpp"):
        scope = "::".join(re.findall(r"^namespace ([\w:]+) \{", text, re.M))
        types.update(
            f"{scope}::{name}" for name in re.findall(r"^(?:struct|class) (\w+)[^;\n]*\{", text, re.M)
        )
    assert types["benchgate::Report"] == 1
    assert [name for name, count in types.items() if count > 1] == []


def test_every_module_is_described():
    described = (PROJECT / "docs/internals/architecture.md").read_text()
    for module in (PROJECT / "src").glob("*/*/"):
        assert f"| `{module.name}` |" in described.split(f"### `src/{module.parent.name}`")[1].split("###")[0]


def test_the_build_refuses_an_include_that_is_not_listed(tmp_path):
    (tmp_path / "stats").mkdir()
    (tmp_path / "stats/mean.cpp").write_text('#include "core/system/files.hpp"\n')

    def check(uses):
        options = [
            f"-DFOLDER={tmp_path}/stats",
            f"-DUSES={uses}",
            "-P",
            PROJECT / "cmake/CheckIncludes.cmake",
        ]
        return subprocess.run(["cmake", *options], capture_output=True, text=True)

    assert check("util,system").returncode == 0
    assert check("util").returncode != 0 and "includes system" in " ".join(check("util").stderr.split())
