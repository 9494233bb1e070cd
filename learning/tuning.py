"""`tuned`: the handcrafted rules, with their thresholds searched in the simulator.

The search changes one threshold at a time. Every candidate meets the same users, none of whom an
evaluation meets.
"""

import numpy as np

from learning import evaluation
from learning.handcrafted import Handcrafted, Thresholds
from simulator.environment import World

NAME = "tuned"
DIALOGUES = 10_000
SWEEPS = 3  # at most
CHOICES = {
    "accept": (0.3, 0.45, 0.6, 0.7, 0.8, 0.9, 0.97),
    "enough": (1, 2, 3, 4, 6),
    "bye": (0.1, 0.3, 0.5, 0.7),
    "request": (0.1, 0.2, 0.3, 0.4, 0.5),
    "requests": (1, 2, 3),
    "confirmations": (1, 2, 3, 5),
    "heard": (0.01, 0.05, 0.15, 0.3),
    "select": (0.6, 0.8, 1.1),
    "rival": (0.1, 0.2, 0.3),
    "restated": (0.1, 0.3, 0.5, 0.8),
    "silence": (0.1, 0.5, 1.1),
}
LIST_CHOICES = {
    "speak": (1, 2, 3, 4, 5, 6, 8, 10, 15, 50),
    "show": (1, 3, 5, 8, 12, 16, 20, 25, 32, 45, 1e9),
}


def tune(world: World) -> Thresholds:
    earned: dict[Thresholds, float] = {}

    def reward(limits: Thresholds) -> float:
        if limits not in earned:
            strategy = Handcrafted(world.entities, limits).strategy
            users = np.random.SeedSequence([0, 3])
            earned[limits] = evaluation.meet(world, strategy, DIALOGUES, users)["reward"].mean()
        return earned[limits]

    best = Thresholds()
    for _ in range(SWEEPS):
        for name, values in (CHOICES | (LIST_CHOICES if world.entities.shown else {})).items():
            best = max([best, *(best._replace(**{name: float(v)}) for v in values)], key=reward)
    return best
