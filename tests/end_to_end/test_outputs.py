"""What the timed callables compute is compared between the sides. The timers read the package's own clock."""

import subprocess

import pytest
from support.python import NEWEST, OLDEST, activate, activate_pytorch, package
from support.tools import PROJECT, benchgate, rows, verdicts

TOP = "import random, timeit\nfrom kernels import clock, work\nimport cases\n"
# Each case makes its inputs, and returns what is to be timed.
LOOP = f"""{TOP}
for name in cases.NAMES:
    function = getattr(cases, name)()
    timeit.timeit(lambda: (work("reverse"), function())[1], number=1000, timer=clock)
"""


@pytest.fixture(autouse=True)
def python(monkeypatch):
    activate(NEWEST, monkeypatch)


@pytest.fixture
def pytorch(monkeypatch):
    activate_pytorch(monkeypatch)


def commit_suite(project, files, run="python3 bench.py", keys='tool = "timers"'):
    suite = f'[[suite]]\nname = "s"\nrun = "PYTHONPATH=src:. {run}"\nmax_rounds = 8\n{keys}'
    project.commit({**package(), "benchgate.toml": suite, **files})


def cases_text(cases, side, imports):
    """A case is its set-up, its previous and its current expression, and what is expected."""
    text = f"import os, random{imports}\nNAMES = {list(cases)}\n"
    for name, case in cases.items():
        text += f"def {name}():\n    {case[0] or 'pass'}\n    return lambda: {case[side]}\n"
    return text


def assert_sides(project, sides, expected):
    """Each side has its own set-up and expression."""
    script = LOOP.replace('lambda: (work("reverse"), function())[1], number=1000', "function, number=1")
    texts = [cases_text({"case": side}, 1, ", numpy") for side in sides]
    commit_suite(project, {"bench.py": script, "cases.py": texts[0]})
    project.write({"cases.py": texts[1]})
    assert [row["outputs"] for row in project.run("--max-rounds", 2)["benchmarks"]] == [expected]


def assert_outputs(project, cases, imports=""):
    script = LOOP.replace('lambda: (work("reverse"), function())[1], number=1000', "function, number=1")
    texts = [cases_text(cases, side, imports) for side in (1, 2)]
    commit_suite(project, {"bench.py": script, "cases.py": texts[0]})
    project.write({"cases.py": texts[1]})
    found = {name.partition("name=")[2]: row for name, row in rows(project.run("--max-rounds", 2)).items()}
    assert {name: row["outputs"] for name, row in found.items()} == {
        name: case[3] for name, case in cases.items()
    }
    return found


@pytest.mark.parametrize("prefix", [NEWEST, OLDEST], ids=["newest", "oldest"])
def test_plain_values(project, monkeypatch, prefix):
    activate(prefix, monkeypatch)
    draw = "x = [random.random() for _ in range(50)]"
    long = "x = [1.0] * 100_000; y = x.copy(); y[54_321] = 1.5"
    found = assert_outputs(
        project,
        {
            "seeded": (draw, "x", "list(x)", "same"),
            "rounded": (draw, "sum(x)", "sum(x) * (1 + 1e-13)", "same"),
            "scaled": (draw, "x", "[1.01 * one for one in x]", "different"),
            "shorter": (draw, "x", "x[1:]", "different"),
            "one_of_many": (long, "x", "y", "different"),
            "whole": ("", "10**12", "10**12 + 1", "different"),
            "huge": ("", "2**62 + 1", "2**62", "different"),
            "beside_a_float": ("", "(1e12, 7)", "(1e12, 8)", "different"),
            "whole_for_a_float": ("", "(0.5, 0.0)", "(0.5, 0)", "same"),
            "nan": ("", "[1.0, 2.0]", "[1.0, float('nan')]", "different"),
            "both_nan": ("", "[1.0, float('nan')]", "[1 + 1e-15, float('nan')]", "same"),
            "dropped": ("", "1.0", "None", "different"),
            "nested": ("", "{'a': (1.0, [2.0])}", "{'a': (1.0, [2.5])}", "different"),
            "nothing": ("", "None", "None", "not_compared"),
            "generator": ("", "(x for x in [1])", "(x for x in [2])", "not_compared"),
            "own_object": ("", "(1, os.environ)", "(1, os.environ)", "not_compared"),
            "unsteady": ("", "list(os.urandom(16))", "list(os.urandom(16))", "not_compared"),
        },
    )
    assert found["scaled"]["outputs_error"] == pytest.approx(0.0065, abs=0.002)
    assert found["nan"]["outputs_note"] == "the result has nan where it had 2"
    assert found["generator"]["outputs_note"].endswith("a generator")
    assert found["unsteady"]["outputs_note"] == "the result differs between two runs of the previous side"


