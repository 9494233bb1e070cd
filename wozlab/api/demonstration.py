"""The whole loop on the bundled study, with simulated subjects and a simulated wizard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from learning.handcrafted import Handcrafted
from learning.policy import Strategy, any_allowed
from learning.transcripts import transcribe
from simulator.assembly import Simulator, assemble
from simulator.model import FitSummary
from woz_core.compiled import Array
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Dialogue
from woz_core.errors import NeedsConfirmation, require_seed
from woz_core.state.index import Index
from woz_core.state.summaries.shape import Observation
from woz_core.study.folder import Folder, Study
from woz_core.study.questions import scores
from woz_core.study.starters import create, template_files
from wozlab.api.fitting import fit
from wozlab.api.learning import Learned, learn
from wozlab.api.policies import Evaluation, evaluate
from wozlab.api.reporting import Report, report

SUBJECTS = 40
ERROR_RATE = 0.25
SLIPS = 0.1  # the share of turns in which the wizard takes any allowed action
MARKER = ".demo"  # a folder without it is someone's own study, and gets no simulated dialogues


@dataclass(frozen=True)
class Demonstrated:
    fitted: FitSummary
    learned: Learned
    evaluation: Evaluation
    report: Report


class _Wizard:
    """Follows the handcrafted rules, and sometimes slips."""

    def __init__(self, index: Index, rng: np.random.Generator) -> None:
        self._rules, self._rng = Handcrafted(index), rng

    def act(self, seen: Observation) -> Array:
        slips = self._rng.random(len(seen.mask)) < SLIPS
        return np.where(slips, any_allowed(seen.mask, self._rng), self._rules.act(seen))


def demo(
    folder: Folder = "wozlab-demo", seed: int = 0, announce: Callable[[str], None] = lambda _: None
) -> Demonstrated:
    """Collect a simulated corpus in `folder`, then fit, learn, evaluate and report."""
    seed = require_seed(seed)
    folder = Path(folder)
    if not (folder / MARKER).exists():
        note = "`wozlab demo` made this study, and may run in it again.\n"
        create(folder, template_files("restaurants") | {MARKER: note})
    study = Study(folder)
    if not study.model.exists():
        announce(f"Running {SUBJECTS} simulated subjects past a simulated wizard")
        simulator = assemble(study, "agenda", ERROR_RATE, "standard")
        add_dialogues(study, list(_collect(study, simulator, seed)))
    announce("Fitting the simulator")
    try:
        fitted = fit(folder, seed=seed)
    except NeedsConfirmation:  # someone has tried the subject's page, which makes no corpus yet
        fitted = fit(folder, seed=seed, include="simulated")
    announce("Learning a policy")
    learned = learn(folder, reward="standard", seed=seed)
    announce("Comparing policies")
    compared = evaluate(folder, learned.name, reward="standard", seed=seed)
    announce("Writing the report")
    return Demonstrated(fitted, learned, compared, report(folder, seed=seed))


def _collect(study: Study, simulator: Simulator, seed: int) -> Iterator[Dialogue]:
    """Subjects rate by success and length, each with a leniency of their own."""
    rng, tasks = np.random.default_rng(seed), study.file.tasks_a_subject
    leniency = rng.normal(0, 0.075, SUBJECTS)
    wizard = Strategy(_Wizard(simulator.world.entities, rng))
    # Another seed than the evaluation's, which should not meet the corpus's own users.
    runs = transcribe(simulator, study, wizard, seed + 1, SUBJECTS * tasks)
    for number, (dialogue, success) in enumerate(runs):
        subject = number // tasks
        opinion = 0.6 + 0.5 * success - 0.035 * len(dialogue.user_turns) + leniency[subject]
        dialogue.subject, dialogue.reported_success = f"simulated-{subject + 1}", success
        for question in study.file.rating:
            if top := len(question.labels):
                leaning = 1 - opinion if question.reverse else opinion
                rating = 1 + leaning * (top - 1) + rng.normal(0, 0.5)
                dialogue.ratings[question.id] = int(np.clip(round(rating), 1, top))
        dialogue.ratings |= scores(study.file.rating, dialogue.ratings)
        yield dialogue
