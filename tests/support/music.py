"""A simulated corpus for the music study, rated by a known function of its lists."""

import numpy as np

import wozlab
from learning.handcrafted import Handcrafted, Thresholds
from learning.transcripts import transcribe
from simulator.assembly import assemble
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study

SUCCESS, TURN, OFFSET = 3.0, -0.2, 2.0


def rated_study(folder, spoken, shown, subjects=120, tasks=4):
    """Each subject's wizard has habits of their own, so that lists of all kinds are rated."""
    wozlab.init(folder, "music")
    study, rng, corpus = Study(folder), np.random.default_rng(0), []
    simulator = assemble(study, "agenda", 0.15, "standard")
    for subject in range(subjects):
        habits = Thresholds(speak=float(rng.choice([1, 5, 12, 50])), show=rng.uniform(3, 100))
        wizard, leniency = (
            Handcrafted(simulator.world.entities, habits).strategy,
            rng.normal(0, 0.1),
        )
        for dialogue, success in transcribe(simulator, study, wizard, 1000 + subject, tasks):
            if rng.random() < 0.08:  # the subject loses interest
                dialogue.turns, success = dialogue.turns[:1], False
            kinds = [[act.type for act in turn.system_acts] for turn in dialogue.turns]
            worth = [spoken(own.count("list")) for own in kinds if "list" in own]
            worth += [shown(own.count("show")) for own in kinds if "show" in own]
            rating = OFFSET + SUCCESS * success + TURN * len(dialogue.user_turns)
            rating += np.mean(worth or [0]) + leniency + rng.normal(0, 0.2)
            dialogue.subject, dialogue.ratings = f"simulated-{subject}", {"ease": float(rating)}
            corpus.append(dialogue)
    add_dialogues(study, corpus)
    return folder
