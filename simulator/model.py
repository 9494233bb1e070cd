"""Everything that `fit` learns from a corpus, and its file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from simulator.channel import patterns
from simulator.channel.model import ErrorModel, error_shape, fit_errors
from simulator.channel.patterns import Bank
from simulator.goals import GoalModel, fit_goals, prior_goals
from simulator.replay import replay
from simulator.reward import RatedDialogue, RewardModel, fit_reward
from simulator.users import moves
from simulator.users.agenda import agenda_user
from simulator.users.fitting import fit_user
from simulator.users.moves import UserModel
from simulator.users.state import NEEDS, PROMPTS
from woz_core import arrays
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError
from woz_core.limits import MAX_ACTS
from woz_core.state import coded
from woz_core.state.codec import Vocabulary
from woz_core.state.index import Index
from woz_core.study.folder import STUDY_FILE, Study
from woz_core.study.questions import Question

KIND = "simulator"
Tables = TypeVar("Tables", GoalModel, UserModel)
_NAMES = {"prompts": [*PROMPTS], "needs": [*NEEDS], "moves": [*moves.MOVES], "acts": [*coded.TYPES]}


class FitSummary(msgspec.Struct, frozen=True):
    """What a simulator was fitted to, and what share of each model came from that data."""

    dialogues: int
    turns: int
    labelled_turns: int
    simulated: bool
    seed: int
    success: float | None  # judged from the goals, if any task has one
    goals_from_data: float
    user_from_data: float
    errors_from_data: float
    error_rate: float | None  # None if the corpus shows no recognition errors
    reward: RewardModel | None  # None if it has too few ratings


class Model(NamedTuple):
    summary: FitSummary
    goals: GoalModel
    user: UserModel
    errors: ErrorModel | None


def fit_model(study: Study, dialogues: Sequence[Dialogue], seed: int) -> Model:
    """A dialogue is judged against the table that it ran on, unless the slots have changed."""
    from woz_core.corpus.collection import studies_as_run  # only fitting needs SQLAlchemy

    vocabulary = Vocabulary(study.domain)
    earlier = {}
    for version, as_run in studies_as_run(study, dialogues).items():
        _require_slots(study, set(as_run.domain.slots) - set(study.domain.slots), dialogues)
        if as_run.domain.slots == study.domain.slots:
            earlier[version] = Vocabulary(as_run.domain)
    evidence = replay(
        dialogues, [earlier.get(d.study_version or "", vocabulary) for d in dialogues]
    )
    question = study.file.reward_question
    goals, goals_from_data = fit_goals(evidence.goals, vocabulary.index)
    labels = (user.acts for d in dialogues for user in d.user_turns if user.acts is not None)
    labelled = {kind for acts in labels for kind in [act.type for act in acts] or ["null"]}
    user, user_from_data = fit_user(evidence.turns, labelled)
    fitted = fit_errors(evidence.transmissions, vocabulary.index, np.random.default_rng(seed))
    errors, errors_from_data = fitted or (None, 0.0)
    rated = [
        RatedDialogue(dialogue.subject, success, len(dialogue.user_turns), rating)
        for dialogue, success in zip(dialogues, evidence.successes, strict=True)
        if question and success is not None and (rating := _rating(question, dialogue)) is not None
    ]
    judged = [success for success in evidence.successes if success is not None]
    summary = FitSummary(
        dialogues=len(dialogues),
        turns=sum(len(dialogue.user_turns) for dialogue in dialogues),
        labelled_turns=len(evidence.turns),
        simulated=any(dialogue.simulated for dialogue in dialogues),
        seed=seed,
        success=float(np.mean(judged)) if judged else None,
        goals_from_data=goals_from_data,
        user_from_data=user_from_data,
        errors_from_data=errors_from_data,
        error_rate=errors.rate if errors else None,
        reward=fit_reward(question.subscale or question.id, rated) if question else None,
    )
    return Model(summary, goals, user, errors)


def _rating(question: Question, dialogue: Dialogue) -> float | None:
    answer = dialogue.ratings.get(question.subscale or question.id)
    if answer is None or isinstance(answer, str):
        return None
    return answer if question.subscale else question.keyed(answer)


def _require_slots(study: Study, removed: set[str], dialogues: Sequence[Dialogue]) -> None:
    """Without a slot that tasks were set on, their goals and successes would be fitted wrongly."""
    for slot in sorted(removed):
        if count := sum(slot in (*d.task.constraints, *d.task.wanted) for d in dialogues if d.task):
            raise WozlabError(
                f"{study.folder / STUDY_FILE}: the tasks of {count:,} dialogues use the slot "
                f"'{slot}', which is gone. Put it back. To reword a slot, change its label."
            )


def save_model(study: Study, model: Model) -> None:
    stored = {f"goals.{name}": table for name, table in model.goals._asdict().items()}
    stored |= {f"user.{name}": table for name, table in model.user._asdict().items()}
    if errors := model.errors:
        acts = np.asarray(errors.bank.acts)
        stored |= {f"errors.{field}": acts[field] for field in acts.dtype.names or ()}
        stored |= {
            "errors.error": errors.error,
            "errors.frequency": errors.frequency,
            "errors.spread": np.array(errors.spread),
            "errors.groups": errors.bank.groups,
            "errors.starts": errors.bank.starts,
        }
    header = {"names": _NAMES, "summary": msgspec.to_builtins(model.summary)}
    arrays.save(study.model, KIND, study.domain, header, stored)


def load_model(path: Path, vocabulary: Vocabulary) -> Model:
    """Compiled code checks no bounds, so every index in the file is checked here."""
    saved = arrays.load(path, KIND, vocabulary.domain, "Run `wozlab fit` again.")
    try:
        summary = msgspec.convert(saved.header.get("summary"), FitSummary)
    except msgspec.ValidationError:
        raise saved.damaged("its header") from None
    return Model(
        summary,
        _tables(saved, "goals", prior_goals(vocabulary.index)),
        _tables(saved, "user", agenda_user()),
        None if summary.error_rate is None else _errors(saved, vocabulary.index),
    )


def _tables(saved: arrays.Saved, part: str, prior: Tables) -> Tables:
    named = zip(prior._fields, prior, strict=True)
    return type(prior)(
        *(_probabilities(saved, f"{part}.{name}", like.shape) for name, like in named)
    )


def _probabilities(saved: arrays.Saved, name: str, shape: tuple[int, ...]) -> Array:
    table = np.array(saved.array(name, shape), float, order="C")
    if table.min() < 0 or table.max() > 1 + 1e-9:
        raise saved.damaged(f"'{name}' holds no probabilities")
    return table


def _errors(saved: arrays.Saved, index: Index) -> ErrorModel:
    groups = saved.array("errors.groups", (int(np.prod(patterns.GROUPS)) + 1,)).astype(np.int64)
    starts = saved.array("errors.starts", (int(groups[-1]) + 1,)).astype(np.int64)
    acts: Any = np.zeros(len(saved.array("errors.type", (-1,))), coded.CodedAct.dtype)
    for field in acts.dtype.names:
        acts[field] = saved.array(f"errors.{field}", acts.shape)
    lengths = np.diff(starts)
    ordered = groups[0] == starts[0] == 0 and (np.diff(groups) >= 0).all() and groups[-1] > 0
    if not (ordered and starts[-1] == len(acts) and ((lengths >= 0) & (lengths <= MAX_ACTS)).all()):
        raise saved.damaged("its error patterns")
    move, count, _, _ = np.indices(patterns.GROUPS).reshape(4, -1)
    spoken = ((moves.LEADS[move] != coded.NONE).sum(axis=1) + count).repeat(np.diff(groups))
    slots_fit = (acts["slot"] > patterns.OWN - spoken.repeat(lengths)) & (
        acts["slot"] < index.slots
    )
    types_fit = (acts["type"] >= 0) & (acts["type"] < len(coded.TYPES))
    if not (slots_fit & types_fit & (acts["value"] >= patterns.SAME)).all():
        raise saved.damaged("its error patterns")
    return ErrorModel(
        _probabilities(saved, "errors.error", error_shape(index)),
        _probabilities(saved, "errors.frequency", error_shape(index)),
        float(_probabilities(saved, "errors.spread", ())),
        Bank(groups, starts, acts),
    )
