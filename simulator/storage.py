"""The fitted simulator's file."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from simulator.channel import patterns
from simulator.channel.model import ErrorModel, error_shape
from simulator.channel.patterns import Bank
from simulator.goals import GoalModel, prior_goals
from simulator.model import FitSummary, Model
from simulator.resampling import Counts, no_counts
from simulator.users import moves
from simulator.users.agenda import agenda_user
from simulator.users.model import UserModel
from simulator.users.state import MOVE_COUNT, NEEDS, PROMPTS
from woz_core import arrays
from woz_core.compiled import Array
from woz_core.limits import MAX_ACTS
from woz_core.state import coded
from woz_core.state.codec import Vocabulary
from woz_core.state.index import Index
from woz_core.study.domain import Domain

KIND = arrays.Kind("simulator", 3)
_NAMES = {"prompts": [*PROMPTS], "needs": [*NEEDS], "moves": [*moves.MOVES], "acts": [*coded.TYPES]}


def save_model(path: Path, domain: Domain, model: Model) -> None:
    stored = {f"goals.{name}": table for name, table in model.goals._asdict().items()}
    for kind, user in model.users.items():
        stored |= {f"{kind}.{name}": table for name, table in user._asdict().items()}
    stored |= {f"counts.{name}": table for name, table in model.counts._asdict().items()}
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
    arrays.save(path, KIND, domain, header, stored)


def load_model(path: Path, vocabulary: Vocabulary) -> Model:
    """Compiled code checks no bounds, so every index in the file is checked here."""
    saved = arrays.load(path, KIND, vocabulary.domain, "Fit the study again.")
    try:
        summary = msgspec.convert(saved.header.get("summary"), FitSummary)
    except msgspec.ValidationError:
        raise saved.damaged("its header") from None
    if saved.header["format"] == 1:
        _from_format_1(saved)
    kinds = [name.removesuffix(".habits") for name in saved.arrays if name.endswith(".habits")]
    if summary.user not in kinds:
        raise saved.damaged("it lacks its user model")
    for kind in kinds if saved.header["format"] == 2 else ():  # it had fewer habits
        habits, known = agenda_user().habits.copy(), saved.array(f"{kind}.habits", (-1, MOVE_COUNT))
        habits[: len(known)] = known[: len(habits)]
        saved.arrays[f"{kind}.habits"] = habits
    return Model(
        summary,
        _tables(saved, "goals", prior_goals(vocabulary.index)),
        {kind: _tables(saved, kind, agenda_user()) for kind in kinds},
        None if summary.error_rate is None else _errors(saved, vocabulary.index),
        _counts(saved, vocabulary.index),
    )


def _counts(saved: arrays.Saved, index: Index) -> Counts:
    """Files before format 3 have none, so their population is as wide as that of no corpus."""
    counts = no_counts(index)
    for name, table in counts._asdict().items() if saved.header["format"] > 2 else ():
        table[:] = saved.array(f"counts.{name}", table.shape)
        if table.min() < 0:
            raise saved.damaged(f"'counts.{name}' holds no counts")
    return counts


def _tables[Tables: (GoalModel, UserModel)](
    saved: arrays.Saved, part: str, prior: Tables
) -> Tables:
    named = zip(prior._fields, prior, strict=True)
    return type(prior)(
        *(_probabilities(saved, f"{part}.{name}", like.shape, like.dtype) for name, like in named)
    )


def _probabilities(
    saved: arrays.Saved, name: str, shape: tuple[int, ...], kind: Any = float
) -> Array:
    table = np.array(saved.array(name, shape), kind, order="C")
    if table.min() < 0 or table.max() > (1e6 if name.endswith(".habits") else 1 + 1e-6):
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


def _from_format_1(saved: arrays.Saved) -> None:
    """It had one user, with no habits, no lists, one way to give up, and 18 moves."""
    stored, more = saved.arrays, len(moves.MOVES) - 18

    def extend(name: str, dimensions: int, axis: int, count: int, mode: Any = "constant") -> Array:
        widths = [(0, count * (n == axis % dimensions)) for n in range(dimensions)]
        return np.pad(saved.array(name, (-1,) * dimensions), widths, mode)

    prior, old = agenda_user(), PROMPTS.index("lists nothing that fits")
    move, size = prior.move.copy(), prior.size.copy()
    known = saved.array("user.move", (old, *move.shape[1:-1], 18))
    move[:old] = np.pad(known, [(0, 0)] * (move.ndim - 1) + [(0, more)])
    size[:, :, :old] = saved.array("user.size", size[:, :, :old].shape)
    give_up = extend("user.give_up", 3, -1, 1).repeat(len(prior.give_up), axis=0)
    user = prior._replace(give_up=give_up, move=move, size=size)
    stored |= {f"classifier.{name}": table for name, table in user._asdict().items()}
    if "errors.error" in stored:
        stored["errors.error"] = extend("errors.error", 2, 0, more, "edge")
        stored["errors.frequency"] = extend("errors.frequency", 2, 0, more)
        groups = more * int(np.prod(patterns.GROUPS[1:]))
        stored["errors.groups"] = extend("errors.groups", 1, 0, groups, "edge")
