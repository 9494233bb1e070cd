import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import wozlab
from learning import evaluation
from learning.policy import RandomPolicy, Strategy
from learning.tracking.calibration import fit_space
from simulator.assembly import assemble
from woz_core.state.space import DEFAULT
from woz_core.study.folder import Study


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("summary", ["search", "slots", "his", "buds"])
def test_gymnasiums_checker_passes(demo, summary):
    env = wozlab.make_env(demo, summary=summary)
    assert isinstance(env, gymnasium.Env)
    check_env(env, skip_render_check=True)


def at_random(folder):
    """The outcomes of random actions, with the replies and the users that a learner has."""
    world = assemble(Study(folder)).world
    strategy = Strategy(RandomPolicy(np.random.default_rng(0)), fit_space(world, DEFAULT, 0))
    return evaluation.meet(world, strategy, 20_000, np.random.SeedSequence(0))


def play(env, seed, episodes=200):
    env.action_space.seed(seed)
    for episode in range(episodes):
        (features, info), rewards, done = env.reset(seed=None if episode else seed), [], False
        while not done:
            assert features in env.observation_space
            assert info["action_mask"].tolist() == env.action_masks().tolist()
            action = env.action_space.sample(info["action_mask"])
            features, reward, done, truncated, info = env.step(action)
            rewards.append(reward)
        assert (truncated, features.any()) == (False, False)
        yield sum(rewards), info["is_success"]


def test_episodes_pay_the_standard_reward_and_repeat_from_a_seed(folder):
    env = wozlab.make_env(folder)
    one, same, other = ([*play(env, seed)] for seed in (1, 1, 2))
    assert one == same != other
    assert all(-25 <= reward - 20 * success <= -1 for reward, success in one)
    successes = at_random(folder)["success"].mean()
    assert np.mean([success for _, success in one]) == pytest.approx(successes, abs=0.1)


def test_many_environments_earn_what_the_simulator_pays_a_learner(folder):
    envs, rng = wozlab.make_env(folder, num_envs=64), np.random.default_rng(0)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs, buffer_length=10**6)
    _, info = envs.reset(seed=0)
    for _ in range(1000):
        features, *_, info = envs.step((rng.random((64, 15)) * info["action_mask"]).argmax(axis=1))
        assert features in envs.observation_space
    assert np.mean(envs.return_queue) == pytest.approx(at_random(folder)["reward"].mean(), abs=0.5)


@pytest.mark.parametrize("action", [-1, 15, 1.5, "offer", [0, 1]])
def test_what_is_no_action_is_refused(folder, action):
    env = wozlab.make_env(folder)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(wozlab.WozlabError, match="from 0 to 14"):
        env.step(action)
