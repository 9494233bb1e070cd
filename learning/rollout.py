"""The one loop that runs every policy and feeds every learner."""

from collections.abc import Callable

from learning.policy import Policy, Transition
from simulator.environment import Environment
from woz_core.compiled import Array


def rollout(
    environment: Environment, policy: Policy, watch: Callable[[Transition], None] | None = None
) -> Array:
    """Run the environment's dialogues to their end, and return their outcomes."""
    seen = environment.start()
    action = policy.act(seen)
    while environment.running:
        next_seen, reward, done = environment.step(action)
        next_action = policy.act(next_seen)
        if watch:
            watch(Transition(seen.features, action, reward, done, next_seen.features, next_action))
        seen, action = next_seen, next_action
    return environment.outcomes
