"""Fitting the user models. They differ in which contexts share their observations."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from simulator.tables import (
    PRIOR_WEIGHT,
    context_features,
    count,
    fit_classes,
    fit_table,
    normalised,
)
from simulator.users import agenda, moves
from simulator.users.agenda import agenda_user
from simulator.users.model import CONTEXTS, CUE, HABIT_ROWS, HABITS, MOVE_SHAPE, UserModel
from simulator.users.observations import Observed
from simulator.users.reading import never_labelled
from simulator.users.state import MOVE_COUNT
from woz_core.compiled import Array

KEY_AXES = 2  # what the system did and what the user needs make a situation
# These three were chosen by cross-validation within DSTC2's training calls.
FREEDOM = 0.15  # scikit-learn's C
RAREST = 1.0  # observations that every move is credited with, so that none is impossible
MOST_RARE = 5e-4  # but its probability from that stays below this
RARE_LEAVING = 0.05  # a factor on that for goodbyes, each of which would fail a whole dialogue
HABIT_WEIGHT = 2  # observations for which the prior's rate of a move counts, over all situations


class Moves(NamedTuple):
    """One row for each turn."""

    contexts: Array  # flat indices
    habits: Array
    made: Array

    @classmethod
    def of(cls, turns: Sequence[Observed]) -> Moves:
        contexts = np.ravel_multi_index(np.array([t.situation.move for t in turns]).T, CONTEXTS)
        made = [turn.reading.move for turn in turns if turn.reading]
        return cls(contexts, np.array([turn.situation.habits for turn in turns]), np.array(made))

    def counts(self) -> Array:
        flat = count((prod(CONTEXTS), MOVE_COUNT), np.column_stack([self.contexts, self.made]))
        return flat.reshape(MOVE_SHAPE)


def _pooled(counts: Array, groups: Array) -> Array:
    """Each context gets the distribution of its whole group."""
    totals = np.zeros((groups.max() + 1, MOVE_COUNT))
    np.add.at(totals, groups.ravel(), counts.reshape(-1, MOVE_COUNT))
    return normalised(totals[groups] + agenda_user().move)


def _agenda(seen: Moves) -> Array:
    """The agenda user's own rules, with the corpus's odds for the moves that each allows."""
    return normalised(_pooled(seen.counts(), agenda.rules()) * (agenda_user().move > 0))


def _cluster(seen: Moves) -> Array:
    """After Rieser and Lemon (2006): states with similar features share one distribution."""
    from sklearn.cluster import KMeans

    states, weights = np.unique(seen.contexts, return_counts=True)
    model = KMeans(min(len(states), max(2, round(1.5 * len(seen.made) ** 0.5))), random_state=0)
    model.fit(_state_features()[states], sample_weight=weights)
    groups = model.predict(_state_features()).reshape(CONTEXTS)
    return _keeping_to_the_goal(_pooled(seen.counts(), groups), agenda_user().habits, seen)


@cache
def _state_features() -> Array:
    axes = np.indices(CONTEXTS).reshape(len(CONTEXTS), -1)
    columns = [np.eye(size)[axis] for size, axis in zip(CONTEXTS, axes, strict=True)]
    return np.hstack([column * (2 if n < KEY_AXES else 1) for n, column in enumerate(columns)])


def features_of(seen: Moves, habits: Sequence[int], by_context: bool) -> Any:
    from scipy.sparse import csr_array, hstack

    rows = seen.habits[:, habits]
    own = csr_array(
        (np.ones(rows.size), rows.ravel(), np.arange(0, rows.size + 1, len(habits))),
        (len(rows), HABIT_ROWS),
    )
    return hstack([own, context_features(CONTEXTS, KEY_AXES)[seen.contexts] * by_context], "csr")


def regression(features: Any, made: Array, freedom: float) -> tuple[Any, Array]:
    """The classifier, and the columns that it was given: those that are ever set."""
    from sklearn.linear_model import LogisticRegression

    used = np.unique(features.nonzero()[1])
    weights = np.full(len(made), freedom)  # the same as C, which newer versions have renamed
    model = LogisticRegression(tol=3e-4, max_iter=500)
    return fit_classes(model, features[:, used], made, weights), used


def regress(
    seen: Moves, habits: Sequence[int], by_context: bool, freedom: float
) -> tuple[Array, Array]:
    """A classifier's probabilities as factors: those of each context, and those of each habit."""
    features = features_of(seen, habits, by_context)
    weights, base = np.zeros((features.shape[1], MOVE_COUNT)), np.full(MOVE_COUNT, -np.inf)
    base[seen.made] = 0
    if len(set(seen.made)) > 1:
        model, used = regression(features, seen.made, freedom)
        classes = model.classes_[-len(model.coef_) :]  # of two, only the second has weights
        weights[np.ix_(used, classes)], base[classes] = model.coef_.T, model.intercept_
    logits = context_features(CONTEXTS, KEY_AXES) @ weights[HABIT_ROWS:] + base
    return normalised(np.exp(logits)).reshape(MOVE_SHAPE), np.exp(weights[:HABIT_ROWS])