def test_numpys_arrays(project):
    draw = "x = numpy.random.rand(300, 300).astype('float32'); out = numpy.zeros_like(x)"
    masked = "numpy.where(numpy.tri(300, dtype=bool), %s, numpy.float32(-1e9))"
    assert_outputs(
        project,
        {
            "seeded": (draw, "x * 2", "x + x", "same"),
            "scalar": (draw, "x.sum()", "x.sum(0).sum()", "same"),
            "in_place": (draw, "x.sort()", "x[:150].sort()", "different"),
            "complex": (draw, "x * 1j", "x * -1j", "different"),
            "last_bit": ("x = numpy.full(20_000, 2**63, 'uint64')", "x", "x | numpy.uint64(1)", "different"),
            "masked": (draw, masked % "x", masked % "out", "different"),
            "masked_and_rounded": (draw, masked % "x", masked % "x * 3 / 7 * 7 / 3", "same"),
            "peaks": ("x = numpy.zeros(999); x[:2] = 1e6", "x + 1e-9", "x + 3e-9", "same"),
            "texts": ("", "numpy.array(['a'])", "numpy.array(['b'])", "not_compared"),
        },
        ", numpy",
    )


def test_pytorchs_tensors(project, pytorch):
    draw = "x = torch.randn(1000, 1003); out = torch.zeros_like(x)"
    learns = "x = torch.randn(64, 8, requires_grad=True); layer = torch.nn.Linear(8, 8)"
    last_tile = "torch.cat([(x * 2).flatten()[:-3], torch.zeros(3)]).view_as(x)"
    found = assert_outputs(
        project,
        {
            "other_order": (draw, "x.sum(1)", "x.flip(1).double().sum(1).float()", "same"),
            "in_float16": (draw, "x * 3", "(x.half() * 3).float()", "different"),
            "other_type": (draw, "x", "x.half()", "different"),
            "bfloat16": (draw, "x.bfloat16() * 3 / 7", "(x * 3 / 7).bfloat16()", "same"),
            "last_tile": (draw, "x * 2", last_tile, "different"),
            "transposed": (draw, "x.T", "x.T.contiguous()", "same"),
            "half_of_a_buffer": (
                draw,
                "out.copy_(x) is None",
                "out[:500].copy_(x[:500]) is None",
                "different",
            ),
            "accumulates": (draw, "out.add_(x).numel()", "out.add_(x).numel()", "same"),
            "gradient": (learns, "layer(x).sum().backward()", "layer(x).sum(0).sum().backward()", "same"),
            "wrong_gradient": (
                learns,
                "layer(x).sum().backward()",
                "layer(x).mean().backward()",
                "different",
            ),
            "lost_gradient": (
                learns,
                "layer(x).sum().backward()",
                "layer(x.detach()).sum().backward()",
                "different",
            ),
            "sparse": (draw, "x[:2].to_sparse()", "x[:2].to_sparse()", "not_compared"),
        },
        ", torch",
    )
    assert found["other_type"]["outputs_note"] == "the result is float16, and was float32"
    assert found["lost_gradient"]["outputs_note"] == "x.grad is missing"


def test_no_seed_repeats_what_another_drew(project):
    script = f"""{TOP}
drawn = []
for step in range(3):
    drawn.append(random.random())
    are_distinct = lambda: len({{*drawn, random.random()}}) == step + cases.MORE
    timeit.timeit(are_distinct, number=1, timer=clock)
"""
    commit_suite(project, {"bench.py": script, "cases.py": "MORE = 2"})
    project.write({"cases.py": "MORE = -1"})
    assert [row["outputs"] for row in project.run("--max-rounds", 2)["benchmarks"]] == 3 * ["different"]


