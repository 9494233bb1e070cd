"""Everything that `fit` learns about the users of a corpus."""

from typing import NamedTuple

import msgspec

from simulator.channel.model import ErrorModel
from simulator.goals import GoalModel
from simulator.resampling import Counts
from simulator.reward import RewardModel
from simulator.users.model import UserModel
from woz_core.state.situations import Support


class Understood(msgspec.Struct, frozen=True):
    """The share of held-out subjects' turns that were given exactly the right acts."""

    turns: int  # that people labelled
    accuracy: float
    rules_accuracy: float  # by the study file alone
    fitted: bool  # whether a model beat that, and is used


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
    user: str = "classifier"  # the kind with the least of these losses, on held-out subjects
    user_losses: dict[str, float] = {}
    word_error_rate: float | None = None
    reported_reward: RewardModel | None = None  # the same, with the subjects' own view of success
    wizard_turns: int = 0  # that the `wizard` policy imitates
    wizard_agreement: float | None = None  # on held-out subjects
    missing: list[str] = []  # what the corpus lacks, and what stands in for it
    include: list[str] = []
    support: Support = {}
    wizard_rewards: dict[str, float] = {}  # the mean of the wizards' own dialogues, by reward
    errors_of: str = "corpus"  # whose errors were fitted: its own lists', or the understander's
    understanding: dict[str, Understood] = {}  # of what was `typed`, and what was `heard`


class Model(NamedTuple):
    summary: FitSummary
    goals: GoalModel
    users: dict[str, UserModel]
    errors: ErrorModel | None
    counts: Counts
