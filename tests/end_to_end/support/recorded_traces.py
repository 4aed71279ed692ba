"""Programs that play back what the tracer recorded on a real GPU."""

from .tools import PROJECT

TRACES = PROJECT / "tests/fixtures/traces"
# Naming a CUPTI makes benchgate trace where it sees no GPU.
WITHOUT_A_GPU = ("BENCHGATE_CUPTI", "/nowhere/libcupti.so")


def replay(recording):
    """A command that prints what the program printed, and leaves the trace that it left."""
    folder = "$BENCHGATE_TRACE_FOLDER"
    leave_trace = f'mkdir "{folder}/process" && cp {TRACES / recording}.json "{folder}/process/trace.json"'
    return f'if [ -n "{folder}" ]; then {leave_trace}; fi; cat {TRACES / recording}.csv'
