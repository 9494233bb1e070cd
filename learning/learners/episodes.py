"""Keeping each lane's turns until its dialogue ends, for learners that work from returns."""

import numpy as np

from learning.rollout import Transition
from woz_core.compiled import Array


class Episodes:
    """For each turn t, it adds up signal(t) + decay signal(t + 1) + decay² signal(t + 2) + ..."""

    def __init__(self, lanes: int, decay: float) -> None:
        self._decay, self._lengths = decay, np.zeros(lanes, int)
        self._kept: list[Array] = []  # each [lanes, turns, ...]; the first holds the sums

    def add(self, step: Transition, signal: Array, *columns: Array) -> list[Array]:
        """For each turn of the dialogues that have just ended: its sum, and its columns."""
        lengths, given = self._lengths, (np.zeros(len(signal)), *columns)
        if not self._kept:
            self._kept = [np.zeros((len(c), 8, *c.shape[1:]), c.dtype) for c in given]
        elif lengths.max() == self._kept[0].shape[1]:
            self._kept = [np.concatenate([kept, kept], axis=1) for kept in self._kept]
        for kept, column in zip(self._kept, given, strict=True):
            kept[np.arange(len(lengths)), lengths] = column
        age = lengths[:, None] - np.arange(self._kept[0].shape[1])
        self._kept[0] += signal[:, None] * (self._decay ** np.arange(age.shape[1]))[age.clip(0)]
        ended = np.nonzero((age >= 0) & (step.done & step.busy)[:, None])
        self._lengths = (lengths + 1) * ~step.done
        return [kept[ended] for kept in self._kept]
