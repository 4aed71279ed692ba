import subprocess

from support.tools import BIN, PROJECT


def test_the_accuracy_table_in_the_docs_is_what_the_benchmark_prints():
    table = subprocess.run([BIN / "accuracy-table"], capture_output=True, text=True, check=True).stdout
    assert table in (PROJECT / "docs/statistics.md").read_text()
