from .polynomial import polynomial
from .scale import scale

__all__ = ["polynomial", "scale"]
