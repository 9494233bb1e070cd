"""One subject's visit. Its stage follows from its log, so a restart resumes it where it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Recognition, Turn
from woz_core.corpus.replay import Replay
from woz_core.state.live import DialogueState
from woz_core.store import events
from woz_core.store.database import now
from woz_core.store.events import Event, Session
from woz_core.study.protocol import Condition, Order
from woz_web.piloting.pilot import Mind
from woz_web.sessions.edition import Edition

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
Words = str | tuple[Recognition, ...]  # as typed, or as a noisy channel gave them
_NO_CONDITION = Condition()
_BACKSTAGE = (
    events.Arrived,
    events.Transcribed,
    events.Voiced,
    events.Labelled,
    events.Annotated,
    events.Judged,
    events.Assigned,
    events.Taken,
    events.Held,
    events.MarkedPilot,
)


class Line(NamedTuple):
    seq: int
    shown: int  # its number on the subject's page
    speaker: Literal["system", "user"]
    text: str
    message: str | None = None
    heard: Recognition | None = None


@dataclass
class Presence:
    """What the subject's open pages tell. None of it is stored."""

    pages: int = 0  # at this server
    elsewhere: bool = False
    left_at: int = field(default_factory=now)
    typing: bool = False
    seen: int = 0  # the last line that a page has shown

    @property
    def is_there(self) -> bool:
        return self.pages > 0 or self.elsewhere


