"""Rewards: the standard one, and one regressed on subjects' ratings as in PARADISE.

Both are linear in task success and costs, which are counted the same way for a corpus and in the
simulator. What a list is worth is a parabola in its length, one for speech and one for the screen,
and a dialogue earns the mean over its lists, so that no policy gains by listing again and again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.special import stdtrit

from simulator.folds import by_subject
from woz_core.compiled import Array
from woz_core.limits import MAX_LIST

MAX_TURNS = 25
FEWEST_RATINGS = 10
FEWEST_SUBJECTS = 3
FEWEST_FAILURES = 3  # from which the worth of success is estimated
WORTHWHILE = 0.01  # the share of the held-out error that a further cost must remove


class Reward(NamedTuple):
    success: float
    turn: float
    offset: float = 0.0
    misheard: float = 0.0  # for each turn whose top hypothesis was wrong
    setback: float = 0.0  # for each time that the user saw they had been misheard or ignored
    confirmation: float = 0.0  # for each question that only checks what was said
    lists: Array = np.zeros((2, MAX_LIST + 1))  # [spoken or shown, length]

    def of(self, course: Course) -> float:
        lists = [self.lists[int(shown), length] for shown, length in course.lists]
        return float(np.dot(self[:-1], course.terms[:_LISTS_AT]) + np.mean(lists or [0]))


STANDARD = Reward(success=20.0, turn=-1.0)
MODALITIES = ("spoken", "shown")
LIST_TERMS = tuple(f"{kind} {term}" for kind in MODALITIES for term in ("list", "items", "items²"))
TERMS = (*Reward._fields[:-1], *LIST_TERMS)
_LISTS_AT = len(TERMS) - len(LIST_TERMS)
_ALWAYS = [0, 1, 2]


class Course(NamedTuple):
    """How a dialogue went."""

    success: bool
    turns: int
    misheard: int = 0
    setbacks: int = 0
    confirmations: int = 0
    lists: Sequence[tuple[bool, int]] = ()  # whether each was shown, and its length

    @property
    def terms(self) -> list[float]:
        lists = [0.0] * len(LIST_TERMS)
        for shown, length in self.lists:
            for power in range(3):
                lists[3 * shown + power] += length**power / len(self.lists)
        return [
            self.success,
            self.turns,
            1,
            self.misheard,
            self.setbacks,
            self.confirmations,
            *lists,
        ]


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
    lengths: dict[str, tuple[int, int]] = {}  # the shortest and longest rated list of each modality
    assumed_success: bool = False  # too few dialogues failed, so it is worth the standard 20 turns

    @property
    def weights(self) -> dict[str, float]:
        return {"success": self.success, "turn": self.turn, "offset": self.offset} | self.costs

    @property
    def reward(self) -> Reward:
        weights = [self.weights.get(term, 0.0) for term in TERMS]
        return Reward._make([*weights[:_LISTS_AT], self._list_worth(weights[_LISTS_AT:])])

    def _list_worth(self, weights: Sequence[float]) -> Array:
        """A list unlike any that was rated is worth no more than the nearest that was."""
        table, sizes = np.full((2, MAX_LIST + 1), np.nan), np.arange(MAX_LIST + 1)
        for row, kind in enumerate(MODALITIES):
            if kind in self.lengths:
                curve = np.polynomial.Polynomial(weights[3 * row : 3 * row + 3])
                table[row] = np.minimum(curve(sizes), curve(sizes.clip(*self.lengths[kind])))
        return np.where(np.isnan(table), np.nanmin(table) if self.lengths else 0.0, table)

    @property
    def flaw(self) -> str | None:
        """Why a policy should not be trained on this reward, if there is a reason."""
        if self.r2 <= 0:
            return "does not predict held-out subjects' ratings"
        if self.turn >= 0:
            return "rewards going on for ever"
        best_list = min(0.0, self.reward.lists[:, 2:].max())
        if self.success + best_list + self.turn * (self.long_dialogue - 1) <= 0:
            return "rewards hanging up over finishing a long task"
        return None

    def predict(self, rated: Sequence[RatedDialogue]) -> Array:
        reward = self.reward
        return np.array([reward.of(dialogue.course) for dialogue in rated])


def fit_reward(question: str, rated: Sequence[RatedDialogue]) -> RewardModel | None:
    """None if there are too few ratings to hold some subjects out."""
    won = [dialogue for dialogue in rated if dialogue.course.success]
    model = _fit(question, won) if len(rated) - len(won) < FEWEST_FAILURES else None
    if not model:
        return _fit(question, rated)
    success = max(0.0, model.turn * STANDARD.success / STANDARD.turn)
    intervals = {t: i for t, i in model.intervals.items() if t not in ("success", "offset")}
    changes = {"success": success, "offset": model.offset - success, "intervals": intervals}
    return replace(model, assumed_success=True, **changes)


def _fit(question: str, rated: Sequence[RatedDialogue]) -> RewardModel | None:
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
    costs = won[:, 3:_LISTS_AT] @ weights[3:_LISTS_AT]
    lengths = won[:, 1] + (costs / weights[1] if weights[1] < 0 else 0)
    lists = [item for dialogue in rated for item in dialogue.course.lists]
    sizes = {kind: [n for shown, n in lists if shown == row] for row, kind in enumerate(MODALITIES)}
    success, turn, offset = weights[_ALWAYS].tolist()
    return RewardModel(
        *(question, len(rated), success, turn, offset, r_squared(ratings, held_out)),
        long_dialogue=float(np.quantile(lengths, 0.9)) if len(won) else MAX_TURNS,
        costs={TERMS[n]: float(weights[n]) for n in chosen[len(_ALWAYS) :]},
        intervals={
            TERMS[n]: (float(weights[n] - margin), float(weights[n] + margin))
            for n, margin in zip(chosen, margins, strict=True)
        },
        lengths={kind: (min(own), max(own)) for kind, own in sizes.items() if own},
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
    """Forward selection. A cost comes in only if it, and every cost with it, lowers the rating.

    Lists come in as a whole: what each modality is worth, and then its slope and its bend.
    """
    folds, chosen = [*by_subject([*subjects], np.inf)], _ALWAYS

    def error(columns: list[int]) -> float:
        misses = (ratings[b] - terms[b] @ _regress(terms[a], ratings[a], columns) for a, b in folds)
        return float(sum((miss**2).sum() for miss in misses))

    def is_sound(columns: list[int]) -> bool:
        costs = [n for n in columns[len(_ALWAYS) :] if n < _LISTS_AT]
        return not costs or bool((_regress(terms, ratings, columns)[[1, *costs]] < 0).all())

    while folds:
        new = [n for n in range(len(TERMS)) if n not in chosen and terms[:, n].std()]
        steps = [[n] for n in new if n < _LISTS_AT]
        steps += [
            [n for n in new if n >= _LISTS_AT and (n - _LISTS_AT) % 3 <= top] for top in range(3)
        ]
        sound = [[*chosen, *step] for step in steps if step and is_sound([*chosen, *step])]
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
