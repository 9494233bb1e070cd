"""The HTTP side. Nothing served to a subject mentions a wizard, or this program."""

from flask import Flask, abort, redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from woz_core.limits import MAX_MESSAGE
from woz_core.store.database import StoreError
from woz_web.access import Access
from woz_web.sessions.desk import suggestions
from woz_web.sessions.lab import Lab

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(lab: Lab, access: Access) -> Flask:
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=access.keys.signing,
        # Cookies ignore ports, so two studies on one machine need different names.
        SESSION_COOKIE_NAME=access.keys.sign("cookie")[:8],
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=10_000,
    )
    app.jinja_env.globals["study"] = lab.edition.study.file
    _subject_pages(app, lab, access)
    _wizard_pages(app, lab, access)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> ResponseReturnValue:
        return render_template("problem.html", status=error.code), error.code or 500

    @app.errorhandler(StoreError)
    def apologise(error: StoreError) -> ResponseReturnValue:
        app.logger.error("%s", error)
        return render_template("problem.html", status=503), 503

    return app


def _subject_pages(app: Flask, lab: Lab, access: Access) -> None:
    @app.route("/join/<code>", methods=["GET", "POST"])
    def join(code: str) -> ResponseReturnValue:
        """Only the button starts a session, so a link preview starts none."""
        if not access.may_join(code):
            abort(404)
        if request.method != "POST":
            return render_template("welcome.html")
        return redirect(url_for("chat", token=access.keys.token(lab.admit().record.id)), 303)

    @app.get("/chat/<token>")
    def chat(token: str) -> ResponseReturnValue:
        session = access.subject(token) or abort(404)
        study = session.edition.study.file
        return render_template("chat.html", study=study, token=token, longest=MAX_MESSAGE)


def _wizard_pages(app: Flask, lab: Lab, access: Access) -> None:
    @app.route("/console", methods=["GET", "POST"])
    def console() -> ResponseReturnValue:
        key = request.values.get("key")
        if key is not None and access.sign_in(key):
            return redirect(url_for("console"), 303)  # which takes the key out of the address bar
        if not access.is_wizard():
            return render_template("sign-in.html", refused=key is not None), 401
        return render_template("console.html", acts=suggestions(lab.edition.study.domain))

    @app.get("/console/<name>")
    def console_file(name: str) -> ResponseReturnValue:
        return send_from_directory("console", name) if access.is_wizard() else abort(404)
