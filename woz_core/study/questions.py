"""Questionnaires: their questions, the bundled ones, and how answers are checked and scored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Literal, Self

from pydantic import Field, model_validator

from woz_core.corpus.records import Answer
from woz_core.errors import suggest
from woz_core.limits import MAX_MESSAGE
from woz_core.study.document import Document
from woz_core.study.section import Section, Text

AGREEMENT = (
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
)


class Question(Section):
    """One question, or with `use`, a whole bundled questionnaire."""

    id: str = ""
    text: str = ""
    type: Literal["likert", "differential", "choice", "number", "text"] = "likert"
    scale: tuple[Text, ...] = ()
    points: int | None = Field(default=None, ge=2, le=21)
    min: float | None = None
    max: float | None = None
    optional: bool = False
    reverse: bool = False
    subscale: Text | None = None
    percent: bool = False
    expect: Text | None = None
    use: Text | None = None
    wording: tuple[Text, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """One for each point. A differential has words at its ends only."""
        if self.type == "differential":
            return (self.scale[0], *[""] * ((self.points or 7) - 2), self.scale[1])
        return self.scale or (AGREEMENT if self.type == "likert" else ())

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and highest answer, for a question that can be scored."""
        if self.type in ("likert", "differential"):
            return 1, len(self.labels)
        bounded = self.type == "number" and self.min is not None and self.max is not None
        return (self.min or 0, self.max or 0) if bounded else None

    def accepts(self, answer: Answer) -> bool:
        if self.type in ("choice", "text"):
            allowed = answer in self.labels or self.type == "text"
            return allowed and isinstance(answer, str) and 0 < len(answer.strip()) <= MAX_MESSAGE
        if isinstance(answer, str):
            return False
        if self.type == "number":
            return (self.min is None or answer >= self.min) and (
                self.max is None or answer <= self.max
            )
        return answer in range(1, len(self.labels) + 1)

    def keyed(self, answer: Answer) -> float:
        """The answer as it enters a score."""
        low, high = self.span or (0, 1)
        value = low + high - float(answer) if self.reverse else float(answer)
        return 100 * (value - low) / (high - low) if self.percent else value

    def passes(self, answer: Answer | None) -> bool:
        """Whether an attention check got the answer that it asks for, by label or by number."""
        words = {f"{answer:g}" if isinstance(answer, int | float) else str(answer).strip()}
        if isinstance(answer, int) and self.labels:
            words.add(self.labels[answer - 1])
        return self.expect is None or self.expect.casefold() in {word.casefold() for word in words}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.use:
            expand([self])
        elif problem := self._problem():
            raise ValueError(problem)
        return self

    def _problem(self) -> str | None:
        if not (self.id.strip() and self.text.strip()):
            return "a question needs an id and a text, or `use` to name a bundled questionnaire"
        if self.type == "differential" and len(self.scale) != 2:
            return "a differential needs its two ends, as in `scale: [dull, lively]`"
        if self.type in ("likert", "choice") and len(self.labels) < 2:
            return "give at least two answers in `scale`"
        if self.points and self.type != "differential":
            return "only a differential takes `points`; list a scale's labels in `scale`"
        if self.min is not None and self.max is not None and self.min >= self.max:
            return "`min` must be below `max`"
        if (self.reverse or self.subscale or self.percent) and not self.span:
            return "only a scale, or a number with `min` and `max`, can be scored"
        answers = self.labels if self.type == "choice" else range(1, len(self.labels) + 1)
        if self.labels and not any(self.passes(answer) for answer in answers):
            return "`expect` is none of this question's answers"
        return None


class _Bundle(Section):
    """`each` holds what the items share. An item with no text takes the researcher's wording."""

    each: dict[str, object] = {}
    items: tuple[dict[str, object], ...]


@cache
def _bundles() -> dict[str, _Bundle]:
    folder = files("woz_data").joinpath("questionnaires")
    return {
        file.name.removesuffix(".yaml"): Document(file.name, file.read_text("utf-8")).validate(
            _Bundle
        )
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
    }


def bundled_words() -> Iterator[str]:
    """The texts and labels of the bundled questionnaires."""
    for name, bundle in _bundles().items():
        yield from (str(item["text"]) for item in bundle.items if "text" in item)
        yield from _labels(_items(name, ["?"] * len(bundle.items)))


def expand(entries: Iterable[Question]) -> tuple[Question, ...]:
    """The questions, with each `use` replaced by its questionnaire."""
    questions: list[Question] = []
    for entry in entries:
        if entry.use is None:
            questions.append(entry)
        else:
            questions += _relabelled(_items(entry.use, entry.wording), entry)
    return tuple(questions)


def _items(name: str, wording: Sequence[str]) -> list[Question]:
    if name not in _bundles():
        raise ValueError(f"no bundled '{name}'. {suggest(name, _bundles())[:-1]}")
    bundle = _bundles()[name]
    texts = wording or [str(item["text"]) for item in bundle.items if "text" in item]
    if len(texts) != len(bundle.items):
        raise ValueError(f"'{name}' needs its {len(bundle.items)} items' texts in `wording`")
    return [
        Question.model_validate({"id": f"{name}_{number}", **bundle.each, **item, "text": text})
        for number, (item, text) in enumerate(zip(bundle.items, texts, strict=True), 1)
    ]


def _labels(questions: Iterable[Question]) -> list[str]:
    return [*dict.fromkeys(label for question in questions for label in question.scale)]


def _relabelled(items: list[Question], entry: Question) -> list[Question]:
    """`scale` translates each label of the questionnaire in turn, or gives all items one scale."""
    if not (entry.scale and (labels := _labels(items))):
        return items
    if len(entry.scale) == len(labels):
        own = dict(zip(labels, entry.scale, strict=True))
        return [q.model_copy(update={"scale": tuple(own[x] for x in q.scale)}) for q in items]
    if all(len(q.scale) == len(entry.scale) for q in items):
        return [q.model_copy(update={"scale": entry.scale}) for q in items]
    raise ValueError(f"'{entry.use}' needs {len(labels)} labels in `scale`")


def is_complete(questions: Sequence[Question], answers: Mapping[str, Answer]) -> bool:
    valid = (q.accepts(answers[q.id]) if q.id in answers else q.optional for q in questions)
    return all(valid) and answers.keys() <= {question.id for question in questions}


def subscales(questions: Iterable[Question]) -> dict[str, list[Question]]:
    items: dict[str, list[Question]] = {}
    for question in questions:
        if question.subscale:
            items.setdefault(question.subscale, []).append(question)
    return items


def scores(questions: Sequence[Question], answers: Mapping[str, Answer]) -> dict[str, float]:
    """Each subscale's mean over the items that were answered."""
    answered = subscales(question for question in questions if question.id in answers)
    return {name: fmean(q.keyed(answers[q.id]) for q in items) for name, items in answered.items()}


def failed_checks(questions: Sequence[Question], answers: Mapping[str, Answer]) -> tuple[str, ...]:
    return tuple(q.id for q in questions if not q.passes(answers.get(q.id)))
