"""Fitting the calibrated tracker in the simulator, where every user's goal is known."""

import numpy as np

from learning.handcrafted import Handcrafted, Thresholds
from learning.policy import any_allowed
from learning.rollout import rollout
from simulator.environment import Environment, World
from simulator.threads import one_thread
from woz_core.compiled import Array
from woz_core.state.space import Space
from woz_core.state.summaries.shape import Observation
from woz_core.state.trackers.calibrated import FEATURES, FOCUS, KINDS, ROWS, Row

ROUNDS = (1500, 4000)  # dialogues. The tracker reads its own last belief, so it is fitted twice
LANES = 500
SLIPS = 0.2  # the share of turns in which the system takes any allowed action
RULES = Thresholds(accept=0.6, values=2, risk=0.1, passing=0.8)
FEWEST = 20  # rows of one kind that are right, and that are wrong


def users_care(world: World) -> Array:
    """For each slot, the share of users who constrain it, or if they cannot, who ask for it."""
    environment = Environment(world, 2000, 2000, np.random.SeedSequence([0, 5]))
    environment.start()
    goals, index = np.asarray(environment.lanes)["user"]["goal"], world.entities
    care: Array = (goals["wanted"][:, None] >> np.arange(index.slots) & 1).mean(axis=0)
    care[: index.constraints] = (goals["first"][:, : index.constraints] >= 0).mean(axis=0)
    return care


def calibrate(world: World, care: Array, seed: int) -> Array:
    """The tracker's weights. Evidence of a kind that hardly ever errs keeps the focus rule."""
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros((KINDS, FEATURES), np.float32)
    weights[:, FOCUS] = 1
    for number, dialogues in enumerate(ROUNDS):
        space = Space("calibrated", "search", weights=weights.ravel(), care=care)
        rows, right = _rows(world, space, dialogues, np.random.SeedSequence([seed, 6, number]))
        for kind in range(KINDS):
            own = rows["kind"] == kind
            if min(right[own].sum(), (~right[own]).sum()) >= FEWEST:
                model = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
                weights[kind] = model.fit(rows["features"][own].astype(float), right[own]).coef_
    return weights.ravel()


def _rows(
    world: World, space: Space, dialogues: int, users: np.random.SeedSequence
) -> tuple[Array, Array]:
    """Each value that was in play, and whether it was the user's goal."""
    environment = Environment(world, LANES, dialogues, users, space)
    memory, wants = np.asarray(environment.minds.memory), np.asarray(environment.lanes)["user"]
    rules, rng = Handcrafted(world.entities, RULES, space), np.random.default_rng(users)
    rows, right = [np.asarray(Row.many(0))], [np.zeros(0, bool)]

    class Watched:
        def act(self, seen: Observation) -> Array:
            lanes, places = np.nonzero(
                np.arange(ROWS) < (memory["count"] * environment.busy)[:, None]
            )
            rows.append(own := memory["rows"][lanes, places])
            right.append(wants["wants"][lanes, own["slot"]] == own["value"])
            slips = rng.random(LANES) < SLIPS
            return np.where(slips, any_allowed(seen.mask, rng), rules.act(seen))

    rollout(environment, Watched())
    return np.concatenate(rows), np.concatenate(right)


def fit_space(world: World, space: Space, seed: int) -> Space:
    """Tell a space what users care about, and fit its tracker if that is the calibrated one."""
    space = space._replace(care=users_care(world))
    if space.tracker == "calibrated":
        with one_thread():
            return space._replace(weights=calibrate(world, space.care, seed))
    return space
