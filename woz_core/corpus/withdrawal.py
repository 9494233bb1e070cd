"""Which sessions a withdrawal covers, and what it leaves of them in the log."""

import secrets
from collections.abc import Iterable, Sequence

from woz_core.corpus.people import by_person, links_of, main_visit
from woz_core.corpus.replay import Replay
from woz_core.errors import WozlabError
from woz_core.store import events
from woz_core.store.database import now
from woz_core.store.events import AnyBody, Erasure, Event, Exited, Relinked, Session, Withdrew
from woz_core.store.log import Entry, Transaction
from woz_core.study.folder import StudyFolder

# Each of these can be replayed without any other.
_OUTLINE = (events.Added, events.DialogueStarted, events.Passed, Relinked, Exited, Withdrew)


def withdrawal_of(visits: Sequence[Replay], message: str | None = None) -> list[Entry]:
    """What replaces these visits' logs. `message` is the command that asked for it, in the first.

    A recruitment id moves to one receipt, which has no pseudonym and no time.
    """
    entries: list[Entry] = []
    left = [v for v in visits if v.session.subject and (v.withdrew_at is None or v.links)]
    for visit in left:
        name, asked = visit.session.id, message if visit is visits[0] else None
        entries += [
            Erasure(name),
            Event(name, visit.seq + 1, now(), _exit(visit), asked),
            Event(name, visit.seq + 2, now(), Withdrew()),
        ]
    for own in by_person(visit for visit in left if visit.links):
        entries += _receipt(own)
    return entries


def _exit(visit: Replay) -> Exited:
    if visit.exit:
        return Exited(visit.exit, visit.cause, visit.code)
    return Exited("left_early", code=None if visit.dialogues else "")


def _receipt(visits: Sequence[Replay]) -> list[Entry]:
    main, name, (first, *later) = main_visit(visits), secrets.token_hex(6), links_of(visits)
    receipt = Session(name, "", main.session.source, main.session.study_version, 0, recruit=first)
    bodies: list[AnyBody] = [*map(Relinked, later), _exit(main), Withdrew()]
    return [receipt, *(Event(name, seq, 0, body) for seq, body in enumerate(bodies, 1))]


def outlines(reading: Transaction, sessions: Iterable[Session]) -> list[Replay]:
    """As much of each session as a withdrawal needs, which a damaged event cannot keep from it."""
    visits = []
    for session, log in list(reading.logs_of((s.id for s in sessions), skip_damaged=True)):
        visits.append(Replay(session, (e for e in log if isinstance(e.body, _OUTLINE))))
        visits[-1].seq = reading.last_seq(session.id)
    return visits


def unfinished_withdrawals(reading: Transaction) -> list[Entry]:
    """In an older log, a recruit who withdrew may still have a visit that was turned away."""
    withdrawn = reading.withdrawn()
    recruited = [s for s in reading.sessions() if s.recruit and s.source == "live"]
    gone = {session.person for session in recruited if session.id in withdrawn}
    left = (s for s in recruited if s.person in gone and s.id not in withdrawn)
    return withdrawal_of(outlines(reading, left))


def sessions_of(study: StudyFolder, reading: Transaction, who: str) -> list[Session]:
    """All of a person's, given a pseudonym, their recruitment id, or the id of one session."""
    sessions = reading.sessions()
    subjects = {s.subject for s in sessions if who and who in (s.subject, s.person)}
    subjects = subjects or {session.subject for session in sessions if session.id == who}
    found = [session for session in sessions if session.subject in subjects - {""}]
    if not found:
        raise WozlabError(
            f"{who} has withdrawn already."
            if subjects
            else f"{study.folder} has no subject '{who}'. Give the pseudonym that the dashboard "
            "and exports show, such as subject-3fa1c07b92de, or the recruitment id."
        )
    if len(subjects - {""}) > 1 and any(session.person != who for session in found):
        choices = ", ".join({session.subject: session.id for session in found}.values())
        raise WozlabError(f"'{who}' fits several subjects. Give one of their sessions: {choices}.")
    people = {*subjects, *(session.person for session in found)} - {None}
    return [s for s in sessions if s.subject and people & {s.subject, s.person}]
