"""A corpus is a list of these dialogues. Times are milliseconds since 1970, UTC."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from woz_core.acts import Act, Hypothesis, meaning

Source = Literal["live", "pilot", "rehearsal", "imported", "simulated"]
Answer = int | float | str
Origin = Literal["wizard", "annotator", "model", "script", "corpus", "simulator"]
Ending = Literal["system", "subject", "dismissal", "timeout"]
Exit = Literal["completed", "left_early", "no_wizard", "no_consent", "device"]
Cause = Literal["dismissal", "timeout", "full", "sound", "connection"]  # says more of an exit
Remark = Literal[
    "note", "mistake", "stall", "undo", "dropped", "lost", "takeover", "handback", "unheard"
]
Outcome = Literal["finished", "interrupted", "failed"]
TURNED_AWAY = ("no_wizard", "device")  # exits after which someone with no dialogue may try again


class Task(Struct, frozen=True):
    """A task card. `fallback` replaces some of the constraints if nothing fits them."""

    constraints: dict[str, str]
    wanted: tuple[str, ...] = ()
    fallback: dict[str, str] = {}
    alternative: bool = False
    text: str = ""


class Recognition(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry of a speech recogniser's n-best list, scored as that recogniser does."""

    text: str
    score: float
    confidences: tuple[float, ...] = ()  # of each word


class Recording(Struct, frozen=True, gc=False):
    """What the microphone took in while the subject held the button."""

    file: str  # in the study's `recordings` folder
    at: int  # when it began
    milliseconds: int


class Playback(Struct, frozen=True, gc=False):
    """A reply as the subject's device spoke it. One that failed was shown as text."""

    at: int
    milliseconds: int
    outcome: Outcome


class Draw(Struct, frozen=True):
    """How a policy that explores came to its action."""

    action: str
    probability: float  # that it would take this action here
    explored: bool  # whether that is another than its own choice


class Suggestion(Struct, frozen=True):
    """A reply that a policy would give, with the name of its summary action."""

    action: str
    acts: tuple[Act, ...]
    text: str
    entity: int | None = None
    draw: Draw | None = None


class Choice(Struct, frozen=True):
    """How a wizard made a reply: of the buttons `offered`, those `picked` gave the `draft`."""

    wizard: str
    at: int  # when it was sent off, which pacing may put before the time it was shown
    offered: tuple[str, ...]
    picked: tuple[str, ...]
    draft: str
    edited: bool
    shown: tuple[Suggestion, ...] = ()  # a policy's replies, best first
    taken: int | None = None  # which of those was sent, counted from 0


class Note(Struct, frozen=True):
    """What happened besides the replies, during the turn with this number, counted from 0."""

    kind: Remark
    turn: int
    at: int
    text: str = ""


class Label(Struct, frozen=True):
    """What a user's turn was held to say and mean, until someone changed that."""

    text: str
    acts: tuple[Act, ...] | None
    origin: Origin | None
    labeller: str | None = None
    second_opinion: bool = False  # given without sight of another annotator's, so it never counts


class Verdict(Struct, frozen=True):
    """An annotator's view of whether the task succeeded."""

    labeller: str
    success: bool
    second_opinion: bool = False  # as for a label


class SystemTurn(Struct, gc=False):
    text: str
    acts: tuple[Act, ...]
    origin: Origin
    at: int
    entity: int | None = None  # the row on offer, counted from 0, since names may repeat
    choices: tuple[Choice, ...] = ()
    rating: Answer | None = None
    playbacks: tuple[Playback, ...] = ()
    draw: Draw | None = None  # where a policy that explores gave the reply

    @property
    def suggested(self) -> Choice | None:
        """The reply that its wizard made with a policy's suggestions in view."""
        return next((choice for choice in self.choices if choice.shown), None)

    @property
    def unassisted(self) -> bool:
        """Whether a person or a corpus, real or simulated, chose it with no suggestion shown."""
        return self.origin in ("wizard", "corpus", "simulator") and not self.suggested


