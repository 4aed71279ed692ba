"""Measures how far the two sides' outputs lie apart. benchgate applies the tolerance.

Each side's warm-up stores its outputs. Where they are not identical, the previous side makes them again, to
see how far they lie from themselves. The previous side's rounds then pass on what was found.
"""

from __future__ import annotations

import math
import sys
from typing import Callable, NamedTuple, Optional, Sequence, Tuple

from benchgate_arrays import MOST_ELEMENTS
from benchgate_capture import stored_numbers
from benchgate_commons import digest, load, save
from benchgate_link import Fields

# Gives one side's record of a row.
Records = Callable[[str, str], Optional[Fields]]
Pair = Tuple[Optional[Fields], Optional[Fields]]
AGAIN = "again"
WRITTEN = {"changed", "rewritten", "gradient"}
# A mask, such as -10000 or -1e9, is at least this large, and this many times as large as any other element.
LEAST_MASK, MASK_FACTOR = 9000, 100
# An input that is prepared in another way may differ by this much in its last digits.
ROUNDING = 1e-6


class Stored(NamedTuple):
    side: str
    part: Optional[Fields]


def file_of(side: str) -> str:
    return "outputs-" + side


def filed_record(side: str, name: str) -> Fields | None:
    record: Fields | None = load(f"record-{side}-{digest(name)}")
    return record


def file_record(side: str, name: str, record: Fields | None) -> None:
    save(f"record-{side}-{digest(name)}", record)


def both_records(records: Records, name: str) -> Pair:
    return records("previous", name), records("current", name)


def are_unequal(pair: Pair) -> bool:
    previous, current = pair
    return previous is not None and current is not None and previous["digest"] != current["digest"]


def mean_magnitude(numbers: Sequence[float]) -> float:
    """Without the infinities, and without a mask that stands in for them, which would hide all else."""
    sizes = [abs(number) for number in numbers if math.isfinite(number)]
    largest = max(sizes, default=0)
    others = [size for size in sizes if size < 0.99 * largest]
    # A few peaks, as in a spectrum, are what the other elements' rounding must be measured against.
    least_share = 0.1 if max(filter(math.isfinite, numbers), default=0) >= 0.99 * largest else 0.01
    is_repeated = len(sizes) - len(others) > max(2, least_share * len(sizes))
    if is_repeated and largest >= LEAST_MASK and 0 < max(others, default=0) < largest / MASK_FACTOR:
        sizes = others
    return sum(size / len(sizes) for size in sizes)


def gap_between(previous: Stored, other: Stored) -> Fields:
    """An element's error is its difference, as a share of its own magnitude plus the array's mean one."""
    assert previous.part is not None
    if other.part is None:
        return {"mismatch": "is missing"}
    kinds = {previous.part["type"], other.part["type"]}
    if len(kinds) > 1 and kinds != {"int", "float"}:
        return {"mismatch": f"is {other.part['type']}, and was {previous.part['type']}"}
    if previous.part["shape"] != other.part["shape"]:
        return {"mismatch": f"has the shape {other.part['shape']}, and had {previous.part['shape']}"}
    old, new = (stored_numbers(file_of(one.side), one.part or {}) for one in (previous, other))
    if len(old) != len(new):
        raise ValueError("the stored outputs were cut short")
    if previous.part["digest"] == other.part["digest"]:
        return {"error": 0}
    scale = mean_magnitude(old[:MOST_ELEMENTS])
    error = 0.0
    for was, now in zip(old, new):
        if was == now or (math.isnan(was) and math.isnan(now)):
            continue
        if not math.isfinite(was) or not math.isfinite(now):
            return {"mismatch": f"has {now:.6g} where it had {was:.6g}"}
        error = max(error, abs(now - was) / ((abs(was) + scale) or abs(now)))
    error = min(error, 1e300)
    (places, values), (other_places, other_values) = previous.part["wholes"], other.part["wholes"]
    if places == other_places and values != other_values:
        return {"error": max(error, sys.float_info.epsilon), "type": "int"}
    return {"error": error}


def doubted_labels(pair: Pair) -> list[str]:
    """The arrays that neither side's call changed, and that yet differ between the sides."""
    old, new = ((record or {}).get("parts", {}) for record in pair)

    def differs(label: str) -> bool:
        try:
            gap = gap_between(Stored("previous", old[label]), Stored("current", new[label]))
        except (OSError, ValueError):
            return True
        return "type" in gap or bool(gap.get("error", 1) > ROUNDING)

    untouched = [
        label for label in old if label in new and old[label]["role"] == new[label]["role"] == "untouched"
    ]
    return [label for label in untouched if old[label]["digest"] != new[label]["digest"] and differs(label)]


