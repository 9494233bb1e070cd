"""A study's secrets, and the links that they sign."""

import hashlib
import hmac
import secrets
from pathlib import Path

import msgspec

from woz_core.errors import WozlabError
from woz_core.files import replacing


class Keys(msgspec.Struct, frozen=True):
    wizard: str  # signs the wizard in
    researcher: str  # opens the dashboard, which shows what a wizard must not see
    join: str  # the link that subjects are given
    signing: str  # signs cookies and each subject's own link, so that neither need be stored

    @classmethod
    def of(cls, path: Path) -> "Keys":
        if not path.exists():
            with replacing(path, private=True) as file:
                wizard, researcher, join = (secrets.token_urlsafe(16) for _ in range(3))
                keys = cls(wizard, researcher, join, secrets.token_hex(32))
                file.write(msgspec.json.encode(keys))
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError:
            raise WozlabError(f"{path}: damaged. Delete it to get new links.") from None

    def sign(self, purpose: str) -> str:
        return hmac.new(self.signing.encode(), purpose.encode(), hashlib.sha256).hexdigest()[:32]

    def token(self, session: str) -> str:
        return f"{session}-{self.sign(f'session {session}')}"

    def session(self, token: str) -> str | None:
        """The session that a subject's token opens, if it is genuine."""
        session = token.partition("-")[0]
        return session if token.isascii() and same(token, self.token(session)) else None


def same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)
