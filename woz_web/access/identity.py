"""Telling who is asking, from their link or their cookie."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, get_args

from flask import request
from flask import session as cookie

from woz_core.corpus.records import Source
from woz_core.store.backends import StoreError
from woz_core.store.log import Transaction
from woz_core.words import tidy
from woz_web.access.keys import Keys, revoke, same
from woz_web.access.rules import Staff
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.threads import InTurns, off_loop, read


class Invitation(NamedTuple):
    source: Source
    person: str | None = None


class Access:
    def __init__(self, keys: Keys, lab: Lab, address: str | None = None) -> None:
        """`address` is that of a proxy in front."""
        self.address, self._first_keys, self._lab = address, keys, lab
        self.keys = keys.in_force(read(lab.store, Transaction.facts))
        self.on_revoked: Callable[[], None] = lambda: None
        self._personal = lab.edition.file.recruitment.personal_links
        self._reread = InTurns(self._read_keys)

    def refresh(self) -> None:
        """Learn of revocations. None can be made while the database is out of reach."""
        with suppress(StoreError):
            self._reread()

    def revoke(self, whose: str) -> None:
        off_loop(lambda: revoke(self._lab.store, self._first_keys, whose))
        self.refresh()

    def is_https(self) -> bool:
        return request.is_secure or (self.address or "").startswith("https:")

    def link(self, path: str) -> str:
        return (self.address or request.host_url.rstrip("/")) + path

    @property
    def pilot_code(self) -> str:
        return self.keys.sign(f"pilot {self.keys.join}")[:16]

    def personal_codes(self) -> list[str]:
        return [self._personal_code(f"p{number}") for number in range(1, self._personal + 1)]

    def invitation(self, code: str) -> Invitation | None:
        """With personal links, the shared one is off."""
        if same(code, self.pilot_code):
            return Invitation("pilot")
        if not self._personal:
            return Invitation("live") if same(code, self.keys.join) else None
        name = code.partition("-")[0]
        return (
            Invitation("live", name)
            if code.isascii() and same(code, self._personal_code(name))
            else None
        )

    def subject(self, token: object) -> LiveSession | None:
        name = self.keys.session(token) if isinstance(token, str) else None
        return self._lab.find(name) if name else None

    def sign_in(self, role: Staff, key: str, name: str = "") -> bool:
        if granted := same(key.strip(), getattr(self.keys, role)):
            cookie[role] = self._pass(role)
            cookie["name"] = (
                tidy(name)[:40] or cookie.get("name") or f"Wizard {secrets.token_hex(2)}"
            )
        return granted

    def is_signed_in(self, role: Staff) -> bool:
        own = same(cookie.get(role, ""), self._pass(role))
        return own or (role == "annotator" and self.is_signed_in("researcher"))

    def wizard(self) -> str | None:
        return str(cookie["name"]) if self.is_signed_in("wizard") else None

    @property
    def form_token(self) -> str:
        """Goes in the staff's forms, where another site cannot read it."""
        return self.keys.sign(f"form {[cookie.get(role) for role in get_args(Staff)]}")

    def may_change(self, token: str) -> bool:
        return same(token, self.form_token)

    def _read_keys(self) -> None:
        before, self.keys = (
            self.keys,
            self._first_keys.in_force(read(self._lab.store, Transaction.facts)),
        )
        if self.keys != before:
            self.on_revoked()

    def _pass(self, role: Staff) -> str:
        """Changing a key signs out everyone who used it."""
        return self.keys.sign(f"{role} {getattr(self.keys, role)}")

    def _personal_code(self, name: str) -> str:
        return f"{name}-{self.keys.sign(f'person {self.keys.join} {name}')[:16]}"
