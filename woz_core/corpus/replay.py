"""From a session's events to its dialogues, and back for dialogues made elsewhere."""

from collections.abc import Iterable

from msgspec.structs import replace

from woz_core.corpus.records import (
    TURNED_AWAY,
    Answer,
    Cause,
    Dialogue,
    Exit,
    Label,
    Note,
    Recognition,
    Source,
    SystemTurn,
    Turn,
    UserTurn,
    Verdict,
)
from woz_core.store.events import (
    Added,
    Annotated,
    DialogueEnded,
    DialogueStarted,
    Event,
    Exited,
    Judged,
    Labelled,
    MarkedPilot,
    Noted,
    Passed,
    Rated,
    Relinked,
    Session,
    SubjectSpoke,
    SystemSpoke,
    Transcribed,
    TurnRated,
    Voiced,
    Withdrew,
)
from woz_core.store.log import DamagedEventError


class Replay:
    """Folds one session's events into dialogues.

    Messages sent in a row by one side make one turn. A label belongs to a turn only while it
    covers the turn's last message, so a turn that grew after it was labelled is unlabelled.
    """

    def __init__(self, session: Session, events: Iterable[Event] = ()) -> None:
        self.session = session
        self.dialogues: list[Dialogue] = []
        self.source = session.source
        self.answers: dict[str, Answer] = {}
        self.failed_checks: list[str] = []
        self.exit: Exit | None = None
        self.cause: Cause | None = None
        self.code: str | None = None
        self.links = [session.recruit] if session.recruit else []  # that they came by, in order
        self.consented = False
        self.withdrew_at: int | None = None
        self.seq = 0  # the number of the last event
        self.last_message = 0  # the number of the subject's latest message
        self._ending_with: dict[int, UserTurn] = {}
        self._replies: dict[int, SystemTurn] = {}
        for event in events:
            self.apply(event)

    @property
    def turned_away(self) -> bool:
        """Whether the subject never got to take part, and so may try again."""
        return self.exit in TURNED_AWAY and not self.dialogues and self.withdrew_at is None

    def apply(self, event: Event) -> None:
        self.seq = event.seq
        try:
            self._apply(event)
        except (LookupError, StopIteration, AssertionError) as error:  # it refers to a lost event
            raise DamagedEventError(event.session, event.seq) from error

    def _apply(self, event: Event) -> None:
        match event.body:
            case Labelled() as label:
                self._label(label)
            case SystemSpoke() as message:
                self._replies[event.seq] = self._system(message, event.at)
            case SubjectSpoke() as message:
                self._subject(message, event)
            case DialogueStarted() as start:
                self._start(start)
            case Transcribed(target, text, recognised) if user := self._ending_with.get(target):
                user.text, user.recognised = text, recognised
            case Voiced(target, playback) if target in self._replies:
                self._replies[target].playbacks += (playback,)
            case Added(dialogue):
                self.dialogues.append(dialogue)
            case Annotated() as annotation:
                self._annotate(annotation)
            case Judged(name, labeller, success, second_opinion):
                self._named(name).verdicts.append(Verdict(labeller, success, second_opinion))
            case Withdrew():
                self.withdrew_at = event.at
            case DialogueEnded(by):
                self.dialogues[-1].ended_by = by
            case Rated(answers, success, failed):
                self.dialogues[-1].ratings, self.dialogues[-1].reported_success = answers, success
                self.failed_checks += failed
            case TurnRated(answer) if system := self.dialogues[-1].turns[-1].system:
                system.rating = answer
            case Noted(what, text, number):
                dialogue = self.dialogues[number - 1 if number else -1]
                dialogue.notes.append(Note(what, len(dialogue.turns) - 1, event.at, text))
            case Passed(_, answers, failed):
                self.consented = True
                self.answers |= answers
                self.failed_checks += failed
            case Exited() as exited:
                self._exit(exited)
            case Relinked(recruit):
                self.links.append(recruit)
            case MarkedPilot(pilot):
                self.source = "pilot" if pilot else "live"
                for dialogue in self.dialogues:
                    dialogue.source = self.source

    def recorded(self, seq: int) -> UserTurn | None:
        """The turn whose recording came in the event with this number."""
        user = self._ending_with.get(seq)
        return user if user and user.recording else None

    def _exit(self, exited: Exited) -> None:
        self.exit, self.code = exited.reason, exited.code
        self.cause = exited.cause or self._implied_cause()
        for dialogue in self.dialogues:
            dialogue.exit = exited.reason

    def _implied_cause(self) -> Cause | None:
        """Older logs name none."""
        match self.dialogues[-1].ended_by if self.dialogues else None:
            case "dismissal" | "timeout" as ending if self.exit == "left_early":
                return ending
        return "sound" if self.exit == "device" and self.consented else None

    def _named(self, name: str) -> Dialogue:
        return next(dialogue for dialogue in self.dialogues if dialogue.id == name)

    def _annotate(self, annotation: Annotated) -> None:
        user = self._named(annotation.dialogue).turns[annotation.turn].user
        assert user
        text = user.text if annotation.text is None else annotation.text
        acts = user.acts if annotation.acts is None else annotation.acts
        user.relabel(Label(text, acts, "annotator", annotation.by, annotation.second_opinion))

    def _start(self, start: DialogueStarted) -> None:
        self.dialogues.append(
            Dialogue(
                id=start.dialogue,
                subject=self.session.subject,
                source=self.source,
                split=self.session.split,
                study_version=self.session.study_version,
                task=start.task,
                condition=start.condition,
                policy=start.policy,
                copilot=start.copilot,
                subject_answers=self.answers,  # shared, so closing answers reach them all
                failed_checks=self.failed_checks,
            )
        )

    def _system(self, message: SystemSpoke, at: int) -> SystemTurn:
        turns, choices = self.dialogues[-1].turns, (message.choice,) if message.choice else ()
        if turns and turns[-1].user is None and (earlier := turns[-1].system):
            earlier.text += "\n" + message.text
            earlier.acts += message.acts
            earlier.choices += choices
            earlier.entity = earlier.entity if message.entity is None else message.entity
            earlier.draw = earlier.draw or message.draw
            return earlier
        system = SystemTurn(message.text, message.acts, message.origin, at, message.entity, choices)
        system.draw = message.draw
        turns.append(Turn(system))
        return system

    def _subject(self, message: SubjectSpoke, event: Event) -> None:
        turns = self.dialogues[-1].turns
        if not turns:
            turns.append(Turn())
        user = UserTurn(message.text, event.at, recognised=message.recognised)
        user.recording = message.recording  # which is a turn by itself
        if earlier := turns[-1].user:
            user.text, user.at = f"{earlier.text}\n{user.text}", earlier.at
            if earlier.recognised and user.recognised:
                user.recognised = (_joined(earlier.recognised[0], user.recognised[0]),)
            del self._ending_with[self.last_message]
        turns[-1].user = self._ending_with[event.seq] = user
        self.last_message = event.seq

    def _label(self, label: Labelled) -> None:
        if not (user := self._ending_with.get(label.target)):
            return
        if label.suggested is not None:
            user.suggested = label.suggested
        if label.layer == "said":
            user.relabel(Label(user.text, label.hypotheses[0].acts, label.origin, label.by))
        else:
            user.heard, user.heard_origin = label.hypotheses, label.origin


def _joined(first: Recognition, second: Recognition) -> Recognition:
    text, score = f"{first.text}\n{second.text}", (first.score + second.score) / 2
    return Recognition(text, score, first.confidences + second.confidences)


def as_log(dialogue: Dialogue, study_version: str) -> list[Session | Event]:
    """A session and its one event. It is no visit to this study, whatever its own source."""
    at, source = next(dialogue.sides).at, dialogue.source
    stamped = replace(dialogue, study_version=dialogue.study_version or study_version)
    kind: Source = "simulated" if source == "simulated" else "imported"
    session = Session(dialogue.id, dialogue.subject, kind, study_version, at, dialogue.split)
    return [session, Event(dialogue.id, 1, at, Added(stamped))]
