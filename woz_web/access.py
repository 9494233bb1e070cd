"""Who may do what: every route and socket asks here."""

import secrets
from typing import Literal, NamedTuple

from flask import session as cookie

from woz_core.corpus.records import Source
from woz_core.study.table import tidy
from woz_web.keys import Keys, same
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession

Role = Literal["wizard", "researcher"]


class Invitation(NamedTuple):
    source: Source
    person: str | None = None


class Access:
    def __init__(self, keys: Keys, lab: Lab) -> None:
        self.keys, self._lab = keys, lab
        self._personal = lab.edition.file.recruitment.personal_links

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
        return self._lab.sessions.get(name or "")

    def sign_in(self, role: Role, key: str, name: str = "") -> bool:
        if granted := same(key.strip(), getattr(self.keys, role)):
            cookie[role] = self._pass(role)
            cookie["name"] = (
                tidy(name)[:40] or cookie.get("name") or f"Wizard {secrets.token_hex(2)}"
            )
        return granted

    def is_signed_in(self, role: Role) -> bool:
        return same(cookie.get(role, ""), self._pass(role))

    def wizard(self) -> str | None:
        return str(cookie["name"]) if self.is_signed_in("wizard") else None

    @property
    def form_token(self) -> str:
        """Goes in the dashboard's forms, where another site cannot read it."""
        return self.keys.sign(f"form {self.keys.researcher}")

    def may_change(self, token: str) -> bool:
        return same(token, self.form_token)

    def _pass(self, role: Role) -> str:
        """Changing a key signs out everyone who used it."""
        return self.keys.sign(f"{role} {getattr(self.keys, role)}")

    def _personal_code(self, name: str) -> str:
        return f"{name}-{self.keys.sign(f'person {self.keys.join} {name}')[:16]}"
