"""Questions and scale scores as columns, described in the study's own words."""

from collections.abc import Iterable, Mapping, Sequence

from woz_core.corpus.records import Answer
from woz_core.exporting.tables import Cell, Column
from woz_core.study.questions import Question


class Form:
    """The answers that occur, in the order asked. `questions` may hold several versions of one."""

    def __init__(
        self, questions: Sequence[Question], forms: Iterable[Mapping[str, Answer]]
    ) -> None:
        self.questions = {question.id: question for question in reversed(questions)}
        self.scales: dict[str, list[Question]] = {}
        for question in reversed(self.questions.values()):
            if question.subscale:
                self.scales.setdefault(question.subscale, []).append(question)
        self._worded: dict[str, bool] = {}
        for form in forms:
            for name, answer in form.items():
                self._worded[name] = self._worded.get(name, False) or isinstance(answer, str)
        expected = [*(question.id for question in questions), *self.scales, *sorted(self._worded)]
        self.names = [name for name in dict.fromkeys(expected) if name in self._worded]

    def columns(self, prefix: str) -> list[Column]:
        return [
            Column(prefix + name, "text" if self._worded[name] else "number", *self._describe(name))
            for name in self.names
        ]

    def cells(self, answers: Mapping[str, Answer]) -> list[Cell]:
        return [
            str(answers[name]) if self._worded[name] and name in answers else answers.get(name)
            for name in self.names
        ]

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
            return question.text, "; ".join(question.labels)
        points = (f"{n} = {label}" for n, label in enumerate(question.labels, 1) if label)
        span = "{:g} to {:g}".format(*question.span) if question.span else ""
        return question.text, "; ".join(points) or span
