"""Questions and scale scores as columns, described in the study's own words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from woz_core.corpus.records import Answer
from woz_core.exporting.tables import Cell, Column
from woz_core.study.history import TURN_RATING, History
from woz_core.study.questions import Question, subscales


class Form:
    """The answers that occur, in the order asked. `versions` start with today's questions."""

    def __init__(
        self, versions: Sequence[Sequence[Question]], forms: Iterable[Mapping[str, Answer]]
    ) -> None:
        questions = [question for version in versions for question in version]
        self.questions = {question.id: question for question in reversed(questions)}
        self.scales: dict[str, list[Question]] = {}
        for version in versions:
            self.scales |= {s: own for s, own in subscales(version).items() if s not in self.scales}
        self._choices: dict[str, dict[str, None]] = defaultdict(dict)  # of all versions
        for question in questions:
            self._choices[question.id] |= dict.fromkeys(question.labels)
        self._worded: dict[str, bool] = {}
        for form in forms:
            for name, answer in form.items():
                worded = isinstance(answer, str) and not self._is_masked_number(name, answer)
                self._worded[name] = self._worded.get(name, False) or worded
        expected = [*(question.id for question in questions), *self.scales, *sorted(self._worded)]
        self.names = [name for name in dict.fromkeys(expected) if name in self._worded]

    def columns(self, prefix: str) -> list[Column]:
        return [
            Column(prefix + name, "text" if self._worded[name] else "number", *self._describe(name))
            for name in self.names
        ]

    def cells(self, answers: Mapping[str, Answer]) -> list[Cell]:
        return [self._cell(name, answers.get(name)) for name in self.names]

    def words(self, name: str, answer: Answer) -> str | None:
        """A text or a choice as it was given, and a scale's point by its label."""
        labels = self.questions[name].labels if name in self.questions else ()
        if isinstance(answer, int) and 0 < answer <= len(labels):
            return labels[answer - 1] or None
        return answer if isinstance(answer, str) else None

    def _describe(self, name: str) -> tuple[str, str]:
        if items := self.scales.get(name):
            parts = ", ".join(item.id + " (reversed)" * item.reverse for item in items)
            return f"Scale score: the mean of {parts}", "0 to 100" if items[0].percent else ""
        if not (question := self.questions.get(name)):
            return "From an imported corpus, which does not give the question", ""
        if question.type == "choice":
            return question.text, "; ".join(self._choices[name])
        return question.text, _values(question)

    def _cell(self, name: str, answer: Answer | None) -> Cell:
        if answer is None or isinstance(answer, str) == self._worded[name]:
            return answer
        return str(answer) if self._worded[name] else None

    def _is_masked_number(self, name: str, answer: str) -> bool:
        """A number that was redacted is a missing value, and does not turn the rest into text."""
        return answer == "[phone]" and (
            name not in self.questions or self.questions[name].type == "number"
        )


def turn_rating_columns(history: History) -> list[Column]:
    """One for each meaning that the rating of a reply has had."""
    meaning = "The subject's rating of this reply"
    columns = {TURN_RATING: Column(TURN_RATING, "text", meaning)}
    for q in filter(None, (file.turn_rating for file in reversed(history.files))):
        columns[q.id] = Column(q.id, "text", f"{meaning}: {q.text}", _values(q))
    return [*columns.values()]


def reply_ratings(history: History) -> list[Column]:
    """What a reply's rating means in a dialogue's record, by the version that it ran under."""
    asked = ((version, history.file(version).turn_rating) for version in history.versions)
    return [
        Column("turns.system.rating", "text", f"In study_version {version}: {q.text}", _values(q))
        for version, q in asked
        if q
    ]


def _values(question: Question) -> str:
    if question.type == "choice":
        return "; ".join(question.labels)
    points = (f"{n} = {label}" for n, label in enumerate(question.labels, 1) if label)
    return "; ".join(points) or ("{:g} to {:g}".format(*question.span) if question.span else "")