def test_a_new_benchmark_makes_no_later_one_differ(project):
    case = ("x = random.random()", "x")
    commit_suite(project, {"bench.py": LOOP, "cases.py": cases_text({"a": case, "c": case}, 1, "")})
    project.write({"cases.py": cases_text({"a": case, "b": case, "c": case}, 1, "")})
    found = project.run("--max-rounds", 2)["benchmarks"]
    assert [row.get("outputs") for row in found] == ["same", None, "not_compared"]


def test_a_gradient_is_as_exact_as_the_arrays_that_it_is_summed_from(project, pytorch):
    inputs = "w = torch.ones(8, requires_grad=True); x = torch.ones(8, dtype=torch.%s)"
    call = "((w * x).sum() * %s).backward()"
    cases = {
        "from_bfloat16": (inputs % "bfloat16", call % 1, call % 1.001, "same"),
        "from_float32": (inputs % "float32", call % 1, call % 1.001, "different"),
    }
    assert_outputs(project, cases, ", torch")


def test_a_shared_fixture_is_the_same_whichever_test_comes_first(project):
    text = f"""{TOP}import pytest
@pytest.fixture(scope="module")
def shared():
    return random.random()

@pytest.mark.parametrize("name", ["right", "wrong"])
def test_it(benchmark, shared, name):
    own = random.random()
    assert own != shared
    benchmark(lambda: (own, shared, getattr(cases, name)()()))
"""
    commit_suite(project, {"test_it.py": text, **answers()}, "pytest test_it.py", "")
    project.write(answers(wrong="[1.0, 2.5]"))
    assert [row["outputs"] for row in project.run("--max-rounds", 2)["benchmarks"]] == ["same", "different"]


def answers(right="[1.0, 2.0]", wrong="[1.0, 2.0]"):
    return {"cases.py": cases_text({"right": ("", right), "wrong": ("", wrong), "mute": ("", "None")}, 1, "")}


def sleeping(reverse, microseconds=None):
    """benchgate's own clock must see a gain too, so the work really takes its time."""
    ((name, text),) = package(reverse).items()
    return {name: f"import time\n{text}    time.sleep({(microseconds or reverse) / 1e6})\n"}


def test_a_gain_that_only_the_scripts_timer_sees_is_refused(project):
    commit_suite(project, {"bench.py": LOOP, **answers(), **sleeping(3000)})
    project.write(sleeping(3, microseconds=3000))
    report = project.run("--expect-faster", "--filter", "*right", code=1)
    assert report["expect_faster"] == "gain_refused"
    assert "benchgate's own clock does not see it" in rows(report)["bench/name=right"]["note"]


def test_benchgates_own_clock_does_not_count_its_search_for_a_gpu():
    script = """import benchgate_gpu as gpu
ticks = []
gpu.perf_counter, gpu.has_started_gpu = lambda: len(ticks), lambda: ticks.append("search")
print(gpu.wall_seconds(lambda: ticks.append("work")))
"""
    folder = PROJECT / "src/adapters/drivers/python"
    assert subprocess.check_output(["python3", "-B", "-c", script], cwd=folder) == b"1\n"


def test_a_gain_is_not_refused_because_only_the_first_call_after_a_set_up_has_work_to_do(project):
    script = f"""{TOP}
pending = []
timeit.repeat(lambda: pending and work(pending.pop()), lambda: pending.append("reverse"), clock, number=1)
"""
    commit_suite(project, {"bench.py": script, **answers(), **sleeping(3000)})
    project.write(sleeping(1000))
    assert project.run("--expect-faster", code=0)["expect_faster"] == "met"


def test_a_gain_does_not_make_up_for_a_benchmark_that_is_gone(project):
    commit_suite(project, {"bench.py": LOOP, **answers(), **sleeping(3000)})
    project.write(sleeping(1000) | {"cases.py": answers()["cases.py"].replace(", 'mute']", "]")})
    report = project.run("--expect-faster", code=1)
    assert report["expect_faster"] == "benchmark_lost" and verdicts(report)["bench/name=right"] == "improved"


