"""A subject's two addresses: the link that they were given, and their own session."""

from urllib.parse import urlencode

from flask import Flask, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from woz_core.corpus.records import Source
from woz_core.limits import MAX_MESSAGE
from woz_core.study.protocol import Recruitment
from woz_web.access.identity import Access, Invitation
from woz_web.access.quotas import ARRIVALS, Quota
from woz_web.sessions import recruitment
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession

REMEMBERED = 30 * 24 * 3600  # seconds for which a browser can resume by the shared link


def add_routes(app: Flask, lab: Lab, access: Access) -> None:
    settings, cookie = lab.edition.file.recruitment, access.keys.sign("visit")[:8]
    arrivals = Quota(ARRIVALS)

    def count_arrival() -> None:
        if not arrivals.spend(request.remote_addr):
            abort(429)

    def enter(session: LiveSession) -> Response:
        token = access.keys.token(session.record.id)
        response = redirect(url_for("chat", token=token), 303)
        response.set_cookie(
            cookie,
            token,
            REMEMBERED,
            path=request.path,
            secure=access.is_https(),
            httponly=True,
            samesite="Lax",
        )
        return response

    @app.route("/join/<code>", methods=["GET", "POST"])
    def join(code: str) -> ResponseReturnValue:
        """Only the button starts a session, so a preview starts none."""
        g.platform = recruitment.platform_origins(settings)
        source, recruit = _arrival(g.invitation, settings)
        known = lab.ledger.returning(source, recruit)
        if known and recruit and recruitment.is_new(known, recruit):
            count_arrival()
            lab.relink(known, recruit)
        if known and not known.replay.turned_away:
            return enter(known)
        before = access.subject(request.cookies.get(cookie))
        if request.method == "POST" and recruit is not None:
            count_arrival()
            return enter(lab.admit(source, recruit or None, before))
        # A lab's computer serves one subject after another, so resuming is offered, not forced.
        earlier = known or (before if recruit == "" else None)
        return render_template(
            "welcome.html",
            preview=recruit is None,
            earlier=earlier and access.keys.token(earlier.record.id),
            unfinished=earlier and not earlier.replay.exit,
        )

    @app.get("/chat/<token>")
    def chat(token: str) -> ResponseReturnValue:
        study = g.visit.file
        g.platform = recruitment.platform_origins(study.recruitment)
        return render_template("chat.html", study=study, token=token, longest=MAX_MESSAGE)


def _arrival(invitation: Invitation, settings: Recruitment) -> tuple[Source, str | None]:
    """The kind of visit, and its recruit: empty for someone unknown, and None for a preview."""
    if invitation.person:
        return invitation.source, urlencode({"link": invitation.person})
    recruit = recruitment.arrival(settings, request.args)
    if invitation.source == "pilot" and "assignmentId" not in request.args:
        recruit = recruit or ""  # the pilot link also works with no platform
    return "pilot" if recruitment.in_sandbox(recruit) else invitation.source, recruit
