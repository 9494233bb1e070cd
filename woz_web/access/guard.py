"""Holds every HTTP request to its rule, before any page runs."""

from typing import get_args

from flask import abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from woz_web.access.identity import Access
from woz_web.access.origins import is_own
from woz_web.access.quotas import WRONG_KEYS, Quota
from woz_web.access.rules import ROUTES, Staff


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
                if not any(access.is_signed_in(role) for role in get_args(Staff)):
                    abort(404)
                self._check_form()
            case "wizard" | "annotator" | "researcher":
                if (key := request.values.get("key")) is not None:
                    return self._sign_in(rule, key)
                if not access.is_signed_in(rule):
                    return render_template("sign-in.html"), 401
                self._check_form()
        return None

    def _check_form(self) -> None:
        if _changes() and not self._access.may_change(request.form.get("token", "")):
            abort(403)

    def _sign_in(self, role: Staff, key: str) -> ResponseReturnValue:
        if self._wrong_keys.is_spent(request.remote_addr):
            problem = "Too many wrong keys. Wait a minute, and try again."
            return render_template("sign-in.html", problem=problem), 429
        if self._access.sign_in(role, key, request.values.get("name", "")):
            return redirect(request.path, 303)  # which takes the key out of the address bar
        self._wrong_keys.spend(request.remote_addr)
        return render_template("sign-in.html", problem="That key is not right."), 401


def _changes() -> bool:
    return request.method not in ("GET", "HEAD", "OPTIONS")
