"""A training run's choices, checked against each other and filled in with defaults."""

from collections.abc import Mapping
from dataclasses import dataclass

from learning.learners import ALGORITHMS
from learning.pessimism import CAUTION
from woz_core.errors import WozlabError, require_choice, require_number, require_seed, require_whole
from woz_core.limits import MAX_DIALOGUES
from woz_core.state.space import Space, best_summary, choose_space
from woz_core.study.domain import Domain

MOST_HORIZON = MOST_CAUTION = 100


@dataclass(frozen=True)
class Settings:
    """With `dialogues`, the decay spans exactly that many. `epsilon` is the rate at the start."""

    algorithm: str
    dialogues: int | None = None
    seed: int = 0
    gamma: float = 1.0
    lambda_: float = 0.0
    epsilon: float = 0.0
    horizon: int = 0
    caution: float = CAUTION

    @property
    def span(self) -> int:
        return self.dialogues or ALGORITHMS[self.algorithm].span


def choose_settings(
    algorithm: str,
    dialogues: int | None = None,
    seed: int = 0,
    options: Mapping[str, float | None] = {},
) -> Settings:
    require_choice("algorithm", algorithm, ALGORITHMS)
    chosen = {"gamma": 1.0, "horizon": 0} | ALGORITHMS[algorithm].options
    for name, value in options.items():
        if value is None:
            continue
        if name not in ("gamma", "caution") and name not in ALGORITHMS[algorithm].options:
            raise WozlabError(f"{algorithm} has no {name.rstrip('_')}. Leave it out.")
        if name == "horizon":
            chosen[name] = require_whole(name, value, 1, MOST_HORIZON)
        else:
            most = MOST_CAUTION if name == "caution" else 1
            chosen[name] = require_number(name.rstrip("_"), value, 0, most)
    if dialogues is not None:
        dialogues = require_whole("dialogues", dialogues, 1, MAX_DIALOGUES)
    horizon = int(chosen.pop("horizon"))
    return Settings(algorithm, dialogues, require_seed(seed), horizon=horizon, **chosen)


def suitable_space(
    algorithm: str,
    domain: Domain,
    summary: str | None = None,
    tracker: str | None = None,
    masks: bool = True,
) -> Space:
    suited, constraints = ALGORITHMS[algorithm].summaries, domain.constraints
    usual = best_summary(domain) if best_summary(domain) in suited else suited[0]
    space = choose_space(domain, usual if summary is None else summary, tracker, masks)
    listed = "buds" in suited or space.shape(constraints).table
    if space.summary not in suited or not listed:
        raise WozlabError(
            f"{algorithm} keeps a value for each state, and the summary '{space.summary}' has too "
            f"many with {len(constraints)} slots. Take --summary {suited[0]}, or a learner that "
            "generalises, such as sarsa.",
            on_page=f"This study has too many slots for {algorithm}. Choose sarsa.",
        )
    return space
