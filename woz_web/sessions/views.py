"""What each side's browser is told about a session. Nothing else ever reaches either.

A subject gets no trace of the wizard before the debrief. A wizard gets neither the task, nor any
rating, nor the clean text behind a noisy channel.
"""

from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from woz_core.acts import NAME
from woz_core.store.database import now
from woz_core.study.questions import Question
from woz_web.sessions import recruitment
from woz_web.sessions.session import Line, LiveSession
from woz_web.sessions.subject_rules import asked, line_to_rate
from woz_web.voice import views as voice

View = dict[str, object]
_NOTES = {
    "note": "",
    "mistake": "Mistake flagged",
    "dropped": "Not sent, as the subject moved on: ",
    "unheard": "",
    "lost": "The policy was lost",
    "takeover": "Taken over by ",
    "handback": "Back on autopilot",
}


def _lines_after(session: LiveSession, after: int, number: str = "seq") -> list[Line]:
    return session.lines[bisect_right(session.lines, after, key=attrgetter(number)) :]


def _seen(session: LiveSession) -> int:
    """The last line that the subject's page has shown, by the wizard's numbers."""
    count = len(session.lines) - len(_lines_after(session, session.presence.seen, "shown"))
    return session.lines[count - 1].seq if count else 0


def _progress(session: LiveSession, after: int, seq: int) -> View:
    total = 1 if session.record.source == "rehearsal" else session.file.tasks_a_subject
    return {
        "after": after,
        "seq": seq,
        "stage": session.stage,
        "dialogue": session.dialogue,
        "dialogues": total,
    }


def for_subject(session: LiveSession, after: int, sign: Callable[[str], str]) -> View:
    task = session.replay.dialogues[-1].task if session.dialogue else None
    line, question = line_to_rate(session), session.file.turn_rating
    return _progress(session, after, session.shown) | {
        "lines": [
            {"seq": line.shown, "speaker": line.speaker, "text": line.text, "message": line.message}
            for line in _lines_after(session, after, "shown")
        ],
        "task": task.text if task else "",
        "unanswered": session.unanswered,
        "list": {"line": session.last_reply, "items": _items(session)},
        "mayFinish": session.has_spoken,
        "judge": {"line": line, "question": _question(question)} if line and question else None,
        "mayLeave": session.stage != "consent" and not session.replay.exit,
        "page": _page(session, sign),
        "sound": voice.for_subject(session),
    }


def _items(session: LiveSession) -> list[tuple[str, str]]:
    """Each one's name, and the values in which it differs from others on the list."""
    domain = session.edition.study.domain
    entities = [domain.entities[row] for row in session.on_screen]
    telling = [slot for slot in domain.constraints if len({e[slot] for e in entities}) > 1]
    return [(e[NAME], " · ".join(e[slot] for slot in telling if e[slot])) for e in entities]


def _question(question: Question) -> View:
    """Without its id, its scoring or the answer that it expects, any of which could be a hint."""
    shown = {"text", "type", "min", "max", "optional"}
    return question.model_dump(include=shown) | {"labels": question.labels}


def _page(session: LiveSession, sign: Callable[[str], str]) -> View | None:
    file, words, stage = session.file, session.file.words, session.stage
    if stage in ("talking", "waiting"):
        return None
    page: View = {
        "title": words[stage],
        "questions": [_question(question) for question in asked(session)],
        "buttons": {"yes": words["continue"]},
    }
    if stage == "consent":
        page["text"] = voice.with_notice(file, file.consent, "consent_voice")
        page["buttons"] = {"yes": words["agree"], "no": words["decline"]}
        page["minWidth"] = file.recruitment.min_width
    elif stage == "instructions":
        page["text"] = file.instructions
    elif stage == "debrief":
        debrief = voice.with_notice(file, file.debriefing, "debrief_voice")
        page["text"] = f"{debrief}\n\n{words['withdraw_note']}"
        page["buttons"] = {"yes": words["keep"], "no": words["withdraw"]}
        page["confirm"] = words["withdraw_confirm"]
    elif reason := session.replay.exit:
        code = recruitment.code(file.recruitment, reason, sign)
        payment = recruitment.payment(file.recruitment, session.recruit, code)
        why = "sound" if reason == "device" and session.replay.consented else reason
        page["text"] = " ".join([words[f"exit_{why}"], *[words["withdrawn"]] * session.withdrawn])
        page["payment"] = payment._asdict() | {"label": words["code"], "button": words["return"]}
        page["buttons"] = {}
    return page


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
    return _progress(session, after, session.seq) | {
        "lines": [_for_wizard(session, line) for line in _lines_after(session, known)],
        "delivery": voice.delivery(session),
        "session": session.record.id,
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
        "waited": now() - (user.at if user else session.since) if calling else None,
    }
