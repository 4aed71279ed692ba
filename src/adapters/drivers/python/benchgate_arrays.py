"""Finds the arrays that a callable returns or can reach, and takes a bounded copy of each."""

from __future__ import annotations

import functools
import inspect
import math
import random
import re
import sys
from array import array
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from benchgate_commons import digest
from benchgate_wrapping import callers

# Of a larger array, this many elements are kept: those at each end, and a sample of the others.
MOST_ELEMENTS, ELEMENTS_AT_EACH_END = 16384, 2048
# The mean magnitude of each of about this many stretches covers the elements that were left out.
STRETCHES = 1024
ELEMENTS_AT_ONCE = 1 << 22
MOST_PYTHON_NUMBERS = 1 << 22
LEAST_ADDRESS = 1 << 32
LIBRARIES = {"torch": "Tensor", "cupy": "ndarray", "numpy": "ndarray", "jax": "Array"}


class Copy(NamedTuple):
    type: str
    shape: list[int]
    numbers: array[float]
    # Doubles lose the last digits of large whole numbers. These are digests of their places and their values.
    wholes: tuple[str, str] = ("", "")


def library_of(value: Any) -> str | None:
    for name, kind in LIBRARIES.items():
        if isinstance(value, getattr(sys.modules.get(name), kind, ())):
            return name
    return None


@functools.lru_cache(maxsize=8)
def kept_places(count: int) -> list[int]:
    ends = ELEMENTS_AT_EACH_END
    middle = random.Random(0).sample(range(ends, count - ends), MOST_ELEMENTS - 2 * ends)
    return [*range(ends), *sorted(middle), *range(count - ends, count)]


def as_doubles(part: Any) -> Any:
    if library_of(part) == "torch":
        return part.double()
    # CuPy's astype takes no `casting`.
    if not sys.modules["numpy"].can_cast(part.dtype, "float64", "same_kind"):
        raise TypeError(f"{part.dtype} holds no plain numbers")
    return part.astype("float64")


