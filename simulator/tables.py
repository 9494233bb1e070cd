"""Fitting a conditional distribution over a small, discrete context.

The goal, user and error models are all such tables. scikit-learn is asked once about every context,
so that the simulator only looks a row up.
"""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from woz_core.compiled import Array

PRIOR_WEIGHT = 8  # the prior counts for this many observations of a situation


class Fitted(NamedTuple):
    table: Array  # [*context, outcome]
    from_data: float  # the share of the table that came from data, averaged over the observations


def fit_table(prior: Array, observations: Sequence[Sequence[int]], key_axes: int = 1) -> Fitted:
    """Logistic regression that backs off to `prior`, a table of the same shape.

    An observation is a context's indices followed by its outcome. The first `key_axes` axes are the
    situation: the fewer observations it has, the more of the prior it keeps. An outcome to which
    the prior gives no probability stays impossible, and observations of it are ignored.
    """
    counts = count(prior.shape, observations) * (prior > 0)
    if not counts.any():
        return Fitted(prior, 0.0)
    learned = predict(counts, key_axes) * (prior > 0)
    mass = learned.sum(axis=-1, keepdims=True)
    seen = counts.sum(axis=tuple(range(key_axes, prior.ndim)), keepdims=True)
    trust = seen / (seen + PRIOR_WEIGHT) * (mass > 0)
    table = trust * learned / np.maximum(mass, 1e-300) + (1 - trust) * prior
    return Fitted(table, float((trust * counts).sum() / counts.sum()))


def count(shape: tuple[int, ...], observations: ArrayLike) -> Array:
    counts = np.zeros(shape)
    np.add.at(counts, tuple(np.reshape(observations, (-1, len(shape))).astype(int).T), 1)
    return counts


def predict(counts: Array, key_axes: int) -> Array:
    """The classifier's probabilities for every context, given how often each outcome was seen."""
    rows = counts.reshape(-1, counts.shape[-1])
    probabilities = np.zeros(rows.shape)
    outcomes = np.flatnonzero(rows.any(axis=0))
    if len(outcomes) == 1:
        probabilities[:, outcomes] = 1
    else:
        features = context_features(counts.shape[:-1], key_axes)
        probabilities[:, outcomes] = classifier(features, rows).predict_proba(features)
    return probabilities.reshape(counts.shape)


def classifier(features: Any, counts: Array) -> Any:
    """Equal observations are fitted as one weighted row, so the corpus's size hardly matters."""
    from sklearn.linear_model import LogisticRegression

    contexts, outcomes = np.nonzero(counts)
    model = LogisticRegression(max_iter=2000)
    return fit_classes(model, features[contexts], outcomes, counts[contexts, outcomes])


def fit_classes(model: Any, features: Any, classes: Array, weights: Array) -> Any:
    """A small corpus shows many classes only once, which scikit-learn would warn the user of."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
        return model.fit(features, classes, sample_weight=weights)


@cache
def context_features(shape: tuple[int, ...], key_axes: int) -> Any:
    """A row for each context: every axis, the situation, and that crossed with each other axis."""
    from sklearn.preprocessing import OneHotEncoder

    axes = np.indices(shape).reshape(len(shape), -1)
    situation = np.ravel_multi_index(tuple(axes[:key_axes]), shape[:key_axes])
    crossed = [situation * shape[n] + axes[n] for n in range(key_axes, len(shape))]
    return OneHotEncoder().fit_transform(np.column_stack([*axes, situation, *crossed]))


def normalised(weights: Array) -> Array:
    table: Array = weights / weights.sum(axis=-1, keepdims=True)
    return table


def yes_or_no(probability: Array) -> Array:
    return np.stack([1 - probability, probability], axis=-1)
