"""A study's simulator, for other libraries' learners."""

from typing import overload

from learning.lessons import equip
from simulator.assembly import assemble
from simulator.gymnasium import DialogueEnv, DialogueVectorEnv
from woz_core.errors import require_whole
from woz_core.state.space import choose_space
from woz_core.study.folder import Folder, Study

MOST_ENVIRONMENTS = 65_536


@overload
def make_env(
    folder: Folder,
    *,
    num_envs: None = None,
    summary: str | None = ...,
    tracker: str | None = ...,
    masks: bool = ...,
    user: str | None = ...,
    error_rate: float | None = ...,
    reward: str | None = ...,
) -> DialogueEnv: ...


@overload
def make_env(
    folder: Folder,
    *,
    num_envs: int,
    summary: str | None = ...,
    tracker: str | None = ...,
    masks: bool = ...,
    user: str | None = ...,
    error_rate: float | None = ...,
    reward: str | None = ...,
) -> DialogueVectorEnv: ...


def make_env(
    folder: Folder,
    *,
    num_envs: int | None = None,
    summary: str | None = None,
    tracker: str | None = None,
    masks: bool = True,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
) -> DialogueEnv | DialogueVectorEnv:
    """A `gymnasium.Env`, or with `num_envs`, a `gymnasium.vector.VectorEnv`."""
    study = Study(folder)
    space = choose_space(study.domain, summary, tracker, masks)
    simulator = assemble(study, user, error_rate, reward)
    parts = (
        simulator.world,
        equip(study, simulator, space, 0),
        space.shape(study.domain.constraints),
    )
    if num_envs is None:
        return DialogueEnv(*parts)
    return DialogueVectorEnv(*parts, require_whole("num_envs", num_envs, 1, MOST_ENVIRONMENTS))
