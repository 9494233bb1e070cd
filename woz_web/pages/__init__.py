"""The HTTP side. Nothing served to a subject mentions a wizard, or this program."""

from functools import partial

from flask import Flask, g
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from woz_core.bidi import in_order
from woz_web.access.guard import Guard
from woz_web.access.identity import Access
from woz_web.pages import annotation, downloads, policies, refusals, staff, subjects, voice, way_out
from woz_web.sessions.lab import Lab
from woz_web.workshop import Workshop

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "media-src 'self' blob:; base-uri 'none'"
)
_HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(lab: Lab, access: Access, workshop: Workshop) -> Flask:
    class Cookies(SecureCookieSessionInterface):
        def get_cookie_secure(self, app: Flask) -> bool:
            return access.is_https()

    app = Flask("woz_web")
    app.config.update(
        SECRET_KEY=access.keys.signing,
        # Cookies ignore ports, so two studies on one machine need different names.
        SESSION_COOKIE_NAME=access.keys.sign("cookie")[:8],
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=300_000,
    )
    app.session_interface = Cookies()
    app.jinja_env.globals["study"] = lab.edition.file
    app.jinja_env.filters["in_order"] = in_order
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.before_request(Guard(access).check)
    app.after_request(_protect)
    app.register_error_handler(Exception, partial(refusals.explain, access))
    subjects.add_routes(app, lab, access)
    way_out.add_routes(app, lab, access)
    staff.add_routes(app, lab, access, workshop)
    policies.add_routes(app, lab, workshop)
    annotation.add_routes(app, lab)
    downloads.add_routes(app, lab)
    voice.add_routes(app, lab)

    @app.get("/health")
    def health() -> ResponseReturnValue:
        return "", 503 if lab.trouble else 204

    return app


def _protect(response: Response) -> Response:
    platform = g.get("platform", "")
    framers, policy = platform or "'none'", g.get("content_policy", _POLICY)
    response.headers["Content-Security-Policy"] = (
        f"{policy}; form-action 'self' {platform}; frame-ancestors {framers}"
    )
    response.headers.update(_HEADERS)
    return response
