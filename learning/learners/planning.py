"""Dynamic programming and finite look-ahead, on a model counted from the turns seen.

    Q(s, a) = r(s, a) + γ Σ P(s' | s, a) max Q(s', .)

Dynamic programming repeats that backup until nothing changes. Look-ahead makes it only `horizon`
times, starting from the mean return that followed each action. A successor is a state with its
mask, since a summary state alone does not say what is allowed. In the simulator, the model is
counted while following the latest plan, ε-greedily.
"""

import numpy as np
from scipy import sparse

from learning.learners.episodes import Episodes
from learning.learners.learner import Problem
from learning.learners.tabular import Tabular
from learning.rollout import Transition
from learning.values.table import Estimates, TableQ
from woz_core.compiled import Array

MOST_BACKUPS = 100  # far past the longest dialogue
SETTLED = 1e-4
FIRST_ROUND, GROWTH = 500, 1.3  # turns before the first plan, and the factor until the next


class DynamicProgramming(Tabular):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.backups = MOST_BACKUPS
        self._episodes = Episodes(problem.lanes, problem.gamma)
        self._bits = 1 << np.arange(problem.layout.actions)
        self._seen: list[list[Array]] = []
        self._turns, self._due = 0, float(FIRST_ROUND)

    def learn(self, step: Transition) -> None:
        state = self.table.states(step.next_features) << len(self._bits)
        successor = (state | step.next_mask @ self._bits) * ~step.done  # an end allows nothing
        turn = self.cells(step), step.reward, successor
        self._seen.append(self._episodes.add(step, step.reward, *turn))
        self._turns += len(self._seen[-1][0])
        if self._turns >= self._due:
            self.estimates, self._due = self._plan(), self._turns * GROWTH
            self.estimates.q = self.estimates.cautious()

    def policy(self) -> TableQ:
        return TableQ(self.table, self._plan().cautious())

    def _plan(self) -> Estimates:
        plan = Estimates(*self.estimates.q.shape)
        if not self._turns:
            return plan
        self._seen = [[*map(np.concatenate, zip(*self._seen, strict=True))]]
        returns, cells, rewards, successors = self._seen[0]
        visits = np.bincount(cells, minlength=plan.q.size)
        share = 1 / visits[cells]
        successors, column = np.unique(successors, return_inverse=True)
        chances = sparse.csr_array((share, (cells, column)), (plan.q.size, len(successors)))
        reward = np.bincount(cells, share * rewards, plan.q.size)
        plan.visits.flat[:], plan.q.flat[:] = (
            visits,
            np.bincount(cells, share * returns, len(visits)),
        )
        states, allowed = successors >> len(self._bits), successors[:, None] & self._bits > 0
        doubt = np.where(allowed, (plan.cautious() - plan.q)[states], -np.inf)
        for _ in range(self.backups):
            q = plan.q[states]
            best = q[np.arange(len(q)), (q + doubt).argmax(axis=1)] * allowed.any(axis=1)
            before = plan.q
            plan.q = (reward + self.problem.gamma * (chances @ best)).reshape(before.shape)
            if np.abs(plan.q - before).max() < SETTLED:
                break
        return plan


class LookAhead(DynamicProgramming):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.backups = problem.horizon
