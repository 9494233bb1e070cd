"""What each side is told about speech. A subject never learns who listens."""

from woz_core.corpus.records import UserTurn
from woz_core.study.protocol import Condition
from woz_core.study.schema import StudyFile
from woz_web.sessions.session import Line, LiveSession

View = dict[str, object]


def records(file: StudyFile) -> bool:
    return any(condition.listener for condition in file.conditions.values())


def with_notice(file: StudyFile, text: str, key: str) -> str:
    """A study's own consent or debrief may have been written for typing."""
    return f"{text}\n\n{file.words[key]}" if records(file) else text


def _sound(*conditions: Condition) -> View | None:
    outputs = {condition.output for condition in conditions}
    microphone = any(condition.listener for condition in conditions)
    output = next(kind for kind in ("speech", "both", "text") if kind in outputs)
    return {"microphone": microphone, "output": output} if microphone or output != "text" else None


def for_subject(session: LiveSession) -> View | None:
    """Everyone checks all that any condition needs, so that dropping out depends on none."""
    sound = None
    if session.stage == "instructions":
        sound = _sound(*session.file.conditions.values())
    elif session.condition.has_sound and session.stage in ("talking", "rating"):
        sound = _sound(session.condition)
    return sound and sound | {"now": session.now()}


def is_audible(session: LiveSession, seq: int) -> bool:
    """A wizard hears only a recording that has no words, and is waiting for none."""
    user = session.replay.recorded(seq)
    return bool(user and not (user.transcribed or user.recognised) and session.unheard != seq)


def line_for_wizard(session: LiveSession, line: Line, user: UserTurn) -> View:
    best, *others = user.recognised or [None]
    return {
        "text": best.text if best else user.text,
        "confidences": best.confidences if best else None,
        "guesses": [[r.text, r.score] for r in (best, *others) if r and not r.confidences],
        "awaits": session.condition.listener if session.unheard == line.seq else None,
        "audio": f"{session.record.id}/{line.seq}" if is_audible(session, line.seq) else None,
    }


def delivery(session: LiveSession) -> str:
    """How the latest reply fared on the subject's device, if it was not spoken to its end."""
    system = session.turns[-1].system if session.turns else None
    if not (system and system.playbacks):
        return ""
    last = system.playbacks[-1]
    return {
        "interrupted": f"They interrupted the reply after {last.milliseconds / 1000:.1f} s.",
        "failed": "Their device could not speak the reply, and showed its text.",
    }.get(last.outcome, "")