def _adapted(table: Array, seen: Moves, unseen: Array, habits: Array | None = None) -> Array:
    """With each move made about as often as in the corpus, among users with the same need.

    So what the corpus shows of a habit, such as leaving early, also holds in the situations that
    it hardly shows.
    """
    needs = np.unravel_index(seen.contexts, CONTEXTS)[1]
    observed = count((CONTEXTS[1], MOVE_COUNT), np.column_stack([needs, seen.made]))
    odds = table.reshape(-1, MOVE_COUNT)[seen.contexts] * ~unseen + 1e-12
    odds *= 1 if habits is None else habits[seen.habits].prod(axis=1)
    expected = np.eye(CONTEXTS[1])[needs].T @ normalised(odds)
    factors = np.where(unseen, 1, (observed + HABIT_WEIGHT) / (expected + HABIT_WEIGHT))
    return normalised(table * factors[:, None, None, None, None])


def _keeping_to_the_goal(table: Array, habits: Array, seen: Moves) -> Array:
    """Moves that the agenda user has no reason for are made as often, in all, as in the corpus."""
    odd = agenda_user().move == 0
    odd_here = odd.reshape(-1, MOVE_COUNT)[seen.contexts]
    odds = table.reshape(-1, MOVE_COUNT)[seen.contexts] * habits[seen.habits].prod(axis=1)
    strays, rate = odd_here[np.arange(len(odds)), seen.made].sum(), 1.0
    for _ in range(5):
        expected = (normalised(np.where(odd_here, odds * rate, odds)) * odd_here).sum()
        rate *= (strays + 0.01) / (expected + 0.01)
    return normalised(np.where(odd, table * rate, table))


_TABLED: dict[str, Callable[[Moves], Array]] = {"agenda": _agenda, "cluster": _cluster}
_REGRESSED = {
    "bigram": partial(regress, habits=[CUE], by_context=False, freedom=3.0),
    "classifier": partial(regress, habits=[*range(len(HABITS))], by_context=True, freedom=FREEDOM),
}
KINDS = (*_TABLED, *_REGRESSED)


