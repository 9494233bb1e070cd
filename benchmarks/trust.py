"""How much of the learned policy's reward is its own, and how it behaves where that matters."""

from collections import Counter
from pathlib import Path

import wozlab
from benchmarks.measuring import print_table
from learning import evaluation
from learning.handcrafted import NEVER, Handcrafted, Thresholds
from learning.tracking.calibration import fit_space
from simulator.assembly import assemble
from woz_core.state.space import DEFAULT, Space
from woz_core.study.folder import Study
from woz_core.words import fold

RATES = (0.0, 0.15, 0.3, 0.45)
DIALOGUES = 20_000
TWO_VALUES = Thresholds(accept=0.3, enough=NEVER, values=2, requests=NEVER, heard=0.01, bye=0.1)
CHECKS = ("expl-conf", "impl-conf", "select")


def measure_rules(study: Path) -> None:
    """`study` is DSTC2, fitted."""
    wozlab.learn(study, reward="standard")
    names = ["sarsa", "tuned", "wizard", "priority"]
    scores = wozlab.evaluate(study, names, dialogues=DIALOGUES, reward="standard").policies
    world = assemble(Study(study), reward="standard").world
    spaces = {
        "over `focus-deny`, with plain offers": DEFAULT,
        "over `calibrated`, with thorough offers": fit_space(world, Space("calibrated"), 0),
    }
    rows = {f"`{name}`": score for name, score in scores.items()}
    for title, space in spaces.items():
        rules = Handcrafted(world.entities, TWO_VALUES, space).strategy
        outcomes = evaluation.run(world, rules, DIALOGUES, 0)
        rows[f"Ask until two values are known, {title}"] = evaluation.score(outcomes)
    table = [
        [name, "{:.2f} [{:.2f}, {:.2f}]".format(*score.reward), f"{score.success.mean:.1%}"]
        for name, score in sorted(rows.items(), key=lambda row: -row[1].reward.mean)
    ]
    print_table("Simple rules in the DSTC2 simulator", ["Policy", "Reward", "Success"], table)
    checks = [f"{confirmations(study, rate):.2f}" for rate in RATES]
    header = ["Errors", *(f"{rate:.0%}" for rate in RATES)]
    print_table("Confirming", header, [["Confirmations in one of `sarsa`'s dialogues", *checks]])


def confirmations(study: Path, error_rate: float) -> float:
    """In a dialogue, by a policy that was learned at this error rate."""
    wozlab.learn(study, name="at-rate", error_rate=error_rate, reward="standard")
    made = wozlab.simulate(study, "at-rate", dialogues=2000, error_rate=error_rate)
    turns = (turn for dialogue, _ in made for turn in dialogue.turns)
    return sum(any(act.type in CHECKS for act in turn.system_acts) for turn in turns) / len(made)


def first_turns(study: Path, corpus: Path, policy: str) -> Counter[str]:
    """How the policy answers each dialogue's first turn. `contradiction` counts among `offer`."""
    agent, replies = wozlab.Agent(study, policy), Counter[str]()
    entities = {entity["name"]: entity for entity in Study(study).domain.entities}
    for dialogue in wozlab.dialogues(corpus):
        agent.start()
        turn = dialogue.user_turns[0]
        act = agent.say(turn.text).acts[0]
        replies["all"] += 1
        if act.type == "offer":
            entity = entities[act.value or ""]
            wishes = {(a.slot or "").replace(" ", ""): a.value or "" for a in turn.acts or ()}
            replies["offer"] += 1
            replies["contradiction"] += any(
                fold(value) not in ("", "dontcare", fold(entity[slot]))
                for slot, value in wishes.items()
                if slot in entity
            )
    return replies


def measure_first_turns(study: Path, table: Path, camrest: Path) -> None:
    wozlab.init(study, from_=table)
    wozlab.learn(study)
    rows = []
    for policy in ("sarsa", "tuned", "handcrafted"):
        replies = first_turns(study, camrest, policy)
        rows.append([f"`{policy}`", *(str(replies[k]) for k in ("all", "offer", "contradiction"))])
    header = ["Policy", "First turns", "Offers", "Offers against what was said"]
    print_table("CamRest's first turns, with no corpus", header, rows)
