"""Every tracker on DSTC2's dev calls, and in the simulator that is fitted to its train calls."""

import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from learning.handcrafted import Handcrafted
from learning.lessons import equip
from learning.rollout import rollout
from learning.tracking.fitting import fit_network, weights_of
from learning.tracking.hearing import Heard, as_recorded
from learning.tracking.playback import play
from learning.tracking.scoring import accuracy, snapshot
from learning.tracking.truth import truths
from simulator.assembly import assemble
from simulator.environment import Environment
from woz_core.corpus.collection import load_corpus
from woz_core.state.space import Space
from woz_core.state.trackers import TRACKERS
from woz_core.study.folder import Study
from wozlab.api.tracking import track

DIALOGUES, LANES = 20_000, 256


def measure(study: Path) -> None:
    """`study` is DSTC2, fitted."""
    simulator, rows = assemble(Study(study), reward="standard"), []
    world = simulator.world
    for name in TRACKERS:
        space = equip(Study(study), simulator, Space(name), 0)
        for dialogues in (LANES, DIALOGUES):  # the first run compiles
            run = Environment(world, LANES, dialogues, np.random.SeedSequence(0), space)
            start = time.process_time()
            rollout(run, Handcrafted(world.entities))
        speed = run.outcomes["turns"].sum() / (time.process_time() - start)
        start = time.process_time()
        got = track(study, "dev", name)
        shares = (got.joint_accuracy, got.method_accuracy, got.requested_accuracy)
        rows.append(
            [
                *(f"`{name}`", *(f"{share:.4f}" for share in shares)),
                f"{time.process_time() - start:.1f}",
                *(f"{run.outcomes['reward'].mean():.2f}", f"{speed:,.0f}"),
            ]
        )
    header = ["Tracker", "Joint goal", "Method", "Requested", "`track`, CPU s"]
    simulated = ["Simulated reward of `handcrafted`", "Simulated turns/s"]
    print_table("Trackers on DSTC2 dev", header + simulated, rows)
    print(f"On the n-best lists alone, `learned` gives {_without_words(Study(study)):.4f}.\n")


def _without_words(study: Study) -> float:
    """The joint goal of the learned tracker, given the same input as the others."""
    train, dev = (
        [(d, [Heard(as_recorded(u.heard)) for u in d.user_turns]) for d in load_corpus(study, name)]
        for name in ("train", "dev")
    )
    vocabulary = study.vocabulary
    space = Space("learned", weights=weights_of(fit_network(train, vocabulary, 0)))
    tracked = (
        snapshot(state, vocabulary.slots) for d, h in dev for state in play(d, h, vocabulary, space)
    )
    true = (truth for d, hearing in dev for truth in truths(d, hearing, study.domain))
    return accuracy(zip(tracked, true, strict=True))[1] or 0.0
