"""Finds the arguments that a script cannot run without."""

from __future__ import annotations

import ast

from call_graph import Code, Trail
from syntax_facts import called_name, chain_of, facts_of, keyword, text_of, walk_scope


def is_true(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


def option_name(call: ast.Call) -> str:
    names = [text_of(argument) for argument in call.args]
    return next((name for name in names if name.startswith("--")), names[0] if names else "")


def usage(call: ast.Call) -> str:
    name = option_name(call)
    placeholder = name.lstrip("-").replace("-", "_").upper()
    if not name.startswith("-"):
        return placeholder
    return name if text_of(keyword(call, "action")).startswith("store_") else f"{name} {placeholder}"


def declared_options(trail: Trail) -> dict[str, ast.Call]:
    """By the attribute that holds each one's value."""
    calls = (call for facts in trail.facts.values() for call in facts.calls)
    return {
        text_of(keyword(call, "dest")) or option_name(call).lstrip("-").replace("-", "_"): call
        for call in calls
        if called_name(call) == "add_argument" and option_name(call)
    }


def is_required(call: ast.Call) -> bool:
    """For argparse and click."""
    kind, name = called_name(call), option_name(call)
    if not name or kind not in ("add_argument", "option", "argument"):
        return False
    if name.startswith("-"):
        return is_true(keyword(call, "required"))
    count = keyword(call, "nargs")
    if kind == "add_argument":
        return count is None or text_of(count) == "+" or isinstance(getattr(count, "value", None), int)
    return chain_of(call.func)[:1] == ("click",) and not any(
        keyword(call, key) for key in ("default", "required", "nargs")
    )


def missing_values(test: ast.expr) -> list[str]:
    """The attributes whose absence alone makes the condition true."""
    if isinstance(test, ast.BoolOp):
        parts = [missing_values(value) for value in test.values]
        if isinstance(test.op, ast.Or):
            return [name for part in parts for name in part]
        return parts[0] if all(parts) else []
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return list(chain_of(test.operand)[1:])
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Is):
        return list(chain_of(test.left)[1:])
    return []


def refuses(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        name = chain_of(statement.value.func)
        return name[-1:] == ("exit",) or (name[-1:] == ("error",) and "pars" in name[0])
    return isinstance(statement, ast.Raise)


def checked_by_hand(code: Code, options: dict[str, ast.Call]) -> list[str]:
    """As in: if args.op is None: parser.error(...). A check inside another condition may never be made."""
    found = []
    pending = (
        list(getattr(code.node, "body", [])) if isinstance(code.node, (ast.Module, ast.FunctionDef)) else []
    )
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.If):
            continue
        pending += node.body if "__main__" in facts_of(node.test).strings else node.orelse
        for name in missing_values(node.test) if any(map(refuses, node.body)) else []:
            default = keyword(options[name], "default") if name in options else None
            if name in options and (default is None or not getattr(default, "value", True)):
                found.append(usage(options[name]))
    return found


def argv_count(code: Code) -> int:
    """How many arguments it takes from sys.argv without a way to do without them."""
    highest = 0
    for node in walk_scope(code.node):
        if isinstance(node, ast.Subscript) and chain_of(node.value)[-1:] == ("argv",):
            index = getattr(node.slice, "value", None)
            highest = max(highest, index if isinstance(index, int) else 0)
        elif isinstance(node, (ast.If, ast.IfExp)) and any(
            "argv" in name for name in facts_of(node.test).chains
        ):
            if any(called_name(call) == "len" for call in facts_of(node.test).calls):
                if isinstance(node, ast.IfExp) or not any(map(refuses, node.body)):
                    return 0
        elif isinstance(node, ast.ExceptHandler) and node.type and chain_of(node.type) == ("IndexError",):
            return 0
    return highest


def required_arguments(script: str, trail: Trail) -> list[str]:
    options = declared_options(trail)
    found: list[str] = []
    own: list[str] = []
    for code, facts in sorted(
        trail.facts.items(), key=lambda item: (item[0].file, getattr(item[0].node, "lineno", 0))
    ):
        calls = sorted(facts.calls, key=lambda call: call.lineno)
        if any(called_name(call) == "add_subparsers" for call in calls):
            # The other arguments may belong to any one subcommand.
            if any(
                called_name(call) == "add_subparsers" and is_true(keyword(call, "required")) for call in calls
            ):
                return ["COMMAND"]
            continue
        found += [usage(call) for call in calls if is_required(call)]
        if code.file == script and any(called_name(call) == "parse_known_args" for call in calls):
            own += [usage(call) for call in calls if is_required(call)]
        for index, call in enumerate(calls):
            if called_name(call) == "add_mutually_exclusive_group" and is_true(keyword(call, "required")):
                found += [usage(later) for later in calls[index:] if called_name(later) == "add_argument"][:1]
        if options:
            found += checked_by_hand(code, options)
        if code.file == script and "argv" in facts.attributes | {chain[0] for chain in facts.chains}:
            found += [f"ARGUMENT{number + 1}" for number in range(argv_count(code))]
    # A script that parses in stages lets its first arguments decide which others it takes.
    return list(dict.fromkeys(own or found))
