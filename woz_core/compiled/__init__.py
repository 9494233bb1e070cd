"""What the fast path is written with: cached numba functions and named records."""

from woz_core.compiled.jit import entry, kernel
from woz_core.compiled.records import Array, Float, Int, Mask, Record, Records, Seed, shaped

__all__ = [
    "Array",
    "Float",
    "Int",
    "Mask",
    "Record",
    "Records",
    "Seed",
    "entry",
    "kernel",
    "shaped",
]
