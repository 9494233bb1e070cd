"""What a wizard's command adds to the log. Only the wizard who has a session may act in it."""

from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from woz_core.acts import NAME, SYSTEM_ACTS, Act, Hypothesis, offered_name, parse_acts
from woz_core.corpus.labelling import read_acts
from woz_core.corpus.records import Choice
from woz_core.errors import WozlabError, require_whole
from woz_core.limits import MAX_ACTS
from woz_core.store import events
from woz_core.store.events import AnyBody
from woz_web.piloting.copilot import suggestions
from woz_web.sessions import commands, steps
from woz_web.sessions.replies import Draft, Replies
from woz_web.sessions.session import LiveSession

_CHANGED = "The reply changed as you sent it. Check it and send it again."


class Staff(NamedTuple):
    wizard: str
    online: Container[str]
    find_place: Callable[[LiveSession], events.Assigned | None]
    seed: int


def decide(session: LiveSession, command: commands.WizardCommand, staff: Staff) -> list[AnyBody]:
    if isinstance(command, commands.Take):
        return _taken(session, staff)
    if isinstance(command, commands.TakeOver):
        return _taken_over(session, command, staff)
    if session.wizard != staff.wizard:
        raise WozlabError("You are only watching this session. Take it first.")
    if session.on_autopilot and _steers(command):
        raise WozlabError("A policy is running this dialogue.")
    if session.unheard and isinstance(command, commands.Label | commands.Reply | commands.Accept):
        raise WozlabError(f"The subject's turn is still with the {session.condition.listener}.")
    handback: list[AnyBody] = [events.Noted("handback")] if session.steered else []
    match command, session.stage if command.dialogue == session.dialogue else None:
        case commands.HandOver(), _:
            return [*handback, events.Taken()]
        case commands.HandBack(), stage:
            return handback if stage else []
        case commands.Dismiss(), _:
            return steps.leave(session, "left_early", "dismissal")
        case commands.Label() as label, "talking" | "rating" if session.file.entities:
            return [_labelled(session, label)]
        case commands.Reply() as reply, "talking":
            return _replied(session, reply, staff.wizard)
        case commands.Accept() as accept, "talking":
            return _accepted(session, accept, staff.wizard)
        case commands.Remark(what="note" | "mistake" as what, text=text), stage if (
            0 < command.dialogue <= session.dialogue
        ):
            return [events.Noted(what, text, None if stage else command.dialogue)]
        case commands.Remark(what="stall"), "talking":
            return [events.Noted("stall", session.edition.study.generator.stall())]
        case commands.Remark(what="undo"), stage:
            if not (stage and session.held):
                raise WozlabError("Too late to undo: the subject has that reply.")
            return [events.Noted("undo", session.held[-1].reply.text)]
    raise WozlabError("That dialogue had already ended.")


def _steers(command: commands.WizardCommand) -> bool:
    if isinstance(command, commands.Remark):
        return command.what in ("stall", "undo")
    return isinstance(command, commands.Label | commands.Reply | commands.Accept)


def _taken(session: LiveSession, staff: Staff) -> list[AnyBody]:
    if session.wizard == staff.wizard:
        return []
    if session.wizard and session.wizard in staff.online:
        raise WozlabError(f"{session.wizard} has this session. They can hand it over.")
    if session.stage in ("talking", "rating"):
        return [events.Taken(staff.wizard)]
    if session.stage != "waiting":
        raise WozlabError("This subject is not waiting for a wizard.")
    if not (place := staff.find_place(session)):
        raise WozlabError("Every place is filled or in use. One comes free if a subject drops out.")
    start = steps.begin(session, place, staff.seed)
    if all(session.file.conditions[name].autopilot for name in place.order):
        return start  # which leaves the wizard free for the next subject
    return [events.Taken(staff.wizard), *start]


def _taken_over(session: LiveSession, command: commands.TakeOver, staff: Staff) -> list[AnyBody]:
    """Any wizard may, unless another steers already or has tasks of this subject still to run."""
    if session.stage != "talking" or command.dialogue != session.dialogue:
        raise WozlabError("That dialogue had already ended.")
    if not session.condition.takeover:
        raise WozlabError("This condition allows no takeover.")
    if session.steered or session.needs_wizard:
        taken = _taken(session, staff)
    else:
        taken = [] if session.wizard == staff.wizard else [events.Taken(staff.wizard)]
    return taken if session.steered else [*taken, events.Noted("takeover", staff.wizard)]


