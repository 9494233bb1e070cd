"""The wizard's console and the researcher's dashboard, each behind its own key."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import get_args

from flask import Flask, abort, redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from woz_core.acts import format_acts
from woz_core.corpus.records import Exit
from woz_web.access import Access, Role
from woz_web.sessions import overview, recruitment
from woz_web.sessions.desk import suggestions
from woz_web.sessions.lab import Lab

Page = Callable[..., ResponseReturnValue]


def add_routes(app: Flask, lab: Lab, access: Access) -> None:
    file = lab.edition.file
    app.jinja_env.filters.update(acts=format_acts, person=recruitment.person, time=_time)

    def only(role: Role) -> Callable[[Page], Page]:
        def guard(page: Page) -> Page:
            @wraps(page)
            def guarded(**parts: str) -> ResponseReturnValue:
                key = request.values.get("key")
                if key is not None and access.sign_in(role, key, request.values.get("name", "")):
                    return redirect(request.path, 303)  # which takes the key out of the address bar
                if not access.is_signed_in(role):
                    return render_template("sign-in.html", refused=key is not None), 401
                return page(**parts)

            return guarded

        return guard

    @app.route("/console", methods=["GET", "POST"])
    @only("wizard")
    def console() -> ResponseReturnValue:
        return render_template(
            "console.html", acts=suggestions(lab.edition.study.domain), me=access.wizard()
        )

    @app.get("/console/<name>")
    def staff_file(name: str) -> ResponseReturnValue:
        signed_in = any(access.is_signed_in(role) for role in get_args(Role))
        return send_from_directory("console", name) if signed_in else abort(404)

    @app.route("/dashboard", methods=["GET", "POST"])
    @only("researcher")
    def dashboard() -> ResponseReturnValue:
        sessions = list(lab.sessions.values())
        return render_template(
            "dashboard.html",
            access=access,
            sessions=sessions[::-1],
            wizards=sorted(+lab.wizards),
            orders=overview.by_order(file, sessions),
            conditions=overview.by_condition(file, sessions),
            codes={
                r: recruitment.code(file.recruitment, r, access.keys.sign) for r in get_args(Exit)
            },
        )

    @app.route("/dashboard/<name>", methods=["GET", "POST"])
    @only("researcher")
    def transcript(name: str) -> ResponseReturnValue:
        session = lab.sessions.get(name) or abort(404)
        if "pilot" in request.form and session.record.source != "rehearsal":
            if not access.may_change(request.form.get("token", "")):
                abort(403)
            lab.mark_pilot(session, request.form["pilot"] == "yes")
            return redirect(url_for("transcript", name=name), 303)
        return render_template("transcript.html", visit=session, access=access)


def _time(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%d %b %H:%M} UTC"
