"""One dialogue as an annotator sees it, and what they add to it."""

from typing import Annotated

from msgspec import Meta, Struct

from woz_core.acts import format_acts
from woz_core.corpus.collection import find_dialogue
from woz_core.corpus.labelling import best_guess, read_acts
from woz_core.corpus.records import Dialogue, Turn
from woz_core.errors import WozlabError
from woz_core.limits import MAX_ACTS, MAX_MESSAGE
from woz_core.store import events
from woz_core.store.database import EventStore, now
from woz_core.study.folder import Study
from woz_core.words import tidy
from woz_web.annotation.worklist import is_by
from woz_web.sessions.views import View


class Work(Struct, frozen=True):
    """What an annotator's page sends. Whatever is None stays as it is."""

    annotator: Annotated[str, Meta(max_length=40, pattern=r"\S")]
    dialogue: str = ""
    turn: int = 0
    text: Annotated[str, Meta(max_length=10 * MAX_MESSAGE)] | None = None
    acts: Annotated[list[str], Meta(max_length=MAX_ACTS)] | None = None
    success: bool | None = None
    blind: bool = False  # hides what others have labelled

    @property
    def name(self) -> str:
        return tidy(self.annotator)


def view(study: Study, dialogue: Dialogue, work: Work) -> View:
    """Without the condition and the ratings, which could sway a verdict."""
    verdicts = {verdict.labeller: verdict.success for verdict in dialogue.verdicts}
    own = verdicts.pop(work.name, None)
    return {
        "dialogue": dialogue.id,
        "task": dialogue.task.text if dialogue.task else "",
        "turns": [_turn(study, turn, work) for turn in dialogue.turns],
        "success": own,
        "verdicts": {} if work.blind else verdicts,
    }


def _turn(study: Study, turn: Turn, work: Work) -> View:
    system = turn.system and {"text": turn.system.text}
    if not (user := turn.user):
        return {"system": system, "user": None}
    labels = [label for label in user.labels if is_by(label, work.name) or not work.blind]
    given = [label.acts for label in labels if label.acts is not None]
    acts = given[-1] if given else best_guess(study, user.text, turn.system_acts)
    return {
        "system": system,
        "user": {
            "text": user.text,
            "heard": user.recognised[0].text if user.recognised else None,
            "recording": user.recording.file if user.recording else None,
            "acts": [str(act) for act in acts] if study.file.entities else [],
            "labelled": bool(given),
            "mine": any(is_by(label, work.name) for label in labels),
            "labels": [
                {
                    "by": label.labeller
                    or {"model": "a model", None: "at first"}.get(
                        label.origin, f"the {label.origin}"
                    ),
                    "text": label.text,
                    "acts": None if label.acts is None else format_acts(label.acts),
                }
                for label in labels
                if label.acts is not None or (user.earlier and label.text)
            ],
        },
    }


def turn_of(dialogue: Dialogue, work: Work) -> Turn:
    if not (0 <= work.turn < len(dialogue.turns) and dialogue.turns[work.turn].user):
        raise WozlabError("That dialogue has no such turn. Reload the page.")
    return dialogue.turns[work.turn]


def save(study: Study, store: EventStore, work: Work) -> Dialogue:
    """Saving the same thing twice adds nothing."""
    with store.writing() as writing:
        session, seq, dialogue = find_dialogue(writing, work.dialogue)
        if dialogue.under_way:
            raise WozlabError("That dialogue is still going on.")
        bodies = [*_annotation(study, dialogue, work), *_verdict(dialogue, work)]
        log = [events.Event(session, seq + n, now(), body) for n, body in enumerate(bodies, 1)]
        writing.append(log, writing.position())
        return find_dialogue(writing, work.dialogue)[2]


def _annotation(study: Study, dialogue: Dialogue, work: Work) -> list[events.AnyBody]:
    turn = turn_of(dialogue, work)
    assert turn.user
    user, acts = turn.user, None
    if work.acts is not None and study.file.entities:
        # An imported act may be foreign to the study, and can still be left standing.
        had = {str(act): act for act in user.acts or ()}
        read = (
            [had[w]] if w in had else read_acts(study, [w], turn.system_acts) for w in work.acts
        )
        acts = tuple(dict.fromkeys(act for part in read for act in part))
    text = None if work.text == user.text else work.text
    written = (user.text if text is None else text).strip()
    if user.recording and work.success is None and not written:  # or it would count as silent
        raise WozlabError("Type what was said first, or [noise] if the recording holds no words.")
    same = acts is None or (acts == user.acts and is_by(user.labels[-1], work.name))
    return (
        []
        if same and text is None
        else [events.Annotated(dialogue.id, work.turn, work.name, text, acts)]
    )


def _verdict(dialogue: Dialogue, work: Work) -> list[events.AnyBody]:
    if work.success is None or [(v.labeller, v.success) for v in dialogue.verdicts[-1:]] == [
        (work.name, work.success)
    ]:
        return []
    return [events.Judged(dialogue.id, work.name, work.success)]
