"""Removing e-mail addresses, phone numbers and listed words from every text of a corpus."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from urllib.parse import parse_qsl

from woz_core.corpus.collection import studies_as_run
from woz_core.corpus.records import Answer, Dialogue, Note, Recognition, SystemTurn, Task, UserTurn
from woz_core.corpus.replay import Replay
from woz_core.exporting.fields import Place, rewritten, texts_of
from woz_core.exporting.personal import Detector, Find, Traces, masked, merged
from woz_core.language.noise import spoken
from woz_core.store.events import VISITS
from woz_core.study.folder import Study

Answers = dict[str, Answer]
_SHORTEST_ID = 8  # a personal link's name, such as p1, is no secret
_STAFF = ("wizard", "labeller")  # the fields that name them
_REPLIES = ("stall", "undo", "dropped")  # the notes that hold a reply's text


def redact(
    study: Study,
    sessions: Sequence[Replay],
    dialogues: Sequence[Dialogue],
    dropouts: Sequence[Replay] = (),
) -> int:
    """Redact these of the `sessions`' dialogues and visits in place, and count what was found."""
    whole = [dialogue for session in sessions for dialogue in session.dialogues]
    versions = [study, *studies_as_run(study, whole).values()]
    cells, texts = set[str](), set[str]()
    for version in versions:
        cells.update(cell for entity in version.domain.entities for cell in entity.values())
        cells.update(value for values in version.domain.values.values() for value in values)
        texts |= texts_of(version.file.model_dump(exclude={"redact"}))
    given = (value for visit in sessions for link in visit.links for _, value in parse_qsl(link))
    ids = {value for value in given if len(value) >= _SHORTEST_ID}
    detector = Detector(cells, texts, study.file.redact, ids)
    count = Redactor(detector, whole).redact(dialogues, [visit.answers for visit in dropouts])
    added = (session for session in sessions if session.session.source not in VISITS)
    _rename(detector, [dialogue for session in added for dialogue in session.dialogues])
    return count


