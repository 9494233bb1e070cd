"""`tuned`: the handcrafted rules, with their thresholds searched in the simulator.

The search changes one threshold at a time. Every candidate meets the same users, none of whom an
evaluation meets.
"""

from functools import cache

import numpy as np

from learning import evaluation
from learning.handcrafted import NEVER, Handcrafted, Thresholds
from learning.tracking.calibration import fit_space
from simulator.environment import World
from woz_core.compiled import Array
from woz_core.state.space import Space, best_summary

NAME = "tuned"
DIALOGUES = 10_000
GLIMPSE = 2000
SWEEPS = 3  # at most
CHOICES = {
    "accept": (0.3, 0.45, 0.6, 0.7, 0.8, 0.9, 0.97),
    "risk": (0, 0.01, 0.15, 0.25, 0.35, 0.5),
    "values": (1, 2, 3, NEVER),
    "enough": (1, 2, 3, 4, 6, NEVER),
    "passing": (0, 0.7, 0.9),
    "relax": (0, 0.5, 0.7, 0.9),
    "unmatched": (0, 0.6, 0.8),
    "outdated": (0.3, 0.6, NEVER),
    "another": (0, 0.2, 0.4),
    "bye": (0.1, 0.3, 0.5, 0.7, 0.9),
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


# Besides the lecture's rules, the search may start from these, which hardly ever confirm.
BRISK = Thresholds(accept=0.3, enough=NEVER, values=2, risk=0.01, heard=0.01)


def tune(world: World) -> Handcrafted:
    index = world.entities
    space = fit_space(world, Space("calibrated", best_summary(index)), 0)

    @cache
    def rewards(limits: Thresholds, dialogues: int) -> Array:
        strategy, users = Handcrafted(index, limits, space).strategy, np.random.SeedSequence([0, 3])
        return np.asarray(evaluation.meet(world, strategy, dialogues, users)["reward"])

    def beats(rival: Thresholds, best: Thresholds) -> bool:
        """A first look rules out a change that does nothing, or clearly does harm."""
        glimpse = evaluation.mean_of(rewards(rival, GLIMPSE) - rewards(best, GLIMPSE))
        return (
            glimpse.high > 0 and (rewards(rival, DIALOGUES) - rewards(best, DIALOGUES)).mean() > 0
        )

    best = BRISK if beats(BRISK, Thresholds()) else Thresholds()
    for _ in range(SWEEPS):
        for name, values in (CHOICES | (LIST_CHOICES if index.shown else {})).items():
            for value in values:
                rival = best._replace(**{name: float(value)})
                best = rival if beats(rival, best) else best
    return Handcrafted(index, best, space)
