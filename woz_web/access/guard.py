"""Holds every HTTP request to its rule, before any page runs."""

from flask import abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from woz_web.access.identity import Access
from woz_web.access.origins import is_own
from woz_web.access.quotas import WRONG_KEYS, Quota
from woz_web.access.rules import HOMES, ROUTES, Rule, Staff


class Guard:
    """Leaves an invitation in `g.invitation`, and a subject's session in `g.visit`."""

    def __init__(self, access: Access) -> None:
        self._access, self._wrong_keys = access, Quota(WRONG_KEYS)

    def check(self) -> ResponseReturnValue | None:
        if request.routing_exception:
            return None
        access, rule = self._access, ROUTES.get(request.endpoint or "") or abort(403)
        parts = request.view_args or {}
        if _changes() and not is_own(request.environ, access.address):
            abort(403)
        if rule not in ("anyone", "subject"):
            access.refresh()
        match rule:
            case "invited":
                g.invitation = access.invitation(parts["code"]) or abort(404)
            case "subject":
                g.visit = access.subject(parts["token"]) or abort(404)
            case "staff":
                if access.roles():
                    self._check_form(rule)
                elif _changes():
                    return render_template("refused.html", problem="You are signed out."), 401
                else:
                    abort(404)
            case "wizard" | "annotator" | "researcher":
                if (key := request.values.get("key")) is not None:
                    return self._sign_in(rule, key)
                if not access.roles(rule):
                    return _ask_for_key(rule), 401
                self._check_form(rule)
        return None

    def _check_form(self, rule: Rule) -> None:
        if _changes() and not self._access.may_change(rule, request.form.get("token", "")):
            abort(403)

    def _sign_in(self, role: Staff, key: str) -> ResponseReturnValue:
        if self._wrong_keys.is_spent(request.remote_addr):
            return _ask_for_key(role, "Too many wrong keys. Wait a minute, and try again."), 429
        if self._access.sign_in(role, key, request.values.get("name", "")):
            return redirect(_landing(role), 303)  # which takes the key out of the address bar
        self._wrong_keys.spend(request.remote_addr)
        return _ask_for_key(role, "That key is not right."), 401


def _ask_for_key(role: Staff, problem: str = "") -> str:
    return render_template("sign-in.html", role=role, action=_landing(role), problem=problem)


def _landing(role: Staff) -> str:
    """Where signing in leads. A button's address, or a file's, is no page to come back to."""
    methods = request.url_rule and request.url_rule.methods
    return request.path if methods and {"GET", "POST"} <= methods else url_for(HOMES[role])


def _changes() -> bool:
    return request.method not in ("GET", "HEAD", "OPTIONS")
