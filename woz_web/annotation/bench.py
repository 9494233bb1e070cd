"""One dialogue as an annotator sees it, and what they add to it.

An annotator's label or verdict replaces another's only if they had it in view. Otherwise it is kept
as a second opinion, whether they chose to work blind or the other saved a moment sooner.
"""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from woz_core.acts import Act, format_acts
from woz_core.corpus.collection import find_dialogue
from woz_core.corpus.labellers import (
    Opinion,
    annotations,
    counting,
    is_by,
    is_disputed,
    unify_names,
)
from woz_core.corpus.labelling import best_guess, read_acts
from woz_core.corpus.records import Dialogue, Label, Turn, UserTurn
from woz_core.errors import WozlabError
from woz_core.limits import MAX_ACTS, MAX_MESSAGE
from woz_core.store import events
from woz_core.store.database import EventStore, now
from woz_core.study.folder import Study
from woz_core.words import fold, tidy
from woz_web.annotation.worklist import Listing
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
    seen: Annotated[int, Meta(ge=0)] = 0  # how many annotations, or verdicts, the page had
    listing: Listing = "unchecked"

    @property
    def name(self) -> str:
        return tidy(self.annotator)


def view(study: Study, dialogue: Dialogue, work: Work) -> View:
    """Without the condition and the ratings, which could sway a verdict."""
    unify_names([dialogue])
    latest = {fold(verdict.labeller): verdict for verdict in dialogue.verdicts}
    own, counts = latest.pop(fold(work.name), None), counting(dialogue.verdicts)
    others = [] if work.blind else latest.values()
    return {
        "dialogue": dialogue.id,
        "task": dialogue.task.text if dialogue.task else "",
        "turns": [_turn(study, turn, work) for turn in dialogue.turns],
        "success": own and own.success,
        "verdicts": [{"by": v.labeller, "success": v.success} for v in others],
        "decidedBy": counts.labeller if counts and others else None,
        "seen": len(dialogue.verdicts),
    }


def _turn(study: Study, turn: Turn, work: Work) -> View:
    system = turn.system and {"text": turn.system.text}
    if not (user := turn.user):
        return {"system": system, "user": None}
    own = [label for label in annotations(user) if is_by(label, work.name)]
    text, given = _starting_point(user, work)
    acts = best_guess(study, text, turn.system_acts) if given is None else given
    return {
        "system": system,
        "user": {
            "text": text,
            "heard": user.recognised[0].text if user.recognised else None,
            "recording": user.recording.file if user.recording else None,
            "acts": [str(act) for act in acts] if study.file.entities else [],
            "labelled": given is not None,
            "mine": bool(own) and (work.blind or own[-1] == counting(user.labels)),
            "seen": len(annotations(user)),
            "labels": [
                _entry(label)
                for label in (own if work.blind else user.labels)
                if label.acts is not None or (len(user.labels) > 1 and label.text)
            ],
        },
    }


def _starting_point(user: UserTurn, work: Work) -> tuple[str, tuple[Act, ...] | None]:
    """The text and acts that count. Someone who works blind gets only their own acts."""
    if not work.blind:
        return user.text, user.acts
    own = [label for label in annotations(user) if is_by(label, work.name)]
    return (own[-1].text, own[-1].acts) if own else (user.text, None)


def _entry(label: Label) -> View:
    nameless = {"model": "a model", None: "at first"}.get(label.origin, f"the {label.origin}")
    return {
        "by": (label.labeller or nameless) + ", as a second opinion" * label.second_opinion,
        "text": label.text,
        "acts": None if label.acts is None else format_acts(label.acts),
    }


def turn_of(dialogue: Dialogue, work: Work) -> Turn:
    if not (0 <= work.turn < len(dialogue.turns) and dialogue.turns[work.turn].user):
        raise WozlabError("That dialogue has no such turn. Reload the page.")
    return dialogue.turns[work.turn]


def _user_of(dialogue: Dialogue, work: Work) -> UserTurn:
    user = turn_of(dialogue, work).user
    assert user
    return user


def save(study: Study, store: EventStore, work: Work) -> tuple[Dialogue, bool]:
    """Returns the dialogue, and whether the work is a second opinion that differs from the first.

    Saving the same thing twice adds nothing.
    """
    with store.writing() as writing:
        session, seq, dialogue = find_dialogue(writing, work.dialogue)
        if dialogue.under_way:
            raise WozlabError("That dialogue is still going on.")
        body = (
            _annotation(study, dialogue, work) if work.success is None else _verdict(dialogue, work)
        )
        if not body:
            return dialogue, False
        writing.append([events.Event(session, seq + 1, now(), body)], writing.position())
        dialogue = find_dialogue(writing, work.dialogue)[2]
    on_turn = isinstance(body, events.Annotated)
    opinions = annotations(_user_of(dialogue, work)) if on_turn else dialogue.verdicts
    return dialogue, body.second_opinion and is_disputed(opinions)


def _is_second(opinions: Sequence[Opinion], work: Work) -> bool:
    """Whether another annotator has given one that was not in view."""
    return any(not is_by(it, work.name) for it in opinions[0 if work.blind else work.seen :])


def _annotation(study: Study, dialogue: Dialogue, work: Work) -> events.Annotated | None:
    turn, user, acts = turn_of(dialogue, work), _user_of(dialogue, work), None
    if work.acts is not None and study.file.entities:
        # An imported act may be foreign to the study, and can still be left standing.
        had = {str(act): act for label in user.labels for act in label.acts or ()}
        read = (
            [had[w]] if w in had else read_acts(study, [w], turn.system_acts) for w in work.acts
        )
        acts = tuple(dict.fromkeys(act for part in read for act in part))
    shown, given = _starting_point(user, work)[0], annotations(user)
    text = shown if work.text is None else work.text
    if user.recording and not text.strip():  # or it would count as silent
        raise WozlabError("Type what was said first, or [noise] if the recording holds no words.")
    if acts is None and text == shown and (work.blind or not is_disputed(given)):
        return None
    second = _is_second(given, work)
    for last in given[-1:]:
        same = (last.text, last.acts) == (text, user.acts if acts is None else acts)
        if same and is_by(last, work.name) and last.second_opinion == second:
            return None
    changed = None if text == user.text else text
    return events.Annotated(dialogue.id, work.turn, work.name, changed, acts, second)


def _verdict(dialogue: Dialogue, work: Work) -> events.Judged | None:
    assert work.success is not None
    second = _is_second(dialogue.verdicts, work)
    for last in dialogue.verdicts[-1:]:
        if is_by(last, work.name) and (last.success, last.second_opinion) == (work.success, second):
            return None
    return events.Judged(dialogue.id, work.name, work.success, second)
