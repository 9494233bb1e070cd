"""What speech adds to the log."""

from woz_core.corpus.records import Playback, Recognition, Recording
from woz_core.errors import WozlabError
from woz_core.limits import MAX_SESSION_EVENTS
from woz_core.speech.recordings import name_of
from woz_core.store import events
from woz_core.store.events import AnyBody
from woz_web.sessions import steps
from woz_web.sessions.commands import Played, Speak
from woz_web.sessions.session import LiveSession

# Milliseconds for which a recording waits for its words, before the wizard gets it as it is.
PATIENCE = {"recogniser": 20_000, "typist": 90_000}


def spoke(session: LiveSession, command: Speak, milliseconds: int) -> list[AnyBody]:
    """Like a typed message, it may cross the goodbye. It is a whole turn, and joins no other."""
    words = session.file.words
    if command.dialogue != session.dialogue or session.stage not in ("talking", "rating"):
        raise WozlabError(words["too_late"])
    if not session.condition.listener or session.seq >= MAX_SESSION_EVENTS:
        raise WozlabError(words["unreadable"])
    if session.turns[-1].user:
        raise WozlabError(words["not_yet"])
    began = _plausible(session, command.at, milliseconds)
    recording = Recording(name_of(session.record.id, command.id), began, milliseconds)
    return [events.SubjectSpoke("", recording=recording), *steps.drop_held(session)]


def played(session: LiveSession, report: Played) -> list[AnyBody]:
    """A report on a line that is gone is dropped, since the subject can do nothing about it."""
    replies = (line for line in session.lines if line.speaker == "system")
    line = next((line for line in replies if line.shown == report.line), None)
    if not line or session.condition.output == "text" or session.seq >= MAX_SESSION_EVENTS:
        return []
    began = _plausible(session, report.at, report.milliseconds)
    return [events.Voiced(line.seq, Playback(began, report.milliseconds, report.outcome))]


def _plausible(session: LiveSession, began: int, milliseconds: int) -> int:
    """A page gives times by its estimate of the server's clock."""
    return max(session.began, min(began, session.now() - milliseconds))


def typed(session: LiveSession, target: int, text: str, typist: str, seed: int) -> list[AnyBody]:
    if session.unheard != target or session.condition.listener != "typist":
        raise WozlabError("That recording is no longer waiting, so your text was not used.")
    heard = steps.through_channel(session, text, seed)
    transcript = events.Transcribed(target, text, heard, typist)
    return [transcript, *(steps.said_label(session, text, target) if heard else [])]


def recognised(session: LiveSession, target: int, nbest: tuple[Recognition, ...]) -> list[AnyBody]:
    """What was really said stays unknown, and unlabelled, until a person has listened."""
    model = session.condition.speech_model
    return [events.Transcribed(target, "", nbest, model)] if session.unheard == target else []


def passed_on(session: LiveSession, target: int) -> list[AnyBody]:
    if session.unheard != target:
        return []
    why = f"No words came from the {session.condition.listener}"
    return [events.Transcribed(target), events.Noted("unheard", why)]


def is_overdue(session: LiveSession, idle: int) -> bool:
    waits = session.unheard and session.stage == "talking"
    return bool(waits) and idle >= PATIENCE[session.condition.listener or ""]
