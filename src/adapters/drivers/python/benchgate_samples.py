"""Sums up the samples that one process takes of one row."""

from __future__ import annotations

from typing import Sequence


def robust_mean(samples: Sequence[float]) -> float:
    """Without the highest and the lowest fifth. A median would jump when samples have two speeds."""
    cut = len(samples) // 5
    middle = sorted(samples)[cut : len(samples) - cut]
    return sum(middle) / len(middle)


def relative_error(samples: Sequence[float]) -> float:
    """The standard error of their mean, as a part of it."""
    mean = sum(samples) / len(samples)
    variance = sum((one - mean) ** 2 for one in samples) / (len(samples) - 1)
    return float((variance / len(samples)) ** 0.5 / mean) if mean > 0 else 0
