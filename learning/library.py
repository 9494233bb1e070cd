"""A study's policies by name: the built-in ones, and every version of the learned ones."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from learning import imitation, tuning, understanders
from learning.handcrafted import Handcrafted, Priority
from learning.policy import Policy, RandomPolicy, Storable, Strategy
from learning.storage import open_policy, read_policy, write_policy
from simulator.assembly import assemble
from simulator.environment import World
from woz_core.arrays import fingerprint
from woz_core.errors import WozlabError, suggest
from woz_core.state.index import Index
from woz_core.state.space import Space, usual_space
from woz_core.study.folder import Study

BUILT_IN: dict[str, Callable[[Index, np.random.Generator], Policy]] = {
    "random": lambda _, rng: RandomPolicy(rng),
    "priority": lambda index, _: Priority(index),
    "handcrafted": lambda index, _: Handcrafted(index),
}
RESERVED = (*BUILT_IN, tuning.NAME, imitation.NAME)
_NAME = re.compile(r"\w[\w.\-]{0,63}")


def check_name(name: str) -> None:
    if name.lower() in RESERVED:
        raise WozlabError(f"'{name}' is reserved for a built-in policy. Choose another name.")
    if not _NAME.fullmatch(name):
        raise WozlabError(f"'{name}' cannot name a policy. Use up to 64 letters, digits, - and _.")


def versions(study: Study, name: str) -> dict[int, Path]:
    files = (study.policies / name).glob("*.npz") if _NAME.fullmatch(name) else ()
    return {int(path.stem): path for path in files if path.stem.isdecimal()}


def learned_names(study: Study) -> list[str]:
    """The latest first."""
    files = sorted(study.policies.glob("*/*.npz"), key=lambda path: -path.stat().st_mtime_ns)
    folders = dict.fromkeys(path.parent.name for path in files)
    return [name for name in folders if name not in RESERVED and versions(study, name)]


def names(study: Study) -> list[str]:
    """Every policy that the study can run, the learned ones first."""
    wizard = [imitation.NAME] * bool(versions(study, imitation.NAME))
    return [*learned_names(study), *wizard, tuning.NAME, "handcrafted", "priority", "random"]


def save_policy(
    study: Study,
    name: str,
    policy: Storable | imitation.Manner,
    space: Space,
    details: Mapping[str, object],
    root: Path | None = None,
) -> int:
    """Add a version under this name, and return its number. It keeps to today's understander.

    `root` is a draft of the study's folder, to write to in its place.
    """
    folder = (root or study.folder) / study.policies.name / name
    details = {**details, "understander": understanders.pin(study, root)}
    study.policies.mkdir(exist_ok=True)
    with FileLock(study.policies / ".lock"):
        version = max(versions(study, name), default=0) + 1
        write_policy(folder / f"{version}.npz", study.domain, policy, space, details)
    return version


def understander_of(study: Study, name: str) -> str | None:
    """The one that a policy was made behind. A built-in one has none, nor has an early file."""
    if name in BUILT_IN:
        return None
    own = open_policy(file_of(study, name), study.domain).header.get("understander")
    return None if own is None else str(own)


def pinned(study: Study, name: str | None, world: World | None = None) -> str:
    """The `name@N` that a name means now. `tuned` is tuned to `world`, or to the default one.

    None means the policy learned last, or `handcrafted` while there is none.
    """
    name = [*learned_names(study), "handcrafted"][0] if name is None else name
    if not isinstance(name, str):
        raise WozlabError("Give a policy by its name, such as 'sarsa'.")
    if name in BUILT_IN:
        return name
    if name == tuning.NAME:
        return f"{name}@{_tuned_version(study, world or assemble(study).world)}"
    base, at, number = name.partition("@")
    stored = versions(study, base)
    if not stored and base == imitation.NAME:
        raise WozlabError(
            f"{study.policies}: no `wizard` policy yet. `wozlab fit {study.folder}` makes it from "
            "a corpus with the system's acts.",
            on_page="There is no `wizard` policy yet. Fit makes it from the wizards' dialogues.",
        )
    if not stored:
        hint = suggest(base, names(study))
        raise WozlabError(
            f"{study.policies}: no policy '{base}'. {hint} `wozlab learn {study.folder}` adds one.",
            on_page=f"There is no policy '{base}'. {hint}",
        )
    if at and not (number.isdecimal() and int(number) in stored):
        raise WozlabError(
            f"{study.policies / base}: no version '{number}'. The latest is {max(stored)}."
        )
    return f"{base}@{int(number) if at else max(stored)}"


def _tuned_version(study: Study, world: World) -> int:
    """The search runs once for each simulator."""
    key = fingerprint(world)
    for version, path in sorted(versions(study, tuning.NAME).items(), reverse=True):
        with suppress(WozlabError):  # made for other slots, and of no use now
            if open_policy(path, study.domain).header.get("world") == key:
                return version
    policy = tuning.tune(world)
    return save_policy(
        study, tuning.NAME, policy, policy.strategy.space, {"algorithm": "search", "world": key}
    )


def file_of(study: Study, name: str) -> Path:
    base, _, number = pinned(study, name).partition("@")
    return versions(study, base)[int(number)]


def load_policy(study: Study, index: Index, name: str, rng: np.random.Generator) -> Strategy:
    """`name` means its latest version, and `name@2` its second."""
    if (name := pinned(study, name)) in BUILT_IN:
        return Strategy(BUILT_IN[name](index, rng), usual_space(index))
    return read_policy(file_of(study, name), study.domain, index, rng)


def load_for(study: Study, world: World, name: str, seed: int) -> Strategy:
    """To run in a simulator, to which `tuned` is then tuned."""
    rng = np.random.default_rng(seed)
    return load_policy(study, world.entities, pinned(study, name, world), rng)
