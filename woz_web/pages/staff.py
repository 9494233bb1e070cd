"""The wizard's console and the researcher's dashboard, each behind its own key."""

from datetime import UTC, datetime
from typing import get_args

from flask import Flask, abort, redirect, render_template, request, send_from_directory, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue

from learning import library
from woz_core.acts import format_acts
from woz_core.corpus.labelling import suggestions
from woz_core.corpus.records import Exit
from woz_core.corpus.traces import remains
from woz_core.store.backends import StoreError
from woz_core.store.log import Transaction
from woz_web.access.identity import Access
from woz_web.sessions import overview, recruitment
from woz_web.sessions.lab import Lab
from woz_web.threads import off_loop, read
from woz_web.workshop import Workshop


def add_routes(app: Flask, lab: Lab, access: Access, workshop: Workshop) -> None:
    file = lab.edition.file
    app.jinja_env.filters.update(acts=format_acts, time=_time)
    app.jinja_env.globals["access"] = access

    @app.route("/console", methods=["GET", "POST"])
    def console() -> ResponseReturnValue:
        return render_template(
            "console.html", acts=suggestions(lab.edition.study.domain), me=access.wizard()
        )

    @app.get("/console/<name>")
    def staff_file(name: str) -> ResponseReturnValue:
        return send_from_directory("console", name)

    @app.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        page = access.home or abort(404)
        cookie.clear()
        return redirect(url_for(page), 303)

    @app.post("/revoke/<any(wizard, annotator, subjects):whose>")
    def revoke(whose: str) -> ResponseReturnValue:
        try:
            access.revoke(whose)
        except StoreError as error:
            raise StoreError(f"The old link still works. {error}") from None
        return redirect(url_for("dashboard", _anchor="links"), 303)

    @app.route("/dashboard", methods=["GET", "POST"])
    def dashboard() -> ResponseReturnValue:
        sessions = list(lab.sessions.values())
        return render_template(
            "dashboard.html",
            history=lab.ledger.history,
            trouble=lab.trouble,
            splits=read(lab.store, Transaction.splits) if not lab.trouble else [],
            sessions=sessions[::-1],
            wizards=sorted(lab.attendance.wizards),
            orders=overview.orders(lab.ledger.history, sessions),
            conditions=overview.conditions(lab.ledger.history, sessions),
            versions=lab.roster.versions(lab.edition, tuple(file.conditions)),
            policies=library.names(lab.edition.study) if file.entities else [],
            workshop=workshop,
            codes={
                r: recruitment.code(file.recruitment, r, access.keys.sign) for r in get_args(Exit)
            },
        )

    @app.route("/dashboard/<name>", methods=["GET", "POST"])
    def transcript(name: str) -> ResponseReturnValue:
        session = lab.find(name) or abort(404)
        if "pilot" in request.form and session.record.source != "rehearsal":
            lab.mark_pilot(session, request.form["pilot"] == "yes")
            return redirect(url_for("transcript", name=name), 303)
        study, left = lab.edition.study, None
        if session.withdrawn:
            left = off_loop(lambda: remains(study, lab.store, [session.record]))
        return render_template("transcript.html", visit=session, left=left)


def _time(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%d %b %H:%M} UTC"
