"""Erasing a subject, at their own debrief or later."""

import secrets
import time
from dataclasses import dataclass

from woz_core.corpus.records import Exit
from woz_core.corpus.replay import Replay
from woz_core.errors import WozlabError
from woz_core.store import tables
from woz_core.store.copies import copies_made
from woz_core.store.database import EventStore, now
from woz_core.store.events import Erasure, Event, Exited, Session, Withdrew
from woz_core.store.log import Entry, Transaction
from woz_core.study.folder import Study

SCRUB_WITHIN = 60  # seconds for which a backup or an export may keep the journal in use


@dataclass(frozen=True)
class Withdrawn:
    subjects: list[str]  # a recruit who was turned away and came back has several pseudonyms
    dialogues: int
    earlier: list[str]  # files made before, which the erasure does not reach
    notes: list[str]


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


def erase_subject(study: Study, who: str) -> Withdrawn:
    with EventStore(study.database) as store:
        with store.writing() as writing:
            subjects, dialogues = _pseudonyms(study, writing, who.strip()), 0
            for session, log in list(writing.logs(tables.sessions.c.subject.in_(subjects))):
                replay, seq = Replay(session, log), log[-1].seq if log else 0
                dialogues += len(replay.dialogues)
                entries = withdrawal(session, seq, replay.exit or "left_early")
                writing.append(entries, writing.position())
            earlier = [copy.path for copy in copies_made(writing)]
        deadline = time.monotonic() + SCRUB_WITHIN
        while not store.backend.scrub():
            if time.monotonic() > deadline:
                raise WozlabError(
                    f"{store.backend.name}: another program is reading it, so the journal still "
                    f"holds the erased text. Close that, and withdraw {subjects[0]} again."
                )
            time.sleep(0.2)
    return Withdrawn(subjects, dialogues, earlier, [])


def _pseudonyms(study: Study, reading: Transaction, who: str) -> list[str]:
    found = [s for s in reading.sessions() if who and who in (s.subject, s.person)]
    if not (subjects := sorted({session.subject for session in found} - {""})):
        raise WozlabError(
            f"{who} has withdrawn already."
            if found
            else f"{study.folder} has no subject '{who}'. Give the pseudonym that the dashboard "
            "and exports show, such as subject-3fa1c07b92de, or the recruitment id."
        )
    return subjects
