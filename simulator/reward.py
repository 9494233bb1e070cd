"""Rewards: the standard one, and one regressed on subjects' ratings as in PARADISE.

Both are linear in task success and length, which are computed the same way for a corpus and for
the simulator.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

MAX_TURNS = 25
FEWEST_RATINGS = 10
FEWEST_SUBJECTS = 3


class Reward(NamedTuple):
    success: float
    turn: float
    offset: float = 0.0


STANDARD = Reward(success=20.0, turn=-1.0)


class RatedDialogue(NamedTuple):
    subject: str
    success: bool
    turns: int
    rating: float


class RewardModel(Struct, frozen=True):
    question: str
    ratings: int
    success: float
    turn: float
    offset: float
    r2: float  # on held-out subjects
    long_dialogue: float  # the length that nine in ten successful dialogues stay within

    @property
    def reward(self) -> Reward:
        return Reward(self.success, self.turn, self.offset)

    @property
    def flaw(self) -> str | None:
        """Why a policy should not be trained on this reward, if there is a reason."""
        if self.r2 <= 0:
            return "does not predict held-out subjects' ratings"
        if self.turn >= 0:
            return "rewards going on for ever"
        if self.success + self.turn * (self.long_dialogue - 1) <= 0:
            return "rewards hanging up over finishing a long task"
        return None


def fit_reward(question: str, rated: Sequence[RatedDialogue]) -> RewardModel | None:
    """None if there are too few ratings to hold some subjects out."""
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import r2_score
    from sklearn.model_selection import GroupKFold, cross_val_predict

    subjects = [dialogue.subject for dialogue in rated]
    if len(rated) < FEWEST_RATINGS or len(set(subjects)) < FEWEST_SUBJECTS:
        return None
    features = np.array([(dialogue.success, dialogue.turns) for dialogue in rated], float)
    ratings = np.array([dialogue.rating for dialogue in rated], float)
    folds = GroupKFold(min(5, len(set(subjects))))
    held_out = cross_val_predict(LinearRegression(), features, ratings, groups=subjects, cv=folds)
    model = LinearRegression().fit(features, ratings)
    lengths = [dialogue.turns for dialogue in rated if dialogue.success] or [MAX_TURNS]
    return RewardModel(
        question=question,
        ratings=len(rated),
        success=float(model.coef_[0]),
        turn=float(model.coef_[1]),
        offset=float(model.intercept_),
        r2=float(r2_score(ratings, held_out)) if ratings.std() > 0 else 0.0,
        long_dialogue=float(np.quantile(lengths, 0.9)),
    )
