"""A small MDP that runs where the simulator would, and its exact solution."""

import numpy as np

from simulator.environment import Outcome, Step
from woz_core.state.summaries.shape import Layout, Observation, Shape, Table, one_hot

STATES, ACTIONS, END = 6, 3, 6
SHAPE = Shape(Layout(0, STATES, 0, 0, ACTIONS), [], {}, Table.of([one_hot(0, range(STATES))]))
# Action 0 cashes in, 1 moves on but may slip back, and 2 jumps but may end it all.
MASK = np.ones((STATES, ACTIONS), bool)
MASK[1, 2] = MASK[5, 1:] = False
REWARD = np.column_stack([[2, 3, 1, 4, 9, 20], [-1] * 6, [-1, 50, -1, -1, -6, 50]]).astype(float)
CHANCE = np.zeros((STATES, ACTIONS, STATES + 1))
CHANCE[:, 0, END] = 1
for state in range(STATES):
    CHANCE[state, 1, min(state + 1, 5)] += 0.8
    CHANCE[state, 1, max(state - 1, 0)] += 0.2
    CHANCE[state, 2, [min(state + 2, 5), END]] = (0.98, 0.02) if state == 2 else (0.5, 0.5)


def optimum(gamma=1.0):
    value = np.zeros(STATES + 1)
    for _ in range(500):
        value[:END] = np.where(MASK, REWARD + gamma * CHANCE @ value, -np.inf).max(axis=1)
    return value[0]


def worth(policy, gamma=1.0):
    """The exact value of the start, given how often the policy takes each action."""
    states = np.arange(STATES).repeat(1000)
    taken = np.eye(ACTIONS)[policy.act(observe(states))].reshape(STATES, -1, ACTIONS).mean(axis=1)
    moves = np.einsum("sa,sat->st", taken, CHANCE)[:, :END]
    return np.linalg.solve(np.eye(STATES) - gamma * moves, (taken * REWARD).sum(axis=1))[0]


def observe(states):
    features = np.eye(STATES + 1, dtype="f4")[states, :END]
    return Observation(None, features, MASK[states % STATES])


class SmallMdp:
    def __init__(self, lanes, episodes, seed):
        self._rng, self._left = np.random.default_rng(seed), episodes - lanes
        self._states, self._earned = np.zeros(lanes, int), np.zeros(lanes)
        self.outcomes, self.finished = np.asarray(Outcome.many(episodes)), 0

    @property
    def busy(self):
        return self._states != END

    @property
    def running(self):
        return self.busy.any()

    def start(self):
        return observe(self._states)

    def step(self, chosen):
        busy, states = self.busy, self._states % STATES
        assert MASK[states, chosen][busy].all(), "a masked action was taken"
        reward = (REWARD[states, chosen] * busy).astype("f4")
        after = (CHANCE[states, chosen].cumsum(axis=1) < self._rng.random((len(busy), 1))).sum(1)
        self._states = np.where(busy, after.clip(0, END), END)
        self._earned += reward
        done = ~self.busy
        for lane in np.flatnonzero(done & busy):
            self.outcomes["reward"][self.finished] = self._earned[lane]
            self.finished, self._earned[lane] = self.finished + 1, 0
            if self._left:
                self._states[lane], self._left = 0, self._left - 1
        return Step(observe(self._states), reward, done)