def stretch_means(flat: Any) -> list[float]:
    length = min(ELEMENTS_AT_ONCE, len(flat) // STRETCHES)
    # What is left over lies among the elements at the end.
    end = len(flat) - len(flat) % length
    step = ELEMENTS_AT_ONCE // length * length
    means = [
        abs(as_doubles(flat[start : min(end, start + step)])).reshape(-1, length).mean(1)
        for start in range(0, end, step)
    ]
    return [mean for part in means for mean in part.tolist()]


def copy_array(value: Any) -> Copy:
    kind, shape = str(value.dtype).removeprefix("torch."), list(map(int, value.shape))
    if library_of(value) == "torch":
        flat = value.detach().reshape(-1)
        if flat.is_complex():
            flat = sys.modules["torch"].view_as_real(flat.resolve_conj()).reshape(-1)
    else:
        flat = (value if library_of(value) == "cupy" else sys.modules["numpy"].asarray(value)).ravel()
        if flat.dtype.kind == "c":
            flat = flat.view(flat.real.dtype)
    kept, means = (
        (flat, []) if len(flat) <= MOST_ELEMENTS else (flat[kept_places(len(flat))], stretch_means(flat))
    )
    wholes = digest(kept.tolist()) if kind.endswith("int64") else ""
    return Copy(kind, shape, array("d", as_doubles(kept).tolist() + means), ("", wholes))


def copy_numbers(values: Sequence[Any]) -> Copy:
    """For Python's own numbers. Whole ones must be equal, but 0 may stand for 0.0."""
    kind = "int" if all(isinstance(value, int) for value in values) else "float"
    kept, means = values, []
    if len(values) > MOST_ELEMENTS:
        kept = [values[i] for i in kept_places(len(values))]
        length = len(values) // STRETCHES
        means = [
            sum(map(abs, values[start : start + length])) / length for start in range(0, len(values), length)
        ]
    places = [place for place, value in enumerate(kept) if isinstance(value, int)]
    wholes = digest(places), digest([int(kept[place]) for place in places])
    return Copy(kind, [len(values)], array("d", [*kept, *means]), wholes)


def is_shared(value: Any) -> bool:
    """Whether a write to it reaches a file or another process."""
    if library_of(value) == "cupy" or getattr(value, "is_cuda", False):
        return False
    address = value.data_ptr() if library_of(value) == "torch" else value.ctypes.data
    with open("/proc/self/maps", "rb") as mappings:
        shared = [re.match(rb"(\w+)-(\w+) ...s", line) for line in mappings]
    return any(int(one[1], 16) <= address < int(one[2], 16) for one in shared if one)


def shares_memory(one: Any, other: Any) -> bool:
    library = library_of(one)
    if library != library_of(other) or library in (None, "jax"):
        return False
    if library == "torch":
        return bool(one.untyped_storage().data_ptr() == other.untyped_storage().data_ptr())
    return bool(sys.modules[str(library)].may_share_memory(one, other))


def is_written_by(work: Callable[[], object], value: Any) -> bool:
    """Halves the array for one call, and sees whether that writes to it. Raises if this cannot be done.

    Half of a number is still one that a kernel can use, unlike a constant.
    """
    if library_of(value) == "jax":
        return False
    if is_shared(value):
        raise ValueError("a process that is killed meanwhile would leave it halved")
    # Autograd takes no notice of a change that is made through `data`.
    target = value.data if library_of(value) == "torch" else value
    kept = target.clone() if library_of(value) == "torch" else target.copy()
    is_whole = not re.search("float|complex", str(value.dtype))
    if is_whole and int(kept.max()) >= LEAST_ADDRESS:
        raise ValueError("it may hold addresses")
    size = math.prod(kept.shape)
    if re.search("int(32|64)", str(value.dtype)) and kept.min() >= -1 and size // 2 <= kept.max() < size:
        raise ValueError("it may be a chain of indices, which would then never end")
    half = kept // 2 if is_whole else kept / 2
    can_tell = abs(half) < abs(kept)
    if not can_tell.any():
        raise ValueError("halving leaves it as it is")
    # An array that could not be put back fails here, while it is still whole.
    target[...] = kept
    try:
        target[...] = half
        work()
        return bool(((target != half) & can_tell).any())
    finally:
        target[...] = kept


class Returned:
    """What a callable returned, taken apart."""

    def __init__(self, result: Any) -> None:
        self.arrays: dict[str, Any] = {}
        self.numbers: list[Any] = []
        # The type of something that cannot be compared.
        self.opaque = ""
        self._add("the result", result, 8)

    def _add(self, label: str, value: Any, depth: int) -> None:
        if library_of(value) or isinstance(value, getattr(sys.modules.get("numpy"), "generic", ())):
            self.arrays[label] = value
        elif isinstance(value, (int, float)):
            self.numbers.append(value)
        elif isinstance(value, complex):
            self.numbers += [value.real, value.imag]
        elif not isinstance(value, (list, tuple, dict, array, bytes, bytearray)) or depth == 0:
            self.opaque = self.opaque or ("" if value is None else type(value).__name__)
        elif len(value) + len(self.numbers) > MOST_PYTHON_NUMBERS:
            self.opaque = "very long " + type(value).__name__
        elif isinstance(value, dict):
            for key in sorted(value, key=repr):
                self._add(f"{label}[{key!r}]", value[key], depth - 1)
        elif set(map(type, value)) <= {int, float, bool}:
            self.numbers += value
        else:
            for index, part in enumerate(value):
                self._add(f"{label}[{index}]", part, depth - 1)


def variables_of(function: Any, scripts: set[int]) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            yield name, cell.cell_contents
        except ValueError:
            continue
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    yield from zip(reversed(names), reversed(function.__defaults__ or ()))
    # A library's globals hold its workspaces, which a change may use as it likes.
    if id(function.__globals__) in scripts:
        yield from ((name, function.__globals__.get(name)) for name in function.__code__.co_names)


def members_of(label: str, value: Any, scripts: set[int]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, functools.partial):
        yield from ((f"argument {number}", one) for number, one in enumerate(value.args, 1))
        yield from [*value.keywords.items(), (label, value.func)]
    elif inspect.ismethod(value):
        yield from [("self", value.__self__), (label, value.__func__)]
    elif inspect.isfunction(value):
        yield from variables_of(value, scripts)
    elif isinstance(value, getattr(sys.modules.get("torch.nn"), "Module", ())):
        yield from ((f"{label}.{name}", one) for name, one in value.named_parameters())
    elif isinstance(value, (list, tuple, dict)) and len(value) <= 64:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        yield from ((f"{label}[{key!r}]", one) for key, one in items)
    elif label == "self":
        yield from getattr(value, "__dict__", {}).items()


def reachable_arrays(roots: dict[str, Any]) -> dict[str, Any]:
    """By the names of their variables, the nearest first."""
    scripts = {id(frame.f_globals) for frame in callers()}
    found: dict[str, Any] = {}
    seen: set[int] = set()
    level = list(roots.items())
    for _ in range(5):
        deeper: list[tuple[str, Any]] = []
        for label, value in level:
            if id(value) in seen:
                continue
            seen.add(id(value))
            if library_of(value):
                found.setdefault(label, value)
            else:
                deeper += members_of(label, value, scripts)
        level = deeper
    return found
