"""A study's policies by name: the built-in ones, and every version of the learned ones."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from filelock import FileLock

from learning import imitation
from learning.handcrafted import Handcrafted
from learning.linear import LinearQ, weight_shape
from learning.policy import Policy, RandomPolicy, Strategy
from woz_core import arrays
from woz_core.compiled import Array
from woz_core.errors import WozlabError, suggest
from woz_core.state.index import Index
from woz_core.state.space import DEFAULT
from woz_core.study.folder import Study

KIND = arrays.Kind("policy", 1)
BUILT_IN: dict[str, Callable[[Index, np.random.Generator], Policy]] = {
    "random": lambda _, rng: RandomPolicy(rng),
    "handcrafted": lambda index, _: Handcrafted(index),
}
RESERVED = (*BUILT_IN, "tuned", imitation.NAME)
_NAME = re.compile(r"\w[\w.\-]{0,63}")


def check_name(name: str) -> None:
    if name.lower() in RESERVED:
        raise WozlabError(f"'{name}' is reserved for a built-in policy. Choose another --name.")
    if not _NAME.fullmatch(name):
        raise WozlabError(f"'{name}' cannot name a policy. Use up to 64 letters, digits, - and _.")


def versions(study: Study, name: str) -> dict[int, Path]:
    files = (study.policies / name).glob("*.npz") if _NAME.fullmatch(name) else ()
    return {int(path.stem): path for path in files if path.stem.isdecimal()}


def save_wizard(study: Study, manner: imitation.Manner, details: Mapping[str, object]) -> int:
    lean = {"lean": np.array(manner.lean)}
    return save_policy(study, imitation.NAME, manner.q, {"algorithm": "imitation", **details}, lean)


def save_policy(
    study: Study,
    name: str,
    q: LinearQ,
    details: Mapping[str, object],
    more: Mapping[str, Array] = {},
) -> int:
    """Add a version under this name, and return its number."""
    folder = study.policies / name
    folder.mkdir(parents=True, exist_ok=True)
    header = {
        "tracker": "focus",
        "summary": "slots",
        "features": DEFAULT.shape(study.domain.constraints).features,
        "actions": [*DEFAULT.shape(study.domain.constraints).actions],
        **details,
    }
    with FileLock(study.policies / ".lock"):
        version = max(versions(study, name), default=0) + 1
        contents = {"weights": q.weights, **more}
        arrays.save(folder / f"{version}.npz", KIND, study.domain, header, contents)
    return version


def load_policy(study: Study, index: Index, name: str, rng: np.random.Generator) -> Strategy:
    """`name` means its latest version, and `name@2` its second."""
    if not isinstance(name, str):
        raise WozlabError("Give a policy by its name, such as 'sarsa'.")
    if name in BUILT_IN:
        return Strategy(BUILT_IN[name](index, rng))
    base, at, number = name.partition("@")
    stored = versions(study, base)
    if not stored and base == imitation.NAME:
        raise WozlabError(
            f"{study.policies}: no `wizard` policy yet. `wozlab fit {study.folder}` makes it from "
            "a corpus with the system's acts."
        )
    if not stored:
        learned = sorted({path.parent.name for path in study.policies.glob("*/*.npz")})
        raise WozlabError(
            f"{study.policies}: no policy '{base}'. {suggest(base, [*BUILT_IN, *learned])} "
            f"`wozlab learn {study.folder}` adds one."
        )
    if at and not (number.isdecimal() and int(number) in stored):
        raise WozlabError(
            f"{study.policies / base}: no version '{number}'. The latest is {max(stored)}."
        )
    path = stored[int(number) if at else max(stored)]
    saved = arrays.load(
        path,
        KIND,
        study.domain,
        f"Run `wozlab {'fit' if base == imitation.NAME else 'learn'}` again.",
    )
    layout, features, actions, _ = DEFAULT.shape(study.domain.constraints)
    if [saved.header.get("features"), saved.header.get("actions")] != [features, [*actions]]:
        raise WozlabError(f"{path}: made with other features or actions. {saved.remedy}")
    q = LinearQ(layout, saved.array("weights", weight_shape(layout)))
    if base == imitation.NAME:
        manner = imitation.Manner(q, float(saved.array("lean", ())))
        return Strategy(imitation.Imitation(manner, index, rng))
    return Strategy(q)
