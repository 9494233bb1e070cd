"""The whole loop: a wizard collects 120 dialogues, wozlab learns, and policies meet new users."""

from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

import wozlab
from benchmarks.measuring import print_table
from benchmarks.users.corpus import collect
from benchmarks.users.dialogue import Population, converse
from benchmarks.users.habits import USERS
from benchmarks.users.table import NAME, Table, read_table

LEARNED = "sarsa"
WIZARD = "handcrafted"
POLICIES = (LEARNED, "tuned", WIZARD)


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.2f} ({self.low:.2f} to {self.high:.2f})"


class Score(NamedTuple):
    """How one policy did with the new users."""

    rewards: list[int]  # one for each dialogue, in the same order for every policy
    success: float
    turns: float

    @property
    def reward(self) -> float:
        return fmean(self.rewards)


class Trial(NamedTuple):
    forecasts: dict[str, Estimate]  # each policy's reward in wozlab's fitted simulator
    scores: dict[str, Score]

    def lead(self, policy: str = LEARNED, over: str = WIZARD) -> Estimate:
        """The difference in reward, paired by task."""
        pairs = zip(self.scores[policy].rewards, self.scores[over].rewards, strict=True)
        differences = [first - second for first, second in pairs]
        mean = fmean(differences)
        margin = NormalDist().inv_cdf(0.975) * stdev(differences) / sqrt(len(differences))
        return Estimate(mean, mean - margin, mean + margin)


def start_study(study: Path, table: Path) -> Table:
    """Make a study from a CSV file with a `name` column. The users get the slots that it chose."""
    made = wozlab.init(study, from_=table, name_column=NAME)
    return read_table(table, made.slots, made.requestable)


def score(agent: wozlab.Agent, population: Population, dialogues: int) -> Score:
    """Let the agent meet users who are in no corpus."""
    results = [converse(agent, population, f"test {number}") for number in range(dialogues)]
    return Score(
        rewards=[result.reward for result in results],
        success=fmean(result.success for result in results),
        turns=fmean(len(result.turns) for result in results),
    )


def run_trial(
    study: Path,
    user: str,
    table: Path,
    *,
    seed: int = 0,
    dialogues: int = 2000,
    policies: Sequence[str] = POLICIES,
) -> Trial:
    """Run the loop for one of `USERS`, in the new folder `study`."""
    population = Population(USERS[user], start_study(study, table), seed)
    corpus = study / "wizard.jsonl"
    collect(wozlab.Agent(study, policy=WIZARD, seed=seed), population, corpus)
    wozlab.import_corpus(study, corpus)
    wozlab.fit(study, seed=seed)
    wozlab.learn(study, reward="standard", seed=seed)
    forecast = wozlab.evaluate(study, policies, reward="standard", seed=seed).policies
    return Trial(
        forecasts={name: Estimate(*forecast[name].reward) for name in policies},
        scores={
            name: score(wozlab.Agent(study, policy=name, seed=seed), population, dialogues)
            for name in policies
        },
    )


def measure(
    scratch: Path, tables: dict[str, Path], *, seed: int = 0, dialogues: int = 2000
) -> None:
    rows = []
    for number, (title, table) in enumerate(tables.items()):
        for user in USERS:
            study = scratch / f"users-{number}-{user}"
            trial = run_trial(study, user, table, seed=seed, dialogues=dialogues)
            rewards = [f"{trial.scores[name].reward:.2f}" for name in POLICIES]
            rows.append([title, user, str(trial.forecasts[LEARNED]), *rewards, str(trial.lead())])
    print_table(
        f"Reward with users that the simulator did not make, {dialogues:,} dialogues each",
        ["Table", "User", "Forecast for `sarsa`", "`sarsa`", "`tuned`", "Wizard", "`sarsa`'s lead"],
        rows,
    )
