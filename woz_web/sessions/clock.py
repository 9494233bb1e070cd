"""What happens in a session when nobody acts: held replies arrive, and waits run out."""

from collections.abc import Callable
from functools import partial

from simulator.users.partner import next_acts
from woz_core.corpus.records import Task
from woz_core.store.events import AnyBody
from woz_web.sessions import steps
from woz_web.sessions.session import LiveSession
from woz_web.voice import rules as voice

MINUTE = 60_000
IDLE_FACTOR = 3  # an open page may stay untouched this much longer than one may stay closed
PARTNER_PAUSE = 500  # before the simulated user of a rehearsal replies


def due(
    session: LiveSession, now: int, opened: int, seed: int
) -> Callable[[], list[AnyBody]] | None:
    """The step whose time has come, if any. No wait counts from before the server `opened`.

    Both times are by the visit's own clock.
    """
    stage, limits, presence = session.stage, session.file.recruitment, session.presence
    if session.held:
        held = session.held[0]
        return partial(steps.system_speaks, held.reply) if now >= held.due else None
    idle = now - max(session.since, opened)
    if session.unheard and voice.is_overdue(session, idle):
        return partial(voice.passed_on, session, session.unheard)
    if stage == "waiting" or session.unanswered:
        if idle >= limits.wait_minutes * MINUTE:
            return partial(steps.leave, session, "no_wizard")
    elif session.record.source == "rehearsal":
        if stage == "rating":
            return partial(steps.leave, session, "completed")
        if stage == "talking" and idle >= PARTNER_PAUSE:
            return partial(_partner_speaks, session, seed)
    # Waiting for a reply is not idling, and nor is typing.
    untouched = 0 if session.unanswered else min(idle, now - presence.touched_at)
    away = max(
        0 if presence.is_there else now - max(presence.left_at, opened), untouched / IDLE_FACTOR
    )
    if stage in ("talking", "rating", "closing") and away >= limits.away_minutes * MINUTE:
        return partial(steps.leave, session, "left_early", "timeout")
    return None


def _partner_speaks(session: LiveSession, seed: int) -> list[AnyBody]:
    study, vocabulary = session.edition.study, session.edition.vocabulary
    assert vocabulary
    task = session.replay.dialogues[-1].task or Task({})
    acts = next_acts(vocabulary, task, session.turns, session.record.at)
    return steps.subject_speaks(session, study.generator.as_user(acts, study.spotter.cues), seed)
