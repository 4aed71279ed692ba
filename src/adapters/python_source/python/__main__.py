"""Answers one question about a project's Python sources: reads a JSON request, and prints a JSON reply."""

import gc
import json
import sys
import warnings


def main() -> None:
    if sys.hexversion < 0x03090000:
        sys.exit("benchgate needs Python 3.9 or later")
    from script_search import find_scripts
    from suite_selection import select_suites

    # The parser warns of the project's style, such as an unknown escape in a string.
    warnings.simplefilter("ignore")
    # Syntax trees are kept to the end, and searching them for cycles would take most of the time.
    gc.disable()
    question, request = sys.argv[1:]
    with open(request, encoding="utf-8") as file:
        answer = {"scripts": find_scripts, "imports": select_suites}[question]
        json.dump(answer(json.load(file)), sys.stdout)


main()
