"""Action values at grid points in the summary space. A belief takes those of its nearest."""

import numpy as np

from learning.policy import best_allowed
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Observation

REACH = 0.15  # the distance within which a point stands for a belief


def squared_distances(features: Array, points: Array) -> Array:
    distances: Array = features @ (-2 * points.T)
    distances += (points**2).sum(axis=1)
    distances += (features**2).sum(axis=1, keepdims=True)
    return distances


def neighbours(features: Array, points: Array, k: int) -> tuple[Array, Array]:
    """The k nearest points of each row, and their weights, which add up to 1."""
    distances, rows = squared_distances(features, points), np.arange(len(features))
    nearest, squares = np.empty((len(rows), k), int), np.empty((len(rows), k))
    for n in range(k):  # for so few, faster than a partition
        nearest[:, n] = found = distances.argmin(axis=1)
        squares[:, n], distances[rows, found] = distances[rows, found], np.inf
    weights = np.exp((squares[:, :1] - squares) / REACH**2)
    return nearest, weights / weights.sum(axis=1, keepdims=True)


class PointsQ:
    def __init__(self, points: Array, q: Array, k: int) -> None:
        self.points, self.q, self.k = points, q, k

    def values(self, features: Array) -> Array:
        nearest, weights = neighbours(features, self.points, self.k)
        values: Array = np.einsum("lk,lka->la", weights, self.q[nearest])
        return values

    def act(self, seen: Observation) -> Array:
        return best_allowed(self.values(seen.features), seen.mask)

    def arrays(self) -> dict[str, Array]:
        return {"points": self.points, "values": self.q, "k": np.array(self.k)}
