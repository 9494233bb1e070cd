"""Who may do what: every route and socket asks here."""

from flask import session as cookie

from woz_web.keys import Keys, same
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession


class Access:
    def __init__(self, keys: Keys, lab: Lab) -> None:
        self.keys, self._lab = keys, lab

    def may_join(self, code: str) -> bool:
        return same(code, self.keys.join)

    def subject(self, token: object) -> LiveSession | None:
        name = self.keys.session(token) if isinstance(token, str) else None
        return self._lab.sessions.get(name or "")

    def sign_in(self, key: str) -> bool:
        if granted := same(key.strip(), self.keys.wizard):
            cookie["pass"] = self._pass()
        return granted

    def is_wizard(self) -> bool:
        return same(cookie.get("pass", ""), self._pass())

    def _pass(self) -> str:
        """Changing the wizard's key signs everyone out."""
        return self.keys.sign(f"wizard {self.keys.wizard}")
