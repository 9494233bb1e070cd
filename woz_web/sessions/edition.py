"""One version of a study, with what its live sessions share."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from learning import understanders
from simulator.goals import draw_task, prior_goals
from simulator.users.partner import next_acts
from woz_core.corpus.records import Task, Turn
from woz_core.language.english import EVERYDAY
from woz_core.language.noise import NoisyChannel
from woz_core.language.understanding.understander import Understander
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.study.folder import Study
from woz_web.piloting.pilot import Pilot
from woz_web.sessions.search import EntitySearch

ALTERNATIVES = 0.2  # the share of drawn tasks with a match that say to ask for another


class Edition:
    def __init__(self, study: Study) -> None:
        self.study, self.file = study, study.file
        self.vocabulary = Vocabulary(study.domain) if study.file.entities else None
        self.latest = study  # whose understander suggests labels where no policy takes part
        self._pilots: dict[str, Pilot] = {}
        self._understanders: dict[str, Understander] = {}

    def pilot(self, version: str) -> Pilot:
        if version not in self._pilots:
            assert self.vocabulary
            self._pilots[version] = Pilot(self.study, self.vocabulary, version)
        return self._pilots[version]

    def understander(self, pinned: str) -> Understander:
        """A copy that a condition keeps to, whatever is fitted later."""
        if pinned not in self._understanders:
            self._understanders[pinned] = understanders.load(self.study, pinned)
        return self._understanders[pinned]

    def reopen(self) -> None:
        """Take up what a fit has made. Sessions under way keep what they began with."""
        study = Study(self.study.folder, self.study.source)
        study.understander.nbest("warm", ())
        self.latest = study

    def task(self, number: int, rng: np.random.Generator, drawn: bool = False) -> Task | None:
        """Written tasks come first. Then a table gives new ones, and a chat goes round again."""
        written, domain = self.file.tasks.written, self.study.domain
        if written and not drawn and (number < len(written) or not self.vocabulary):
            own = written[number % len(written)]
            first, fallback = (
                {slot: domain.spell(slot, value) for slot, value in goal.items()}
                for goal in (own.constraints, own.fallback)
            )
            task = Task(first, own.wanted, fallback, own.alternative, own.text or "")
        elif self.vocabulary:
            hopeless = self.file.tasks.no_match
            kinds = [
                (1 - hopeless) * (1 - ALTERNATIVES),
                (1 - hopeless) * ALTERNATIVES,
                hopeless,
                0,
            ]
            goals = prior_goals(self.vocabulary.index)._replace(kind=np.array([kinds]))
            task = draw_task(self.vocabulary, goals, rng)
        else:
            return None
        return replace(task, text=task.text or self.study.generator.card(task))

    def warm_up(self) -> None:
        """Load or compile everything that a session calls, so that no subject waits for it."""
        if any(condition.word_error_rate for condition in self.file.conditions.values()):
            assert self.channel
        if self.vocabulary:
            task = self.task(0, np.random.default_rng(), drawn=True)
            assert task
            next_acts(self.vocabulary, task, [Turn()], 0)
            state = DialogueState(self.vocabulary)
            state.note(Turn())
            state.hear(())
            state.matches()
            self.study.understander.nbest("warm", ())
            self.entity_search.find("warm")

    @cached_property
    def entity_search(self) -> EntitySearch:
        return EntitySearch(self.study.domain.entities)

    @cached_property
    def channel(self) -> NoisyChannel:
        """It knows the study's own words, as a recogniser built for the domain would."""
        file, domain = self.file, self.study.domain
        return NoisyChannel(
            [
                *(value for slot in domain.constraints for value in domain.values[slot]),
                *domain.labels.values(),
                *(cue for cues in self.study.spotter.cues.values() for cue in cues),
                *(text for texts in file.replies.values() for text in texts if "{" not in text),
                *(file.instructions, file.consent, file.words["welcome"], file.words["waiting"]),
                *(EVERYDAY if file.is_english else ()),
            ]
        )
