"""Every tracker on DSTC2's dev calls, and in the simulator that is fitted to its train calls."""

import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from learning.handcrafted import Handcrafted
from learning.lessons import equip
from learning.rollout import rollout
from simulator.assembly import assemble
from simulator.environment import Environment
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
