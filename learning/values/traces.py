"""Replacing eligibility traces for a `LinearQ`, one for each lane.

A lane's trace is zero but for the kinds of action that its dialogue has taken, which are few. The
compiled loops visit only those rows, and take a quarter of the time of numpy's dense ones.
"""

import numpy as np

from woz_core.compiled import Array, entry
from woz_core.compiled.bits import has, lowest


@entry
def _replace(
    rows: Array, used: Array, kinds: Array, gradient: Array, load: Array, scale: float
) -> None:
    growth = np.float32(1 / scale)
    for lane in range(len(kinds)):
        kind, own = kinds[lane], gradient[lane]
        row, total = rows[lane, kind], load[kind]
        kept = np.float32(has(used[lane], kind))
        for n in range(len(own)):
            row[n] = max(row[n] * kept, own[n] * growth)
        for n in range(len(own)):
            total[n] += own[n]
        used[lane] |= 1 << kind


@entry
def _add_up(rows: Array, used: Array, factors: Array, sums: Array) -> None:
    for lane in range(len(used)):
        kinds, factor = used[lane], factors[lane]
        while kinds:
            row, total = rows[lane, lowest(kinds)], sums[lowest(kinds)]
            for n in range(len(row)):
                total[n] += factor * row[n]
            kinds &= kinds - 1


class Traces:
    """z is `_scale * _rows`, so that decay need not touch every trace on every step."""

    def __init__(self, lanes: int, shape: tuple[int, ...]) -> None:
        self._rows, self._scale = np.zeros((lanes, *shape), np.float32), 1.0
        self._used = np.zeros(lanes, np.int64)  # for each lane, the set of its rows that are not 0
        self.load = np.zeros(shape, np.float32)  # a bound on each weight's traces over all lanes

    def decay(self, factor: float) -> None:
        self._scale *= factor
        self.load *= factor
        if self._scale < 1e-12:
            self._rows *= self._scale
            self._scale = 1.0

    def replace(self, kinds: Array, gradient: Array) -> None:
        """z = max(z, ∇Q), where each lane's gradient is that of the weights of its kind."""
        _replace(self._rows, self._used, kinds, gradient, self.load, self._scale)

    def weighted_sum(self, factors: Array) -> Array:
        """The sum over the lanes of each one's factor times its trace."""
        sums = np.zeros_like(self.load)
        _add_up(self._rows, self._used, (self._scale * factors).astype(np.float32), sums)
        return sums

    def clear(self, lanes: Array) -> None:
        self._used[lanes] = 0
