"""Which conditions and questions of a study's versions are the same, and what each is called.

One that was renamed goes by its latest name. One that was changed is another thing: today's keeps
the name, and the earlier ones are `name@1`, `name@2` and so on, from the oldest.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from woz_core.study.protocol import Condition, Order
from woz_core.study.questions import Question, subscales
from woz_core.study.schema import StudyFile
from woz_core.words import fold, squash

TURN_RATING = "turn_rating"


class Meaning(NamedTuple):
    """Two conditions, questions or scores are the same if this is equal."""

    unit: Hashable  # where this differs, their numbers cannot be pooled even on request
    content: Hashable


class Names(NamedTuple):
    """From the names in one version's records to those that they go by today."""

    conditions: dict[str, str]
    ratings: dict[str, str]  # of questions and scores, as are the next
    answers: dict[str, str]  # opening and closing
    turn_rating: dict[str, str]


class _Entry(NamedTuple):
    name: str
    meaning: Meaning


Meanings = dict[str, Meaning]
_AS_THEY_ARE = Names({}, {}, {}, {})


class History:
    """`versions` come oldest first, and the last is the study as it is."""

    def __init__(self, versions: Mapping[str, StudyFile]) -> None:
        files = [*versions.values()]
        today = files[-1]
        designs = [len(file.orders[0]) > 1 for file in files]  # whether it is within subjects
        names = map(
            Names,
            identify([_conditions(file) for file in files], today.retired, today.pooled, designs),
            _name_questions(files, lambda file: [file.rating]),
            _name_questions(files, lambda file: [file.opening, file.closing]),
            _name_questions(files, lambda file: [_turn_rating(file)]),
            strict=True,
        )
        self._names = dict(zip(versions, names, strict=True))
        self._files = {v: _renamed(file, self._names[v]) for v, file in versions.items()}
        self.versions = [*versions]
        self.files = [*self._files.values()][::-1]  # in today's names, the latest first

    def names(self, version: str | None) -> Names:
        """A version that is not this study's, as in an imported corpus, renames nothing."""
        return self._names.get(version or "", _AS_THEY_ARE)

    def file(self, version: str | None) -> StudyFile:
        """That version, with its conditions and questions under today's names."""
        return self._files.get(version or "", self.files[0])

    def condition(self, version: str | None, name: str) -> str:
        return self.names(version).conditions.get(name, name)

    def order(self, version: str | None, order: Order) -> Order:
        return tuple(self.condition(version, name) for name in order)

    @staticmethod
    def heir(name: str) -> str:
        """What took the place of `name@1`. Any other name stays."""
        return re.sub(r"@\d+$", "", name)

    @property
    def conditions(self) -> dict[str, Condition]:
        """All that there have been, today's first."""
        return _first_of_each([file.conditions for file in self.files])

    @property
    def ratings(self) -> dict[str, Question]:
        """All the questions that have been asked after a task, today's first."""
        return _first_of_each([{q.id: q for q in file.rating} for file in self.files])


def identify(
    versions: Sequence[Meanings],
    retired: Collection[str] = (),
    pooled: Collection[str] = (),
    designs: Sequence[Hashable] = (),
) -> list[dict[str, str]]:
    """For each version, oldest first, what its names are called today.

    Two names are one thing if they mean the same under one design, no version has both, and the
    older is not `retired`. A `pooled` name, such as `liked@1`, joins `liked` after all.
    """
    latest = _follow_renaming(versions, retired, designs or [None] * len(versions))
    holders = {entry.name: entry for entry in reversed(latest.values())}  # the latest with each
    labels = {entry: name for name, entry in holders.items()}
    taken = {name for version in versions for name in version}
    for entry in (latest[_Entry(*pair)] for version in versions for pair in version.items()):
        if entry not in labels:
            label = next(free for n in count(1) if (free := f"{entry.name}@{n}") not in taken)
            taken.add(label)
            joins = label in pooled and entry.meaning.unit == holders[entry.name].meaning.unit
            labels[entry] = entry.name if joins else label
    return [{n: labels[latest[_Entry(n, m)]] for n, m in version.items()} for version in versions]


