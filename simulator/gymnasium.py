"""The simulator as Gymnasium environments, for learners from other libraries.

The observation is the summary's features. `action_masks()` and `info["action_mask"]` give the
actions that mean something; any other is carried out as nearly as it can be. The turn limit and
lost patience are failures, so an episode always terminates and is never truncated.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from simulator.environment import Environment, Step, World
from woz_core.compiled import Array
from woz_core.errors import WozlabError
from woz_core.state.space import Space
from woz_core.state.summaries.shape import Shape


class _Endless:
    """Dialogue after dialogue in every lane."""

    def __init__(self, world: World, space: Space, shape: Shape, lanes: int) -> None:
        self._parts, self._lanes = (world, space), lanes
        self._environment: Environment | None = None
        self.mask = np.ones((lanes, shape.layout.actions), bool)
        self.spaces = (
            Box(0, 1, (shape.layout.features,), np.float32),
            Discrete(shape.layout.actions),
        )

    def start(self, rng: np.random.Generator) -> Array:
        world, space = self._parts
        users = np.random.SeedSequence([int(rng.integers(2**63)), 1])
        self._environment = Environment(world, self._lanes, None, users, space)
        seen = self._environment.start()
        self.mask = seen.mask.copy()
        return seen.features.clip(0, 1)

    def step(self, actions: Any) -> tuple[Step, Array]:
        """With whether each dialogue that is done succeeded."""
        if not self._environment:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        chosen = np.reshape(actions, -1)
        try:
            seen, reward, done = self._environment.step(
                chosen.astype(np.int64, casting="same_kind")
            )
        except ValueError, TypeError:
            top = self.mask.shape[1] - 1
            raise WozlabError(f"Give each environment one action from 0 to {top}.") from None
        self.mask = seen.mask.copy()
        seen = seen._replace(features=seen.features.clip(0, 1))
        return Step(seen, reward.astype(float), done.copy()), self._environment.succeeded & done


class DialogueEnv(gymnasium.Env[Array, Any]):
    """After the last turn of a dialogue, the observation is all zero."""

    def __init__(self, world: World, space: Space, shape: Shape) -> None:
        self._dialogues = _Endless(world, space, shape, 1)
        self.observation_space, self.action_space = self._dialogues.spaces
        self.feature_names, self.action_names = shape.features, [*shape.actions]
        self._next: Array | None = None  # the first observation of a dialogue not yet begun

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._next is None:
            self._next = self._dialogues.start(self.np_random)[0]
        first, self._next = self._next, None
        return first, {"action_mask": self.action_masks().astype(np.int8)}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._next is not None:
            raise gymnasium.error.ResetNeeded("The dialogue is over. Call reset().")
        (seen, reward, done), success = self._dialogues.step(action)
        features = seen.features[0]
        info: dict[str, Any] = {"action_mask": self.action_masks().astype(np.int8)}
        if done[0]:
            self._next, features = features, np.zeros_like(features)
            info["is_success"] = bool(success[0])
        return features, float(reward[0]), bool(done[0]), False, info

    def action_masks(self) -> Array:
        mask: Array = self._dialogues.mask[0].copy()
        return mask


class DialogueVectorEnv(VectorEnv[Array, Array, Array]):
    """Where a dialogue ends, the observation is the first of the next one."""

    def __init__(self, world: World, space: Space, shape: Shape, lanes: int) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self._dialogues, self.num_envs = _Endless(world, space, shape, lanes), lanes
        self.single_observation_space, self.single_action_space = self._dialogues.spaces
        self.observation_space = batch_space(self.single_observation_space, lanes)
        self.action_space = batch_space(self.single_action_space, lanes)
        self.feature_names, self.action_names = shape.features, [*shape.actions]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        return self._dialogues.start(self.np_random), self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        (seen, reward, done), success = self._dialogues.step(actions)
        info = self._info()
        if done.any():
            info |= {"final_obs": np.zeros_like(seen.features), "_final_obs": done.copy()}
            info |= {"final_info": {"is_success": success, "_is_success": done.copy()}}
            info |= {"_final_info": done.copy()}
        return seen.features, reward, done, np.zeros_like(done), info

    def action_masks(self) -> Array:
        return self._dialogues.mask.copy()

    def _info(self) -> dict[str, Any]:
        mask = self._dialogues.mask.astype(np.int8)
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, bool)}