class LiveSession:
    def __init__(self, record: Session, number: int, edition: Edition) -> None:
        self.record, self.number, self.edition, self.file = record, number, edition, edition.file
        self.presence = Presence(pages=int(record.source == "rehearsal"))
        self.seq = self.shown = 0  # numbers of the last event, and the last that the subject saw
        self.since = record.at  # when that one happened
        self.recruit = record.recruit  # outlasts a withdrawal, for the page that pays them
        self._fitted = edition.latest  # a later fit leaves this visit as it began
        self._forget()

    def _forget(self) -> None:
        self.stage: Stage = "waiting" if self.record.source == "rehearsal" else "consent"
        self.replay = Replay(self.record)
        self.lines: list[Line] = []  # of the current dialogue
        self.stored: set[str] = set()  # the ids of commands that are in the log
        self.order: Order = ()
        self.policies: dict[str, str] = {}  # each condition's version
        self.understanders: dict[str, str] = {}  # and the understander that it keeps to
        self.wizard: str | None = None
        self.steered = False  # whether that wizard has taken over from the autopilot
        self.lost = False  # whether the autopilot is, since the subject's last message
        self.wizard_times: list[int] = []  # the milliseconds that each answer took a wizard
        self.held: list[events.Held] = []
        self.unheard = 0  # the number of the recording that waits for a typist or a recogniser
        self.revised = (0, 0)  # of the last event that gave a line its words, and of that line
        self.last_reply = 0
        self.came_after: int | None = None
        self._settled: DialogueState | None = None
        self._settled_turns = 0
        self._mind: Mind | None = None
        self._guesses: dict[Words, tuple[Hypothesis, ...]] = {}  # of the current turn

    @property
    def dialogue(self) -> int:
        return len(self.replay.dialogues)

    @property
    def turns(self) -> list[Turn]:
        return self.replay.dialogues[-1].turns if self.dialogue else []

    @property
    def condition(self) -> Condition:
        name = self.replay.dialogues[-1].condition if self.dialogue else None
        return self.file.conditions.get(name or "", _NO_CONDITION)

    @property
    def free_text(self) -> bool:
        allowed = self.condition.free_text
        return not self.file.entities if allowed is None else allowed

    @property
    def policy(self) -> str | None:
        """The version that runs the current dialogue, or advises its wizard."""
        dialogues = self.replay.dialogues
        return dialogues[-1].policy or dialogues[-1].copilot if dialogues else None

    @property
    def mind(self) -> Mind:
        if self._mind is None:
            assert self.policy
            pilot, dialogue = self.edition.pilot(self.policy), self.replay.dialogues[-1].id
            self._mind = Mind(pilot, dialogue, self.condition.explore)
        return self._mind

    @property
    def on_autopilot(self) -> bool:
        return bool(self.condition.autopilot) and not self.steered

    @property
    def awaits_policy(self) -> bool:
        return self.on_autopilot and self.unanswered and not (self.held or self.unheard)

    @property
    def needs_wizard(self) -> bool:
        """Whether any task that is left, or that may be given, is one for a person to run."""
        if not self.order:
            return self.file.needs_wizard
        tasks = range(self.dialogue - (self.stage == "talking"), self.file.tasks_a_subject)
        left = {self.order[n // self.file.tasks_a_condition] for n in tasks}
        return not all(self.file.conditions[name].autopilot for name in left)

    @property
    def withdrawn(self) -> bool:
        return self.replay.withdrew_at is not None

    @property
    def turned_away(self) -> bool:
        """Whether the subject never got to take part, and so may try again."""
        return self.replay.exit in ("no_wizard", "device") and not (self.dialogue or self.withdrawn)

    @property
    def has_spoken(self) -> bool:
        """A task cannot end before this, or a subject could complete the study with no dialogue."""
        return bool(self.turns and self.turns[0].user)

    @property
    def unanswered(self) -> bool:
        return self.stage == "talking" and self.turns[-1].user is not None

    @property
    def in_a_row(self) -> int:
        """How many messages the subject has sent since they last saw one."""
        return sum(1 for _ in takewhile(lambda line: line.speaker == "user", reversed(self.lines)))

    def apply(self, log: Sequence[Event]) -> None:
        """Take in events that have been stored. All that came before a withdrawal is gone."""
        if any(isinstance(event.body, events.Withdrew) for event in log):
            if not self.record.is_receipt:
                self.record = replace(self.record, recruit=None)
            self._forget()
        for event in log:
            self.replay.apply(event)
            self.seq, body = event.seq, event.body
            if event.message:
                self.stored.add(event.message)
            unseen = isinstance(body, events.Noted) and body.what != "stall"
            if not (unseen or isinstance(body, _BACKSTAGE)):
                # Gaps in the numbers would tell a wizard's steps from a policy's.
                counted = self.file.has_autopilot and not self.withdrawn
                self.shown, self.since = self.shown + 1 if counted else event.seq, event.at
            self._note(event)
            self._note_helm(body)
            self._note_speech(event)
            self.stage = self._stage_after(body)

    def _note(self, event: Event) -> None:
        match event.body:
            case events.DialogueStarted():
                self.lines, self._settled, self._mind = [], None, None
            case events.SystemSpoke(text, choice=choice):
                if choice and self.in_a_row and self.record.source != "rehearsal":
                    asked = self.turns[-2].user
                    self.wizard_times += [max(0, choice.at - asked.at)] if asked else []
                self.lines.append(Line(event.seq, self.shown, "system", text))
                self.last_reply, self._guesses = self.shown, {}
                del self.held[:1]
            case events.SubjectSpoke(text, recognised):
                heard = recognised[0] if recognised else None
                self.lines.append(Line(event.seq, self.shown, "user", text, event.message, heard))
            case events.Noted("stall", text):
                self.lines.append(Line(event.seq, self.shown, "system", text))
            case events.Noted("undo" | "dropped"):
                self.held.pop()
            case events.Held() as held:
                self.held.append(held)
            case events.Assigned(order, policies, understanders):
                self.order, self.policies, self.understanders = order, policies, understanders
            case events.Taken(wizard):
                self.wizard = wizard
            case events.Arrived(after):
                self.came_after = after

    def _note_helm(self, body: events.AnyBody) -> None:
        match body:
            case events.Noted("takeover"):
                self.held = [held for held in self.held if held.reply.choice]
                self.steered, self.lost = True, False
            case events.Noted("handback"):
                self.steered = False
            case events.DialogueEnded():
                self.steered = self.lost = False
            case events.Noted("lost"):
                self.lost = True
            case events.SubjectSpoke():
                self.lost = False

    def _note_speech(self, event: Event) -> None:
        match event.body:
            case events.SubjectSpoke() as message if message.recording:
                self.lines[-1] = self.lines[-1]._replace(text=self.file.words["recorded"])
                self.unheard = 0 if self.condition.listener == "wizard" else event.seq
            case events.Transcribed(target):
                self.unheard, self.revised = 0, (event.seq, target)
            case events.DialogueStarted():
                self.unheard = 0

    def _stage_after(self, body: events.AnyBody) -> Stage:
        match body:
            case events.Passed("consent"):
                return "instructions"
            case events.Passed("instructions") if self.file.opening:
                return "opening"
            case events.Passed("instructions" | "opening"):
                return "waiting"
            case events.DialogueStarted():
                return "talking"
            case events.DialogueEnded():
                return "rating"
            case events.Rated():
                return "closing"
            case events.Exited(reason):
                if self.dialogue:
                    return "done" if self.record.source == "rehearsal" else "debrief"
                # Someone turned away before any dialogue was not deceived, and may come back.
                return "debrief" if reason == "left_early" else "done"
            case events.Passed("debrief") | events.Withdrew():
                return "done"
        return self.stage

    def state(self) -> DialogueState:
        """The belief so far. Only the last turn can still change, so the rest is tracked once."""
        assert self.edition.vocabulary
        if self._settled is None:
            self._settled, self._settled_turns = DialogueState(self.edition.vocabulary), 0
        turns = self.turns
        for turn in turns[self._settled_turns : -1]:
            self._settled.note(turn)
            self._settled_turns += 1
        state = self._settled.copy()
        for turn in turns[-1:]:
            state.note(turn)
        return state

    @property
    def on_screen(self) -> list[int]:
        """The rows of a list that the subject may touch."""
        waiting = self.file.lists and self.stage == "talking" and not self.unanswered
        return self.state().listed if waiting and any(a.type == "show" for a in self.asked) else []

    def guess(self, text: Words) -> tuple[Hypothesis, ...]:
        if text not in self._guesses:
            self._guesses[text] = tuple(self._fitted.understander.nbest(text, self.asked))
        return self._guesses[text]

    def nbest(self) -> tuple[Hypothesis, ...]:
        """Guesses at the subject's latest turn, from the words that the system's side is given."""
        user = self.turns[-1].user
        assert user
        return self.guess(user.recognised or user.text)

    def pre_label(self) -> tuple[Act, ...]:
        return self.nbest()[0].acts

    @property
    def asked(self) -> tuple[Act, ...]:
        return self.turns[-1].system_acts if self.turns else ()