def test_a_gain_with_other_outputs_is_refused_unless_a_rule_allows_them(project):
    commit_suite(project, {"bench.py": LOOP, **answers(), **sleeping(3000)})
    project.write(sleeping(1000) | answers(wrong="[1.0, 2.1]"))
    report = project.run("--report", "markdown=../report.md", code=0)
    assert verdicts(report) == {
        "bench/name=right": "improved",
        "bench/name=wrong": "inconclusive",
        "bench/name=mute": "improved",
    }
    assert rows(report)["bench/name=wrong"]["reason"] == "outputs_differ"
    shown = (project.folder.parent / "report.md").read_text().partition("<details>")[0]
    assert "outputs differ in 1 benchmark; 2 improvements" in shown
    assert (
        "the result has an error of 0.029, where 1e-09 is allowed" in shown and "it returns nothing" in shown
    )
    assert project.run("--expect-faster", code=1)["expect_faster"] == "outputs_differ"

    rule = '\n[[rule]]\nmatch = "*wrong"\ntolerance = "5%"'
    project.write({"benchgate.toml": (project.folder / "benchgate.toml").read_text() + rule})
    report = project.run("--expect-faster", code=0)
    assert (report["expect_faster"], report["unchecked"]) == ("met", True)
    done = benchgate("run", "--expect-faster", "--filter", "*wrong", cwd=project.folder)
    assert done.returncode == 0 and done.stdout.startswith("benchgate: faster, and checked; 1 improvement")


def test_other_outputs_are_shown_without_a_change_in_time_and_fail_nothing(project):
    commit_suite(project, {"bench.py": LOOP, **answers()})
    project.write(answers(wrong="[3.0]"))
    done = benchgate("run", "--format", "markdown", cwd=project.folder)
    shown = done.stdout.partition("<details>")[0]
    assert done.returncode == 0 and "name=wrong" in shown and "name=right" not in shown


STATEMENT = f"""{TOP}
function = cases.wrong()
timeit.timeit("(work('copy'), function())", number=3, timer=clock, globals=globals())
"""
OWN_TIMER = f"""{TOP}
def bench(function, *arguments):
    started = clock()
    function(*arguments)
    return clock() - started

bench(lambda kernel: (work(kernel), cases.wrong()()), "copy")
"""
PYTEST = f"{TOP}def test_it(benchmark):\n    benchmark(lambda: (work('copy'), cases.wrong()()))\n"
PEDANTIC = f"""{TOP}
def test_it(benchmark):
    benchmark.pedantic(lambda one: (one.pop(), cases.wrong()()), setup=lambda: (([1],), {{}}), rounds=3)
"""
PERF_REPORT = f"""{TOP}import triton.testing as testing

@testing.perf_report(testing.Benchmark(["n"], [1], "p", ["a"], ["a"], "plot", {{}}, ylabel="ms"))
def point(n, p):
    return timeit.timeit(lambda: (work("copy"), cases.wrong()()), number=3, timer=clock)

point.run()
"""
ASV = {
    "asv.conf.json": '{"version": 1}',
    "benchmarks/__init__.py": "",
    "benchmarks/b.py": "import cases\ndef time_it():\n    return cases.wrong()()\n",
}
WAYS = {
    "statement": ({"bench.py": STATEMENT},),
    "own timer": ({"bench.py": OWN_TIMER}, "python3 bench.py", 'tool = "timers"\ntimers = ["bench"]'),
    "pytest-benchmark": ({"test_it.py": PYTEST}, "pytest test_it.py", ""),
    "pedantic": ({"test_it.py": PEDANTIC}, "pytest test_it.py", ""),
    "perf_report": ({"bench.py": PERF_REPORT}, "python3 bench.py", 'tool = "triton"'),
    "asv": (ASV, "asv run", ""),
}


@pytest.mark.parametrize("way", WAYS)
def test_each_python_driver_compares_outputs(project, way):
    files, *rest = WAYS[way]
    commit_suite(project, files | answers(wrong="[random.random(), 2.0]"), *rest)
    for last, expected in (("2.0 + 1e-15", "same"), ("2.5", "different")):
        project.write(answers(wrong=f"[random.random(), {last}]"))
        report = project.run("--max-rounds", 2)
        assert [row["outputs"] for row in report["benchmarks"]] == [expected], report


