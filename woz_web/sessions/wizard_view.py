"""All that a wizard's browser is told about a session.

It holds neither the task, nor any rating, nor the clean text behind a noisy channel.
"""

from woz_web.sessions.session import Line, LiveSession
from woz_web.sessions.views import View, lines_after, progress
from woz_web.voice import views as voice

_NOTES = {
    "note": "",
    "mistake": "Mistake flagged",
    "dropped": "Not sent, as the subject moved on: ",
    "unheard": "",
    "lost": "The policy was lost",
    "takeover": "Taken over by ",
    "handback": "Back on autopilot",
}


def _seen(session: LiveSession) -> int:
    """The last line that the subject's page has shown, by the wizard's numbers."""
    count = len(session.lines) - len(lines_after(session, session.presence.seen, "shown"))
    return session.lines[count - 1].seq if count else 0


def _for_wizard(session: LiveSession, line: Line) -> View:
    view: View = {
        "seq": line.seq,
        "speaker": line.speaker,
        "text": line.heard.text if line.heard else line.text,
        "confidences": line.heard.confidences if line.heard else None,
    }
    user = session.replay.recorded(line.seq)
    return view | voice.line_for_wizard(session, line, user) if user else view


def for_wizard(session: LiveSession, after: int) -> View:
    label = None
    if session.file.entities and session.turns and (user := session.turns[-1].user):
        acts = user.understood
        label = {
            "target": session.replay.last_message,
            "acts": [str(act) for act in (session.pre_label() if acts is None else acts)],
            "confirmed": user.confirmed,
        }
    dialogue = session.replay.dialogues[-1] if session.dialogue else None
    revision, revised = session.revised
    known = min(after, revised - 1) if revision > after else after
    return progress(session, after, session.seq) | {
        "lines": [_for_wizard(session, line) for line in lines_after(session, known)],
        "delivery": voice.delivery(session),
        "session": session.record.id,
        "turn": session.replay.last_message,
        "entry": in_queue(session),
        "wizard": session.wizard,
        "condition": dialogue.condition if dialogue else None,
        "freeText": session.free_text,
        "policy": session.policy,
        "autopilot": session.on_autopilot,
        "takeover": session.condition.takeover,
        "label": None if session.unheard else label,
        "held": [held.reply.text for held in session.held],
        "notes": [
            _NOTES[note.kind] + note.text
            for earlier in session.replay.dialogues
            for note in earlier.notes
            if note.kind in _NOTES
        ],
    }


def listing(session: LiveSession) -> object:
    """What every console needs to know of a session, or None if no wizard has to do with it."""
    if session.stage not in ("waiting", "talking", "rating", "closing"):
        return None
    present, source = session.presence.is_there, session.replay.source
    return session.stage, session.wizard, present, source, _is_unmanned(session), _calls(session)


def _is_unmanned(session: LiveSession) -> bool:
    return session.file.has_autopilot and not (session.needs_wizard or session.steered)


def _calls(session: LiveSession) -> bool:
    return session.lost and session.condition.takeover


def in_queue(session: LiveSession) -> View:
    owed = session.unanswered and not (session.held or session.on_autopilot or session.unheard)
    calling = session.stage == "waiting" or owed
    user = session.turns[-1].user if session.unanswered else None
    return {
        "session": session.record.id,
        "number": session.number,
        "source": session.replay.source,
        "stage": session.stage,
        "wizard": session.wizard,
        "present": session.presence.is_there,
        "typing": session.presence.typing,
        "seen": _seen(session),
        "unmanned": _is_unmanned(session),
        "lost": _calls(session),
        "waited": session.now() - (user.at if user else session.since) if calling else None,
    }
