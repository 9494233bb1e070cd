"""Withdrawals and revocations, kept outside the database so that going back to a backup keeps them.

Each is a small file that never changes, so two folders' retractions merge by copying. They hold
only what the database still holds after a withdrawal.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from woz_core.corpus.records import Exit
from woz_core.files import replacing
from woz_core.store.events import Event, Exited, Session
from woz_core.store.log import Transaction
from woz_core.study.folder import StudyFolder
from woz_core.study.starters import keep_out_of_git

SALT = "salt "  # starts the name of each fact that revokes a key


def identity(session: Session) -> tuple[str, int, str]:
    """What tells a session from another study's with the same name."""
    return session.id, session.at, session.study_version


class Withdrawal(msgspec.Struct, frozen=True, tag="withdrawal"):
    session: str
    at: int
    study_version: str
    exit: Exit

    @property
    def identity(self) -> tuple[str, int, str]:
        return self.session, self.at, self.study_version


class Revocation(msgspec.Struct, frozen=True, tag="revocation"):
    keys: str  # the fingerprint of the secrets that it is about
    fact: str
    salt: str


Retraction = Withdrawal | Revocation
_decode = msgspec.json.Decoder(Retraction).decode


def in_log(study: StudyFolder, reading: Transaction) -> set[Retraction]:
    keys, facts = keys_fingerprint(study), reading.facts()
    found: set[Retraction] = {Revocation(keys, f, facts[f]) for f in facts if f.startswith(SALT)}
    for session, log in reading.logs_of(reading.withdrawn(), skip_damaged=True):
        if not session.is_receipt:
            found.add(Withdrawal(*identity(session), _exit_in(log)))
    return found


def _exit_in(log: Iterable[Event]) -> Exit:
    exits = [event.body.reason for event in log if isinstance(event.body, Exited)]
    return exits[-1] if exits else "left_early"


def in_folder(study: StudyFolder) -> set[Retraction]:
    """None, if the folder is out of reach. A damaged file is written again from the log."""
    found: set[Retraction] = set()
    with suppress(OSError):
        for path in study.retractions.glob("*.json"):
            with suppress(msgspec.DecodeError, UnicodeError):
                found.add(_decode(path.read_bytes()))
    return found


def keep(study: StudyFolder, retractions: set[Retraction]) -> None:
    if retractions and not study.retractions.exists():
        keep_out_of_git(study.folder)
    for content in map(msgspec.json.encode, retractions - in_folder(study)):
        with replacing(study.retractions / f"{_digest(content)}.json", private=True) as file:
            file.write(content)


def keys_fingerprint(study: StudyFolder) -> str:
    return _digest(study.secrets.read_bytes()) if study.secrets.exists() else ""


def salted_at(salt: str) -> int:
    """A salt starts with its time. Those of earlier versions have none, and are the oldest."""
    return int(salt.rpartition("-")[0] or 0)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
