"""Who may use each route and each socket event. Whatever has no rule here is refused."""

from typing import Literal

Staff = Literal["wizard", "annotator", "researcher"]
# A researcher is an annotator too, and an annotator may be the typist.
# `invited` holds a link to join by, and `subject` the link to that one session.
Rule = Literal["anyone", "invited", "subject", "staff"] | Staff
HOMES: dict[Staff, str] = {"researcher": "dashboard", "wizard": "console", "annotator": "annotate"}

SUBJECTS, WIZARDS = "/", "/console"  # the sockets' namespaces

ROUTES: dict[str, Rule] = {
    "static": "anyone",
    "health": "anyone",
    "join": "invited",
    "chat": "subject",
    "way_out": "subject",
    "upload": "subject",
    "staff_file": "staff",
    "sign_out": "staff",
    "console": "wizard",
    "wizard_recording": "wizard",
    "recording": "annotator",
    "typist": "annotator",
    "typist_step": "annotator",
    "annotate": "annotator",
    "annotation_step": "annotator",
    "export": "researcher",
    "dashboard": "researcher",
    "transcript": "researcher",
    "revoke": "researcher",
    "job": "researcher",
    "trial": "researcher",
    "report": "researcher",
}

EVENTS: dict[tuple[str, str], Rule] = {
    (SUBJECTS, "connect"): "subject",
    (SUBJECTS, "sync"): "subject",
    (SUBJECTS, "send"): "subject",
    (SUBJECTS, "status"): "subject",
    (WIZARDS, "connect"): "wizard",
    (WIZARDS, "queue"): "wizard",
    (WIZARDS, "rehearse"): "wizard",
    (WIZARDS, "sync"): "wizard",
    (WIZARDS, "desk"): "wizard",
    (WIZARDS, "interpret"): "wizard",
    (WIZARDS, "send"): "wizard",
}
