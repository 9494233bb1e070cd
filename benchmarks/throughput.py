"""Turns per CPU second, beside mushroom-rl, and the time that `Agent` takes for one turn."""

import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

import wozlab
from benchmarks.measuring import print_table
from benchmarks.peers import run_peer
from learning import evaluation
from learning.library import load_policy
from simulator.assembly import assemble
from woz_core.acts import format_acts
from woz_core.study.folder import Study

REPEATS = 3
EVALUATED = 200_000
PEER_STEPS = 60_000


def peer_rate() -> float:
    return float(run_peer("mushroom_peer", PEER_STEPS))


def rate(work: Callable[[], float]) -> float:
    """`work` returns how many turns it ran. The clock includes its loading of the study."""
    start = time.process_time()
    return work() / (time.process_time() - start)


def measure(study: Path, with_peer: bool) -> None:
    def train() -> float:
        return wozlab.learn(study, reward="standard").turns

    def evaluate() -> float:
        result = wozlab.evaluate(study, "sarsa", dialogues=EVALUATED, reward="standard")
        return EVALUATED * sum(score.turns.mean for score in result.policies.values())

    def evaluate_sarsa() -> float:
        world = assemble(Study(study), reward="standard").world
        policy = load_policy(Study(study), world.entities, "sarsa", np.random.default_rng(0))
        return float(evaluation.run(world, policy, EVALUATED, 0)["turns"].sum())

    works: dict[str, Callable[[], float]] = {
        "wozlab: SARSA(λ) training": lambda: rate(train),
        "wozlab: evaluating `sarsa` and both baselines": lambda: rate(evaluate),
        "wozlab: evaluating `sarsa` alone": lambda: rate(evaluate_sarsa),
    }
    if with_peer:
        works["mushroom-rl: linear SARSA(λ) on a 10 by 10 grid"] = peer_rate
    train(), evaluate()  # loads the compiled code
    rounds = [[work() for work in works.values()] for _ in range(REPEATS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    rows = [
        [name, f"{round(speed, -2):,.0f}", f"{speed / rates[-1]:.0f}" if with_peer else "not run"]
        for name, speed in zip(works, rates, strict=True)
    ]
    print_table("Throughput", ["What", "Turns per CPU second", "Times the peer"], rows)
    for how in ("hear", "say"):
        median, slow = np.percentile(_agent_seconds(study, how), (50, 99)) * 1000
        print(f"`Agent.{how}` takes {median:.2f} ms (median), and {slow:.2f} ms at p99.\n")


def _agent_seconds(study: Path, how: str) -> list[float]:
    """It is given what DSTC2's dev callers said, or what the recogniser made of that."""
    agent, times = wozlab.Agent(study), []
    for dialogue in wozlab.dialogues(study, "dev"):
        agent.start()
        for turn in dialogue.user_turns:
            nbest = [(format_acts(h.acts), h.score) for h in turn.heard or ()]
            start = time.perf_counter()
            with suppress(wozlab.WozlabError):  # an act that no live user has, or after a goodbye
                agent.say(turn.text) if how == "say" else agent.hear(nbest)
                times.append(time.perf_counter() - start)
    return times
