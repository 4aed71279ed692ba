"""Keeps what one call of a timed callable returned, changed in place, or left as gradients."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
from array import array
from typing import Any, Callable, Collection, Iterator

from benchgate_arrays import (
    Copy,
    Returned,
    copy_array,
    copy_numbers,
    is_written_by,
    library_of,
    reachable_arrays,
    shares_memory,
)
from benchgate_commons import FOLDER, digest
from benchgate_gpu import wait_for_gpu
from benchgate_link import Fields

MOST_ARRAYS = 16
MOST_FILE_BYTES = 256 << 20


def copies_of(arrays: dict[str, Any]) -> dict[str, Copy]:
    """Without those that hold no plain numbers."""
    copies = {}
    for label, value in list(arrays.items())[:MOST_ARRAYS]:
        with contextlib.suppress(Exception):
            copies[label] = copy_array(value)
    return copies


def digest_of(copy: Copy) -> str:
    return digest(copy.type, copy.shape, copy.wholes, hashlib.sha256(copy.numbers).digest())


def label_of(prefix: str, name: str) -> str:
    return prefix + name[:100]


@contextlib.contextmanager
def fresh_gradients(arrays: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Gradients add up over calls. Gives the tensors that can get one."""
    tensors = {label: one for label, one in arrays.items() if library_of(one) == "torch"}
    leaves = {label: one for label, one in tensors.items() if one.is_leaf and one.requires_grad}
    earlier = [leaf.grad for leaf in leaves.values()]
    for leaf in leaves.values():
        leaf.grad = None
    try:
        yield leaves
    finally:
        for leaf, gradient in zip(leaves.values(), earlier):
            leaf.grad = gradient if gradient is not None else leaf.grad


class Capture:
    """One row's outputs. Each part has a role: returned, gradient, changed or untouched.

    An untouched array is an input, or an output that an earlier call has filled. Further calls find that out
    for those that are `doubted`, and then their role is "read" or "rewritten".
    """

    def __init__(self, doubted: Collection[str] = ()) -> None:
        self._doubted = doubted
        self.parts: dict[str, tuple[str, Copy]] = {}
        self.obstacle = ""
        self.opaque = ""
        self.calls = 0

    def call(self, work: Callable[[], object], roots: dict[str, Any] | None = None) -> Any:
        """Returns or raises what `work` does."""
        self.calls += 1
        prefix = "" if self.calls == 1 else f"in timer call {self.calls}, "
        arrays: dict[str, Any] = {}
        with contextlib.suppress(Exception):
            arrays = reachable_arrays({"": work, **(roots or {})})
        before = copies_of(arrays)
        with fresh_gradients(arrays) as leaves:
            result = work()
            wait_for_gpu()
            gradients = {
                label + ".grad": leaf.grad for label, leaf in leaves.items() if leaf.grad is not None
            }
            self._add(prefix, "returned", self._returned(result))
            self._add(prefix, "gradient", copies_of(gradients))
        for label, copy in copies_of(arrays).items():
            is_changed = label not in before or digest_of(copy) != digest_of(before[label])
            self._add(prefix, "changed" if is_changed else "untouched", {label: copy})
        self._settle_doubts(prefix, work, arrays)
        return result

    def _settle_doubts(self, prefix: str, work: Callable[[], object], arrays: dict[str, Any]) -> None:
        def whole_work() -> None:
            wait_for_gpu()
            with fresh_gradients(arrays):
                work()
            wait_for_gpu()

        def note_outputs(halved: str) -> None:
            """Another array that follows the halved one is an output too."""
            whole_work()
            for name, copy in copies_of(arrays).items():
                role, earlier = self.parts.get(label_of(prefix, name), ("", copy))
                if name != halved and role == "untouched" and digest_of(copy) != digest_of(earlier):
                    is_view = shares_memory(arrays[name], arrays[halved])
                    self.parts[label_of(prefix, name)] = role if is_view else "rewritten", earlier

        for name, value in arrays.items():
            label = label_of(prefix, name)
            if label in self._doubted and label in self.parts:
                with contextlib.suppress(Exception):
                    is_written = is_written_by(functools.partial(note_outputs, name), value)
                    self.parts[label] = "rewritten" if is_written else "read", self.parts[label][1]
                    # The outputs may now hold what it made of the halved array.
                    whole_work()

    def _returned(self, result: Any) -> dict[str, Copy]:
        try:
            returned = Returned(result)
            copies = copies_of(returned.arrays)
            if len(copies) < len(returned.arrays):
                self.opaque = "sparse, non-numeric or very long sequence of arrays"
            if returned.numbers:
                copies["the returned numbers" if copies else "the result"] = copy_numbers(returned.numbers)
            self.opaque = self.opaque or returned.opaque
            return copies
        except Exception:
            self.opaque = type(result).__name__
            return {}

    def _add(self, prefix: str, role: str, copies: dict[str, Copy]) -> None:
        self.parts.update({label_of(prefix, name): (role, copy) for name, copy in copies.items()})

    def watched(self, function: Any) -> Any:
        """For a harness that makes the calls. The first is kept."""

        @functools.wraps(function)
        def watching(*args: Any, **kwargs: Any) -> Any:
            work = functools.partial(function, *args, **kwargs)
            return work() if self.calls else self.call(work)

        return watching

    def store(self, file_name: str) -> Fields:
        """The numbers are appended to a file as plain doubles. The record says where they are."""
        parts: dict[str, Fields] = {
            label: {
                "role": role,
                "type": copy.type,
                "shape": copy.shape,
                "wholes": copy.wholes,
                "digest": digest_of(copy),
            }
            for label, (role, copy) in self.parts.items()
        }
        record: Fields = {
            "digest": digest(self.obstacle, self.opaque, parts),
            "obstacle": self.obstacle,
            "opaque": self.opaque,
            "parts": {},
        }
        with open(os.path.join(FOLDER, file_name), "ab") as file:
            if file.tell() + sum(8 * len(copy.numbers) for _, copy in self.parts.values()) > MOST_FILE_BYTES:
                return {**record, "obstacle": "the suite's outputs passed their limit of 256 MiB"}
            for label, (_, copy) in self.parts.items():
                record["parts"][label] = {**parts[label], "start": file.tell(), "count": len(copy.numbers)}
                file.write(copy.numbers.tobytes())
        return record


def stored_numbers(file_name: str, part: Fields) -> array[float]:
    with open(os.path.join(FOLDER, file_name), "rb") as file:
        file.seek(part["start"])
        return array("d", file.read(8 * min(part["count"], 1 << 20)))
