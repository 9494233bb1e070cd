"""All that a subject's browser is told. It holds no trace of the wizard before the debrief."""

from collections.abc import Callable

from woz_core.acts import NAME
from woz_core.corpus.records import Exit
from woz_core.study.questions import Question
from woz_web.sessions import recruitment
from woz_web.sessions.session import LiveSession
from woz_web.sessions.subject_rules import asked, line_to_rate
from woz_web.sessions.views import View, lines_after, progress
from woz_web.voice import views as voice


def for_subject(session: LiveSession, after: int, sign: Callable[[str], str]) -> View:
    task = session.replay.dialogues[-1].task if session.dialogue else None
    line, question = line_to_rate(session), session.file.turn_rating
    paid = recruitment.earns_code(session, "left_early")
    return progress(session, after, session.shown) | {
        "lines": [
            {"seq": line.shown, "speaker": line.speaker, "text": line.text, "message": line.message}
            for line in lines_after(session, after, "shown")
        ],
        "task": task.text if task else "",
        "unanswered": session.unanswered,
        "list": {"line": session.last_reply, "items": _items(session)},
        "mayFinish": session.may_finish,
        "judge": {"line": line, "question": _question(question)} if line and question else None,
        "mayLeave": session.stage != "consent" and not session.replay.exit,
        "leaveConfirm": session.file.words["leave_confirm" if paid else "decline_confirm"],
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
        page["confirm"] = words["decline_confirm"]
        page["minWidth"] = file.recruitment.min_width
    elif stage == "instructions":
        page["text"] = file.instructions
    elif stage == "debrief":
        page["text"] = f"{_debrief(session)}\n\n{words['withdraw_note']}"
        page["buttons"] = {"yes": words["keep"], "no": words["withdraw"]}
        page["confirm"] = words["withdraw_confirm"]
    elif reason := session.replay.exit:
        page |= _last_page(session, reason, sign)
    return page


def _last_page(session: LiveSession, reason: Exit, sign: Callable[[str], str]) -> View:
    words, settings, cause = session.file.words, session.file.recruitment, session.replay.cause
    sentences = [words[f"exit_{cause or reason}"], *[words["withdrawn"]] * session.withdrawn]
    page: View = {"buttons": {}}
    if (code := session.replay.code) is None:
        code = recruitment.code(settings, reason, sign)
    if code:
        payment = recruitment.payment(settings, session.recruit, code)
        page["payment"] = payment._asdict() | {"label": words["code"], "button": words["return"]}
    elif settings.platform != "none":
        sentences.append(words[f"return_{settings.platform}"])
    if session.may_withdraw:
        page |= {"buttons": {"no": words["withdraw"]}, "confirm": words["withdraw_confirm"]}
    text = " ".join(sentences)
    # A withdrawal from another page, or by command, ends a dialogue with no code and no debrief.
    if session.withdrawn and reason == "left_early" and session.replay.code is None:
        text += f"\n\n{_debrief(session)}"
    return page | {"text": text}


def _debrief(session: LiveSession) -> str:
    return voice.with_notice(session.file, session.file.debriefing, "debrief_voice")