class UserTurn(Struct, gc=False):
    """`acts` label what was really said, and are None until someone has labelled it.

    `recognised` and `heard` are what came out of a noisy channel, and None if there was none.
    On autopilot, `heard` is the n-best list that the policy was given, with or without a channel.
    With a `recording`, `text` is empty until a person has written down what was said.
    """

    text: str
    at: int
    acts: tuple[Act, ...] | None = None
    origin: Origin | None = None
    recognised: tuple[Recognition, ...] | None = None
    heard: tuple[Hypothesis, ...] | None = None
    heard_origin: Origin | None = None
    suggested: tuple[Act, ...] | None = None  # the pre-label that the wizard started from
    labeller: str | None = None  # the wizard's or the annotator's name
    earlier: tuple[Label, ...] = ()  # oldest first
    recording: Recording | None = None
    later: tuple[Label, ...] = ()  # the second opinions since the label that counts

    @property
    def transcribed(self) -> bool:
        """Whether `text` is known to be what the user said or typed."""
        return self.recording is None or bool(self.text.strip())

    @property
    def labels(self) -> tuple[Label, ...]:
        """All that it has been given, oldest first."""
        return (*self.earlier, Label(self.text, self.acts, self.origin, self.labeller), *self.later)

    def relabel(self, label: Label) -> None:
        if label.second_opinion:
            self.later += (label,)
            return
        if self.acts is not None or label.text != self.text or self.origin == "annotator":
            self.earlier, self.later = self.labels, ()
        self.text, self.acts = label.text, label.acts
        self.origin, self.labeller = label.origin, label.labeller

    @property
    def misheard(self) -> bool | None:
        """Whether the best hypothesis differs from what was said, where both are known."""
        if self.acts is None or self.heard is None:
            return None
        if self.recognised is None and self.origin == self.heard_origin == "model":
            return None  # one guess at one text, which cannot differ from itself
        best = max(self.heard, key=lambda hypothesis: hypothesis.score, default=Hypothesis(()))
        return best.acts != self.acts and meaning(best.acts) != meaning(self.acts)

    @property
    def understood(self) -> tuple[Act, ...] | None:
        """The acts that the system's side went by: behind a channel, never those really said."""
        if self.recognised is None:
            return self.acts
        return self.heard[0].acts if self.heard else None

    @property
    def confirmed(self) -> bool:
        """Whether `understood` is known, and is more than a model's guess."""
        origin = self.origin if self.recognised is None else self.heard_origin
        return self.understood is not None and origin != "model"

    @property
    def is_evidence(self) -> bool:
        """Whether it has acts, and they are more than a guess that no person has looked at."""
        return self.acts is not None and (self.origin != "model" or self.confirmed)


class Turn(Struct, gc=False):
    """The system speaks and the user replies. The first or the last turn may lack a side."""

    system: SystemTurn | None = None
    user: UserTurn | None = None

    @property
    def system_acts(self) -> tuple[Act, ...]:
        return self.system.acts if self.system else ()


class Dialogue(Struct, kw_only=True):
    id: str
    subject: str
    source: Source
    split: str | None = None
    listing: tuple[str, int] | None = None  # the list file that named it, and its place there
    study_version: str | None = None
    task: Task | None = None
    turns: list[Turn] = []
    ended_by: Ending | None = None
    ratings: dict[str, Answer] = {}  # answers, and the scores of subscales
    reported_success: bool | None = None
    condition: str | None = None
    policy: str | None = None  # the version that ran it on autopilot, such as sarsa@2
    copilot: str | None = None  # the version that suggested replies to its wizard
    notes: list[Note] = []
    verdicts: list[Verdict] = []  # oldest first
    # About the subject's whole visit.
    subject_answers: dict[str, Answer] = {}
    failed_checks: list[str] = []
    exit: Exit | None = None

    @property
    def simulated(self) -> bool:
        """Whether its user was no person."""
        return self.source in ("simulated", "rehearsal")

    @property
    def verdict(self) -> bool | None:
        return next((v.success for v in reversed(self.verdicts) if not v.second_opinion), None)

    @property
    def taken_over(self) -> bool:
        """Whether a wizard replied in the place of its policy."""
        return bool(self.policy) and any(t.system and t.system.choices for t in self.turns)

    @property
    def model_labelled(self) -> int:
        """How many of the user's turns have acts that no person has confirmed."""
        return sum(user.origin == "model" for user in self.user_turns)

    @property
    def under_way(self) -> bool:
        return self.source in ("live", "pilot", "rehearsal") and not (self.ended_by or self.exit)

    @property
    def can_be_judged(self) -> bool:
        """From its goal, which takes the system's acts."""
        acted = any(turn.system_acts for turn in self.turns)
        return bool(self.task and self.task.constraints) and acted and not self.under_way

    @property
    def sides(self) -> Iterator[SystemTurn | UserTurn]:
        return (side for turn in self.turns for side in (turn.system, turn.user) if side)

    def add(self, side: SystemTurn | UserTurn) -> None:
        """Take in a message of a transcript. Those in a row from one side make one turn."""
        turn = self.turns[-1] if self.turns else Turn()
        last = turn.user or turn.system
        if last and type(last) is type(side):
            last.text += f"\n{side.text}"
            if isinstance(last, UserTurn) and None in (last.acts, side.acts):
                last.acts = last.origin = None  # a label must cover the whole turn
            else:
                last.acts = (*(last.acts or ()), *(side.acts or ()))
        elif isinstance(side, SystemTurn):
            self.turns.append(Turn(side))
        elif last:
            turn.user = side
        else:
            self.turns.append(Turn(user=side))

    @property
    def user_turns(self) -> list[UserTurn]:
        return [turn.user for turn in self.turns if turn.user]
