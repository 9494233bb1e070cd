"""One of stable-baselines3's learners, through `make_env`, for a number of CPU seconds.

Runs in the peers' environment. Prints the turns it learned from, its reward and its success.
"""

import json
import sys
import time
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv

import wozlab

ENVIRONMENTS = 8
DIALOGUES = 20_000
OPTIONS: dict[str, Any] = {"summary": "search", "reward": "standard"}  # as `sarsa` has them
# Their defaults, but for the discount and for DQN's step size and target, which suit Atari.
LEARNERS: dict[str, tuple[Any, dict[str, Any]]] = {
    "DQN": (DQN, {"learning_rate": 5e-4, "target_update_interval": 2000, "batch_size": 128}),
    "PPO": (PPO, {"n_steps": 256, "batch_size": 256}),
    "MaskablePPO": (MaskablePPO, {"n_steps": 256, "batch_size": 256}),
}


def train(study: str, name: str, seconds: float) -> Any:
    envs = DummyVecEnv([lambda: wozlab.make_env(study, **OPTIONS)] * ENVIRONMENTS)
    envs.reset()  # loads the compiled code
    learner, settings = LEARNERS[name]
    model = learner("MlpPolicy", envs, gamma=0.99, seed=0, device="cpu", **settings)
    end = time.process_time() + seconds
    # DQN lowers ε over the first tenth of the steps that it is told to expect.
    model.learn(int(seconds * 20_000), lambda *_: time.process_time() < end)
    return model


def test(study: str, model: Any) -> tuple[float, float]:
    """Each environment gives the same number of dialogues, so that short ones count no more."""
    envs = wozlab.make_env(study, num_envs=DIALOGUES // 10, **OPTIONS)
    features, _ = envs.reset(seed=1)
    left, reward, successes = np.full(envs.num_envs, 10), 0.0, 0
    while left.any():
        masks = {"action_masks": envs.action_masks()} if isinstance(model, MaskablePPO) else {}
        actions, _ = model.predict(features, deterministic=True, **masks)
        features, paid, done, _, info = envs.step(actions)
        reward += paid[left > 0].sum()
        successes += info["final_info"]["is_success"][left > 0].sum() if done.any() else 0
        left -= done & (left > 0)
    return reward / DIALOGUES, successes / DIALOGUES


if __name__ == "__main__":
    trained = train(sys.argv[1], sys.argv[2], float(sys.argv[3]))
    print(json.dumps([trained.num_timesteps, *test(sys.argv[1], trained)]))
