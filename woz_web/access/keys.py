"""A study's secrets, and the links that they sign."""

import hmac
import secrets
from collections.abc import Mapping
from contextlib import nullcontext

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from woz_core.errors import WozlabError, require_choice
from woz_core.files import replacing
from woz_core.store.database import EventStore, now
from woz_core.store.retractions import SALT, salted_at
from woz_core.study.folder import StudyFolder
from woz_core.study.starters import keep_out_of_git

REVOCABLE = {
    "wizard": "wizard",
    "annotator": "annotator",
    "researcher": "researcher",
    "subjects": "join",
}


class Keys(msgspec.Struct, frozen=True, omit_defaults=True):
    wizard: str  # signs the wizard in
    researcher: str  # opens the dashboard, which shows what a wizard must not see
    join: str  # the link that subjects are given
    signing: str  # signs cookies and each subject's own link, so that neither need be stored
    annotator: str = ""  # opens the annotation page; it is made from the signing key

    @classmethod
    def of(cls, study: StudyFolder) -> Keys:
        path = study.secrets
        # Two servers may start at once. A study that has its keys may be read-only.
        with nullcontext() if path.exists() else FileLock(f"{study.sqlite}.keys"):
            if not path.exists():
                keep_out_of_git(study.folder)
                with replacing(path, private=True) as file:
                    wizard, researcher, join = (secrets.token_urlsafe(16) for _ in range(3))
                    keys = cls(wizard, researcher, join, secrets.token_hex(32))
                    file.write(msgspec.json.encode(keys))
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError:
            raise WozlabError(f"{path}: damaged. Delete it to get new links.") from None

    def in_force(self, facts: Mapping[str, str]) -> Keys:
        """Revoking a key leaves a salt in the database, from which each server makes the next."""
        salts = {field: facts.get(SALT + field) for field in REVOCABLE.values()}
        salts["annotator"] = salts["annotator"] or "first"
        return replace(
            self, **{f: self.sign(f"key {f} {salt}") for f, salt in salts.items() if salt}
        )

    def sign(self, purpose: str) -> str:
        return hmac.digest(self.signing.encode(), purpose.encode(), "sha256").hex()[:32]

    def token(self, session: str) -> str:
        return f"{session}-{self.sign(f'session {session}')}"

    def session(self, token: str) -> str | None:
        """The session that a subject's token opens, if it is genuine."""
        session = token.partition("-")[0]
        return session if token.isascii() and same(token, self.token(session)) else None


def revoke(store: EventStore, keys: Keys, whose: str) -> str:
    """Returns the new key."""
    require_choice("key", whose, REVOCABLE)
    with store.writing() as writing:
        fact = SALT + REVOCABLE[whose]
        at = max(now(), salted_at(writing.facts().get(fact, "")) + 1)  # whatever the clock says
        writing.record(fact, f"{at}-{secrets.token_hex(8)}")
        return str(getattr(keys.in_force(writing.facts()), REVOCABLE[whose]))


def same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)
