"""Small studies and DSTC corpora, written for the tests."""

import json

from ruamel.yaml import YAML

from woz_core.study.document import to_yaml
from woz_core.study.folder import Study, StudySource

STUDY = """\
title: Cafes
entities: {table: cafes.csv}
constraints:
  food: {values: [swedish]}
  area: {}
requestable:
  phone: {}
"""
TABLE = """\
name,food,area,phone
Alder,thai,north,0101
Birch,thai,south,0102
Cedar,indian,north,0103
Dogwood,thai,north,
"""


def small_study(study=STUDY, table=TABLE):
    return Study("cafes", StudySource(study, table))


def write_study(folder, study=STUDY, table=TABLE):
    folder.mkdir(exist_ok=True)
    for name, text in (("study.yaml", study), ("cafes.csv", table)):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def configure(folder, **keys):
    path = folder / "study.yaml"
    path.write_text(to_yaml(dict(YAML().load(path.read_text("utf-8"))) | keys), "utf-8")


def raw(act, *slots):
    return {"act": act, "slots": [list(slot) for slot in slots]}


def write_dstc(source, calls=("a", "b")):
    """Each call asks for swedish food, falls back on thai, and does not mind the area."""
    exchanges = [
        ([raw("welcomemsg")], [raw("inform", ("food", "swedish"))]),
        ([raw("canthelp", ("food", "swedish"))], [raw("inform", ("food", "thai"))]),
        ([raw("request", ("slot", "area"))], [raw("inform", ("this", "dontcare"))]),
        (
            [raw("offer", ("name", "alder")), raw("inform", ("food", "thai"), ("area", "north"))],
            [raw("request", ("slot", "phone"))],
        ),
        (
            [raw("offer", ("name", "alder")), raw("inform", ("phone", "0101"), ("count", 2))],
            [raw("bye")],
        ),
    ]
    goal = {
        "text": "It should serve swedish food. If there is no such venue how about thai food.",
        "constraints": [["food", "thai"]],
        "request-slots": ["phone"],
    }
    config = source / "scripts" / "config"
    config.mkdir(parents=True)
    informable = {"food": ["thai", "swedish"], "area": ["north"], "name": ["alder"]}
    ontology = {"requestable": ["name", "food", "area", "phone"], "informable": informable}
    (config / "ontology_x.json").write_text(json.dumps(ontology))
    (config / "x_train.flist").write_text("\n".join(calls[:-1]))
    (config / "x_dev.flist").write_text(calls[-1])
    for call in calls:
        log = {"session-id": call, "session-date": "2013-04-02", "session-time": "14:30:19"}
        log |= {"caller-id": "c", "turns": [_logged(*exchange) for exchange in exchanges]}
        label = {
            "turns": [{"transcription": "words", "semantics": {"json": u}} for _, u in exchanges],
            "task-information": {
                "goal": goal,
                "feedback": {"success": True, "questionnaire": [["Understood.", "agree"]]},
            },
        }
        (source / "data" / call).mkdir(parents=True)
        (source / "data" / call / "log.json").write_text(json.dumps(log))
        (source / "data" / call / "label.json").write_text(json.dumps(label))
    return source


def _logged(system, user):
    heard = [{"slu-hyp": user, "score": 0.8}, {"slu-hyp": [], "score": 0.2}]
    live = {"asr-hyps": [{"asr-hyp": "words", "score": -0.5}], "slu-hyps": heard}
    return {
        "output": {"transcript": "words", "start-time": 1.5, "dialog-acts": system},
        "input": {"start-time": 2.0, "live": live},
    }
