"""What a script does to the installed packages, and what it expects of them."""

from __future__ import annotations

import ast
import re

from call_graph import Trail
from module_finder import ModuleFinder
from script_arguments import declared_options, option_name
from syntax_facts import Facts, called_name, chain_of, facts_of, keyword, text_of, walk_scope
from timer_functions import assignments_in

STARTS_PROCESS = {"run", "call", "check_call", "check_output", "Popen", "system", "main"}
INSTALL_COMMAND = re.compile(r"\b(pip3?|conda|mamba|uv|setup\.py)\b.* (install|develop|sync)\b")
READS_METADATA = {"version", "metadata", "distribution", "get_distribution"}


def installs(facts: Facts) -> bool:
    starts = [call for call in facts.calls if called_name(call) in STARTS_PROCESS and call.args]
    if any(INSTALL_COMMAND.search(" ".join(map(text_of, ast.walk(call.args[0])))) for call in starts):
        return True
    # The command may have been put together earlier.
    return bool(starts) and {"pip", "install"} <= facts.strings


def installs_packages(trail: Trail) -> bool:
    return any(map(installs, trail.facts.values()))


def install_option(trail: Trail) -> str:
    """An option that takes a text, and without whose text the code that installs is skipped."""
    installers = {getattr(code.node, "name", "") for code, facts in trail.facts.items() if installs(facts)}
    options = declared_options(trail)
    for code in trail.facts if installers else ():
        for node in walk_scope(code.node):
            if not isinstance(node, ast.If):
                continue
            inside = [facts_of(statement) for statement in node.body]
            if not any(
                installs(facts) or installers & set(map(called_name, facts.calls)) for facts in inside
            ):
                continue
            copies = [value for name, value in assignments_in(code.node) if (name,) == chain_of(node.test)]
            for chain in map(chain_of, [node.test, *copies]):
                option = options.get(chain[-1]) if len(chain) == 2 else None
                if option and not any(keyword(option, key) for key in ("action", "nargs", "choices")):
                    if option_name(option).startswith("-"):
                        return option_name(option)
    return ""


def needed_distributions(finder: ModuleFinder, trail: Trail) -> list[str]:
    """Those whose metadata it reads outside a `try`. A module's top level runs when it is imported."""
    names = set()
    files = {code.file for code in trail.facts}
    packages = {f"{file.rpartition('/')[0]}/__init__.py" for file in files}
    for file in files | (packages & finder.tree.files.keys()):
        syntax = finder.tree.syntax(file)
        if syntax is None:
            continue
        facts = facts_of(syntax)
        if not any(
            {"metadata", "importlib_metadata", "pkg_resources"} & set(found.chain) for found in facts.imports
        ):
            if "metadata" not in facts.attributes:
                continue
        tried = {
            call for node in ast.walk(syntax) if isinstance(node, ast.Try) for call in facts_of(node).calls
        }
        for call in facts.calls:
            if call.args and called_name(call) in READS_METADATA and call not in tried:
                names.add(text_of(call.args[0]))
    return sorted(names - {""})
