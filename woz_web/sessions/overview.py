"""The researcher's view of a study: who is where, and how far each condition has come."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from woz_core.corpus.records import Dialogue
from woz_core.language.noise import word_error_count
from woz_core.study.history import History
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


def orders(history: History, sessions: Iterable[LiveSession]) -> list[OrderProgress]:
    counts = tally(sessions, "live", history)
    met = (order for count in counts for order in count)
    every = dict.fromkeys([*history.files[0].orders, *met])
    return [OrderProgress(order, *(count[order] for count in counts)) for order in every]


def conditions(history: History, sessions: Iterable[LiveSession]) -> list[ConditionProgress]:
    """Pilots and rehearsals are left out. A condition that the file has since dropped stays."""
    dialogues: dict[str, list[Dialogue]] = defaultdict(list)
    for d in (dialogue for session in sessions for dialogue in session.replay.dialogues):
        if d.source == "live" and d.user_turns:
            dialogues[history.condition(d.study_version, d.condition or "")].append(d)
    rows = []
    for name, condition in history.conditions.items():
        if (own := dialogues[name]) or name in history.files[0].conditions:
            subjects = {dialogue.subject for dialogue in own if dialogue.exit == "completed"}
            errors, words = word_error_count(own)
            rates = condition.word_error_rate, errors / words if words else None
            rows.append(ConditionProgress(name, len(subjects), len(own), *rates, words))
    return rows
