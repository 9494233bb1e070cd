"""Trying safe actions that the corpus lacks, so that a further round of subjects closes its gaps.

An action is safe to try if the masks allow it, it ends nothing, and the user has not just asked
for something that it would ignore. A dialogue has two such tries at most.
"""

from collections.abc import Sequence

import numpy as np

from learning.pessimism import ENOUGH, counts_of
from learning.policy import Strategy, ranked
from woz_core.corpus.records import Draw
from woz_core.state.live import DialogueState
from woz_core.state.situations import ACTION_OF, ACTIONS

MOST_TRIES = 2
# The kinds of action that may be tried, and that a try may replace.
SAFE = [
    ACTIONS.index(name)
    for name in (
        *("request", "confreq", "confirm", "select", "offer", "relax"),
        *("speak", "show", "reqmore", "repeat"),
    )
]


class Explorer:
    def __init__(self, strategy: Strategy, names: Sequence[str], rate: float) -> None:
        """`rate` is the chance of a try wherever there is a safe action that the corpus lacks."""
        self._strategy, self._names, self._rate = strategy, names, rate
        self._lacking = (ENOUGH - counts_of(strategy.support)).clip(0)

    def draw(self, state: DialogueState, tries: int, rng: np.random.Generator) -> tuple[int, Draw]:
        """An action, in a dialogue that has had `tries` so far.

        Each kind is stood for by the action of it that the policy likes best, and is tried in
        proportion to how much the corpus lacks it.
        """
        own, *others = ranked(self._strategy.policy, state.observe())
        kinds, lacking = ACTION_OF[state.minds.actions[0]], self._lacking[state.situation]
        candidates: dict[int, int] = {}
        for action in others if tries < MOST_TRIES and kinds[own] in SAFE else ():
            if kinds[action] in SAFE and kinds[action] != kinds[own] and lacking[kinds[action]]:
                candidates.setdefault(kinds[action], action)
        weights = lacking[[*candidates]]
        chances = [1 - self._rate, *self._rate * weights / weights.sum()] if candidates else [1]
        place = int(rng.choice(len(chances), p=chances))
        action = [own, *candidates.values()][place]
        return action, Draw(self._names[action], float(chances[place]), place > 0)
