"""What the edits to a study do to the dialogues that it has collected so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from woz_core.corpus.collection import Filter, counted, load_sessions
from woz_core.corpus.records import Dialogue
from woz_core.corpus.restoring import open_store
from woz_core.corpus.versions import read_history
from woz_core.study.folder import Study
from woz_core.study.history import History, treatment
from woz_core.study.questions import subscales
from woz_core.study.schema import StudyFile

# What subjects meet in every condition. A change to these divides no condition.
_SHARED = (
    *("language", "instructions", "large_type", "constraints", "requestable", "lists", "cues"),
    *("templates", "replies", "tasks", "design", "undo_seconds"),
)
_MOST_NAMED = 6


def describe_edits(study: Study) -> list[str]:
    """Nothing if all the dialogues that count ran under what the study is now."""
    if not study.has_database:
        return []
    with open_store(study) as store, store.reading() as reading:
        history = read_history(reading, study)
        earlier = set(history.versions) - {study.source.version}
        retabled = {v for v in earlier if reading.version(v).table != study.source.table}
    if not earlier:
        return []
    corpus = counted(load_sessions(study, best_only=True), Filter())
    corpus = [dialogue for dialogue in corpus if dialogue.study_version in earlier]
    return [
        *_conditions(history, corpus),
        *_questions(history, corpus),
        *_shared(history, corpus, retabled),
    ]


def _conditions(history: History, corpus: Sequence[Dialogue]) -> Iterator[str]:
    today, sizes = history.files[0], Counter[tuple[str, str]]()
    differences: dict[str, str] = {}
    for (version, name), size in Counter((d.study_version, d.condition) for d in corpus).items():
        for stored, own in history.names(version).conditions.items():
            if own == name:
                sizes[stored, own] += size
                if (heir := history.heir(own)) in today.conditions:
                    differences[own] = _difference(history.file(version), own, today, heir)
    for (stored, name), size in sizes.items():
        dialogues, heir = _dialogues(size), history.heir(name)
        if name in today.conditions:
            if name != stored:
                yield (
                    f"The condition '{stored}' is now called '{name}', and keeps its {dialogues}. "
                    f"If '{name}' is a new condition, add `retired: [{stored}]`."
                )
        elif heir in today.conditions:
            yield (
                f"The condition '{heir}' has changed ({differences[name]}), so it starts afresh, "
                f"apart from the {dialogues} of '{name}'. To count them together, add "
                f"`pooled: [{name}]`."
            )
        else:
            yield f"The condition '{name}' has ended. It keeps its {dialogues}, but holds no place."


def _difference(before: StudyFile, name: str, after: StudyFile, heir: str) -> str:
    def written(value: object) -> str:
        return f"{value:g}" if isinstance(value, float) else str(value).lower()

    old, new = treatment(before, name), treatment(after, heir)
    changed = (key for key in new if old[key] != new[key])
    return ", ".join(f"{key} from {written(old[key])} to {written(new[key])}" for key in changed)


def _questions(history: History, corpus: Sequence[Dialogue]) -> Iterator[str]:
    today = history.files[0]
    pages = (*today.opening, *today.rating, *today.closing, *filter(None, [today.turn_rating]))
    asked = {*(question.id for question in pages), *subscales(pages)}
    fates: dict[str, dict[str, None]] = defaultdict(dict)
    for stored, name in (pair for dialogue in corpus for pair in _answered(history, dialogue)):
        if name in asked:
            fates["renamed"] |= {f"{stored} to {name}": None} if name != stored else {}
        else:
            fates["changed" if history.heir(name) in asked else "dropped"][name] = None
    if renamed := fates["renamed"]:
        yield f"These questions or scores were renamed, and keep their answers: {_some(renamed)}."
    if changed := fates["changed"]:
        yield (
            "Questions or scores have changed, so their earlier answers are kept apart, as "
            f"{_some(changed)}. A question that was only reworded can go under `pooled`, by that "
            "name; one with another number of points cannot."
        )
    if dropped := fates["dropped"]:
        yield f"These are no longer asked, and keep their answers: {_some(dropped)}."


def _answered(history: History, dialogue: Dialogue) -> Iterator[tuple[str, str]]:
    """The stored name and today's of each question and score that it has an answer to."""
    names = history.names(dialogue.study_version)
    yield from (pair for pair in names.ratings.items() if pair[1] in dialogue.ratings)
    yield from (pair for pair in names.answers.items() if pair[1] in dialogue.subject_answers)
    if any(turn.system and turn.system.rating is not None for turn in dialogue.turns):
        yield from names.turn_rating.items()


def _shared(history: History, corpus: Sequence[Dialogue], retabled: set[str]) -> Iterator[str]:
    today, size = history.files[0], 0
    changed: dict[str, None] = {}
    for version, own in Counter(dialogue.study_version for dialogue in corpus).items():
        file = history.file(version)
        keys = [f"`{key}`" for key in _SHARED if getattr(file, key) != getattr(today, key)]
        if parts := ["the table"] * (version in retabled) + keys:
            changed |= dict.fromkeys(parts)
            size += own
    if changed:
        yield (
            f"Changed for all conditions after {_dialogues(size)}: {', '.join(changed)}. Each "
            "dialogue is judged by its own table and stays in its condition. In an export, "
            "`study_version` tells them apart."
        )


def _dialogues(size: int) -> str:
    return f"{size:,} dialogue{'s' * (size != 1)}"


def _some(names: dict[str, None]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join([*names][:_MOST_NAMED]) + f" and {more} more" * (more > 0)
