"""The researcher's view of a study: who is where, and how far each condition has come."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from woz_core.language.noise import word_error_count
from woz_core.study.schema import StudyFile
from woz_web.sessions.places import tally
from woz_web.sessions.session import LiveSession


class OrderProgress(NamedTuple):
    conditions: Sequence[str]
    completed: int
    under_way: int
    dropped: int


class ConditionProgress(NamedTuple):
    name: str
    subjects: int  # who completed the study
    dialogues: int
    target_error_rate: float
    error_rate: float | None
    words: int


def by_order(file: StudyFile, sessions: Iterable[LiveSession]) -> list[OrderProgress]:
    counts = tally(sessions, "live")
    orders = dict.fromkeys([*file.orders, *(order for count in counts for order in count)])
    return [OrderProgress(order, *(count[order] for count in counts)) for order in orders]


def by_condition(file: StudyFile, sessions: Collection[LiveSession]) -> list[ConditionProgress]:
    """Pilots and rehearsals are left out. A condition that the file has since dropped stays."""
    dialogues = [
        d for s in sessions for d in s.replay.dialogues if d.source == "live" and d.user_turns
    ]
    rows = []
    earlier = {name: own for s in sessions for name, own in s.file.conditions.items()}
    met = {name: earlier[name] for name in earlier if any(d.condition == name for d in dialogues)}
    for name, condition in (met | file.conditions).items():
        own = [dialogue for dialogue in dialogues if dialogue.condition == name]
        subjects = {dialogue.subject for dialogue in own if dialogue.exit == "completed"}
        errors, words = word_error_count(own)
        achieved = errors / words if words else None
        rows.append(
            ConditionProgress(
                name, len(subjects), len(own), condition.word_error_rate, achieved, words
            )
        )
    return rows
