"""The annotation page, and the requests that it makes."""

from functools import partial

from flask import Flask, render_template
from flask.typing import ResponseReturnValue

from woz_core.corpus.collection import find_dialogue
from woz_core.corpus.labelling import best_guess, interpret, suggestions
from woz_web.annotation import bench
from woz_web.annotation.worklist import worklist
from woz_web.background import apart
from woz_web.pages.work import answering
from woz_web.sessions.lab import Lab
from woz_web.sessions.views import View
from woz_web.threads import off_loop, read


def add_routes(app: Flask, lab: Lab) -> None:
    study = lab.edition.study

    @app.route("/annotate", methods=["GET", "POST"])
    def annotate() -> ResponseReturnValue:
        return render_template("annotate.html", acts=suggestions(study.domain))

    @app.post("/annotate/<any(list, open, interpret, guess, save):step>")
    def annotation_step(step: str) -> ResponseReturnValue:
        return answering(bench.Work, partial(answer, step))

    def answer(step: str, work: bench.Work) -> View:
        if step == "list":
            made = apart(worklist, study.folder, study.source, work.name, work.blind, work.listing)
            return made._asdict()
        if step == "save":
            saved, dissents = off_loop(lambda: bench.save(study, lab.store, work))
            return bench.view(lab.edition.latest, saved, work) | {
                "dissents": dissents and not work.blind
            }
        _, _, dialogue = read(lab.store, lambda reading: find_dialogue(reading, work.dialogue))
        if step == "open":
            return bench.view(lab.edition.latest, dialogue, work)
        text, system = work.text or "", bench.turn_of(dialogue, work).system_acts
        if step == "guess":
            return {"acts": [str(act) for act in best_guess(lab.edition.latest, text, system)]}
        return {"acts": interpret(study, text, system)}
