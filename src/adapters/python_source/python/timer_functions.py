"""Recognises timers: those that benchgate knows, and a project's own."""

from __future__ import annotations

import ast

from syntax_facts import Chain, called_name, chain_of, facts_of, parameters_of, walk_scope

# By top package, since one timer has several import paths.
BUILT_IN = {
    "timeit": {"timeit", "repeat", "Timer"},
    "triton": {"do_bench", "do_bench_cudagraph"},
    "torch": {"Timer"},
    "cupyx": {"benchmark"},
    "flashinfer": {"bench_gpu_time"}
    | {f"bench_gpu_time_with_{way}" for way in ("cuda_event", "cudagraph", "cupti")},
    "tilelang": {"do_bench"},
    "deep_gemm": {"bench", "bench_kineto"},
    "flash_attn": {f"benchmark_{part}" for part in ("forward", "backward", "combined", "fwd_bwd")},
}
# Methods of objects whose class the source does not show, as in kernel.get_profiler().do_bench().
TIMER_METHODS = {"do_bench", "blocked_autorange", "adaptive_autorange"}
CLOCKS = {
    "time",
    "perf_counter",
    "monotonic",
    "process_time",
    "default_timer",
    "elapsed_time",
    "get_elapsed_time",
}


def is_built_in_timer(name: Chain) -> bool:
    return len(name) > 1 and name[-1] in BUILT_IN.get(name[0], ())


def holds_time(node: ast.AST, times: set[str]) -> bool:
    facts = facts_of(node)
    reads_clock = any(called_name(call).removesuffix("_ns") in CLOCKS for call in facts.calls)
    return reads_clock or any(chain[0] in times for chain in facts.chains)


def assignments_in(function: ast.AST) -> list[tuple[str, ast.AST]]:
    """Appending to a list counts too."""
    found: list[tuple[str, ast.AST]] = []
    for node in walk_scope(function):
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                target = target.value if isinstance(target, ast.Subscript) else target
                found += [(name, node.value) for name in chain_of(target)[:1]]
        elif isinstance(node, ast.Call) and called_name(node) == "append":
            found += [(name, value) for name in chain_of(node.func)[:1] for value in node.args]
    return found


def derived_names(assignments: list[tuple[str, ast.AST]]) -> set[str]:
    times: set[str] = set()
    while more := {name for name, value in assignments if name not in times and holds_time(value, times)}:
        times |= more
    return times


def calls_as_given(call: ast.Call, parameters: list[str]) -> bool:
    """A training loop also calls its first parameter and times it, but feeds it batches of its own."""
    names = {chain_of(argument)[:1] for argument in call.args if not isinstance(argument, ast.Starred)}
    return chain_of(call.func) == (parameters[0],) and names <= {(name,) for name in parameters}


def is_own_timer(function: ast.AST) -> bool:
    """It calls its first parameter, reads a clock or CUDA events, and returns one time."""
    if not isinstance(function, ast.FunctionDef):
        return False
    parameters = parameters_of(function)
    if not parameters or not any(calls_as_given(call, parameters) for call in facts_of(function).calls):
        return False
    assignments = assignments_in(function)
    times = derived_names(assignments)
    results = [node.value for node in walk_scope(function) if isinstance(node, ast.Return) and node.value]
    returned = {chain[0] for result in results for chain in facts_of(result).chains}
    formulas = [*results, *(value for name, value in assignments if name in returned)]
    is_rate = any(
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and holds_time(node.right, times)
        for formula in formulas
        for node in ast.walk(formula)
    )
    is_record = any(
        isinstance(result, (ast.Tuple, ast.Dict))
        or (
            isinstance(result, ast.Call)
            and (called_name(result)[:1].isupper() or called_name(result) == "dict")
        )
        for result in results
    )
    return (
        bool(results) and all(holds_time(result, times) for result in results) and not (is_rate or is_record)
    )
