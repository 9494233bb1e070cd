"""The dashboard's jobs, its chat with a policy, and its report."""

import secrets

from flask import Flask, g, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from woz_core.errors import WozlabError
from woz_core.limits import MAX_MESSAGE
from woz_web.piloting import trials
from woz_web.sessions.lab import Lab
from woz_web.workshop import Lesson, Workshop

# The report has its styles inline. Since it quotes subjects, it gets no origin and no scripts.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox allow-downloads"
)


def add_routes(app: Flask, lab: Lab, workshop: Workshop) -> None:
    @app.post("/jobs/<any(fit, replace, learn, report, stop):step>")
    def job(step: str) -> ResponseReturnValue:
        if step == "learn":
            workshop.learn(_lesson())
        elif step in ("fit", "replace"):
            workshop.fit(replace=step == "replace")
        else:
            {"report": workshop.report, "stop": workshop.stop}[step]()
        return redirect(url_for("dashboard", _anchor="policies"), 303)

    @app.route("/try/<name>", methods=["GET", "POST"])
    def trial(name: str) -> ResponseReturnValue:
        """The page sends all its messages each time, so the server keeps nothing."""
        said = [text for text in request.form.getlist("said") if text.strip()]
        seed = request.form.get("seed") or secrets.token_hex(4)
        policy = trials.version(lab.edition.study, name)
        turns = trials.converse(lab.edition, policy, said, seed)
        over = trials.is_over(turns)
        return render_template(
            "trial.html", policy=policy, turns=turns, seed=seed, over=over, longest=MAX_MESSAGE
        )

    @app.route("/report", methods=["GET", "POST"])
    def report() -> ResponseReturnValue:
        if not (path := workshop.latest_report):
            raise WozlabError("There is no report yet. Build one on the dashboard.")
        g.content_policy = _REPORT_POLICY
        return send_file(path.resolve())


def _lesson() -> Lesson:
    name, dialogues = (request.form.get(key, "").strip() for key in ("name", "dialogues"))
    if dialogues and not (dialogues.isdecimal() and len(dialogues) < 12):
        raise WozlabError("Give the dialogues as a whole number, or leave that box empty.")
    algorithm = request.form.get("algorithm", "sarsa")
    return Lesson(algorithm, name or None, int(dialogues) if dialogues else None)
