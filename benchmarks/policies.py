"""How good each learner is under the standard reward, beside the baselines and deep learners."""

import json
import time
from pathlib import Path
from typing import Any

import wozlab
from benchmarks.measuring import command, print_table
from benchmarks.peers import run_peer
from learning.learners import ALGORITHMS

PEER_FACTOR = 20
VARIANTS: list[dict[str, Any]] = [
    *({"algorithm": name} for name in ALGORITHMS),
    {"algorithm": "gp-sarsa", "dialogues": 4000},
    {"algorithm": "dp", "source": "corpus"},
    *(
        {"tracker": name}
        for name in ("mdp", "focus", "focus-deny", "bayes", "partition", "learned")
    ),
    *({"summary": name} for name in ("slots", "his", "buds")),
    {"caution": 0},
    {"masks": False},
]


def measure(study: Path) -> None:
    rows = [_learner(study, options) for options in VARIANTS]
    header = ["Policy", "Reward", "Success", "Over `tuned`", "Dialogues", "CPU", "Turns/CPU s"]
    print_table("Policies in the DSTC2 simulator", header, rows)


def _learner(study: Path, options: dict[str, Any]) -> list[str]:
    warming: dict[str, Any] = {} if "source" in options else {"dialogues": 10}
    wozlab.learn(study, name="warm", **options | warming)  # loads the compiled code
    start = time.process_time()
    learned = wozlab.learn(study, name="timed", reward="standard", **options)
    seconds = time.process_time() - start
    result = wozlab.evaluate(study, ["timed", "tuned"], reward="standard")
    reward, success, _ = result.policies["timed"]
    flags = (
        f"--no-{k}" if v is False else f"--{k} {v}" for k, v in options.items() if k != "algorithm"
    )
    return [
        f"`{' '.join([learned.algorithm, *flags])}`",
        *(f"{reward.mean:.2f}", f"{success.mean:.1%}", _lead(result, "tuned")),
        *(
            f"{learned.dialogues:,}",
            f"{seconds:.1f} s",
            f"{round(learned.turns / seconds, -3):,.0f}",
        ),
    ]


def _lead(result: Any, over: str) -> str:
    return "{:+.2f} [{:+.2f}, {:+.2f}]".format(*result.lead[over])


def measure_domains(scratch: Path, tables: dict[str, Path]) -> None:
    rows = []
    for name, table in tables.items():
        wozlab.init(study := scratch / table.stem, from_=table)
        for rate in (0.15, 0.3):
            wozlab.learn(study, error_rate=rate)
            wozlab.learn(study, name="bold", caution=0, error_rate=rate)
            scores = wozlab.evaluate(study, ["sarsa", "bold", "tuned"], error_rate=rate).policies
            rewards = [f"{score.reward.mean:.2f}" for score in scores.values()]
            rows.append([name, f"{rate:.0%}", *rewards[:4]])
    header = ["Table", "Errors", "`sarsa`", "`sarsa --caution 0`", "`tuned`", "`handcrafted`"]
    print_table("Other domains, with the agenda user", header, rows)


def measure_peers(study: Path) -> None:
    """The budget is in terms of the whole `learn` command, start-up included."""
    ours = command("learn", study, "--reward", "standard")
    reward, success, _ = wozlab.evaluate(study, "sarsa", reward="standard").policies["sarsa"]
    results: dict[str, tuple[float, ...]] = {
        "wozlab `sarsa`": (ours.cpu_seconds, ours.result["turns"], reward.mean, success.mean)
    }
    for name in ("DQN", "PPO", "MaskablePPO"):
        seconds = PEER_FACTOR * ours.cpu_seconds
        results[name] = (seconds, *json.loads(run_peer("baselines3_peer", study, name, seconds)))
    rows = [
        [name, f"{seconds:.0f} s", f"{turns:,}", f"{earned:.2f}", f"{share:.1%}"]
        for name, (seconds, turns, earned, share) in results.items()
    ]
    print_table("Beside stable-baselines3", ["Learner", "CPU", "Turns", "Reward", "Success"], rows)
