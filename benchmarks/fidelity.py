"""How true the simulator is to DSTC2's dev calls, fitted on train and on 120 of its calls."""

import shutil
from functools import reduce
from pathlib import Path

import wozlab
from benchmarks.measuring import print_table

KEYS = (
    *("user.log_loss", "user.bigram_log_loss", "user.precision", "user.recall", "user.super"),
    *("errors.real_rate", "errors.simulated_rate"),
    *("errors.real_confidence_auc", "errors.simulated_confidence_auc"),
    *("realism.success.real", "realism.success.simulated"),
    *("realism.turns.real", "realism.turns.simulated"),
    *("realism.auc", "realism.agenda_auc", "reward.r2", "reward.reported_r2", "wizard_agreement"),
)


def measure(study: Path, small: Path) -> None:
    shutil.copytree(study, small)
    wozlab.fit(small, limit=120)
    results: list[object] = [wozlab.assess(folder, "dev") for folder in (study, small)]
    rows = [
        [f"`{key}`", *(f"{reduce(getattr, key.split('.'), result):.3f}" for result in results)]
        for key in KEYS
    ]
    print_table("The simulator against DSTC2 dev", ["Key", "1,612 calls", "120 calls"], rows)
