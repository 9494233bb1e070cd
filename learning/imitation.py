"""`wizard`, the supervised baseline: it does what the corpus's system side did, as often.

    P(a | s) ∝ exp(Q(s, a) + lean [a is what `handcrafted` would do])

Q is the linear function that SARSA learns, here fitted by maximum likelihood. Its weights are drawn
towards zero, so that where the corpus says little, the handcrafted rules decide.
"""

from typing import NamedTuple

import numpy as np

from learning.demonstrations import NO_ACTION, Demonstrations
from learning.handcrafted import Handcrafted
from learning.policy import best_allowed, drawn
from learning.values.linear import LinearQ
from simulator.folds import by_subject
from woz_core.compiled import Array
from woz_core.state.index import Index
from woz_core.state.summaries.shape import Layout, Observation

NAME = "wizard"
PRIOR_LEAN = 4.0


class Manner(NamedTuple):
    q: LinearQ
    lean: float

    def scores(self, features: Array, advice: Array) -> Array:
        scores = self.q.values(features)
        scores[np.arange(len(scores)), advice] += self.lean
        return scores

    def arrays(self) -> dict[str, Array]:
        return self.q.arrays() | {"lean": np.array(self.lean)}


class Imitation:
    def __init__(self, manner: Manner, index: Index, rng: np.random.Generator) -> None:
        self._manner, self._rules, self._rng = manner, Handcrafted(index), rng

    def act(self, seen: Observation) -> Array:
        scores = self._manner.scores(seen.features, self._rules.act(seen))
        return drawn(scores, seen.mask, self._rng)


def imitate(shown: Demonstrations, layout: Layout) -> Manner:
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    q, shown = LinearQ(layout), shown.part(shown.action != NO_ACTION)
    rows = np.arange(len(shown.action))

    def loss(parameters: Array) -> tuple[float, Array]:
        """The parameters are the weights, and then how far the lean is from its prior."""
        q.weights.flat[:] = parameters[:-1]
        scores = Manner(q, PRIOR_LEAN + parameters[-1]).scores(shown.features, shown.advice)
        log_chances = log_softmax(np.where(shown.mask, scores.astype(float), -np.inf), axis=1)
        surplus = np.exp(log_chances)
        surplus[rows, shown.action] -= 1
        gradient = np.append(
            q.pull_back(shown.features, surplus), surplus[rows, shown.advice].sum()
        )
        total = parameters @ parameters / 2 - log_chances[rows, shown.action].sum()
        return float(total), gradient + parameters

    best = minimize(loss, np.zeros(q.weights.size + 1), jac=True, method="L-BFGS-B", tol=1e-5).x
    q.weights.flat[:] = best[:-1]
    return Manner(q, PRIOR_LEAN + float(best[-1]))


def agrees(manner: Manner, shown: Demonstrations) -> Array:
    """For each decision, whether the likeliest action is the one taken."""
    same: Array = (
        best_allowed(manner.scores(shown.features, shown.advice), shown.mask) == shown.action
    )
    return same


def held_out_agreement(shown: Demonstrations, layout: Layout) -> float | None:
    folds = by_subject([*shown.subjects])
    parts = [agrees(imitate(shown.part(a), layout), shown.part(b)) for a, b in folds]
    return float(np.concatenate(parts).mean()) if parts else None
