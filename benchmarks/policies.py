"""How good the learned policy is, seed by seed, under the standard reward."""

from pathlib import Path

import wozlab
from benchmarks.measuring import print_table
from learning.evaluation import Score

SEEDS = range(5)


def _cells(score: Score) -> list[str]:
    reward = "{:.2f} [{:.2f}, {:.2f}]".format(*score.reward)
    return [reward, f"{score.success.mean:.1%}", f"{score.turns.mean:.2f}"]


def measure(study: Path) -> None:
    rows = []
    for seed in SEEDS:
        wozlab.learn(study, reward="standard", seed=seed)
        result = wozlab.evaluate(study, "sarsa", reward="standard")
        lead = "{:+.2f} [{:+.2f}, {:+.2f}]".format(*result.lead["handcrafted"])
        rows.append([f"`sarsa`, seed {seed}", *_cells(result.policies["sarsa"]), lead])
    rows += [[f"`{name}`", *_cells(result.policies[name]), ""] for name in result.lead]
    header = ["Policy", "Reward", "Success", "Turns", "Lead over `handcrafted`"]
    print_table("Policies in the DSTC2 simulator", header, rows)
