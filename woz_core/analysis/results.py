"""A study's results by condition."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from woz_core.analysis import inference
from woz_core.analysis.agreement import Agreement, agreement
from woz_core.analysis.inference import Comparison, Estimate
from woz_core.corpus.measures import duration, response_times
from woz_core.corpus.records import Answer, Dialogue
from woz_core.corpus.versions import load_history
from woz_core.study.folder import Study
from woz_core.study.history import TURN_RATING, turn_rating_name
from woz_core.study.questions import Question, subscales
from woz_core.study.schema import StudyFile

SHARES = ("success", "reported_success")
NO_CONDITION = "(none)"
_OWN = (*SHARES, "turns", "seconds", "response_seconds", TURN_RATING)
# These say how far the other measures rest on a model, and are not tested between conditions.
CAVEATS = ("model_labelled", "taken_over", "suggestions_taken")
Samples = dict[str, dict[str, dict[str, list[float]]]]  # by measure, condition and subject


class Test(NamedTuple):
    measure: str
    first: str
    second: str
    outcome: Comparison
    p_holm: float | None  # adjusted over this measure's pairs of conditions


class Reliability(NamedTuple):
    scale: str
    items: int
    forms: int  # that answer every item
    alpha: float | None


class Results(NamedTuple):
    estimates: dict[str, dict[str, Estimate]]  # by measure and condition
    tests: list[Test]
    reliability: list[Reliability]
    agreement: list[Agreement]


def analyse(
    study: Study, dialogues: Sequence[Dialogue], successes: Sequence[bool | None]
) -> Results:
    """`dialogues` are as the corpus gives them, so a name means one thing in them all."""
    history = load_history(study)
    files = [history.file(dialogue.study_version) for dialogue in dialogues]
    samples: Samples = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    forms: list[tuple[Sequence[Question], Mapping[str, Answer]]] = []
    guessed = {dialogue.condition for dialogue in dialogues if dialogue.model_labelled}
    met: dict[str, set[str | None]] = defaultdict(set)
    for dialogue in dialogues:
        met[dialogue.subject].add(dialogue.condition)
    for dialogue, file, success in zip(dialogues, files, successes, strict=True):
        values = [*_measures(dialogue, file, success), *_ratings(file.rating, dialogue.ratings)]
        values += _caveats(dialogue, guessed)
        forms.append((file.rating, dialogue.ratings))
        if conditions := met.pop(dialogue.subject, None):  # a subject's own answers count once
            visit = (*file.opening, *file.closing), dialogue.subject_answers
            forms.append(visit)
            if len(conditions) == 1:
                values += ((f"subject {name}", value) for name, value in _ratings(*visit))
        for measure, value in values:
            samples[measure][dialogue.condition or NO_CONDITION][dialogue.subject].append(value)
    order = [
        *dict.fromkeys([*study.file.conditions, *sorted({c for s in samples.values() for c in s})])
    ]
    estimates = {
        measure: {
            c: inference.estimate(samples[measure][c], measure in (*SHARES, *CAVEATS))
            for c in order
            if c in samples[measure]
        }
        for measure in dict.fromkeys([*(name for name in _OWN if name in samples), *samples])
    }
    phases = [*{id(file): file.conditions for file in files}.values()]
    tested = {m: _pairs([*by], phases) for m, by in estimates.items() if m not in CAVEATS}
    tests = [test for m, pairs in tested.items() for test in _tests(m, pairs, samples)]
    return Results(estimates, tests, _reliability(forms), agreement(dialogues))


def _measures(
    dialogue: Dialogue, file: StudyFile, success: bool | None
) -> Iterator[tuple[str, float]]:
    waits = [wait for wait in response_times(dialogue) if wait is not None]
    rated = (turn.system.rating for turn in dialogue.turns if turn.system)
    ratings = [rating for rating in rated if isinstance(rating, int | float)]
    means = (fmean(values) if values else None for values in (waits, ratings))
    values = (
        success,
        dialogue.reported_success,
        len(dialogue.user_turns),
        duration(dialogue),
        *means,
    )
    names = (*_OWN[:-1], turn_rating_name(file))
    return ((name, float(v)) for name, v in zip(names, values, strict=True) if v is not None)


def _caveats(dialogue: Dialogue, guessed: Container[str | None]) -> Iterator[tuple[str, float]]:
    """`guessed` holds the conditions in which any turn is model-labelled."""
    if dialogue.condition in guessed and (turns := len(dialogue.user_turns)):
        yield "model_labelled", dialogue.model_labelled / turns
    if dialogue.policy:
        yield "taken_over", float(dialogue.taken_over)
    advised = (turn.system.suggested for turn in dialogue.turns if turn.system)
    if taken := [choice.taken is not None for choice in advised if choice]:
        yield "suggestions_taken", fmean(taken)


def _ratings(
    questions: Sequence[Question], answers: Mapping[str, Answer]
) -> Iterator[tuple[str, float]]:
    """Scale scores, and the numbers that are in no scale. Attention checks are no measures."""
    hidden = {question.id for question in questions if question.subscale or question.expect}
    for name, answer in answers.items():
        if name not in hidden and not isinstance(answer, str):
            yield f"rating {name}" if name in (*_OWN, *CAVEATS) else name, answer


def _pairs(conditions: Sequence[str], phases: Sequence[Container[str]]) -> list[tuple[str, str]]:
    """Those that ran under one version of the study, unless none did."""
    pairs = [*combinations(conditions, 2)]
    return [(a, b) for a, b in pairs if any(a in own and b in own for own in phases)] or pairs


def _tests(measure: str, compared: Sequence[tuple[str, str]], samples: Samples) -> list[Test]:
    by = samples[measure]
    pairs = [(a, b, inference.compare(by[a], by[b])) for a, b in compared]
    made = [(a, b, outcome) for a, b, outcome in pairs if outcome]
    adjusted = inference.holm([outcome.p for _, _, outcome in made])
    return [Test(measure, *test, p) for test, p in zip(made, adjusted, strict=True)]


def _reliability(
    forms: Sequence[tuple[Sequence[Question], Mapping[str, Answer]]],
) -> list[Reliability]:
    keyed: dict[tuple[str, ...], list[list[float]]] = defaultdict(list)
    for questions, answers in forms:
        for scale, items in subscales(questions).items():
            items.sort(key=lambda question: question.id)  # the order asked may have changed
            if len(items) > 1 and not any(isinstance(answers.get(q.id, ""), str) for q in items):
                keyed[scale, *(q.id for q in items)].append([q.keyed(answers[q.id]) for q in items])
    return [
        Reliability(scale, len(items), len(rows), inference.cronbach_alpha(rows))
        for (scale, *items), rows in keyed.items()
    ]
