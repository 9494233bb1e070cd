"""What the subject's view of a session and the wizard's have in common."""

from bisect import bisect_right
from operator import attrgetter

from woz_web.sessions.session import Line, LiveSession

View = dict[str, object]


def lines_after(session: LiveSession, after: int, number: str = "seq") -> list[Line]:
    return session.lines[bisect_right(session.lines, after, key=attrgetter(number)) :]


def progress(session: LiveSession, after: int, seq: int) -> View:
    total = 1 if session.record.source == "rehearsal" else session.file.tasks_a_subject
    return {
        "after": after,
        "seq": seq,
        "stage": session.stage,
        "dialogue": session.dialogue,
        "dialogues": total,
    }
