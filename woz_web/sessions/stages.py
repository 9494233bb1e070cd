"""The pages of a visit, and the events that lead from each to the next."""

from typing import Literal

from woz_core.corpus.replay import Replay
from woz_core.store import events
from woz_core.study.schema import StudyFile

Stage = Literal[
    "consent",
    "instructions",
    "opening",
    "waiting",
    "talking",
    "rating",
    "closing",
    "debrief",
    "done",
]


def stage_after(body: events.AnyBody, visit: Replay, file: StudyFile) -> Stage | None:
    """None if the event leaves the subject where they are."""
    match body:
        case events.Passed("consent"):
            return "instructions"
        case events.Passed("instructions") if file.opening:
            return "opening"
        case events.Passed("instructions" | "opening"):
            return "waiting"
        case events.DialogueStarted():
            return "talking"
        case events.DialogueEnded():
            return "rating"
        case events.Rated():
            return "closing"
        case events.Exited():
            # Someone who had no dialogue was not deceived, and may yet take part.
            return "debrief" if visit.dialogues and visit.source != "rehearsal" else "done"
        case events.Passed("debrief") | events.Withdrew():
            return "done"
    return None