class Redactor:
    """What is given away anywhere in the `whole` corpus is known in each part that is redacted.

    The system's side may give numbers and addresses of its own, such as a taxi firm's. They stay,
    unless they repeat one from elsewhere, or may repeat a recording that nobody has transcribed.
    """

    def __init__(self, detector: Detector, whole: Sequence[Dialogue]) -> None:
        self._detector = detector
        self._found: dict[str, list[Find]] = {}  # in each text that has anything
        self._given: dict[str, list[tuple[str, Find]]] = defaultdict(list)  # by subject
        self._unheard = {d.subject for d in whole for u in d.user_turns if not u.transcribed}
        self._affected: set[str] = set()  # the subjects with anything to look at
        self._staff: dict[str, str] = {}
        searched: set[str] = set()
        for dialogue in whole:
            texts = texts_of(dialogue)
            self._found |= {t: finds for t in texts - searched if (finds := detector.find(t))}
            searched |= texts
            if not self._found.keys().isdisjoint(texts):
                self._affected.add(dialogue.subject)
                rewritten(dialogue, partial(self._learn, dialogue.subject))
        self._secrets = {s for own in self._given.values() for _, f in own for s in _signs(f)}

    def redact(self, dialogues: Sequence[Dialogue], answers: Iterable[Answers] = ()) -> int:
        """In place. `answers` are those of subjects with no dialogue. Returns how much it found."""
        count, by_subject = 0, defaultdict[str, list[Dialogue]](list)
        for form in answers:
            count += self._count_answers(form)
            form |= rewritten(form, lambda text, _: masked(text, self._detector.find(text)))
        for dialogue in dialogues:
            by_subject[dialogue.subject].append(dialogue)
        for subject, own in by_subject.items():
            if subject in self._affected:
                count += self._count(own)
                traces = self._detector.traces(self._given[subject])
                for dialogue in own:
                    clean = rewritten(dialogue, partial(self._clean, subject, traces))
                    for name in dialogue.__struct_fields__:
                        setattr(dialogue, name, getattr(clean, name))
        return count

    def _learn(self, subject: str, text: str, place: Place) -> str:
        if text in self._found and place[-1][1] in _STAFF:
            self._staff.setdefault(text, f"staff-{len(self._staff) + 1}")
        elif text in self._found:
            own = _is_systems(place)
            finds = (find for find in self._found[text] if find.kind == "redacted" or not own)
            self._given[subject] += ((text, find) for find in finds)
        return text

    def _clean(self, subject: str, traces: Traces, text: str, place: Place) -> str:
        record, field = place[-1]
        if field in _STAFF:
            return self._staff.get(text, text)
        finds = self._found.get(text, [])
        if finds and _is_systems(place) and subject not in self._unheard:
            finds = [f for f in finds if f.kind == "redacted" or self._secrets & _signs(f)]
        finds = [*finds, *self._detector.find_traces(text, traces)]
        if isinstance(record, Recognition) and isinstance(user := place[-2][0], UserTurn):
            finds += self._misheard(text, user)
        return masked(text, finds)

    def _misheard(self, text: str, user: UserTurn) -> Iterator[Find]:
        """A recogniser breaks up what it hears, so every word of what was said goes."""
        said = (*(label.text for label in user.labels), *(r.text for r in user.recognised or ()))
        kinds = {
            word: find.kind
            for whole in said
            for find in self._found.get(whole, ())
            for word in spoken(whole[find.start : find.end])
        }
        for word in re.finditer(r"\S+", text) if kinds else ():
            for kind in {kinds[own] for own in spoken(word[0]) if own in kinds}:
                yield Find(*word.span(), kind, "")

    def _count(self, dialogues: Sequence[Dialogue]) -> int:
        """One subject's. What a label, a reply or a note only repeats is not counted again."""
        users = [user for dialogue in dialogues for user in dialogue.user_turns]
        forms = {id(form): form for d in dialogues for form in (d.subject_answers, d.ratings)}
        said = [[merged(self._found.get(label.text, ())) for label in u.labels] for u in users]
        notes = (note.text for d in dialogues for note in d.notes if note.kind not in _REPLIES)
        noted = {find.key for text in notes for find in merged(self._found.get(text, ()))}
        noted -= {find.key for labels in said for finds in labels for find in finds}
        typed = sum(max(map(len, labels)) for labels in said)
        return typed + len(noted) + sum(map(self._count_answers, forms.values()))

    def _count_answers(self, form: Answers) -> int:
        texts = (text for name in form for text in texts_of({name: form[name]}))
        return sum(len(merged(self._detector.find(text))) for text in texts)


def _is_systems(place: Place) -> bool:
    return any(
        isinstance(record, SystemTurn | Task)
        or (isinstance(record, Note) and record.kind in _REPLIES)
        for record, _ in place
    )


def _signs(find: Find) -> set[str]:
    """What shows a repetition, even one that adds a country code or leaves a digit out."""
    key = find.key
    return {key[n : n + 6] for n in range(len(key) - 5)} if find.kind == "phone" else {key}


def _rename(detector: Detector, imported: Sequence[Dialogue]) -> None:
    """Number the subjects and dialogues whose own names are personal.

    Codes are full of digits, so a phone number counts only as a whole name, written as one is.
    """

    def is_personal(name: str) -> bool:
        dialled = not name.isdigit() or name.startswith("0")
        return any(
            find.kind != "phone" or (dialled and find.end - find.start == len(name))
            for find in detector.find(name)
        )

    names = filter(is_personal, dict.fromkeys(dialogue.subject for dialogue in imported))
    subjects, numbers = {name: n for n, name in enumerate(names, 1)}, itertools.count(1)
    for d in imported:
        if is_personal(d.id) or (d.subject in subjects and d.subject in d.id):
            d.id = f"redacted-dialogue-{next(numbers)}"
        if d.subject in subjects:
            d.subject = f"redacted-subject-{subjects[d.subject]}"
