"""The replies that a policy suggests to a wizard."""

from woz_core.corpus.records import Suggestion
from woz_web.piloting.pilot import given
from woz_web.sessions.session import LiveSession

KEYS = "jkl"  # one for each suggestion, best first


def suggestions(session: LiveSession) -> tuple[Suggestion, ...]:
    """None come before the wizard has confirmed the subject's acts, so they cannot sway that."""
    if not (session.policy and session.unanswered) or session.held or session.on_autopilot:
        return ()
    user = session.turns[-1].user
    if not (user and user.confirmed):
        return ()
    return tuple(session.mind.replies(session.turns, given(user) or (), len(KEYS)))
