"""Sets of numbers from 0 to 62, as the bits of one non-negative integer."""

from woz_core.compiled.jit import kernel


@kernel
def has(bits: int, member: int) -> bool:
    return (bits >> member) & 1 == 1


@kernel
def size(bits: int) -> int:
    count = 0
    while bits:  # LLVM knows this loop, and makes it one instruction
        bits &= bits - 1
        count += 1
    return count


@kernel
def lowest(bits: int) -> int:
    """The smallest member of a set that is not empty."""
    return size(~bits & (bits - 1))
