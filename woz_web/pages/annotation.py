"""The annotation page, and the requests that it makes."""

import msgspec
from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue

from woz_core.corpus.collection import find_dialogue
from woz_core.corpus.labelling import interpret, suggestions
from woz_core.errors import WozlabError
from woz_web.annotation import bench
from woz_web.annotation.worklist import worklist
from woz_web.background import apart
from woz_web.sessions.lab import Lab
from woz_web.sessions.views import View
from woz_web.threads import off_loop, read


def add_routes(app: Flask, lab: Lab) -> None:
    study = lab.edition.study

    @app.route("/annotate", methods=["GET", "POST"])
    def annotate() -> ResponseReturnValue:
        return render_template("annotate.html", acts=suggestions(study.domain))

    @app.post("/annotate/<any(list, open, interpret, save):step>")
    def annotation_step(step: str) -> ResponseReturnValue:
        try:
            return answer(step, msgspec.json.decode(request.form.get("work", ""), type=bench.Work))
        except msgspec.DecodeError:
            return {"error": "That is too long, or unreadable."}, 400
        except WozlabError as error:
            return {"error": str(error)}, 400

    def answer(step: str, work: bench.Work) -> View:
        if step == "list":
            return apart(worklist, study.folder, study.source, work.name, work.blind)._asdict()
        if step == "save":
            saved = off_loop(lambda: bench.save(study, lab.store, work))
            return bench.view(lab.edition.latest, saved, work)
        _, _, dialogue = read(lab.store, lambda reading: find_dialogue(reading, work.dialogue))
        if step == "open":
            return bench.view(lab.edition.latest, dialogue, work)
        return {
            "acts": interpret(study, work.text or "", bench.turn_of(dialogue, work).system_acts)
        }
