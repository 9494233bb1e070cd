"""Every command on an invented study far past the usual size, and on a tenth of its dialogues."""

from pathlib import Path

import numpy as np
import pandas as pd

import wozlab
from benchmarks.measuring import Run, command, print_table
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study

ENTITIES, DIALOGUES = 50_000, 20_000
VALUES = (2, 3, 4, 5, 6, 8, 12, 20, 40, 100, 400, 2000)  # of each constraint slot


def invent(folder: Path, dialogues: int) -> Path:
    """Values are as uneven as real ones, and the dialogues and their ratings are simulated."""
    rng, syllables = np.random.default_rng(0), [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]

    def words(count: int, length: int) -> list[str]:
        return ["".join(row) for row in rng.choice(syllables, (count, length))]

    table = {"name": words(ENTITIES, 5), "code": words(ENTITIES, 4), "room": words(ENTITIES, 4)}
    slots = words(len(VALUES), 3)
    for slot, count in zip(slots, VALUES, strict=True):
        odds = 1 / np.arange(1, count + 1)
        table[slot] = rng.choice(words(count, 4), ENTITIES, p=odds / odds.sum()).tolist()
    pd.DataFrame(table).to_csv(source := folder.with_suffix(".csv"), index=False)
    wozlab.init(folder, from_=source, name_column="name", slots=slots)
    corpus = []
    for number, (dialogue, success) in enumerate(wozlab.simulate(folder, dialogues=dialogues)):
        rating = 2.5 + 2 * success - 0.08 * len(dialogue.user_turns) + rng.normal(0, 0.4)
        dialogue.subject, dialogue.ratings = f"simulated-{number // 4}", {"satisfaction": rating}
        corpus.append(dialogue)
    add_dialogues(Study(folder), corpus)
    return folder


def run_all(study: Path) -> dict[str, Run]:
    out = study.with_suffix(".jsonl")
    lines: list[tuple[object, ...]] = [
        *((name,) for name in ("check", "stats", "fit", "assess", "learn")),
        *(("evaluate", "sarsa"), ("track",), ("explain",), ("report",)),
        *(("export", "--out", out), ("backup",), ("withdraw", "simulated-0")),
    ]
    return {str(name): command(name, study, *options) for name, *options in lines}


def measure(scratch: Path) -> None:
    sizes = (DIALOGUES // 10, DIALOGUES)
    small, large = (run_all(invent(scratch / f"scale-{size}", size)) for size in sizes)
    rows = [
        [f"`{name}`", *(f"{r.seconds:.1f} s, {r.peak_mb:.0f} MB" for r in (run, large[name]))]
        for name, run in small.items()
    ]
    title = f"{len(VALUES)} constraint slots and {ENTITIES:,} entities"
    print_table(title, ["Command", *(f"{size:,} simulated dialogues" for size in sizes)], rows)