def roles_of(previous: Fields, current: Fields, again: Fields | None) -> dict[str, str]:
    """Of the previous side's parts that the current side has too, or ought to have."""
    new, repeated = current["parts"], again["parts"] if again else {}
    roles = {}
    for label, part in previous["parts"].items():
        if part["role"] == "returned" or label.removesuffix(".grad") in new or label in new:
            is_changed = new.get(label, {}).get("role") == "changed" and part["role"] == "untouched"
            is_rewritten = repeated.get(label, {}).get("role") == "rewritten"
            roles[label] = "changed" if is_changed else "rewritten" if is_rewritten else part["role"]
    for label in doubted_labels((previous, current)):
        part = repeated.get(label, {})
        if part.get("role") in ("read", "rewritten"):
            roles[label] = part["role"]
        # One that is another in each process, such as a table of addresses, is no result.
        elif part.get("digest") == previous["parts"][label]["digest"]:
            roles[label] = "doubted"
    return roles


def compared_labels(roles: dict[str, str]) -> list[str]:
    """If a callable returns no array, its buffer is all that there is to see, even an untouched one."""
    found = set(roles.values())
    # A sort in place leaves a sorted array as it is, and so seems only to read it.
    left_out = {"read"} if found & WRITTEN else set()
    if "returned" in found:
        left_out = {"read", "untouched", "doubted"}
    return [label for label, role in roles.items() if role not in left_out]


def obstacle_to(previous: Fields, roles: dict[str, str]) -> str:
    """Why equal arrays would not show that the outputs are the same."""
    for label, role in roles.items():
        if role == "doubted":
            return f"{label} differs between the sides, and may be an output that an earlier call had filled"
    found = set(roles.values())
    if found & WRITTEN or ("returned" in found and not previous["opaque"]):
        return ""
    if previous["opaque"]:
        return f"it returns what cannot be compared: a {previous['opaque']}"
    return "it returns nothing, and changes no array that benchgate can reach"


def type_to_judge_by(previous: Fields, label: str) -> str:
    """A gradient is summed from the other arrays, so it is no more exact than the coarsest of them."""
    part = previous["parts"][label]
    types = {other["type"] for other in previous["parts"].values()}
    is_wide_gradient = part["role"] == "gradient" and part["type"] in ("float32", "float64")
    coarser = [kind for kind in ("bfloat16", "float16") if kind in types and is_wide_gradient]
    return str((coarser + [part["type"]])[0])


def compare(previous: Fields, current: Fields, again: Fields | None) -> Fields:
    """Without `again`, the two are identical."""
    for record in (previous, current, again):
        if record and record["obstacle"]:
            return {"obstacle": record["obstacle"]}
    if again and previous.get("calls_before") != current.get("calls_before"):
        return {"obstacle": "the sides make other timer calls before it, so its random inputs may differ"}
    roles = roles_of(previous, current, again)
    gaps = []
    for label in compared_labels(roles) if again else ():
        own = Stored("previous", previous["parts"][label])
        gap = gap_between(own, Stored("current", current["parts"].get(label)))
        if gap.get("error") == 0:
            continue
        repeated = gap_between(own, Stored(AGAIN, (again or {})["parts"].get(label)))
        kind = type_to_judge_by(previous, label)
        gaps.append({"what": label, "type": kind, "own_error": repeated.get("error", 1e300), **gap})
    return {"obstacle": obstacle_to(previous, roles), "gaps": gaps}


def guarded_compare(pair: Pair, again: Fields | None) -> Fields:
    previous, current = pair
    if previous is None or current is None:
        return {"obstacle": "its timed callable was not seen on both sides"}
    try:
        return compare(previous, current, again)
    except (OSError, LookupError, TypeError, ValueError):
        return {"obstacle": "the stored outputs could not be read"}


def compare_and_file(records: Records, name: str, again: Fields | None) -> None:
    if again is not None:
        save("finding-" + digest(name), guarded_compare(both_records(records, name), again))


def finding_for(records: Records, name: str) -> Fields:
    pair = both_records(records, name)
    if not are_unequal(pair):
        return guarded_compare(pair, None)
    return load("finding-" + digest(name)) or {"obstacle": "the previous side could not make them again"}
