"""Telling who is asking, from their link or their cookie."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flask import request
from flask import session as cookie

from woz_core.corpus.records import Source
from woz_core.store.backends import StoreError
from woz_core.store.log import Transaction
from woz_core.words import tidy
from woz_web.access.keys import Keys, revoke, same
from woz_web.access.rules import HOMES, Rule, Staff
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
        if granted and role == "wizard":
            cookie["name"] = (
                tidy(name)[:40] or cookie.get("name") or f"Wizard {secrets.token_hex(2)}"
            )
        return granted

    def roles(self, rule: Rule = "staff") -> list[Staff]:
        """Those that this browser has signed in as, and that the rule lets in."""
        return [
            role
            for role in HOMES
            if same(cookie.get(role, ""), self._pass(role))
            and (rule in ("staff", role) or (rule, role) == ("annotator", "researcher"))
        ]

    @property
    def home(self) -> str | None:
        """The main page of whoever is signed in."""
        return next((HOMES[role] for role in self.roles()), None)

    def wizard(self) -> str | None:
        return str(cookie["name"]) if self.roles("wizard") else None

    @property
    def form_token(self) -> str:
        """Goes in the staff's forms, where another site cannot read it.

        Each role has a part of its own, so a page outlives a sign-in to another in the next tab.
        """
        return "_".join(map(self._form_part, self.roles()))

    def may_change(self, rule: Rule, token: str) -> bool:
        parts = token.split("_", len(HOMES))
        return any(same(part, self._form_part(role)) for role in self.roles(rule) for part in parts)

    def _form_part(self, role: Staff) -> str:
        return self.keys.sign(f"form {self._pass(role)}")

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
