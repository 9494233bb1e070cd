"""What a policy adds to the log in a wizard's place.

Whether a step is owed follows from the log, and is decided again under the write lock. So neither
a restart nor a second server can drop a reply or give it twice.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Turn
from woz_core.store import events
from woz_core.store.events import AnyBody
from woz_web.piloting.pacing import thinking_time
from woz_web.piloting.pilot import given
from woz_web.sessions import steps
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession

CALL = 10_000  # milliseconds for which a lost policy's reply waits for a wizard who is online
GONE = 5_000  # after which the policy answers for a wizard whose console has closed
SILENT = 90_000  # and for one who is there, but does not reply


def due(lab: Lab, session: LiveSession, idle: int) -> Callable[[], list[AnyBody]] | None:
    """The step that nobody else will take. The subject has waited for `idle` milliseconds."""
    if session.stage == "waiting" and session.presence.is_there and not session.needs_wizard:
        return partial(_begin, lab, session) if lab.has_place(session) else None
    if session.awaits_policy:
        return partial(_reply, lab, session)
    if session.steered and session.unanswered and not session.held:
        patience = SILENT if session.wizard in lab.attendance.wizards else GONE
        return (lambda: [events.Noted("handback")]) if idle >= patience else None
    return None


def is_lost(turns: Sequence[Turn], nbest: Sequence[Hypothesis], reply: Sequence[Act]) -> bool:
    """It has understood nothing twice in a row, or is about to say one thing a third time."""
    if len(turns) < 2:
        return False
    before = turns[-2].user
    deaf = not (nbest and nbest[0].acts) and not (before and before.understood)
    return deaf or all(turn.system_acts == tuple(reply) for turn in turns[-2:])


def _begin(lab: Lab, session: LiveSession) -> list[AnyBody]:
    place = lab.find_place(session)
    return steps.begin(session, place, lab.seed) if place else []


def _reply(lab: Lab, session: LiveSession) -> list[AnyBody]:
    turns, bodies = session.turns, list[AnyBody]()
    user = turns[-1].user
    assert user
    unheard = given(user) is None  # or else a wizard has had this turn, and has handed it back
    nbest = given(user) or session.nbest()
    if unheard:
        target = session.replay.last_message
        bodies.append(events.Labelled(target, "heard", tuple(nbest), "model"))
        if user.transcribed and not user.recognised:
            bodies.append(events.Labelled(target, "said", (Hypothesis(nbest[0].acts),), "model"))
    reply = session.mind.reply(turns, nbest)
    rng = Random(f"{lab.seed} {session.number} {session.seq}")
    ready = user.at + thinking_time(session, lab.sessions.values(), rng)
    deaf = not (user.transcribed or user.recognised)  # a recording that came with no words
    if unheard and (deaf or is_lost(turns, nbest, reply.acts)):
        bodies.append(events.Noted("lost"))
        if session.condition.takeover and lab.attendance.wizards:
            ready = max(ready, session.now() + CALL)
    spoke = events.SystemSpoke(reply.text, reply.acts, "model", reply.entity, draw=reply.draw)
    return [*bodies, *steps.send_off(session, spoke, ready)]
