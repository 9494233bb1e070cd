"""What the schema cannot see: keys that must name a slot, a value, an act or a template."""

from collections.abc import Iterator, Mapping

from woz_core.acts import DONTCARE
from woz_core.errors import WozlabError, suggest
from woz_core.language.templates import check_template, placeholders
from woz_core.language.understanding import CUE_KINDS
from woz_core.study.document import Place
from woz_core.study.domain import Domain
from woz_core.study.protocol import WrittenTask
from woz_core.study.schema import StudyFile
from woz_core.study.wording import PAGES

Mistake = tuple[Place, str]


def mistakes(file: StudyFile, domain: Domain) -> Iterator[Mistake]:
    for slot, spec in file.constraints.items():
        if not any(entity[slot] for entity in domain.entities):
            yield ("constraints", slot), "its column is empty. Fill or remove it."
        for value in spec.synonyms:
            yield from _unknown_value(domain, ("constraints", slot, "synonyms", value), slot, value)
    yield from _in_wording(file, domain)
    yield from _in_questionnaires(file)
    for number, task in enumerate(file.tasks.written):
        yield from _in_task(task, domain, ("tasks", "written", number))
    for name, condition in () if file.entities else file.conditions.items():
        if condition.policy:
            yield ("conditions", name), "a policy needs a table. Add `entities` and `constraints`."
        if condition.free_text is False and not file.replies:
            yield ("conditions", name), "the wizard has nothing to say. Add `replies`."


def _unknown_value(domain: Domain, place: Place, slot: str, value: str) -> Iterator[Mistake]:
    if domain.spell(slot, value) not in (DONTCARE, *domain.values[slot]):
        hint = suggest(value, domain.values[slot])
        yield (
            place,
            f"no such value. {hint} A value that no entity has goes in the slot's `values`.",
        )


def _in_wording(file: StudyFile, domain: Domain) -> Iterator[Mistake]:
    for section, keys, known in (("cues", file.cues, CUE_KINDS), ("pages", file.pages, PAGES)):
        for key in keys:
            if key not in known:
                yield (section, key), f"unknown key. {suggest(key, known)}"
    for key, text in file.templates.items():
        try:
            check_template(key, text, domain.slots)
        except WozlabError as error:
            yield ("templates", key), str(error)
    if any(condition.free_text is False or file.entities for condition in file.conditions.values()):
        for group, texts in file.replies.items():
            for number, text in enumerate(texts):
                for name in set(placeholders(text)) - set(domain.slots if file.entities else ()):
                    yield (
                        ("replies", group, number),
                        f"nothing fills {{{name}}}. {suggest(name, domain.slots)}",
                    )


def _in_questionnaires(file: StudyFile) -> Iterator[Mistake]:
    """Opening and closing answers are stored side by side, and so are answers and scores."""
    groups = {"rating": file.rating, "closing": (*file.opening, *file.closing)}
    for key, questions in groups.items():
        names = [question.id for question in questions]
        names += {question.subscale for question in questions if question.subscale}
        for name in names:
            if names.count(name) > 1:
                yield (key,), f"'{name}' names two questions or subscales. Give each its own id."


def _in_task(task: WrittenTask, domain: Domain, place: Place) -> Iterator[Mistake]:
    for key, goal in (("constraints", task.constraints), ("fallback", task.fallback)):
        for slot, value in goal.items():
            if slot not in domain.constraints:
                yield (
                    (*place, key, slot),
                    f"no such constraint. {suggest(slot, domain.constraints)}",
                )
                return
            yield from _unknown_value(domain, (*place, key, slot), slot, value)
    for slot in set(task.wanted) - set(domain.slots):
        yield (*place, "wanted"), f"no slot '{slot}'. {suggest(slot, domain.slots)}"
    if not task.constraints:
        return
    solvable = _has_match(domain, task.constraints) or _has_match(
        domain, task.constraints | task.fallback
    )
    if task.solvable and not solvable:
        yield (
            place,
            "no entity fits this task. Change it, add a fallback, or set `solvable: false`.",
        )
    if solvable and not task.solvable:
        yield (*place, "solvable"), "some entity does fit this task. Change it, or remove this key."


def _has_match(domain: Domain, goal: Mapping[str, str]) -> bool:
    wishes = [(slot, domain.spell(slot, value)) for slot, value in goal.items()]
    return any(
        all(value == DONTCARE or value in domain.held(slot, entity[slot]) for slot, value in wishes)
        for entity in domain.entities
    )
