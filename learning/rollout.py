"""The one loop that runs every policy and feeds every learner."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from learning.policy import Policy
from simulator.environment import Step
from woz_core.compiled import Array
from woz_core.state.summaries.shape import Observation


class Dialogues(Protocol):
    """The simulator's `Environment`, or a corpus played back."""

    @property
    def running(self) -> bool: ...

    @property
    def busy(self) -> Array:
        """The lanes that have a dialogue in them."""

    def start(self) -> Observation: ...

    def step(self, chosen: Array) -> Step: ...


class Transition(NamedTuple):
    """One step in every lane. Where a lane is `done`, the next state is a new dialogue's.

    A lane that is not `busy` has all-zero features and no reward, and is done.
    """

    features: Array  # [lanes, features]
    action: Array  # [lanes]
    reward: Array
    done: Array
    next_features: Array
    next_action: Array
    mask: Array  # [lanes, actions]
    next_mask: Array
    busy: Array


def rollout(
    dialogues: Dialogues, policy: Policy, watch: Callable[[Transition], None] | None = None
) -> None:
    """Run the dialogues to their end."""
    seen = dialogues.start()
    action = policy.act(seen)
    while dialogues.running:
        busy = dialogues.busy
        after, reward, done = dialogues.step(action)
        next_action = policy.act(after)
        if watch:
            step = seen.features, action, reward, done, after.features, next_action
            watch(Transition(*step, seen.mask, after.mask, busy))
        seen, action = after, next_action
