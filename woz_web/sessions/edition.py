"""One version of a study, with what its live sessions share."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from simulator.goals import draw_task, prior_goals
from woz_core.corpus.records import Task, Turn
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.study.folder import Study
from woz_core.study.table import fold


class Edition:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.vocabulary = Vocabulary(study.domain)
        self._goals = prior_goals(self.vocabulary.index)

    def draw_task(self, rng: np.random.Generator) -> Task:
        task = draw_task(self.vocabulary, self._goals, rng)
        return replace(task, text=self.study.generator.card(task))

    def warm_up(self) -> None:
        """Load or compile everything that a session calls, so that no subject waits for it."""
        self.draw_task(np.random.default_rng())
        state = DialogueState(self.vocabulary)
        state.note(Turn())
        state.hear(())
        state.matches()
        self.study.spotter.guess("", ())

    def search(self, text: str) -> list[int]:
        """The entities that hold every word of `text`, in any column."""
        words = fold(text).split()
        return [row for row, cells in enumerate(self._folded) if all(w in cells for w in words)]

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(" ".join(entity.values())) for entity in self.study.domain.entities]
