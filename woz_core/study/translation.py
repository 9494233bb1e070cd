"""What subjects of a study in another language would still see in English."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from woz_core.language.templates import TEMPLATES
from woz_core.study.document import Document
from woz_core.study.folder import STUDY_FILE, Study
from woz_core.study.questions import AGREEMENT, Question, bundled_words
from woz_core.study.schema import StudyFile
from woz_core.study.wording import BY_EITHER, BY_PEOPLE, BY_PROGRAM, PAGES, WITH_SOUND
from woz_core.words import fold

_TEXTS = ("consent", "instructions", "debrief")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


def untranslated(study: Study) -> list[str]:
    """The keys that are left at their defaults, or still hold words that came with wozlab."""
    file = study.file
    if file.is_english:
        return []
    has_sound = any(condition.has_sound for condition in file.conditions.values())
    unused = () if has_sound else WITH_SOUND
    keys = [key for key in _TEXTS if key not in file.model_fields_set]
    keys += [f"pages.{key}" for key in PAGES if key not in file.pages and key not in unused]
    keys += [f"templates.{key}" for key in _default_templates(study)]
    # One word may well be the same in two languages, as "Start" and "Neutral" are in German.
    keys += [key for key, text in _texts(file) if _is_bundled(text) and _words(text) > 1]
    for key, question in _questions(file):
        labels = [*filter(None, question.labels)]
        if 2 * sum(map(_is_bundled, labels)) > len(labels):
            keys.append(f"the scale '{labels[0]}' to '{labels[-1]}' in {key.partition('.')[0]}")
    return [*dict.fromkeys(keys)]


def _default_templates(study: Study) -> Iterator[str]:
    own, domain = {*study.file.templates}, study.domain
    if "canthelp.exception" in own:
        own.add("canthelp.refused")  # which falls back on it
    for key in TEMPLATES if study.file.entities else ("welcomemsg", "stall", "bye"):
        slots = domain.slots if key.startswith("inform") else domain.constraints
        by_slot = TEMPLATES[key].per_slot and all(
            f"{key}({s})" in own for s in slots if s != "name"
        )
        if key not in own and not by_slot and not key.startswith("user."):
            yield key


def _questions(file: StudyFile) -> Iterator[tuple[str, Question]]:
    for page in ("opening", "rating", "closing"):
        yield from ((f"{page}.{question.id}", question) for question in getattr(file, page))
    if file.turn_rating:
        yield "turn_rating", file.turn_rating


def _texts(file: StudyFile) -> Iterator[tuple[str, str]]:
    """Each text that a subject may read, with its key."""
    yield from (("title", file.title), ("consent", file.consent), ("debrief", file.debriefing))
    yield "instructions", file.instructions
    yield from ((f"pages.{key}", text) for key, text in file.pages.items())
    for key, text in file.templates.items():
        if not key.startswith("user."):
            yield f"templates.{key}", text
    for group, replies in file.replies.items():
        yield from ((f"replies.{group}", text) for text in replies)
    for group in ("constraints", "requestable"):
        labels = ((slot, spec.label) for slot, spec in getattr(file, group).items())
        yield from ((f"{group}.{slot}.label", label) for slot, label in labels if label)
    yield from (("tasks.written", task.text) for task in file.tasks.written if task.text)
    yield from ((key, question.text) for key, question in _questions(file))


def _words(text: str) -> int:
    return len(re.findall(r"\w+", _PLACEHOLDER.sub("", text)))


def _is_bundled(text: str) -> bool:
    return fold(text) in _bundled()


@cache
def _bundled() -> frozenset[str]:
    texts = [*PAGES.values(), *(template.default for template in TEMPLATES.values())]
    texts += [BY_EITHER, BY_PEOPLE, BY_PROGRAM, *AGREEMENT, *bundled_words()]
    texts += [StudyFile.model_fields[key].default for key in ("consent", "instructions")]
    for starter in files("woz_data").joinpath("studies").iterdir():
        text = starter.joinpath(STUDY_FILE).read_text("utf-8")
        file = Document(starter.name, text).validate(StudyFile)
        texts += [text for _, text in _texts(file)]
        texts += [label for _, question in _questions(file) for label in question.labels]
    return frozenset(map(fold, filter(None, texts)))
