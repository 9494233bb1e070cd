"""The HTTP side. Nothing served to a subject mentions a wizard, or this program."""

from flask import Flask, g, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from woz_core.store.database import StoreError
from woz_web.access import Access
from woz_web.pages import staff, subjects
from woz_web.sessions.lab import Lab

_HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(lab: Lab, access: Access) -> Flask:
    app = Flask("woz_web")
    app.config.update(
        SECRET_KEY=access.keys.signing,
        # Cookies ignore ports, so two studies on one machine need different names.
        SESSION_COOKIE_NAME=access.keys.sign("cookie")[:8],
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=10_000,
    )
    app.jinja_env.globals["study"] = lab.edition.file
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    subjects.add_routes(app, lab, access)
    staff.add_routes(app, lab, access)

    @app.after_request
    def protect(response: Response) -> Response:
        platform = g.get("platform", "")
        response.headers["Content-Security-Policy"] = (
            "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
            f"form-action 'self' {platform}; frame-ancestors 'self' {platform}"
        )
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> ResponseReturnValue:
        return render_template("problem.html", status=error.code), error.code or 500

    @app.errorhandler(StoreError)
    def apologise(error: StoreError) -> ResponseReturnValue:
        lab.on_trouble(error)
        return render_template("problem.html", status=503), 503

    return app
