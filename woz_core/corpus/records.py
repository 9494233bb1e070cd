"""A corpus is a list of these dialogues. Times are milliseconds since 1970, UTC."""

from typing import Literal

from msgspec import Struct

from woz_core.acts import Act, Hypothesis

Source = Literal["live", "pilot", "rehearsal", "imported", "simulated"]
Answer = int | float | str
Origin = Literal["wizard", "annotator", "model", "script", "corpus", "simulator"]
Ending = Literal["system", "subject", "dismissal", "timeout"]
Exit = Literal["completed", "left_early", "no_wizard", "no_consent", "device"]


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


class Choice(Struct, frozen=True):
    """How a wizard made a reply: of the buttons `offered`, those `picked` gave the `draft`."""

    wizard: str
    at: int  # when it was sent off, which pacing may put before the time it was shown
    offered: tuple[str, ...]
    picked: tuple[str, ...]
    draft: str
    edited: bool


class Note(Struct, frozen=True):
    """What the wizard did besides replying, during the turn with this number, counted from 0."""

    kind: Literal["note", "mistake", "stall", "undo", "dropped"]
    turn: int
    at: int
    text: str = ""


class SystemTurn(Struct):
    text: str
    acts: tuple[Act, ...]
    origin: Origin
    at: int
    entity: int | None = None  # the row on offer, counted from 0, since names may repeat
    choices: tuple[Choice, ...] = ()
    rating: Answer | None = None


class UserTurn(Struct):
    """`acts` label what was really said, and are None until someone has labelled it.

    `recognised` and `heard` are what came out of a noisy channel, and None if there was none.
    """

    text: str
    at: int
    acts: tuple[Act, ...] | None = None
    origin: Origin | None = None
    recognised: tuple[Recognition, ...] | None = None
    heard: tuple[Hypothesis, ...] | None = None
    heard_origin: Origin | None = None
    suggested: tuple[Act, ...] | None = None  # the pre-label that the wizard started from

    @property
    def understood(self) -> tuple[Act, ...] | None:
        """The acts that the system's side went by: behind a channel, never those really said."""
        if self.recognised is None:
            return self.acts
        return self.heard[0].acts if self.heard else None


class Turn(Struct):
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
    study_version: str | None = None
    task: Task | None = None
    turns: list[Turn] = []
    ended_by: Ending | None = None
    ratings: dict[str, Answer] = {}  # answers, and the scores of subscales
    reported_success: bool | None = None
    condition: str | None = None
    notes: list[Note] = []
    # About the subject's whole visit.
    subject_answers: dict[str, Answer] = {}
    failed_checks: list[str] = []
    exit: Exit | None = None

    @property
    def simulated(self) -> bool:
        """Whether its user was no person."""
        return self.source in ("simulated", "rehearsal")

    @property
    def user_turns(self) -> list[UserTurn]:
        return [turn.user for turn in self.turns if turn.user]
