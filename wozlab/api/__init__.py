"""One function for each command. `wozlab` re-exports them."""

from collections.abc import Callable, Sequence

Progress = Callable[[int, int], None]  # how much is done, out of how much
Names = str | Sequence[str]


def listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
