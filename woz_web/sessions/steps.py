"""Steps of a visit that the subject, the wizard or the clock may set off, each as its events."""

from random import Random
from statistics import fmean

import numpy as np

from woz_core.acts import ITEM, NAME, Act, Hypothesis
from woz_core.corpus.records import Cause, Ending, Exit, Recognition
from woz_core.errors import WozlabError
from woz_core.store import events
from woz_core.store.events import AnyBody
from woz_web.piloting.pilot import GREETING
from woz_web.sessions.session import LiveSession


def begin(session: LiveSession, place: events.Assigned, seed: int) -> list[AnyBody]:
    return [place, *next_dialogue(session, place, seed)]


def next_dialogue(session: LiveSession, place: events.Assigned, seed: int) -> list[AnyBody]:
    number = session.dialogue
    rng = np.random.default_rng([seed, session.number, number])
    # A rehearsal draws its task, so that the wizard does not learn the study's own.
    task = session.edition.task(number, rng, drawn=session.record.source == "rehearsal")
    condition = place.order[number // session.file.tasks_a_condition]
    version, alone = place.policies.get(condition), session.file.conditions[condition].autopilot
    policy, copilot = (version, None) if alone else (None, version)
    return [
        events.DialogueStarted(
            f"{session.record.id}-{number + 1}", task, condition, policy, copilot
        ),
        events.SystemSpoke(session.edition.study.generator.say(GREETING), GREETING, "script"),
    ]


def subject_speaks(session: LiveSession, text: str, seed: int) -> list[AnyBody]:
    if (earlier := session.turns[-1].user) and earlier.recording:
        raise WozlabError(session.file.words["not_yet"])
    heard = through_channel(session, text, seed)
    whole = f"{earlier.text}\n{text}" if earlier else text
    labels = said_label(session, whole, session.seq + 1) if heard else []
    return [events.SubjectSpoke(text, heard), *labels, *drop_held(session)]


def subject_picks(session: LiveSession, item: int) -> list[AnyBody]:
    """A touch needs no understanding, and goes through no channel."""
    name = session.edition.study.domain.entities[session.on_screen[item - 1]][NAME]
    said = Hypothesis((Act("choose", ITEM, str(item)),))
    label = events.Labelled(session.seq + 1, "said", (said,), "script")
    return [events.SubjectSpoke(name), label, *drop_held(session)]


def through_channel(session: LiveSession, text: str, seed: int) -> tuple[Recognition] | None:
    if not (rate := session.condition.word_error_rate):
        return None
    rng = Random(f"{seed} {session.number} {session.dialogue} {len(session.lines)}")
    words, confidences = session.edition.channel.mishear(text, rate, rng)
    return (Recognition(" ".join(words), round(fmean(confidences or [1]), 3), tuple(confidences)),)


def said_label(session: LiveSession, text: str, target: int) -> list[AnyBody]:
    """Behind a noisy channel, the wizard never sees the clean text, so a model labels it here."""
    if not session.file.entities:
        return []
    return [events.Labelled(target, "said", (Hypothesis(session.guess(text)[0].acts),), "model")]


def send_off(session: LiveSession, reply: events.SystemSpoke, at: int) -> list[AnyBody]:
    """A reply that is ready `at` some time is held alike, whoever made it."""
    user = session.turns[-1].user
    paced = user.at + round(1000 * session.condition.reply_delay) if user else 0
    due = max(at + round(1000 * session.file.undo_seconds), paced, *(h.due for h in session.held))
    must_wait = due > session.now() or session.held
    return [events.Held(reply, due)] if must_wait else system_speaks(reply)


def system_speaks(reply: events.SystemSpoke) -> list[AnyBody]:
    return [reply, events.DialogueEnded("system")] if Act("bye") in reply.acts else [reply]


def drop_held(session: LiveSession) -> list[AnyBody]:
    """Replies that the subject has overtaken would read as answers to something else."""
    return [events.Noted("dropped", held.reply.text) for held in reversed(session.held)]


def end_dialogue(session: LiveSession, by: Ending) -> list[AnyBody]:
    return [*drop_held(session), events.DialogueEnded(by)]


def leave(session: LiveSession, reason: Exit, cause: Cause | None = None) -> list[AnyBody]:
    if session.replay.exit:
        return []
    ended = end_dialogue(session, _ending(reason, cause)) if session.stage == "talking" else []
    return [*ended, events.Exited(reason, cause)]


def _ending(reason: Exit, cause: Cause | None) -> Ending:
    if cause == "dismissal":
        return "dismissal"
    return "timeout" if cause or reason == "no_wizard" else "subject"


def cut_off(session: LiveSession) -> list[AnyBody]:
    """Someone whose browser cannot stay connected may try again, unless a dialogue has begun."""
    return leave(session, "left_early" if session.dialogue else "device", "connection")
