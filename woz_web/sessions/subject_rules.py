"""What a subject's command adds to the log. A refusal is worded by the study, for the subject."""

from collections.abc import Sequence

from woz_core.corpus.records import Answer
from woz_core.errors import WozlabError
from woz_core.limits import MAX_IN_A_ROW, MAX_SESSION_EVENTS
from woz_core.store import events
from woz_core.store.events import AnyBody
from woz_core.study import questions
from woz_core.study.questions import Question
from woz_web.sessions import commands, steps
from woz_web.sessions.commands import Submit
from woz_web.sessions.session import LiveSession
from woz_web.voice import rules as voice

SUCCESS = "#success"  # the subject's own verdict, asked along with the ratings


def decide(
    session: LiveSession, command: commands.SubjectCommand, seed: int, full: bool
) -> list[AnyBody]:
    """`full` says that the study has all the subjects that it needs."""
    stage = session.stage if command.dialogue == session.dialogue else None
    match command, stage:
        # A message may cross the goodbye on its way. It still belongs to that dialogue.
        case commands.Say(text=text), "talking" | "rating":
            if session.seq >= MAX_SESSION_EVENTS or session.in_a_row >= MAX_IN_A_ROW:
                raise WozlabError(session.file.words["unreadable"])
            return steps.subject_speaks(session, text, seed)
        case commands.Pick(line=line, item=item), "talking" if (
            line == session.last_reply and item <= len(session.on_screen)
        ):
            return steps.subject_picks(session, item)
        case commands.Played() as report, _:
            return voice.played(session, report)
        case commands.Finish(), "talking" if session.may_finish:
            return steps.end_dialogue(session, "subject")
        case commands.RateTurn(line=line, answer=answer), "talking" if line == line_to_rate(
            session
        ):
            assert session.file.turn_rating
            _check(session, [session.file.turn_rating], {session.file.turn_rating.id: answer})
            return [events.TurnRated(answer)]
        case commands.Leave(), _:
            return steps.leave(
                session, "no_consent" if session.stage == "consent" else "left_early"
            )
        case Submit() as page, _ if page.stage == stage:
            return _submitted(session, page, seed, full)
        case commands.Finish() | commands.RateTurn(), _:
            return []  # its moment has passed, and nothing typed is lost
    raise WozlabError(session.file.words["too_late"])


def line_to_rate(session: LiveSession) -> int | None:
    if not (session.file.turn_rating and session.stage == "talking"):
        return None
    system, user = session.turns[-1].system, session.turns[-1].user
    waiting = system and (system.choices or system.origin == "model") and system.rating is None
    return session.last_reply if waiting and not user else None


def asked(session: LiveSession) -> Sequence[Question]:
    """The questions on the current page."""
    file, words = session.file, session.file.words
    if session.stage != "rating":
        return {"opening": file.opening, "closing": file.closing}.get(session.stage, ())
    verdict = Question(id=SUCCESS, text=words["success"], scale=(words["no"], words["yes"]))
    return (verdict, *file.rating) if file.entities else file.rating


def _submitted(session: LiveSession, page: Submit, seed: int, full: bool) -> list[AnyBody]:
    form = asked(session)
    ids = dict(enumerate(question.id for question in form))
    given = {ids.get(place, ""): answer for place, answer in page.answers.items()}
    _check(session, form, given)
    answers, failed = given | questions.scores(form, given), questions.failed_checks(form, given)
    match session.stage, page.choice:
        case "consent", "no" | "small":
            return steps.leave(session, "no_consent" if page.choice == "no" else "device")
        case "consent", _ if full:
            return steps.leave(session, "no_wizard", "full")
        case "instructions", "small":
            return steps.leave(session, "device", "sound")
        case _, "no" if session.may_withdraw:
            return [events.Withdrew()]
        case "consent" | "instructions" | "opening" | "debrief" as stage, _:
            return [events.Passed(stage, answers, failed)]
        case "closing", _:
            return [events.Passed("closing", answers, failed), events.Exited("completed")]
        case "rating", _:
            verdict = answers.pop(SUCCESS, None)
            rated = events.Rated(answers, None if verdict is None else verdict == 2, failed)
            if session.dialogue < session.file.tasks_a_subject:
                place = events.Assigned(session.order, session.policies, session.understanders)
                return [rated, *steps.next_dialogue(session, place, seed)]
            return [rated] if session.file.closing else [rated, events.Exited("completed")]
    raise WozlabError(session.file.words["too_late"])


def _check(session: LiveSession, form: Sequence[Question], answers: dict[str, Answer]) -> None:
    if not questions.is_complete(form, answers):
        raise WozlabError(session.file.words["incomplete"])
