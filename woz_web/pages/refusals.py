"""The page that answers a request that failed: in the study's words, or in the staff's."""

import logging

from flask import render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from woz_core.errors import WozlabError
from woz_core.store.backends import StoreError
from woz_web.access.identity import Access
from woz_web.access.rules import ROUTES

log = logging.getLogger(__name__)
_FOR_STAFF = {
    403: "Nothing was done, because that page is out of date. Reload it, and try again.",
    404: "This study has no such page.",
    405: "That address only takes a form. Use its button instead.",
    413: "That is too long.",
}
_FAULT = "The server could not do that. Its log may say why."


def explain(access: Access, error: Exception) -> ResponseReturnValue:
    problem = _FAULT
    if isinstance(error, HTTPException):
        status = error.code or 500
        problem = _FOR_STAFF.get(status, problem)
    elif isinstance(error, WozlabError):
        status, problem = 503 if isinstance(error, StoreError) else 400, error.on_page
    else:  # Flask's own message would hold the path, and so a subject's link
        status = 500
        log.error("Could not show the page '%s'", request.endpoint, exc_info=error)
    if _is_for_subjects() or not access.roles():
        return render_template("problem.html", status=status), status
    return render_template("refused.html", problem=problem), status


def _is_for_subjects() -> bool:
    """A lab's computer may be signed in as staff while a subject sits at it."""
    if request.endpoint:
        return ROUTES.get(request.endpoint) in ("anyone", "invited", "subject")
    return request.path.startswith(("/join", "/chat"))
