"""Being pessimistic where the corpus is silent, after MOReL and SPIBB.

A learner finds whatever its simulator gets wrong, and the simulator is least reliable after the
actions that no wizard took. So training charges for an action whose kind the corpus shows n times,
in a kind of state that it shows m times:

    caution * (15 / (n + 15) + 2 * max(0, 1 - m / 5)) turns

The kinds of action that the baselines would take are free. No evaluation includes the charge.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from learning.handcrafted import NEVER, Thresholds, rules
from simulator.environment import Environment, Step, World
from woz_core.compiled import Array, Records, entry
from woz_core.state.belief import Belief
from woz_core.state.index import Index
from woz_core.state.situations import ACTION_OF, ACTIONS, DOUBTFUL, STATES, Support, state_of
from woz_core.state.summaries.shape import Observation

CAUTION = 1.0
HALVING = 15  # observations that halve the charge; a few cannot show a small difference
UNKNOWN = 2.0  # further turns, in a state that the corpus does not show
ENOUGH = 5  # observations, from which an action counts as within the data
# `handcrafted`, and the same rules with fewer confirmations and no pardons.
BASELINES = (Thresholds(), Thresholds(accept=DOUBTFUL, silence=NEVER))


def counts_of(support: Support) -> Array:
    """[STATES, ACTIONS]"""
    return np.array([[support.get(s, {}).get(a, 0) for a in ACTIONS] for s in STATES], float)


def support_of(situations: Iterable[tuple[int, int]]) -> dict[str, dict[str, int]]:
    support: dict[str, dict[str, int]] = {}
    for (state, action), times in sorted(Counter(situations).items()):
        support.setdefault(STATES[state], {})[ACTIONS[action]] = times
    return support


def charges_for(world: World, support: Support, caution: float) -> Array:
    counts = counts_of(support)
    unknown_state = (1 - counts.sum(axis=1, keepdims=True) / ENOUGH).clip(0)
    turns: Array = caution * (HALVING / (counts + HALVING) + UNKNOWN * unknown_state)
    return turns * abs(world.reward.turn)


@entry
def _charge(
    beliefs: Records[Belief],
    index: Index,
    baselines: tuple[Thresholds, ...],
    kinds: Array,
    charges: Array,
    due: Array,
) -> None:
    for lane in range(len(beliefs)):
        belief, action = beliefs[lane], ACTION_OF[kinds[lane]]
        due[lane] = 0.0 if belief.idle else charges[state_of(belief, index), action]
        for limits in baselines:
            if due[lane] > 0 and action == ACTION_OF[rules(belief, index, limits)[0]]:
                due[lane] = 0.0


class Charged:
    """An environment whose rewards include the charges. Its outcomes do not."""

    def __init__(self, environment: Environment, index: Index, charges: Array) -> None:
        self._environment, self._index, self._charges = environment, index, charges
        self._due = np.zeros(len(environment.lanes), np.float32)

    @property
    def running(self) -> bool:
        return self._environment.running

    @property
    def busy(self) -> Array:
        return self._environment.busy

    @property
    def finished(self) -> int:
        return self._environment.finished

    @property
    def outcomes(self) -> Array:
        return self._environment.outcomes

    def wind_down(self) -> None:
        self._environment.wind_down()

    def start(self) -> Observation:
        return self._environment.start()

    def step(self, chosen: Array) -> Step:
        minds = self._environment.minds
        kinds = minds.actions[0].take(chosen)
        _charge(minds.beliefs, self._index, BASELINES, kinds, self._charges, self._due)
        step = self._environment.step(chosen)
        return step._replace(reward=step.reward - self._due)
