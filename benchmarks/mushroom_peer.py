"""mushroom-rl's linear SARSA(λ) on a trivial grid. Runs in the peer's own environment.

Prints its steps per CPU second.
"""

import sys
import time
from typing import Any

import numpy as np
from mushroom_rl.algorithms.value import SARSALambdaContinuous
from mushroom_rl.approximators.parametric import LinearApproximator
from mushroom_rl.core import Core
from mushroom_rl.environments import GridWorld
from mushroom_rl.features import Features
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter

SIDE = 10  # so there are 100 features
_ONE_HOT = np.eye(SIDE * SIDE)


def one_hot(state: Any) -> Any:
    """A row of a ready-made table: the cheapest features that the peer can be given."""
    return _ONE_HOT[int(state[0])]


def steps_per_cpu_second(steps: int) -> float:
    np.random.seed(0)
    grid = GridWorld(SIDE, SIDE, goal=(SIDE - 1, SIDE - 1))
    actions = grid.info.action_space.n
    agent = SARSALambdaContinuous(
        grid.info,
        EpsGreedy(Parameter(0.1)),
        LinearApproximator,
        Parameter(0.1),
        lambda_coeff=0.7,
        features=Features(n_outputs=SIDE * SIDE, function=one_hot),
        approximator_params={
            "input_shape": (SIDE * SIDE,),
            "output_shape": (actions,),
            "n_actions": actions,
        },
    )
    core = Core(agent, grid)
    core.learn(n_steps=1000, n_steps_per_fit=1, quiet=True)
    start = time.process_time()
    core.learn(n_steps=steps, n_steps_per_fit=1, quiet=True)
    return steps / (time.process_time() - start)


if __name__ == "__main__":
    print(steps_per_cpu_second(int(sys.argv[1])))
