"""One subject's visit. Its stage follows from its log, so a restart resumes it where it was."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Recognition, Turn
from woz_core.corpus.replay import Replay
from woz_core.state.live import DialogueState
from woz_core.store import events
from woz_core.store.events import Event, Session
from woz_core.study.protocol import Condition, Order
from woz_web.piloting.pilot import Mind
from woz_web.sessions.edition import Edition
from woz_web.sessions.presence import Presence
from woz_web.sessions.stages import Stage, stage_after
from woz_web.sessions.steady import VisitClock

Words = str | tuple[Recognition, ...]  # as typed, or as a noisy channel gave them
_NO_CONDITION = Condition()
_BACKSTAGE = (
    events.Arrived,
    events.Relinked,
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


class LiveSession:
    def __init__(self, record: Session, number: int, edition: Edition) -> None:
        self.record, self.number, self.edition, self.file = record, number, edition, edition.file
        self.identity = record.identity  # which outlasts a withdrawal, as `recruit` does
        self.visits = [self]  # all of this person's, which the ledger keeps up
        self.now = VisitClock()
        self.presence = Presence(self.now(), pages=int(record.source == "rehearsal"))
        self.seq = self.shown = 0  # numbers of the last event, and the last that the subject saw
        self.began = self.since = self.now()  # when the first happened, and that last one
        self.recruit = record.recruit  # their latest link, for the page that pays them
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
    def _condition_name(self) -> str:
        return self.replay.dialogues[-1].condition or "" if self.dialogue else ""

    @property
    def condition(self) -> Condition:
        return self.file.conditions.get(self._condition_name, _NO_CONDITION)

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
    def may_withdraw(self) -> bool:
        """At the debrief, or on the last page of someone who had none but did give consent."""
        if self.stage == "done" and not (self.dialogue or self.withdrawn):
            return any(visit.replay.consented for visit in self.visits)
        return self.stage == "debrief"

    @property
    def has_spoken(self) -> bool:
        return bool(self.turns and self.turns[0].user)

    @property
    def may_finish(self) -> bool:
        """Only once they have had a reply, or they could complete the study with no dialogue."""
        return len(self.turns) > 1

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
            self.now.keep_up_with(event.at)
            if not self.seq:
                self.began = self.since = event.at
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
            self.stage = stage_after(body, self.replay, self.file) or self.stage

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
            case events.Relinked(recruit):
                self.recruit = recruit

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
            pinned = self.understanders.get(self._condition_name)
            understander = (
                self.edition.understander(pinned) if pinned else self._fitted.understander
            )
            self._guesses[text] = tuple(understander.nbest(text, self.asked))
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
