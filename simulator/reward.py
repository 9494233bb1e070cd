"""Rewards: the standard one, and one regressed on subjects' ratings as in PARADISE.

Both are linear in task success and costs, which are counted the same way for a corpus and in the
simulator.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

from simulator.folds import by_subject
from woz_core.compiled import Array

MAX_TURNS = 25
FEWEST_RATINGS = 10
FEWEST_SUBJECTS = 3
WORTHWHILE = 0.01  # the share of the held-out error that a further cost must remove


class Reward(NamedTuple):
    success: float
    turn: float
    offset: float = 0.0
    misheard: float = 0.0  # for each turn whose top hypothesis was wrong
    setback: float = 0.0  # for each time that the user saw they had been misheard or ignored
    confirmation: float = 0.0  # for each question that only checks what was said


STANDARD = Reward(success=20.0, turn=-1.0)
TERMS = Reward._fields
_ALWAYS = [0, 1, 2]


class Course(NamedTuple):
    """How a dialogue went."""

    success: bool
    turns: int
    misheard: int = 0
    setbacks: int = 0
    confirmations: int = 0

    @property
    def terms(self) -> tuple[int, ...]:
        return (*self[:2], 1, *self[2:])


class RatedDialogue(NamedTuple):
    subject: str
    course: Course
    rating: float


class RewardModel(Struct, frozen=True):
    question: str
    ratings: int
    success: float
    turn: float
    offset: float
    r2: float  # on held-out subjects
    long_dialogue: float  # nine in ten successful dialogues cost no more than this many turns
    costs: dict[str, float] = {}  # those that were selected, besides turns
    intervals: dict[str, tuple[float, float]] = {}  # 95%, allowing for repeated measures

    @property
    def reward(self) -> Reward:
        return Reward(
            self.success, self.turn, self.offset, *(self.costs.get(c, 0.0) for c in TERMS[3:])
        )

    @property
    def flaw(self) -> str | None:
        """Why a policy should not be trained on this reward, if there is a reason."""
        if self.r2 <= 0:
            return "does not predict held-out subjects' ratings"
        if self.turn >= 0:
            return "rewards going on for ever"
        if self.success + self.turn * (self.long_dialogue - 1) <= 0:
            return "rewards hanging up over finishing a long task"
        return None

    def predict(self, rated: Sequence[RatedDialogue]) -> Array:
        predicted: Array = _design(rated) @ np.array(self.reward)
        return predicted


def fit_reward(question: str, rated: Sequence[RatedDialogue]) -> RewardModel | None:
    """None if there are too few ratings to hold some subjects out."""
    subjects = np.array([dialogue.subject for dialogue in rated], object)
    if len(rated) < FEWEST_RATINGS or len(set(subjects)) < FEWEST_SUBJECTS:
        return None
    terms, ratings = _design(rated), np.array([dialogue.rating for dialogue in rated], float)
    held_out = np.empty(len(rated))
    for fitted, tested in by_subject([*subjects], np.inf):  # the selection is held out too
        chosen = _select(terms[fitted], ratings[fitted], subjects[fitted])
        held_out[tested] = terms[tested] @ _regress(terms[fitted], ratings[fitted], chosen)
    chosen = _select(terms, ratings, subjects)
    weights = _regress(terms, ratings, chosen)
    margins = _margins(terms[:, chosen], ratings - terms @ weights, subjects)
    won = terms[terms[:, 0] == 1]
    lengths = won[:, 1] + (won[:, 3:] @ weights[3:] / weights[1] if weights[1] < 0 else 0)
    success, turn, offset = weights[_ALWAYS].tolist()
    return RewardModel(
        *(question, len(rated), success, turn, offset, r_squared(ratings, held_out)),
        long_dialogue=float(np.quantile(lengths, 0.9)) if len(won) else MAX_TURNS,
        costs={TERMS[n]: float(weights[n]) for n in chosen[len(_ALWAYS) :]},
        intervals={
            TERMS[n]: (float(weights[n] - margin), float(weights[n] + margin))
            for n, margin in zip(chosen, margins, strict=True)
        },
    )


def r_squared(ratings: Array, predicted: Array) -> float:
    return float(1 - np.mean((ratings - predicted) ** 2) / ratings.var()) if ratings.var() else 0.0


def _design(rated: Sequence[RatedDialogue]) -> Array:
    return np.array([dialogue.course.terms for dialogue in rated], float).reshape(-1, len(TERMS))


def _regress(terms: Array, ratings: Array, chosen: list[int]) -> Array:
    """A term that never varies gets no weight, which would only be the offset's."""
    from sklearn.linear_model import LinearRegression

    weights, varying = np.zeros(len(TERMS)), [n for n in chosen if TERMS[n] != "offset"]
    model = LinearRegression().fit(terms[:, varying], ratings)
    weights[varying], weights[TERMS.index("offset")] = model.coef_, model.intercept_
    return weights


def _select(terms: Array, ratings: Array, subjects: Array) -> list[int]:
    """Forward selection. A cost comes in only if it, and every cost with it, lowers the rating."""
    folds, chosen = [*by_subject([*subjects], np.inf)], _ALWAYS

    def error(columns: list[int]) -> float:
        misses = (ratings[b] - terms[b] @ _regress(terms[a], ratings[a], columns) for a, b in folds)
        return float(sum((miss**2).sum() for miss in misses))

    while folds:
        tries = [[*chosen, n] for n in range(len(TERMS)) if n not in chosen and terms[:, n].std()]
        sound = [c for c in tries if (_regress(terms, ratings, c)[[1, *c[3:]]] < 0).all()]
        if not sound or error(best := min(sound, key=error)) > (1 - WORTHWHILE) * error(chosen):
            break
        chosen = best
    return chosen


def _margins(terms: Array, residuals: Array, subjects: Array) -> Array:
    """Cluster-robust, with subjects as the clusters."""
    names, cluster = np.unique(subjects, return_inverse=True)
    scores = np.zeros((len(names), terms.shape[1]))
    np.add.at(scores, cluster, terms * residuals[:, None])
    influence = scores @ np.linalg.pinv(terms.T @ terms)
    size = len(names) / (len(names) - 1) * (len(terms) - 1) / max(1, len(terms) - terms.shape[1])
    margins: Array = stdtrit(len(names) - 1, 0.975) * np.sqrt(size * (influence**2).sum(axis=0))
    return margins
