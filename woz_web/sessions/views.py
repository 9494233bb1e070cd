"""What each side's browser is told about a session."""

from bisect import bisect_right

from woz_web.sessions.session import LiveSession

View = dict[str, object]


def _shared(session: LiveSession, after: int) -> View:
    """The stage as it stands, and the current dialogue's lines after event number `after`."""
    lines = session.lines[bisect_right(session.lines, after, key=lambda line: line.seq) :]
    return {
        "after": after,
        "seq": session.seq,
        "stage": session.stage,
        "dialogue": session.dialogue,
        "dialogues": session.edition.study.file.tasks.count,
        "lines": [line._asdict() for line in lines],
    }


def for_subject(session: LiveSession, after: int) -> View:
    task = session.replay.dialogues[-1].task if session.dialogue else None
    debrief = session.edition.study.file.debrief if session.stage == "finished" else ""
    return _shared(session, after) | {"task": task.text if task else "", "closing": debrief}


def for_wizard(session: LiveSession, after: int) -> View:
    """The task card is left out: a wizard who knew the goal would not act as a system could."""
    label = None
    if session.turns and (user := (turn := session.turns[-1]).user):
        confirmed = user.acts is not None
        spotter = session.edition.study.spotter
        acts = spotter.guess(user.text, turn.system_acts) if user.acts is None else user.acts
        label = {
            "target": session.replay.last_message,
            "acts": [str(act) for act in acts],
            "confirmed": confirmed,
        }
    return _shared(session, after) | {"session": session.record.id, "label": label}


def in_queue(session: LiveSession, number: int, present: bool) -> View:
    unanswered = session.stage == "talking" and session.lines[-1].speaker == "user"
    return {
        "session": session.record.id,
        "number": number,
        "stage": session.stage,
        "present": present,
        "needsReply": unanswered,
    }
