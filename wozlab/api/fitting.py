"""Fitting a study's simulator, and seeing how far to trust it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct, structs

from learning import imitation, library
from learning.assessment import Split, try_out
from learning.demonstrations import NO_ACTION, read_system_side
from learning.understanding import fit_understander
from simulator.assembly import USERS
from simulator.assessment import report
from simulator.assessment.users import ThinContext
from simulator.fitting import fit_model, vocabularies
from simulator.folds import by_subject
from simulator.model import FitSummary, Model
from simulator.storage import load_model, save_model
from simulator.threads import one_thread
from woz_core.batches import replacing_together
from woz_core.corpus.collection import Filter, counted, load_corpus, load_sessions
from woz_core.corpus.records import Dialogue
from woz_core.errors import (
    NeedsConfirmation,
    WozlabError,
    require_choice,
    require_seed,
    require_whole,
)
from woz_core.language.understanding.model import Reader, save_readers
from woz_core.limits import MAX_DIALOGUES
from woz_core.state.space import usual_space
from woz_core.study.folder import Folder, Study
from wozlab.api import Names, listed

SIMULATED = 1000  # dialogues, to hold against the real ones
SHRINKING = 10  # a model of over this many times the dialogues is not replaced unasked
HELD_OUT = ("dev", "validation", "test")


class Assessment(Struct, frozen=True):
    split: str | None  # None where subjects were held out in turn
    dialogues: int
    simulated: bool  # whether those were themselves simulated
    user: report.UserFigures
    errors: report.ErrorFigures
    reward: report.RewardFigures
    wizard_agreement: float | None
    realism: report.Realism
    thin_contexts: list[ThinContext]
    subjects: report.Sufficiency


def fit(
    folder: Folder,
    limit: int | None = None,
    seed: int = 0,
    include: Names = (),
    *,
    rating: str | None = None,
    replace: bool = False,
) -> FitSummary:
    """Fit the simulator, the understander and the `wizard` policy to `train`, or `limit` of it.

    With no `limit`, it takes `replace` to replace a model of over ten times as many dialogues.
    """
    seed, study = require_seed(seed), Study(folder)
    study.require_entities()
    limit = limit if limit is None else require_whole("limit", limit, 1, MAX_DIALOGUES)
    corpus = _some(_training(study, load_corpus(study, "train", listed(include))), limit, seed)
    if not (limit or replace):
        _require_comparable(study, corpus)
    shape = usual_space(study.domain).shape(study.domain.constraints).layout
    with one_thread():
        readers, understood, readings = fit_understander(study, corpus)
        model = fit_model(study, corpus, seed, rating, readings=readings)
        shown, support = read_system_side(corpus, vocabularies(study, corpus))
        summary = structs.replace(model.summary, include=[*listed(include)], support=support)
        wizard = None
        if shown and (turns := int((shown.action != NO_ACTION).sum())):
            agreement = imitation.held_out_agreement(shown, shape)
            summary = structs.replace(summary, wizard_turns=turns, wizard_agreement=agreement)
            wizard = imitation.imitate(shown, shape)
        else:
            summary.missing.append(
                "No system act follows a labelled turn, so `wizard` is not fitted."
            )
    summary = structs.replace(summary, understanding=understood)
    _save(study, model._replace(summary=summary), readers, wizard)
    return summary


def _save(
    study: Study, model: Model, readers: Mapping[str, Reader], wizard: imitation.Manner | None
) -> None:
    domain, summary = study.domain, model.summary
    with replacing_together(study.folder) as draft:
        save_model(draft / study.model.relative_to(study.folder), domain, model)
        save_readers(draft / study.understanding.relative_to(study.folder), domain, readers)
        if wizard:
            about = {"algorithm": "imitation", "turns": summary.wizard_turns, "seed": summary.seed}
            library.save_policy(study, imitation.NAME, wizard, usual_space(domain), about, draft)


def _require_comparable(study: Study, corpus: Sequence[Dialogue]) -> None:
    try:
        earlier = load_model(study.model, study.vocabulary).summary
    except WozlabError, OSError:  # there is none that could be used
        return
    if earlier.dialogues > SHRINKING * len(corpus):
        kind, count = "simulated dialogues" if earlier.simulated else "dialogues", len(corpus)
        raise NeedsConfirmation(
            f"The simulator is fitted to {earlier.dialogues:,} {kind}. This fit would replace it "
            f"with one fitted to {count:,} dialogue{'s' * (count != 1)}.",
            "To go ahead, add --replace.",
        )


def _training(study: Study, corpus: list[Dialogue]) -> list[Dialogue]:
    if not corpus:
        raise WozlabError(
            f"{study.folder}: no training dialogues to fit. Collect some with `wozlab serve` or "
            "add some with `wozlab import`. `wozlab learn --user agenda` needs none.",
            on_page="There are no dialogues to fit yet. Pilots and rehearsals do not count.",
        )
    return corpus


def _some(corpus: Sequence[Dialogue], limit: int | None, seed: int) -> list[Dialogue]:
    chosen = np.random.default_rng(seed).permutation(len(corpus))[:limit]
    return [corpus[number] for number in sorted(chosen)]


def assess(
    folder: Folder, split: str | None = None, *, user: str | None = None, seed: int = 0
) -> Assessment:
    """Hold the fitted simulator against a split: by default dev, validation or test.

    A study with none of those is fitted again for each quarter of its subjects, without them.
    """
    seed, study = require_seed(seed), Study(folder)
    require_choice("user model", user or "fitted", USERS)
    study.require_entities()
    if not study.model.exists():
        raise WozlabError(f"{study.model}: no fitted simulator yet. Run `wozlab fit {folder}`.")
    model, sessions = load_model(study.model, study.vocabulary), load_sessions(study)
    fitted = model.summary
    splits = {dialogue.split for dialogue in counted(sessions, Filter(fitted.include))}
    split = split or next((name for name in HELD_OUT if name in splits), None)
    train = _training(study, counted(sessions, Filter(fitted.include, ["train"])))
    train = _some(train, fitted.dialogues if split else None, fitted.seed)
    with one_thread():
        if split:
            parts = [Split(model, train, counted(sessions, Filter(fitted.include, [split])))]
        else:
            parts = [*_by_subject(study, train, fitted)]
        trials = [
            try_out(study, p, user, SIMULATED // len(parts), seed + n) for n, p in enumerate(parts)
        ]
        realism = report.realism(trials, seed)
    real = [dialogue for part in parts for dialogue in part.held_out]
    agrees = np.concatenate([trial.agrees for trial in trials])
    kind = fitted.user if user in (None, "fitted") else str(user)
    return Assessment(
        *(split, len(real), any(dialogue.simulated for dialogue in real)),
        user=report.user_figures(trials, kind, [*parts[0].model.users, "unfitted"]),
        errors=report.error_figures(trials),
        reward=report.reward_figures(trials),
        wizard_agreement=float(agrees.mean()) if len(agrees) else None,
        realism=realism,
        thin_contexts=report.thinnest(trials),
        subjects=report.sufficiency(trials),
    )


def _by_subject(study: Study, corpus: Sequence[Dialogue], fitted: FitSummary) -> Iterator[Split]:
    if len({dialogue.subject for dialogue in corpus}) < 2:
        raise WozlabError(f"{study.folder}: one subject cannot be held out. Collect another.")
    for kept, held_out in by_subject([dialogue.subject for dialogue in corpus], 1000):
        known, rating = [corpus[n] for n in kept], fitted.reward.question if fitted.reward else None
        rated = any(rating in dialogue.ratings for dialogue in known)
        model = fit_model(study, known, fitted.seed, rating if rated else None, fitted.user)
        yield Split(model, known, [corpus[n] for n in held_out], in_turn=True)
