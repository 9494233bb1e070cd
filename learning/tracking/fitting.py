"""Fitting the learned tracker's network."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from learning.handcrafted import Handcrafted
from learning.policy import RandomPolicy, Strategy
from learning.tracking.hearing import Heard, Hearing, as_recorded
from learning.tracking.playback import history_of, play
from learning.tracking.truth import truths
from learning.transcripts import transcribe
from simulator.assembly import Simulator
from simulator.threads import one_thread
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.state.codec import Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.space import Space
from woz_core.state.trackers.history import FEATURES, HIDDEN
from woz_core.study.folder import Study

ROUNDS = ((4000, 0.004), (2000, 0.0015), (2000, 0.0004))  # updates, and their learning rate
BATCH, EPOCHS = 256, 200
ENOUGH = 1000  # labelled turns with an n-best list, below which a policy's tracker is simulated
SIMULATED = 1500  # dialogues
OWN_USERS = 2**53  # added to a seed, so that no evaluation meets the same users


Lessons = Sequence[tuple[Dialogue, Hearing]]


def rows_of(
    lessons: Lessons, vocabulary: Vocabulary, weights: Array, cautious: bool = False
) -> tuple[Array, Array]:
    """The features of each candidate at each labelled turn, and whether it is the goal.

    If `cautious`, a goal that is among no candidates counts for "no value", as a policy needs.
    """
    features, right, domain = [np.zeros((0, FEATURES), np.float32)], [], vocabulary.domain
    for dialogue, hearing in lessons:
        states = play(dialogue, hearing, vocabulary, Space("learned", weights=weights))
        for state, truth in zip(states, truths(dialogue, hearing, domain), strict=True):
            history = history_of(state)
            for number, slot in enumerate(domain.searchable):
                if truth and (count := history.counts[number]) > 1:
                    values, word = history.values[number, :count].tolist(), truth.goal.get(slot)
                    goal = NONE if word is None else state.codec.number(slot, word)
                    goal = NONE if cautious and goal not in values else goal
                    features.append(history.features[number, :count].copy())
                    right += [value == goal for value in values]
    return np.concatenate(features), np.array(right, bool)


def fit_network(lessons: Lessons, vocabulary: Vocabulary, seed: int, cautious: bool = False) -> Any:
    """The scikit-learn model, or None if the lessons show no choice.

    The network reads its own last belief, so each round plays the dialogues through it afresh.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier((HIDDEN,), alpha=0.01, warm_start=True, random_state=seed % 2**32)
    weights = weights_of(None)
    for updates, rate in ROUNDS:
        features, right = rows_of(lessons, vocabulary, weights, cautious)
        if right.all() or not right.any():
            return None
        batch = min(BATCH, len(right))
        epochs = min(EPOCHS, 1 + updates * batch // len(right))
        network.set_params(
            batch_size=batch, learning_rate_init=rate, max_iter=epochs, n_iter_no_change=3 * EPOCHS
        )
        with warnings.catch_warnings(), one_thread():
            warnings.simplefilter("ignore", ConvergenceWarning)  # it stops by its budget
            weights = weights_of(network.fit(features, right))
    return network


def weights_of(network: Any) -> Array:
    if network is None:
        return Space().weights
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    return np.concatenate([array.ravel() for layer in layers for array in layer], dtype=np.float32)


def policy_weights(study: Study, simulator: Simulator, seed: int) -> Array:
    """The weights for a policy, which has n-best lists and no words."""
    from woz_core.corpus.collection import load_corpus  # brings in SQLAlchemy

    corpus: Sequence[Dialogue] = [
        dialogue
        for dialogue in load_corpus(study, "train")
        if not dialogue.simulated and all(user.heard is not None for user in dialogue.user_turns)
    ]
    turns = [u.misheard for d in corpus for u in d.user_turns if u.origin not in (None, "model")]
    if len(turns) < ENOUGH or not any(turns):
        corpus = [*_simulated(study, simulator, seed)]
    lessons = [(d, [Heard(as_recorded(user.heard)) for user in d.user_turns]) for d in corpus]
    return weights_of(fit_network(lessons, simulator.vocabulary, seed, cautious=True))


def _simulated(study: Study, simulator: Simulator, seed: int) -> Iterator[Dialogue]:
    """Some with a random system, or the tracker would take every offer for a sound one."""
    sound = Strategy(Handcrafted(simulator.world.entities))
    erratic = Strategy(RandomPolicy(np.random.default_rng(seed)))
    for strategy, users, count in ((sound, 1, SIMULATED), (erratic, 2, SIMULATED // 3)):
        for dialogue, _ in transcribe(simulator, study, strategy, seed + users * OWN_USERS, count):
            yield dialogue
