"""Holds every socket and every event to its rule and its quota, before any handler runs."""

import logging
from functools import partial
from typing import Any, NamedTuple

from flask import Flask
from socketio.exceptions import ConnectionRefusedError as Refusal

from woz_core.errors import WozlabError
from woz_core.store.backends import StoreError
from woz_web.access import quotas
from woz_web.access.identity import Access
from woz_web.access.rules import EVENTS, SUBJECTS, WIZARDS, Rule
from woz_web.sessions.views import View
from woz_web.sockets.exchange import Exchange
from woz_web.sockets.sides import SubjectSide, WizardSide

log = logging.getLogger(__name__)
_RETRY: View = {"retry": True}


class _Caller(NamedTuple):
    role: Rule
    name: str
    side: SubjectSide | WizardSide
    key: str | None = None  # that a wizard signed in with


class Gate:
    def __init__(self, sockets: Any, app: Flask, access: Access, exchange: Exchange) -> None:
        self._sockets, self._app, self._access, self._exchange = sockets, app, access, exchange
        self._callers: dict[str, _Caller] = {}
        self._quota = quotas.Quota(quotas.EVENTS)
        self._had_trouble = False
        access.on_revoked = self._turn_out
        for namespace in (SUBJECTS, WIZARDS):
            sockets.on("connect", partial(self._connect, namespace), namespace)
            sockets.on("disconnect", partial(self._leave, namespace), namespace)
            sockets.on("*", partial(self._answer, namespace), namespace)

    def pass_on(self) -> None:
        """A server that stays cut off from the database lets its pages try the others."""
        trouble = self._exchange.lab.trouble
        for sid, caller in [*self._callers.items()] if trouble and self._had_trouble else ():
            self._sockets.disconnect(sid, WIZARDS if caller.role == "wizard" else SUBJECTS)
        self._had_trouble = bool(trouble)

    def _connect(self, namespace: str, sid: str, environ: Any = None, auth: object = None) -> bool:
        if sid in self._callers:  # a page can send an event that is merely named "connect"
            return False
        try:
            caller = self._identify(EVENTS[namespace, "connect"], sid, environ, auth)
        except StoreError:
            raise Refusal("retry") from None
        if caller:
            if not self._quota.spend(caller.name):
                raise Refusal("retry")
            self._callers[sid] = caller
            caller.side.enter()
        return caller is not None

    def _identify(self, rule: Rule, sid: str, environ: Any, auth: object) -> _Caller | None:
        if rule == "subject":
            session = self._access.subject(auth.get("token") if isinstance(auth, dict) else None)
            if session:
                return _Caller(rule, session.record.id, SubjectSide(self._exchange, sid, session))
        elif rule == "wizard":
            self._access.refresh()
            with self._app.request_context(environ):
                name = self._access.wizard()
            if name:
                side = WizardSide(self._exchange, sid, name)
                return _Caller(rule, f"wizard {name}", side, self._access.keys.wizard)
        return None

    def _leave(self, namespace: str, sid: str, *_: object) -> None:
        really = not self._sockets.manager.is_connected(sid, namespace)  # see `_connect`
        if really and (caller := self._callers.pop(sid, None)):
            caller.side.leave()

    def _answer(
        self, namespace: str, event: str, sid: str, data: object = None, *_: object
    ) -> View:
        caller = self._callers[sid]
        if not self._quota.spend(caller.name):
            return _RETRY
        if EVENTS.get((namespace, event)) != caller.role or self._is_revoked(caller):
            return {"error": "Not allowed."}
        try:
            return getattr(caller.side, f"on_{event}")(data) or {"stored": True}
        except StoreError:
            return _RETRY
        except WozlabError as error:
            return {"error": str(error)}
        except Exception:
            log.exception("Could not answer '%s'", event)
            return {"error": self._exchange.lab.edition.file.words["problem"]}

    def _is_revoked(self, caller: _Caller) -> bool:
        return caller.key not in (None, self._access.keys.wizard)

    def _turn_out(self) -> None:
        for sid, caller in [*self._callers.items()]:
            if self._is_revoked(caller):
                self._sockets.disconnect(sid, WIZARDS)
