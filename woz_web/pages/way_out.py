"""Leaving by plain forms, for a subject whose page cannot hold a connection or run its scripts."""

import secrets
from typing import Any

import msgspec
from flask import Flask, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from woz_web.access.identity import Access
from woz_web.sessions import recruitment, steps, subject_view
from woz_web.sessions.commands import Submit
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession


def add_routes(app: Flask, lab: Lab, access: Access) -> None:
    @app.route("/chat/<token>/leave", methods=["GET", "POST"])
    def way_out(token: str) -> ResponseReturnValue:
        """Asks whether to leave, and then shows the same debrief and last page as the chat."""
        session: LiveSession = g.visit
        g.platform = recruitment.platform_origins(session.file.recruitment)
        view = subject_view.for_subject(session, session.shown, access.keys.sign)
        page: Any = view["page"] if session.replay.exit else None
        choice = request.form.get("choice")
        withdraws = choice == "no" and not session.withdrawn
        too_late = withdraws and not session.may_withdraw  # they chose otherwise in another tab
        asks_first = withdraws and not too_late and "sure" not in request.form
        if request.method != "POST" or too_late or asks_first:
            return render_template(
                "way-out.html",
                study=session.file,
                token=token,
                page=page,
                too_late=too_late,
                asks_first=asks_first,
                question=view["leaveConfirm"],
            )
        if not page:
            lab.write(session, lambda: steps.cut_off(session))
        elif choice in page["buttons"]:
            fields = {"id": secrets.token_hex(8), "dialogue": session.dialogue, "choice": choice}
            lab.from_subject(session, msgspec.convert(fields | {"stage": session.stage}, Submit))
        return redirect(request.path, 303)