def fit_users(turns: Sequence[Observed], kinds: Sequence[str] = KINDS) -> dict[str, UserModel]:
    read = [turn for turn in turns if turn.reading]
    if not (stayed := [turn for turn in read if not turn.gave_up]):
        return dict.fromkeys(kinds, agenda_user())
    # A corpus may just have no label for an act, so moves that need one keep the prior's odds.
    unseen = np.array(never_labelled([turn.types for turn in turns]))
    leaves = not unseen[moves.NUMBER["bye"]]
    prior = agenda_user()._replace(move=_adapted(agenda_user().move, Moves.of(stayed), unseen))
    shared = prior._replace(
        size=fit_table(prior.size, sizes_of(read), KEY_AXES).table,
        give_up=_fit_patience(read) if leaves else prior.give_up,
    )
    rarest = min(RAREST / len(read), MOST_RARE) * np.where(moves.LEAVES, RARE_LEAVING, 1)
    models = {}
    for kind in kinds:
        # A regression learns giving up as a move like any other.
        seen = Moves.of(stayed if kind in _TABLED else read)
        trust = _trust(seen.counts())
        weight = trust * np.maximum(0, 1 - (prior.move * unseen).sum(axis=-1, keepdims=True))
        table = prior.move * np.where(unseen, 1, 1 - trust) + rarest
        if kind in _TABLED:
            table = table + weight * normalised(_TABLED[kind](seen) * ~unseen + 1e-12)
            models[kind] = shared._replace(move=normalised(table).astype(np.float32))
            continue
        learned, habits = _REGRESSED[kind](seen)
        if kind != "bigram":  # which knows nothing of the user's need
            learned = _adapted(learned, seen, unseen, habits)
        known = leaves * trust.reshape(-1, 1, 1) * _patience_trust(read)[:, None]
        risks = shared.give_up[..., 1:] * (1 - known)
        models[kind] = shared._replace(
            give_up=np.concatenate([1 - risks.sum(axis=-1, keepdims=True), risks], axis=-1),
            trust=(weight / (weight + table.sum(axis=-1, keepdims=True)))[..., 0].astype(
                np.float32
            ),
            learned=_keeping_to_the_goal(learned, habits, seen).astype(np.float32),
            habits=habits.astype(np.float32),
            move=normalised(table).astype(np.float32),
        )
    return models


def share_from_data(turns: Sequence[Observed]) -> float:
    """Of the moves made, the share whose probability owes nothing to the agenda user."""
    if not (read := [turn for turn in turns if turn.reading]):
        return 0.0
    counts = Moves.of(read).counts()
    return float((_trust(counts) * counts).sum() / len(read))


def _trust(counts: Array) -> Array:
    seen = counts.sum(axis=tuple(range(KEY_AXES, counts.ndim)), keepdims=True)
    trust: Array = seen / (seen + PRIOR_WEIGHT)
    return trust


def setbacks_of(turns: Sequence[Observed]) -> list[tuple[int, int]]:
    """For each setback, the level of annoyance, and whether and how the user gave up."""
    return [(t.situation.patience[1], t.gave_up) for t in turns if t.situation.may_give_up]


def _patience_trust(turns: Sequence[Observed]) -> Array:
    """A regression knows nothing of users who are more annoyed than any in the corpus."""
    seen = count(agenda_user().give_up.shape[1:], setbacks_of(turns)).sum(axis=1)
    trust: Array = seen / (seen + PRIOR_WEIGHT)
    return trust


def _fit_patience(turns: Sequence[Observed]) -> Array:
    """The prior's risks are first scaled to how often these users gave up at all."""
    prior, setbacks = agenda_user().give_up, setbacks_of(turns)
    expected = sum(1 - prior[0, annoyance, 0] for annoyance, _ in setbacks)
    factor = (sum(way > 0 for _, way in setbacks) + 1) / (expected + 1)
    scaled = normalised(prior[:1] * [1, factor, factor])
    risks = [(0, *setback) for setback in setbacks]
    return fit_table(scaled, risks, KEY_AXES).table.repeat(len(prior), axis=0)


def sizes_of(turns: Sequence[Observed]) -> list[tuple[int, ...]]:
    """For each turn that could hold several slots, its context and how many it held."""
    return [
        (*(before.requests if body == moves.REQUESTS else before.informs), reading.size - 1)
        for before, reading in ((turn.situation, turn.reading) for turn in turns)
        if reading
        and (body := moves.BODIES[reading.move]) in (moves.INFORMS, moves.ASIDE, moves.REQUESTS)
    ]
