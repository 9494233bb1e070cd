"""One function for each command. `wozlab` re-exports them."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # how much is done, out of how much
