"""One subject's visit. Its stage follows from its log, so a restart resumes it where it was."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from woz_core.acts import (
    SYSTEM_ACTS,
    USER_ACTS,
    Act,
    Hypothesis,
    Inventory,
    offered_name,
    parse_acts,
    resolve_this,
)
from woz_core.corpus.records import Turn
from woz_core.corpus.replay import Replay
from woz_core.errors import WozlabError, require_whole
from woz_core.limits import MAX_ACTS, MAX_SESSION_EVENTS
from woz_core.state.live import DialogueState
from woz_core.store import events
from woz_core.store.events import AnyBody, Event, Session
from woz_web.sessions import commands
from woz_web.sessions.edition import Edition

Stage = Literal["waiting", "talking", "rating", "finished"]


class Line(NamedTuple):
    seq: int
    speaker: Literal["system", "user"]
    text: str
    message: str | None


class LiveSession:
    def __init__(self, record: Session, edition: Edition, log: Iterable[Event] = ()) -> None:
        self.record, self.edition = record, edition
        self.stage: Stage = "waiting"
        self.seq = 0
        self.lines: list[Line] = []  # of the current dialogue
        self.stored: dict[str, int] = {}  # the number of each message's event
        self.replay = Replay(record)
        self._settled: DialogueState | None = None
        self._settled_turns = 0
        self.apply(log)

    @property
    def dialogue(self) -> int:
        return len(self.replay.dialogues)

    @property
    def turns(self) -> list[Turn]:
        return self.replay.dialogues[-1].turns if self.dialogue else []

    def apply(self, log: Iterable[Event]) -> None:
        """Take in events that have been stored."""
        for event in log:
            self.replay.apply(event)
            self.seq = event.seq
            if event.message:
                self.stored[event.message] = event.seq
            match event.body:
                case events.DialogueStarted():
                    self.stage, self.lines, self._settled = "talking", [], None
                case events.SystemSpoke(text):
                    self.lines.append(Line(event.seq, "system", text, event.message))
                case events.SubjectSpoke(text):
                    self.lines.append(Line(event.seq, "user", text, event.message))
                case events.DialogueEnded():
                    self.stage = "rating"
                case events.Rated():
                    self.stage = "finished"

    def decide(self, command: commands.Command, rng: np.random.Generator) -> list[AnyBody]:
        """What a command adds to the log. A refusal's message may be shown to the subject."""
        if self.seq >= MAX_SESSION_EVENTS and isinstance(command, commands.Say):
            raise WozlabError("This conversation is too long to go on. Please finish the task.")
        match command, self.stage if command.dialogue == self.dialogue else "over":
            # A message may cross the goodbye on its way. It still belongs to that dialogue.
            case commands.Say(text=text), "talking" | "rating":
                return [events.SubjectSpoke(text)]
            case commands.Finish(), "talking":
                return [events.DialogueEnded("subject")]
            case commands.Rate() as rating, "rating":
                more = self.dialogue < self.edition.study.file.tasks.count
                return [self._rated(rating), *(self._next_dialogue(rng) if more else ())]
            case commands.Greet(), "waiting":
                return self._next_dialogue(rng)
            case commands.Label() as label, "talking" | "rating":
                return [self._labelled(label)]
            case commands.Reply() as reply, "talking":
                return self._replied(reply)
            case commands.Finish() | commands.Greet(), _:
                return []  # already so
        raise WozlabError("That conversation had already ended.")

    def state(self) -> DialogueState:
        """The belief so far. Only the last turn can still change, so the rest is tracked once."""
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

    def words(self, acts: Sequence[Act], entity: int | None) -> str:
        """What the system would say for these acts at this point."""
        known = entity is not None and entity == self.state().offer
        return self.edition.study.generator.say(acts, known)

    def read(self, written: Sequence[str], inventory: Inventory) -> tuple[Act, ...]:
        acts = [act for text in written for act in parse_acts(text)]
        require_whole("The number of acts", len(acts), 0, MAX_ACTS)
        asked = self.turns[-1].system_acts if self.turns else ()
        return resolve_this(self.edition.study.domain.check(acts, inventory), asked)

    def _next_dialogue(self, rng: np.random.Generator) -> list[AnyBody]:
        greeting = (Act("welcomemsg"),)
        return [
            events.DialogueStarted(
                f"{self.record.id}-{self.dialogue + 1}", self.edition.draw_task(rng)
            ),
            events.SystemSpoke(self.edition.study.generator.say(greeting), greeting, "script"),
        ]

    def _rated(self, rating: commands.Rate) -> events.Rated:
        scales = {question.id: len(question.scale) for question in self.edition.study.file.rating}
        answers = rating.answers
        if answers.keys() != scales.keys() or any(not 1 <= answers[q] <= scales[q] for q in scales):
            raise WozlabError("Please answer every question.")
        return events.Rated(answers, rating.success)

    def _labelled(self, label: commands.Label) -> events.Labelled:
        if label.target != self.replay.last_message or not self.turns[-1].user:
            raise WozlabError("The conversation has moved on. Label the subject's latest turn.")
        hypothesis = Hypothesis(self.read(label.acts, USER_ACTS))
        return events.Labelled(label.target, "said", (hypothesis,), "wizard")

    def _replied(self, reply: commands.Reply) -> list[AnyBody]:
        if not (acts := self.read(reply.acts, SYSTEM_ACTS)):
            raise WozlabError("Choose a reply first.")
        entity = reply.entity if offered_name(acts) else None
        if entity is not None:
            require_whole("The entity", entity, 0, len(self.edition.study.domain.entities) - 1)
        spoke = events.SystemSpoke(self.words(acts, entity), acts, "wizard", entity)
        return [spoke, events.DialogueEnded("system")] if Act("bye") in acts else [spoke]
