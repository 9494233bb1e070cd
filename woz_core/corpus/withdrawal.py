"""Which sessions a withdrawal covers, and what it leaves of them in the log."""

import secrets

from woz_core.corpus.records import Exit
from woz_core.errors import WozlabError
from woz_core.store.database import now
from woz_core.store.events import Erasure, Event, Exited, Session, Withdrew
from woz_core.store.log import Entry, Transaction
from woz_core.study.folder import Study


def withdrawal(session: Session, seq: int, exit: Exit, message: str | None = None) -> list[Entry]:
    """What replaces a log that ends at `seq`.

    The recruitment id moves to a receipt, which has no pseudonym and no time.
    """
    entries: list[Entry] = [Erasure(session.id), *_ending(session.id, seq, now(), exit, message)]
    if session.recruit:
        name, version = secrets.token_hex(6), session.study_version
        receipt = Session(name, "", session.source, version, 0, recruit=session.recruit)
        entries += [receipt, *_ending(name, 0, 0, exit, None)]
    return entries


def _ending(name: str, seq: int, at: int, exit: Exit, message: str | None) -> list[Event]:
    return [Event(name, seq + 1, at, Exited(exit), message), Event(name, seq + 2, at, Withdrew())]


def sessions_of(study: Study, reading: Transaction, who: str) -> list[Session]:
    """By pseudonym, by recruitment id, or by the id of one of their sessions."""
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
    return found
