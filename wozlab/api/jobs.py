"""What the dashboard's buttons run, each in a process of its own."""

from pathlib import Path

import wozlab
from learning.learners import ALGORITHMS
from woz_core.errors import NeedsConfirmation
from woz_web.workshop import Done, Jobs, Lesson
from wozlab.api import Progress
from wozlab.reporting.words import ERROR_SOURCES, verdict


def _fit(folder: Path, replace: bool, _: Progress) -> Done:
    try:
        fitted = wozlab.fit(folder, replace=replace)
    except NeedsConfirmation as doubt:
        return Done(f"Nothing has changed yet. {doubt.consequence}", asks_to_replace=True)
    kind = "simulated dialogue" if fitted.simulated else "dialogue"
    size = f"{fitted.dialogues:,} {kind}{'' if fitted.dialogues == 1 else 's'}"
    return Done(" ".join([f"Fitted to {size}.", *fitted.missing]))


def _learn(folder: Path, lesson: Lesson, progress: Progress) -> Done:
    """In one process, which leaves the other cores to the sessions."""
    learned = wozlab.learn(folder, **lesson._asdict(), jobs=1, progress=progress)
    version, setup = f"{learned.name}@{learned.version}", learned.simulator
    user = f"the {setup.user} user" + ("" if setup.fitted_to else " (not fitted)")
    return Done(
        f"Learned {version} from {learned.dialogues:,} simulated dialogues, with {user}, "
        f"{setup.error_rate:.0%} errors{ERROR_SOURCES[setup.error_source]} and the "
        f"{setup.reward} reward. {'It had not converged. ' * (learned.converged is False)}"
        f"{verdict(learned)} {learned.outside:.0%} of its decisions lie outside the data.",
        version,
    )


def _report(folder: Path, _: Progress) -> Done:
    return Done(f"Wrote {wozlab.report(folder).path}.")


JOBS = Jobs(_fit, _learn, _report, [*ALGORITHMS])
