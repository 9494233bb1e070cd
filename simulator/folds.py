"""Cross-validation in which no subject is on both sides."""

from collections.abc import Iterator, Sequence

import numpy as np

from woz_core.compiled import Array

FOLDS = 4
ENOUGH = 2500  # held-out observations, after which further folds would only cost time


def by_subject(subjects: Sequence[str], enough: float = ENOUGH) -> Iterator[tuple[Array, Array]]:
    """The places of the observations to fit and to hold out. One subject gives no folds."""
    from sklearn.model_selection import GroupKFold

    held_out = 0
    if (count := len(set(subjects))) > 1:
        groups = np.unique(np.array(subjects, object), return_inverse=True)[1]
        for fitted, tested in GroupKFold(min(FOLDS, count)).split(groups, groups=groups):
            if held_out < enough:
                held_out += len(tested)
                yield fitted, tested
