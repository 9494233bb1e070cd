import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.learners.learner import Problem
from learning.learners.sarsa import ALPHA, Sarsa
from learning.rollout import Transition
from woz_core.state.summaries.shape import Layout, Observation

TABULAR = Layout(slots=0, global_features=2, slot_features=0, slot_kinds=0, global_kinds=2)
SLOTTED = Layout(slots=3, global_features=4, slot_features=2, slot_kinds=2, global_kinds=2)


def learner(layout, lanes=1, gamma=0.9, lambda_=0.5, alpha=0.5):
    sarsa = Sarsa(Problem(layout, None, lanes, np.random.default_rng(0), gamma, lambda_))
    sarsa.pace = alpha / ALPHA
    return sarsa


def step(sarsa, features, action, reward, next_features, next_action, done=False, lanes=1):
    """One transition in every lane, with the mask forcing the next action."""

    def each(value, kind):
        return np.array([value] * lanes, kind)

    mask = np.arange(len(sarsa.q.kind)) == next_action
    seen = Observation(None, each(next_features, "f4"), each(mask, bool))
    sarsa.learn(
        Transition(
            each(features, "f4"),
            each(action, int),
            each(reward, "f4"),
            each(done, bool),
            seen.features,
            sarsa.act(seen),
            *(seen.mask, seen.mask, each(True, bool)),
        )
    )


def test_one_lane_matches_updates_worked_out_on_paper():
    """α = 0.5, γ = 0.9, λ = 0.5, so traces decay by 0.45. Weights are [action][state]."""
    sarsa, a, b = learner(TABULAR), [1, 0], [0, 1]
    # δ = -1 + 0 - 0 = -1, with z(a, 0) = 1.
    step(sarsa, a, 0, -1, b, 1)
    np.testing.assert_allclose(sarsa.q.weights, [[-0.5, 0], [0, 0]])
    # δ = -1 + 0.9 (-0.5) - 0 = -1.45, with z(a, 0) = 0.45 and z(b, 1) = 1.
    step(sarsa, b, 1, -1, a, 0)
    np.testing.assert_allclose(sarsa.q.weights, [[-0.82625, 0], [0, -0.725]], rtol=1e-6)
    # The end: δ = 19 + 0.82625. z(a, 0) is replaced by 1, and z(b, 1) = 0.45.
    step(sarsa, a, 0, 19, b, 1, done=True)
    np.testing.assert_allclose(sarsa.q.weights, [[9.086875, 0], [0, 3.73590625]], rtol=1e-6)
    # A new dialogue starts with no traces: δ = -1 + 0 - 3.73590625 moves only (b, 1).
    step(sarsa, b, 1, -1, a, 1)
    np.testing.assert_allclose(sarsa.q.weights, [[9.086875, 0], [0, 1.367953125]], rtol=1e-6)


@given(st.integers(0, 1000), st.sampled_from([0, 0.01, 0.7, 1]), st.sampled_from([0, 0.9, 1]))
def test_one_lane_is_the_textbook_algorithm(seed, lambda_, gamma):
    def gradient(features, action):
        result = np.zeros((4, 6))
        kind, slot = divmod(action, 3) if action < 6 else (action - 4, None)
        result[kind, :4] = features[:4]
        if slot is not None:
            result[kind, 4:] = features[4 + 2 * slot : 6 + 2 * slot]
        return result

    rng, sarsa = np.random.default_rng(seed), learner(SLOTTED, 1, gamma, lambda_, 0.05)
    w, z, now = np.zeros((4, 6)), 0, (rng.integers(2, size=10), 0)
    for _ in range(100):
        then, reward, done = (
            (rng.integers(2, size=10), rng.integers(8)),
            rng.normal(),
            rng.random() < 0.1,
        )
        step(sarsa, *now, reward, *then, done)
        delta = (
            reward + gamma * (not done) * (w * gradient(*then)).sum() - (w * gradient(*now)).sum()
        )
        z = np.maximum(gamma * lambda_ * z, gradient(*now))
        w, z, now = w + 0.05 * delta * z, z * (not done), then
    np.testing.assert_allclose(sarsa.q.weights, w, atol=1e-4)


def test_many_lanes_with_the_same_news_do_not_overshoot():
    sarsa = learner(TABULAR, lanes=100)
    step(sarsa, [1, 0], 0, 10, [0, 1], 1, done=True, lanes=100)
    assert sarsa.q.weights[0, 0] == pytest.approx(5)


@pytest.mark.parametrize(("epsilon", "greedy"), [(0, 1), (0.5, 0.75), (1, 0.5)])
def test_exploration_stays_within_the_mask(epsilon, greedy):
    sarsa = learner(SLOTTED, lanes=4000)
    sarsa.epsilon, sarsa.q.weights[:, 0] = epsilon, (9, 0, 1, 2)
    mask = np.tile(np.arange(8) >= 6, (4000, 1))
    actions = sarsa.act(Observation(None, np.ones((4000, 10), "f4"), mask))
    assert actions.min() >= 6
    assert (actions == 7).mean() == pytest.approx(greedy, abs=0.03)
