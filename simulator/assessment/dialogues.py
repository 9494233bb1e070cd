"""Whole simulated dialogues beside real ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from simulator.assessment.errors import as_recorded
from simulator.reward import MAX_TURNS
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue

FEWEST = 10  # real dialogues, from which a classifier is tried
SILENT = "null"


def act_counts(dialogue: Dialogue) -> Counter[str]:
    """Within the simulator's turn limit."""
    labels = (user.acts for user in dialogue.user_turns[:MAX_TURNS] if user.acts is not None)
    return Counter(kind for acts in labels for kind in [act.type for act in acts] or [SILENT])


def profiles(dialogues: Sequence[Dialogue], kinds: Sequence[str]) -> Array:
    """Length, misheard turns, turns whose truth is not in the list, and the count of each act."""
    rows = []
    for dialogue in dialogues:
        counts, hearings = act_counts(dialogue), [*as_recorded([dialogue])][:MAX_TURNS]
        errors = sum(h.wrong for h in hearings), sum(h.absent for h in hearings)
        length = min(len(dialogue.user_turns), MAX_TURNS)
        rows.append([length, *errors, *(counts[kind] for kind in kinds)])
    return np.array(rows)


def cramer_von_mises(real: Array, simulated: Array) -> float:
    """Williams's (2008) divergence: 0 for the same distribution, 1 for no overlap."""

    def below(sample: Array) -> Array:
        ordered = np.sort(sample)
        ranks: Array = np.searchsorted(ordered, real, "left") + np.searchsorted(
            ordered, real, "right"
        )
        return ranks / (2 * len(sample))

    scale = 12 * len(real) / (4 * len(real) ** 2 - 1)
    return float(np.sqrt(scale * ((below(real) - below(simulated)) ** 2).sum()))


def detection_auc(real: Array, simulated: Array, seed: int) -> float | None:
    """How well boosted trees tell them apart, cross-validated. 0.5 is not at all."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.model_selection import StratifiedKFold, cross_val_score

    if len(real) < FEWEST:
        return None
    trees = HistGradientBoostingClassifier(max_depth=3, class_weight="balanced", random_state=0)
    is_real = np.arange(len(real) + len(simulated)) < len(real)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed % 2**32)
    scores = cross_val_score(
        trees, np.vstack([real, simulated]), is_real, cv=folds, scoring="roc_auc"
    )
    return float(scores.mean())
