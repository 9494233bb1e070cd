"""The recordings that wait for a typist, oldest first."""

from operator import attrgetter
from typing import Annotated

from msgspec import Meta, Struct

from woz_core.errors import WozlabError
from woz_core.words import tidy
from woz_web.sessions.commands import MessageId, Typed
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.sessions.steady import steady
from woz_web.sessions.views import View
from woz_web.voice import rules

CLAIM = 5000  # milliseconds for which a recording stays with a typist whose page has gone quiet


class Work(Struct, frozen=True):
    """What a typist's page sends. `session` is the one whose recording it shows."""

    typist: Annotated[str, Meta(max_length=40, pattern=r"\S")]
    session: str = ""
    target: int = 0
    id: MessageId | None = None
    text: Typed | None = None


class Typists:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._claims: dict[LiveSession, tuple[str, int]] = {}  # by whom, and until when

    def answer(self, work: Work) -> View:
        """Stores the text, if there is one, and gives the typist's next recording."""
        if work.text:
            self._store(work, tidy(work.text))
        self._claims = {s: claim for s, claim in self._claims.items() if claim[1] > steady()}
        sessions = self._lab.sessions.values()
        waiting = [s for s in sessions if s.unheard and s.condition.listener == "typist"]
        waiting = [s for s in waiting if s.stage in ("talking", "rating")]
        free = [s for s in waiting if self._claims.get(s, [work.typist])[0] == work.typist]
        free.sort(key=attrgetter("since"))
        if not (session := min(free, key=lambda s: s.record.id != work.session, default=None)):
            return {"waiting": len(waiting), "next": None}
        self._claims[session] = work.typist, steady() + CLAIM
        return {"waiting": len(waiting), "next": _view(session)}

    def _store(self, work: Work, text: str) -> None:
        if not (session := self._lab.find(work.session)):
            raise WozlabError("This study has no such session. Reload the page.")
        typist, seed = tidy(work.typist), self._lab.seed
        self._lab.write(
            session, lambda: rules.typed(session, work.target, text, typist, seed), work.id
        )


def _view(session: LiveSession) -> View:
    turn = session.turns[-1]
    assert turn.user
    assert turn.user.recording
    return {
        "session": session.record.id,
        "target": session.unheard,
        "number": session.number,
        "asked": turn.system.text if turn.system else "",
        "recording": turn.user.recording.file,
    }