def _labelled(session: LiveSession, label: commands.Label) -> events.Labelled:
    """Behind a noisy channel, the wizard can only say what was heard."""
    if label.target != session.replay.last_message or not (user := session.turns[-1].user):
        raise WozlabError("The conversation has moved on. Label the subject's latest turn.")
    acts, suggested = (
        read_acts(session.edition.study, label.acts, session.asked),
        session.pre_label(),
    )
    if user.recognised:
        heard = Hypothesis(acts, user.recognised[0].score)
        return events.Labelled(label.target, "heard", (heard,), "wizard", suggested, session.wizard)
    return events.Labelled(
        label.target, "said", (Hypothesis(acts),), "wizard", suggested, session.wizard
    )


def _replied(session: LiveSession, reply: commands.Reply, wizard: str) -> list[AnyBody]:
    if reply.target not in (None, session.replay.last_message):
        raise WozlabError("Not sent, as the subject has written again. Read that first.")
    replies = Replies(session, reply.entity)
    draft, text, at = replies.draft(reply.picked), reply.text.strip(), session.now()
    if reply.edited and not session.free_text:
        raise WozlabError("This condition allows no free text.")
    if not reply.edited and text != draft.text:
        raise WozlabError(_CHANGED)
    if not text or any(blank in text for blank in draft.blanks):
        raise WozlabError("Fill in the reply first.")
    if any(Act("bye") in held.reply.acts for held in session.held):
        raise WozlabError("The goodbye is already on its way.")
    edited, shown = text != draft.text, suggestions(session)
    choice = Choice(wizard, at, replies.ready, draft.picked, draft.text, edited, shown)
    acts = _acts_of(session, reply, draft)
    if Act("bye") in acts and not session.has_spoken:
        raise WozlabError("A dialogue cannot end before the subject has written in it.")
    row = _row_named(session, offered_name(acts), (reply.offered, replies.chosen))
    return steps.send_off(session, events.SystemSpoke(text, acts, "wizard", row, choice), at)


def _row_named(session: LiveSession, name: str | None, rows: Iterable[int | None]) -> int | None:
    """The first of these rows that has the name. An offer that the wizard wrote may have none."""
    entities = session.edition.study.domain.entities
    known = (row for row in rows if row is not None and 0 <= row < len(entities))
    return next((row for row in known if entities[row][NAME] == name), None)


def _acts_of(session: LiveSession, reply: commands.Reply, draft: Draft) -> tuple[Act, ...]:
    if reply.acts is None:
        return draft.acts if reply.text.strip() == draft.text else ()
    drafted = {str(act): (act,) for act in draft.acts}  # these keep the table's very spelling
    acts = [act for text in reply.acts for act in drafted.get(text) or own_acts(session, text)]
    require_whole("The number of acts", len(acts), 0, MAX_ACTS)
    if len({act for act in acts if act.type == "offer"}) > 1:
        raise WozlabError("A reply can offer one entity. Remove the other offer from its acts.")
    return tuple(acts)


def own_acts(session: LiveSession, text: str) -> tuple[Act, ...]:
    """Acts that the wizard has written for a reply. One with no slot needs no brackets."""
    acts = parse_acts(text if "(" in text else f"{text}()")
    return session.edition.study.domain.check(acts, SYSTEM_ACTS)


def _accepted(session: LiveSession, accept: commands.Accept, wizard: str) -> list[AnyBody]:
    shown, at = suggestions(session), session.now()
    if accept.number >= len(shown) or (reply := shown[accept.number]).text != accept.text:
        raise WozlabError(_CHANGED)
    offered = Replies(session, None).ready
    choice = Choice(wizard, at, offered, (), reply.text, False, shown, accept.number)
    spoke = events.SystemSpoke(reply.text, reply.acts, "wizard", reply.entity, choice, reply.draw)
    return steps.send_off(session, spoke, at)
