"""The music study with simulated ratings, drawn from known functions of a list's length."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import wozlab
from benchmarks.measuring import print_table
from learning.handcrafted import Handcrafted, Thresholds
from learning.transcripts import transcribe
from simulator.assembly import assemble
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study
from wozlab.reporting.words import with_interval

SUBJECTS, TASKS = 120, 4
SUCCESS, TURN, OFFSET = 3.0, -0.2, 2.0
TASTES: dict[str, tuple[Callable[[int], float], Callable[[int], float]]] = {  # spoken, shown
    "brief": (lambda n: 1.5 - 0.25 * n, lambda n: 0.7 - 0.008 * (n - 8) ** 2),
    "patient": (lambda n: 1.4 - 0.02 * n**2, lambda n: 0.7 - 0.005 * (n - 17) ** 2),
}


def rated_study(folder: Path, taste: str, error_rate: float) -> Path:
    """Each subject's wizard has habits of their own, so that lists of all kinds are rated."""
    wozlab.init(folder, "music")
    study, rng, corpus = Study(folder), np.random.default_rng(0), []
    simulator, (spoken, shown) = assemble(study, "agenda", error_rate, "standard"), TASTES[taste]
    for subject in range(SUBJECTS):
        habits = Thresholds(speak=float(rng.choice([1, 5, 12, 50])), show=rng.uniform(3, 100))
        wizard = Handcrafted(simulator.world.entities, habits).strategy
        leniency = rng.normal(0, 0.1)
        for dialogue, success in transcribe(simulator, study, wizard, 1000 + subject, TASKS):
            if rng.random() < 0.08:  # the subject loses interest
                dialogue.turns, success = dialogue.turns[:1], False
            kinds = [[act.type for act in turn.system_acts] for turn in dialogue.turns]
            worth = [spoken(own.count("list")) for own in kinds if "list" in own]
            worth += [shown(own.count("show")) for own in kinds if "show" in own]
            rating = OFFSET + SUCCESS * success + TURN * len(dialogue.user_turns)
            rating += float(np.mean(worth or [0])) + leniency + rng.normal(0, 0.2)
            dialogue.subject, dialogue.ratings = f"simulated-{subject}", {"ease": rating}
            corpus.append(dialogue)
    add_dialogues(study, corpus)
    return folder


def misfit(worth: np.ndarray, taste: str) -> float:
    """The largest error of a fitted table, over the lengths that the study allows."""
    sizes = zip(worth, TASTES[taste], (20, 30), strict=True)
    return float(max(abs(row[n] - true(n)) for row, true, top in sizes for n in range(2, top + 1)))


def measure(scratch: Path) -> None:
    rows = []
    for taste, rate in ((taste, rate) for taste in TASTES for rate in (0.15, 0.3)):
        study = rated_study(scratch / f"{taste}-{rate}", taste, rate)
        reward = wozlab.fit(study).reward
        assert reward
        wozlab.learn(study, reward="fitted")
        lead = wozlab.evaluate(study, ["sarsa", "wizard", "tuned"], dialogues=200_000).lead
        bands = (f"{b.action} from {b.least}" for b in wozlab.explain(study).thresholds)
        leads = (with_interval(*lead[name], "+.3f") for name in ("wizard", "tuned"))
        error = f"{misfit(reward.reward.lists, taste):.2f}"
        rows.append([taste, f"{rate:.0%}", error, ", ".join(bands), *leads])
    header = ["Ratings", "Errors", "Largest misfit", "`sarsa`", "Over `wizard`", "Over `tuned`"]
    print_table("Lists in the music study", header, rows)
