"""Fitting a study's simulator."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from simulator.model import FitSummary, fit_model, save_model
from woz_core.corpus.collection import load_corpus
from woz_core.errors import WozlabError, require_seed, require_whole
from woz_core.limits import MAX_DIALOGUES
from woz_core.study.folder import Folder, Study


def fit(
    folder: Folder, limit: int | None = None, seed: int = 0, include: Sequence[str] = ()
) -> FitSummary:
    """Fit goal, user, error and reward models to the `train` split, or to `limit` of it."""
    seed = require_seed(seed)
    study = Study(folder)
    study.require_entities()
    corpus = load_corpus(study, "train", include)
    if not corpus:
        raise WozlabError(
            f"{study.folder}: no training dialogues to fit. Collect some with `wozlab serve` or "
            "add some with `wozlab import`. `wozlab learn --user agenda` needs none."
        )
    if limit is not None:
        limit = require_whole("limit", limit, 1, MAX_DIALOGUES)
        chosen = np.random.default_rng(seed).permutation(len(corpus))[:limit]
        corpus = [corpus[number] for number in sorted(chosen)]
    with threadpool_limits(1):  # the matrices are small: more threads would only spin
        model = fit_model(study, corpus, seed)
    save_model(study, model)
    return model.summary
