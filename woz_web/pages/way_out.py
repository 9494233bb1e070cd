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
        """Until they have left it asks whether to. Then it shows the pages that the chat would."""
        session: LiveSession = g.visit
        g.platform = recruitment.platform_origins(session.file.recruitment)
        view = subject_view.for_subject(session, session.shown, access.keys.sign)
        page: Any = view["page"] if session.replay.exit else None
        choice = request.form.get("choice")
        doubt = page and choice == "no" and "sure" not in request.form and page.get("confirm")
        if request.method == "GET" or doubt:
            return render_template(
                "way-out.html",
                study=session.file,
                token=token,
                page=page,
                doubt=doubt,
                question=session.dialogue and view["leaveConfirm"],
            )
        if not page:
            lab.write(session, lambda: steps.cut_off(session))
        elif choice in page["buttons"]:
            fields = {"id": secrets.token_hex(8), "dialogue": session.dialogue, "choice": choice}
            lab.from_subject(session, msgspec.convert(fields | {"stage": session.stage}, Submit))
        return redirect(request.path, 303)
