"""The learners, by name, each with the defaults that work for it."""

from typing import NamedTuple

from learning.learners.actor_critic import ActorCritic
from learning.learners.gp_sarsa import GpSarsa
from learning.learners.grid import Grid, NearestNeighbours
from learning.learners.learner import Learner
from learning.learners.ls_sarsa import LeastSquaresSarsa
from learning.learners.planning import DynamicProgramming, LookAhead
from learning.learners.sarsa import Sarsa
from learning.learners.tabular import MonteCarlo, QLearning, TabularSarsa


class Algorithm(NamedTuple):
    learner: type[Learner]
    summaries: tuple[str, ...]  # those that suit it, the default first
    span: int  # dialogues, over which ε and the step size fall to a tenth
    options: dict[str, float]  # those that it has besides γ, with their defaults
    passes: int = 1  # over a corpus that it starts from


_ANY = ("search", "slots", "his", "buds", "lists")
_LISTED, _SMALL = ("his", "slots", "lists"), ("his",)
_GREEDY = {"epsilon": 0.5}
ALGORITHMS = {
    "sarsa": Algorithm(Sarsa, _ANY, 250_000, _GREEDY | {"lambda_": 0.7}, 5),
    "tabular-sarsa": Algorithm(TabularSarsa, _LISTED, 150_000, _GREEDY | {"lambda_": 0.7}, 3),
    "q-learning": Algorithm(QLearning, _LISTED, 150_000, _GREEDY | {"lambda_": 0.0}, 5),
    "monte-carlo": Algorithm(MonteCarlo, _LISTED, 150_000, _GREEDY),
    "ls-sarsa": Algorithm(LeastSquaresSarsa, _ANY, 50_000, _GREEDY),
    "grid": Algorithm(Grid, _SMALL, 80_000, {"epsilon": 0.3}),
    "knn": Algorithm(NearestNeighbours, _SMALL, 60_000, {"epsilon": 0.3}),
    "gp-sarsa": Algorithm(GpSarsa, _ANY, 10_000, {"epsilon": 0.1, "lambda_": 0.7}),
    "actor-critic": Algorithm(ActorCritic, _ANY, 150_000, {"lambda_": 0.7}),
    "dp": Algorithm(DynamicProgramming, _LISTED, 100_000, _GREEDY),
    "lookahead": Algorithm(LookAhead, _LISTED, 100_000, _GREEDY | {"horizon": 3}),
}
