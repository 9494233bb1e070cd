"""The figures of an assessment, pooled over its trials."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from simulator.assessment import dialogues, errors, users
from simulator.assessment.errors import Hearing
from simulator.assessment.users import Overlap, ThinContext
from simulator.reward import r_squared
from woz_core.analysis.inference import estimate
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue

NOTICEABLE = 0.01  # nats


class Trial(NamedTuple):
    """What one fitted simulator made of the dialogues that were held out from it."""

    subjects: list[str]  # of each labelled turn
    losses: dict[str, Array]  # of each such turn: by kind, and `own`, `half` and `baseline`
    overlap: Overlap
    supers: list[float]
    recorded: list[Hearing]
    reheard: list[Hearing]
    ratings: dict[bool, tuple[Array, Array]]  # real and predicted, by whether success is reported
    agrees: Array  # the wizard policy, with each decision
    real: list[tuple[Dialogue, bool | None]]
    simulated: list[tuple[Dialogue, bool]]
    unfitted: list[tuple[Dialogue, bool]]
    thin: list[ThinContext]
    won: Array  # whether each of many more simulated dialogues succeeded


class UserFigures(Struct, frozen=True):
    model: str
    log_loss: float | None
    bigram_log_loss: float | None
    models: dict[str, float]
    precision: float | None
    recall: float | None
    super: float | None


class ErrorFigures(Struct, frozen=True):
    """All None for a corpus that went through no channel."""

    real_rate: float | None
    simulated_rate: float | None
    real_confidence_auc: float | None
    simulated_confidence_auc: float | None
    real_absent: float | None
    simulated_absent: float | None
    real_length: float | None
    simulated_length: float | None


class RewardFigures(Struct, frozen=True):
    r2: float | None  # with success judged from the goal
    reported_r2: float | None  # with the subjects' own
    ratings: int


class Contrast(Struct, frozen=True):
    """Means for a dialogue, and the Cramér-von Mises divergence."""

    real: float
    simulated: float
    divergence: float


class Realism(Struct, frozen=True):
    auc: float | None
    agenda_auc: float | None
    turns: Contrast
    success: Contrast | None
    acts: dict[str, Contrast]


class Sufficiency(Struct, frozen=True):
    """What the second half of the subjects took off the user model's log-loss."""

    gain: float | None
    gain_ci: tuple[float, float] | None
    more_would_help: bool


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if len(values) else None


def _loss(trials: Sequence[Trial], name: str) -> Array:
    return np.concatenate([trial.losses[name] for trial in trials])


def user_figures(trials: Sequence[Trial], model: str, kinds: Sequence[str]) -> UserFigures:
    shared, simulated, real = map(sum, zip(*(trial.overlap for trial in trials), strict=True))
    means = {name: _mean(_loss(trials, name).tolist()) for name in ("own", "baseline", *kinds)}
    return UserFigures(
        *(model, means["own"], means["baseline"]),
        models={kind: loss for kind in kinds if (loss := means[kind]) is not None},
        precision=shared / simulated if simulated else None,
        recall=shared / real if real else None,
        super=_mean([score for trial in trials for score in trial.supers]),
    )


def error_figures(trials: Sequence[Trial]) -> ErrorFigures:
    sides = [h for t in trials for h in t.recorded], [h for t in trials for h in t.reheard]
    return ErrorFigures(
        *(_mean([hearing.wrong for hearing in side]) for side in sides),
        *map(errors.confidence_auc, sides),
        *(_mean([hearing.absent for hearing in side]) for side in sides),
        *(_mean([hearing.length for hearing in side]) for side in sides),
    )


def reward_figures(trials: Sequence[Trial]) -> RewardFigures:
    pooled = [
        np.hstack([trial.ratings[reported] for trial in trials]) for reported in (False, True)
    ]
    judged, own = (r_squared(*pairs) if pairs.shape[1] > 1 else None for pairs in pooled)
    return RewardFigures(judged, own, pooled[0].shape[1])


def realism(trials: Sequence[Trial], seed: int) -> Realism:
    """Only the acts that the corpus has a label for are counted."""
    real = [dialogue for trial in trials for dialogue, _ in trial.real]
    kinds = sorted({kind for dialogue in real for kind in dialogues.act_counts(dialogue)})
    own = dialogues.profiles(real, kinds)
    made = dialogues.profiles([d for trial in trials for d, _ in trial.simulated], kinds)
    unfitted = dialogues.profiles([d for trial in trials for d, _ in trial.unfitted], kinds)
    won = np.array([success for t in trials for _, success in t.real if success is not None], float)
    made_won = np.concatenate([trial.won for trial in trials]).astype(float)
    return Realism(
        auc=dialogues.detection_auc(own, made, seed),
        agenda_auc=dialogues.detection_auc(own, unfitted, seed),
        turns=_contrast(own[:, 0], made[:, 0]),
        success=_contrast(won, made_won) if len(won) else None,
        acts={kind: _contrast(own[:, n], made[:, n]) for n, kind in enumerate(kinds, 3)},
    )


def _contrast(real: Array, simulated: Array) -> Contrast:
    divergence = dialogues.cramer_von_mises(real, simulated)
    return Contrast(float(real.mean()), float(simulated.mean()), divergence)


def sufficiency(trials: Sequence[Trial]) -> Sufficiency:
    """More subjects would help unless the last doubling clearly gained next to nothing."""
    gains: dict[str, list[float]] = {}
    subjects = (subject for trial in trials for subject in trial.subjects)
    for subject, gain in zip(subjects, _loss(trials, "half") - _loss(trials, "own"), strict=True):
        gains.setdefault(subject, []).append(float(gain))
    if not gains:
        return Sufficiency(None, None, True)
    mean, low, high, *_ = estimate(gains)
    interval = None if low is None or high is None else (low, high)
    return Sufficiency(mean, interval, high is None or high > 2 * NOTICEABLE)


def thinnest(trials: Sequence[Trial]) -> list[users.ThinContext]:
    return trials[0].thin[:10]
