"""Steps of a visit that the subject, the wizard or the clock may set off, each as its events."""

from random import Random
from statistics import fmean

import numpy as np

from woz_core.acts import ITEM, NAME, Act, Hypothesis
from woz_core.corpus.records import Ending, Exit, Recognition
from woz_core.store import events
from woz_core.store.database import now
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
    return [*_message(session, text, seed), *_drop_held(session)]


def subject_picks(session: LiveSession, item: int) -> list[AnyBody]:
    """A touch needs no understanding, and goes through no channel."""
    name = session.edition.study.domain.entities[session.on_screen[item - 1]][NAME]
    said = Hypothesis((Act("choose", ITEM, str(item)),))
    label = events.Labelled(session.seq + 1, "said", (said,), "script")
    return [events.SubjectSpoke(name), label, *_drop_held(session)]


def _message(session: LiveSession, text: str, seed: int) -> list[AnyBody]:
    """Behind a noisy channel, no person sees the clean text, so a model labels it here."""
    if not (rate := session.condition.word_error_rate):
        return [events.SubjectSpoke(text)]
    rng = Random(f"{seed} {session.number} {session.dialogue} {len(session.lines)}")
    words, confidences = session.edition.channel.mishear(text, rate, rng)
    heard = Recognition(" ".join(words), round(fmean(confidences or [1]), 3), tuple(confidences))
    spoke = events.SubjectSpoke(text, (heard,))
    if not session.file.entities:
        return [spoke]
    earlier = session.turns[-1].user
    said = Hypothesis(session.guess(f"{earlier.text}\n{text}" if earlier else text)[0].acts)
    return [spoke, events.Labelled(session.seq + 1, "said", (said,), "model")]


def send_off(session: LiveSession, reply: events.SystemSpoke, at: int) -> list[AnyBody]:
    """A reply that is ready `at` some time is held alike, whoever made it."""
    user = session.turns[-1].user
    paced = user.at + round(1000 * session.condition.reply_delay) if user else 0
    due = max(at + round(1000 * session.file.undo_seconds), paced, *(h.due for h in session.held))
    return [events.Held(reply, due)] if due > now() or session.held else system_speaks(reply)


def system_speaks(reply: events.SystemSpoke) -> list[AnyBody]:
    return [reply, events.DialogueEnded("system")] if Act("bye") in reply.acts else [reply]


def _drop_held(session: LiveSession) -> list[AnyBody]:
    """Replies that the subject has overtaken would read as answers to something else."""
    return [events.Noted("dropped", held.reply.text) for held in reversed(session.held)]


def end_dialogue(session: LiveSession, by: Ending) -> list[AnyBody]:
    return [*_drop_held(session), events.DialogueEnded(by)]


def leave(session: LiveSession, reason: Exit, by: Ending = "subject") -> list[AnyBody]:
    if session.replay.exit:
        return []
    ended = end_dialogue(session, by) if session.stage == "talking" else []
    return [*ended, events.Exited(reason)]
