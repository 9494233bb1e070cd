"""An action-value table, with one row for each state."""

import numpy as np

from learning.policy import best_allowed
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Observation, Table

PATIENCE = 0.7  # the nth step has size n ** -PATIENCE, so that an earlier policy's returns fade


class Estimates:
    """Values, with how often each was visited. A cell is `state * actions + action`."""

    def __init__(self, states: int, actions: int) -> None:
        self.q, self.visits = np.zeros((2, states, actions))

    def move(self, cells: Array, errors: Array, shares: Array, power: float = PATIENCE) -> None:
        """Move each cell by its share of each error, and never past the errors' mean."""
        own, place = np.unique(cells, return_inverse=True)
        load, q, visits = np.bincount(place, shares), self.q.ravel(), self.visits.ravel()
        visits[own] += load
        divisor = np.maximum(np.maximum(load, visits[own] ** power), 1)
        q[own] += np.bincount(place, shares * errors) / divisor

    def cautious(self) -> Array:
        """The values to act on: less about two standard errors, so that no lucky visit wins.

        An action that was never tried in a state comes last, the more popular first.
        """
        tried, total = self.visits > 0, max(self.visits.sum(), 1e-9)
        mean = (self.q * self.visits).sum() / total
        spread = np.sqrt(((self.q - mean) ** 2 * self.visits).sum() / total)
        sure = self.q - 2 * spread / np.sqrt(self.visits.clip(1))
        untried = sure.min(initial=0) - 2 + self.visits.sum(axis=0) / total
        return np.asarray(np.where(tried, sure, untried))


class TableQ:
    def __init__(self, table: Table, q: Array) -> None:
        self._table, self._q = table, q

    def values(self, features: Array) -> Array:
        values: Array = self._q[self._table.states(features)]
        return values

    def act(self, seen: Observation) -> Array:
        return best_allowed(self.values(seen.features), seen.mask)

    def arrays(self) -> dict[str, Array]:
        return {"values": self._q}
