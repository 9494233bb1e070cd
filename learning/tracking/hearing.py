"""What a tracker is given of each turn of a corpus. It is never the turn's own label."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from learning.understanding import Course
from simulator.folds import by_subject
from woz_core.acts import Hypothesis
from woz_core.corpus.records import Dialogue, Turn, UserTurn
from woz_core.language.understanding.understander import Understander
from woz_core.study.folder import Study


class Heard(NamedTuple):
    nbest: Sequence[Hypothesis]
    words: Sequence[Hypothesis] = ()  # the understander's reading, beside the corpus's own


Hearing = list[Heard]  # one for each of the user's turns


def has_input(user: UserTurn) -> bool:
    """Whether a tracker has anything to go by. A wizard who only listened has left no words."""
    return user.transcribed or bool(user.recognised) or user.heard is not None


def as_recorded(nbest: Sequence[Hypothesis] | None) -> list[Hypothesis]:
    """A corpus's list, with scores that are probabilities."""
    kept = [hypothesis for hypothesis in nbest or () if hypothesis.score > 0]
    total = max(1.0, sum(hypothesis.score for hypothesis in kept))
    return [Hypothesis(hypothesis.acts, hypothesis.score / total) for hypothesis in kept]


def folds(train: Sequence[Dialogue]) -> Iterator[set[str]]:
    """The subjects to hold out in turn."""
    subjects = [dialogue.subject for dialogue in train]
    return ({subjects[n] for n in held} for _, held in by_subject(subjects, float("inf")))


class Ear:
    """Reads a training dialogue with an understander that was fitted without its subject."""

    def __init__(self, study: Study, train: Sequence[Dialogue], with_words: bool) -> None:
        self._study, self._train, self._with_words = study, train, with_words
        self._trained = {dialogue.id for dialogue in train}
        self._understanders: dict[frozenset[str], Understander] = {}

    def hear(self, dialogue: Dialogue) -> Hearing:
        return [self._hear(dialogue, turn) for turn in dialogue.turns if turn.user]

    def _hear(self, dialogue: Dialogue, turn: Turn) -> Heard:
        """Where a turn has a list and no recognised words, its text is what was really said."""
        user = turn.user
        assert user
        if not has_input(user):
            return Heard([Hypothesis(())])
        if user.heard is not None and not (self._with_words and user.recognised):
            return Heard(as_recorded(user.heard))
        text = user.text if user.recognised is None else user.recognised
        words = self._understander(dialogue).nbest(text, turn.system_acts)
        return Heard(words) if user.heard is None else Heard(as_recorded(user.heard), words)

    def _understander(self, dialogue: Dialogue) -> Understander:
        without = frozenset[str]()
        if dialogue.id in self._trained:
            without = self._folds.get(dialogue.subject, frozenset([dialogue.subject]))
        if without not in self._understanders:
            readers = {channel: self._course.teach(channel, without) for channel in self._channels}
            self._understanders[without] = Understander(self._study.spotter, readers)
        return self._understanders[without]

    @cached_property
    def _folds(self) -> dict[str, frozenset[str]]:
        return {subject: frozenset(fold) for fold in folds(self._train) for subject in fold}

    @cached_property
    def _course(self) -> Course:
        return Course(self._study, self._train)

    @cached_property
    def _channels(self) -> list[str]:
        course = self._course
        return [
            c for c, turns in course.turns.items() if turns and course.validate(c).figures.fitted
        ]