FILLS = """import numpy
def fill(x, out):
    out[:] = (%s).astype(out.dtype)
    return x.max()
def pack(x):
    return x
def unpack(x):
    return x.sum()
"""
BUFFERS = f"""{TOP}import numpy
def bench(function):
    started = clock()
    function()
    return clock() - started

x = numpy.random.rand(100)
for kind in ("float64", "int64", "addresses"):
    out = numpy.zeros(100, kind.replace("addresses", "int64"))
    x = x * 2**40 if kind == "addresses" else x
    cases.fill(x, out)
    timeit.timeit(lambda: cases.fill(x, out), number=1, timer=clock)
for kind in ("own",):
    out = numpy.zeros(100)
    bench(lambda: cases.fill(x, out))
for kind in ("packed",):
    packed = cases.pack(x)
    timeit.timeit(lambda: cases.unpack(packed), number=1, timer=clock)
"""


def test_a_buffer_that_an_earlier_call_has_filled_is_told_from_an_input(project):
    keys = 'tool = "timers"\ntimers = ["bench"]'
    commit_suite(project, {"bench.py": BUFFERS, "cases.py": FILLS % "1000 * x"}, keys=keys)
    project.write({"cases.py": (FILLS % "0 * x").replace("return x\n", "return x[::-1].copy()\n")})
    found = {row["axes"]["kind"]: row for row in project.run("--max-rounds", 2)["benchmarks"]}
    assert {kind: row["outputs"] for kind, row in found.items()} == {
        "float64": "different",
        "int64": "different",
        "addresses": "not_compared",
        "own": "different",
        "packed": "same",
    }
    assert found["addresses"]["outputs_note"].startswith("out differs between the sides")


def test_a_sort_in_place_that_was_called_before_is_still_compared(project):
    sides = [(f"x = numpy.random.rand(99); {call}", call) for call in ("x.sort()", "x[:50].sort()")]
    assert_sides(project, sides, "different")


def test_a_filled_tensor_is_found_beside_a_gradient(project, pytorch):
    inputs = (
        "x = torch.randn(8, requires_grad=True); out = torch.zeros(8); out.numpy(); y = (x * x).sum(); %s"
    )
    call = "(y.backward(retain_graph=True), %s, 1.0)[2]"
    sides = [{"filled": (inputs % fill, call % fill)} for fill in ("out.copy_(x.data)", "out.sum()")]
    script = LOOP.replace("function())[1], number=1000", "function())[1], number=1")
    commit_suite(project, {"bench.py": script, "cases.py": cases_text(sides[0], 1, ", torch")})
    project.write({"cases.py": cases_text(sides[1], 1, ", torch")})
    (row,) = project.run("--max-rounds", 2)["benchmarks"]
    assert row["outputs"] == "different" and row["outputs_note"].startswith("out has an error")


@pytest.mark.parametrize("product, expected", [("x, w", "same"), ("w, x", "different")])
def test_repacked_weights_are_no_output_of_a_call_that_fills_a_buffer(project, product, expected):
    inputs = "x, w, out = numpy.random.rand(9), numpy.random.rand(9, 9)%s, numpy.zeros(9); "
    calls = [f"numpy.copyto(out, numpy.dot({factors}).round(6))" for factors in ("w, x", product)]
    sides = [(inputs % packing + call, call) for packing, call in zip(("", ".T.copy()"), calls)]
    assert_sides(project, sides, expected)


def test_a_chain_of_indices_is_not_halved(project):
    # Halved, no link would lead to the last element.
    call = "next(n for n in range(9**9) if links.max() == 8)"
    sides = [(f"links = numpy.roll(numpy.arange(9), {step})", call) for step in (1, 2)]
    assert_sides(project, sides, "not_compared")


def test_a_mapped_file_is_not_written_to(project, tmp_path):
    file = tmp_path / "weights"
    file.write_bytes(bytes(range(1, 65)))
    written = file.stat().st_mtime_ns
    sides = [(f"w = numpy.memmap('{file}', 'uint8')[{start}::2]", "len(w)") for start in (0, 1)]
    assert_sides(project, sides, "not_compared")
    assert file.stat().st_mtime_ns == written


@pytest.mark.parametrize("amplitude", [1000, -1000])
def test_the_peaks_of_a_spectrum_are_no_mask(project, amplitude):
    inputs = f"n = numpy.arange(64) * numpy.pi / 32; x = {amplitude} * numpy.cos(5 * n)"
    calls = ("numpy.exp(-1j * numpy.outer(n, range(64))) @ x", "numpy.fft.fft(x)")
    assert_sides(project, [(inputs, call) for call in calls], "same")