def _follow_renaming(
    versions: Sequence[Meanings], retired: Collection[str], designs: Sequence[Hashable]
) -> dict[_Entry, _Entry]:
    """From each entry to the latest one that is the same thing. The latest come first.

    Entries with one meaning are paired in order, and only if as many have come as have gone. If
    one condition gives way to two with its keys, nothing shows that either is the old one.
    """
    beside: dict[str, set[str]] = defaultdict(set)
    for version in versions:
        for name in version:
            beside[name].update(version)
    latest: dict[_Entry, _Entry] = {}
    aliases: dict[_Entry, set[str]] = defaultdict(set)
    # By design and meaning, the entries of each later version, the nearest version first.
    later: dict[Hashable, list[list[_Entry]]] = defaultdict(list)
    for version, design in zip(versions[::-1], designs[::-1], strict=True):
        for meaning, alike in _by_meaning(version).items():
            gone = [entry for entry in alike if entry not in latest]
            met = {name for entry in gone for name in beside[entry.name]}
            candidates = (
                [latest[other] for other in others if met.isdisjoint(aliases[latest[other]])]
                for others in later[design, meaning]
            )
            heirs = next(filter(None, candidates), [])
            for entry, heir in zip(gone, heirs if len(heirs) == len(gone) else gone, strict=True):
                # A retired one still takes its heir, so that its neighbours keep theirs.
                latest[entry] = entry if entry.name in retired else heir
                aliases[heir].add(entry.name)
                aliases[entry].add(entry.name)
            later[design, meaning].insert(0, alike)
    return latest


def _by_meaning(version: Meanings) -> dict[Meaning, list[_Entry]]:
    entries: dict[Meaning, list[_Entry]] = defaultdict(list)
    for name, meaning in version.items():
        entries[meaning].append(_Entry(name, meaning))
    return entries


def turn_rating_name(file: StudyFile) -> str:
    """Of a version that a `History` gave."""
    return file.turn_rating.id if file.turn_rating else TURN_RATING


def treatment(file: StudyFile, name: str) -> dict[str, object]:
    """All that makes a condition what it is. Writing a default out changes nothing."""
    condition = file.conditions[name]
    return condition.model_dump() | {
        "free_text": not file.entities if condition.free_text is None else condition.free_text,
        "recogniser": condition.speech_model,
    }


def _conditions(file: StudyFile) -> Meanings:
    return {name: Meaning(None, (*treatment(file, name).items(),)) for name in file.conditions}


def _turn_rating(file: StudyFile) -> list[Question]:
    """Its answers are stored under no id, and enter no score."""
    changes = {"id": TURN_RATING, "subscale": None}
    return [file.turn_rating.model_copy(update=changes)] if file.turn_rating else []


def _name_questions(
    files: Sequence[StudyFile], pages: Callable[[StudyFile], Sequence[Sequence[Question]]]
) -> list[dict[str, str]]:
    """A score is the same while it is made of the same questions, keyed in the same way."""
    retired, pooled = files[-1].retired, files[-1].pooled
    items = [
        {q.id: _question(q, number) for number, page in enumerate(pages(file)) for q in page}
        for file in files
    ]
    scores = [
        {
            name: _score(parts, names)
            for name, parts in subscales(q for page in pages(file) for q in page).items()
        }
        for file, names in zip(files, identify(items, retired, pooled), strict=True)
    ]
    return identify([a | b for a, b in zip(items, scores, strict=True)], retired, pooled)


def _question(question: Question, page: int) -> Meaning:
    """Case, spacing and the text's punctuation make no difference, nor do a choice's options.

    A choice is stored as its label, whereas a scale's point is stored as a number.
    """
    labels = () if question.type == "choice" else tuple(map(fold, question.labels))
    return Meaning(
        len(labels) or question.type, (page, squash(question.text), labels, question.span)
    )


def _score(parts: Sequence[Question], names: Mapping[str, str]) -> Meaning:
    spans = frozenset((0, 100) if part.percent else part.span for part in parts)
    return Meaning(spans, frozenset((names[part.id], part.reverse) for part in parts))


def _renamed(file: StudyFile, names: Names) -> StudyFile:
    def renamed(questions: Sequence[Question], new: Mapping[str, str]) -> tuple[Question, ...]:
        return tuple(
            q.model_copy(update={"id": new[q.id], "subscale": q.subscale and new[q.subscale]})
            for q in questions
        )

    changes = {
        "conditions": {names.conditions[name]: own for name, own in file.conditions.items()},
        "rating": renamed(file.rating, names.ratings),
        "opening": renamed(file.opening, names.answers),
        "closing": renamed(file.closing, names.answers),
        "turn_rating": next(iter(renamed(_turn_rating(file), names.turn_rating)), None),
    }
    return file.model_copy(update=changes)


def _first_of_each[T](tables: Sequence[Mapping[str, T]]) -> dict[str, T]:
    merged: dict[str, T] = {}
    for table in tables:
        merged |= {name: value for name, value in table.items() if name not in merged}
    return merged
