"""The population: many versions of what the users may be like, given what the corpus shows.

A member is the fitted simulator with its odds shifted. In each situation, its probabilities are

    (counts in its own resample of the subjects + 8 draws of its own prior) / their sum

relative to the mean of that over all members. So where the corpus has many observations, the
members differ only as other subjects would have. Where it has few, they differ as the priors do,
and those are wide enough to hold terse, careless and impatient users.
"""

from typing import NamedTuple

import numpy as np

from simulator.goals import GoalModel, prior_goals
from simulator.resampling import RESAMPLES, Counts
from simulator.tables import PRIOR_WEIGHT, normalised, yes_or_no
from simulator.users.agenda import agenda_user
from simulator.users.detours import prior_detours
from simulator.users.model import UNTILTED, Tilt
from woz_core.compiled import Array, kernel
from woz_core.state.index import Index

MEMBERS = RESAMPLES // 2  # to train with; as many others are held out for forecasts
SAME_MISTAKE = 0.3  # the prior chance that a misheard turn, said again, is misheard in the same way
# How far the members' priors differ, as standard deviations of log-odds.
WIDE, NARROW = 1.0, 0.6


class Population(NamedTuple):
    """Every array has the members along its first axis."""

    goals: GoalModel
    tilts: Tilt
    detours: Array
    noise: Array  # a factor on the odds of an error
    persistence: Array  # the chance that a turn meets the noise that belongs to its content


@kernel
def goals_of(population: Population, member: int) -> GoalModel:
    kind, constrain, want, swap = population.goals
    return GoalModel(kind[member], constrain[member], want[member], swap[member])


@kernel
def tilt_of(population: Population, member: int) -> Tilt:
    give_up, move, size = population.tilts
    return Tilt(give_up[member], move[member], size[member])


def populate(
    index: Index, goals: GoalModel, counts: Counts, error_rate: float, fixed_rate: bool
) -> Population:
    """With a `fixed_rate`, the members agree on how often a turn is misheard."""
    rng = np.random.default_rng(0)  # the population is fixed; a run's seed picks its dialogues
    user = agenda_user()

    def spread(width: float, *shape: int) -> Array:
        return width * rng.standard_normal((RESAMPLES, *shape), np.float32)

    def graded(width: float, outcomes: Array | list[int], *shape: int) -> Array:
        """One habit, such as saying more at once, which moves every context in the same way."""
        return np.asarray(spread(width, *shape, 1) * outcomes)

    moves: Array = user.move.mean(axis=(2, 3, 4, 5)).reshape(UNTILTED.move.shape)
    tilts = Tilt(
        _tilt(counts.give_up, user.give_up[0], graded(WIDE, [0, 1, 1], 1)),
        _tilt(counts.move, moves, spread(WIDE, 1, moves.shape[1]) + spread(NARROW, *moves.shape)),
        _tilt(counts.size, user.size[:, 2:].mean(axis=(1, 2)), graded(WIDE, [0, 1, 2], 2)),
    )
    errors = yes_or_no(np.clip(error_rate, 1e-3, 1 - 1e-3))
    # The error model's rate is that of all turns. Here those that repeat a mistake are set apart.
    fresh = np.maximum(0, counts.error - counts.error_again)
    fresh = _members(fresh, errors, graded(NARROW, [0, 1]))
    overall = counts.error.mean(axis=0) + PRIOR_WEIGHT * errors
    usual = overall - counts.error_again.mean(axis=0)
    noise = (usual[None].repeat(RESAMPLES, axis=0) if fixed_rate else fresh) / overall
    again = yes_or_no(errors[1] + errors[0] * SAME_MISTAKE)
    right_again = _members(counts.error_again, again, graded(WIDE, [0, 1]))[:, 0]
    prior = prior_goals(index)
    kind = _tilt(counts.kind, prior.kind[0], spread(NARROW, prior.kind.shape[1]))
    constrain, want = (
        _tilt(seen, own, graded(NARROW, [0, 1], 1) + graded(NARROW, [0, 1], len(own)))
        for seen, own in (
            (counts.constrain, prior.constrain[:, 1]),
            (counts.want, prior.want[:, 0, 0]),
        )
    )
    return Population(
        GoalModel(
            normalised(goals.kind * kind[:, None]),
            normalised(goals.constrain * constrain[:, :, None]),
            normalised(goals.want * want[:, :, None, None]),
            goals.swap[None].repeat(RESAMPLES, axis=0),
        ),
        tilts,
        _members(counts.detours, prior_detours(index), spread(WIDE, 1, 3)),
        noise[:, 1] / noise[:, 0],
        np.sqrt((1 - right_again / fresh[:, 0]).clip(0, 1)),  # a mistake recurs if both turns do
    )


def _tilt(counts: Array, prior: Array, shifts: Array) -> Array:
    """Each member's factors, where `shifts` are the log-odds of its own prior."""
    prior = np.maximum(prior, 1e-4, dtype=np.float32)  # a fitted model may make a move that it bars
    own = normalised(counts + PRIOR_WEIGHT * normalised(prior * np.exp(shifts)))
    return np.asarray(own / own.mean(axis=0), np.float32)


def _members(counts: Array, prior: Array, shifts: Array) -> Array:
    """Each member's probabilities, for a table that is fitted nowhere else."""
    usual = counts.mean(axis=0) + PRIOR_WEIGHT * prior
    return normalised(usual * _tilt(counts, prior, shifts)).astype(float)
