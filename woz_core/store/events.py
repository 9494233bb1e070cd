"""What can happen in a session. These names and fields are a stored format."""

from typing import Literal
from urllib.parse import parse_qsl

from msgspec import Struct

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import (
    Answer,
    Cause,
    Choice,
    Dialogue,
    Draw,
    Ending,
    Exit,
    Origin,
    Playback,
    Recognition,
    Recording,
    Remark,
    Source,
    Task,
)

VISITS = ("live", "pilot", "rehearsal")  # the sources of the sessions that a server runs


class Body(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class Arrived(Body, frozen=True, tag="arrived"):
    """Makes a new visit known to the other servers."""

    after: int | None = None  # the number of the subject whose browser they came in


class Relinked(Body, frozen=True, tag="relinked"):
    """The recruit came back with another submission, which is now the one to pay them by."""

    recruit: str


class DialogueStarted(Body, frozen=True, tag="dialogue_started"):
    dialogue: str
    task: Task | None = None
    condition: str | None = None
    policy: str | None = None
    copilot: str | None = None


class SystemSpoke(Body, frozen=True, tag="system_spoke"):
    text: str
    acts: tuple[Act, ...]
    origin: Origin
    entity: int | None = None
    choice: Choice | None = None
    draw: Draw | None = None


class SubjectSpoke(Body, frozen=True, tag="subject_spoke"):
    text: str
    recognised: tuple[Recognition, ...] | None = None
    recording: Recording | None = None


class Transcribed(Body, frozen=True, tag="transcribed"):
    """The words of the recording in event `target`: a typist's `text`, or a recogniser's guesses.

    With neither, nobody has made them out, and the wizard gets the recording itself.
    """

    target: int
    text: str = ""
    recognised: tuple[Recognition, ...] | None = None
    by: str | None = None  # the typist, or the recogniser's model


class Voiced(Body, frozen=True, tag="voiced"):
    """The subject's device spoke the reply or the stall in event `target`."""

    target: int
    playback: Playback


class Labelled(Body, frozen=True, tag="labelled"):
    """A label for the `subject_spoke` event numbered `target`. The latest one counts."""

    target: int
    layer: Literal["said", "heard"]
    hypotheses: tuple[Hypothesis, ...]
    origin: Origin
    suggested: tuple[Act, ...] | None = None
    by: str | None = None


class Annotated(Body, frozen=True, tag="annotated"):
    """What the user said in a turn, counted from 0. Whatever is None stays as it is."""

    dialogue: str
    turn: int
    by: str
    text: str | None = None
    acts: tuple[Act, ...] | None = None
    second_opinion: bool = False


class Judged(Body, frozen=True, tag="judged"):
    dialogue: str
    by: str
    success: bool
    second_opinion: bool = False


class Added(Body, frozen=True, tag="added"):
    """A whole dialogue that was imported or simulated."""

    dialogue: Dialogue


class DialogueEnded(Body, frozen=True, tag="dialogue_ended"):
    by: Ending


class Rated(Body, frozen=True, tag="rated"):
    """Answers about the latest dialogue, and their scores. A scale's points count from 1."""

    answers: dict[str, Answer]
    success: bool | None = None
    failed_checks: tuple[str, ...] = ()


class TurnRated(Body, frozen=True, tag="turn_rated"):
    answer: Answer


class Passed(Body, frozen=True, tag="passed"):
    """The subject has agreed to, read or answered a page."""

    page: Literal["consent", "instructions", "opening", "closing", "debrief"]
    answers: dict[str, Answer] = {}
    failed_checks: tuple[str, ...] = ()


class Exited(Body, frozen=True, tag="exited"):
    """`code` is the one on their last page: empty if that gives none, and None if not recorded."""

    reason: Exit
    cause: Cause | None = None
    code: str | None = None


class Withdrew(Body, frozen=True, tag="withdrew"):
    pass


class Assigned(Body, frozen=True, tag="assigned"):
    order: tuple[str, ...]
    policies: dict[str, str] = {}  # by condition, the version that this visit keeps to
    understanders: dict[str, str] = {}  # by condition, the copy that its policy understands by


class Taken(Body, frozen=True, tag="taken"):
    """By a wizard, or by nobody once it has been handed over."""

    wizard: str | None = None


class Held(Body, frozen=True, tag="held"):
    """A reply that the subject gets at `due`, unless it is undone first."""

    reply: SystemSpoke
    due: int


class Noted(Body, frozen=True, tag="noted"):
    """`undo` and `dropped` remove the latest held reply. A stall is shown, but is no turn.

    A `takeover` removes the autopilot's held reply, and gives the wizard its place until a
    `handback` or the dialogue's end.
    """

    what: Remark
    text: str = ""
    dialogue: int | None = None  # counted from 1, if it is about one before the latest


class MarkedPilot(Body, frozen=True, tag="marked_pilot"):
    pilot: bool


AnyBody = (
    Arrived
    | Relinked
    | DialogueStarted
    | SystemSpoke
    | SubjectSpoke
    | Transcribed
    | Voiced
    | Labelled
    | Annotated
    | Judged
    | Added
    | DialogueEnded
    | Rated
    | TurnRated
    | Passed
    | Exited
    | Withdrew
    | Assigned
    | Taken
    | Held
    | Noted
    | MarkedPilot
)


class Event(Struct, frozen=True):
    """`seq` counts from 1 in each session. `message` is the sender's id, which stops repeats."""

    session: str
    seq: int
    at: int
    body: AnyBody
    message: str | None = None


def person(recruit: str | None) -> str | None:
    """The recruitment id, which is the link's first parameter."""
    return parse_qsl(recruit)[0][1] if recruit else None


def submission(recruit: str | None) -> str | None:
    """MTurk's assignment id, or Prolific's session id."""
    given = dict(parse_qsl(recruit or ""))
    return given.get("assignmentId") or given.get("SESSION_ID")


class Session(Struct, frozen=True):
    """One subject's visit, or one imported or simulated dialogue."""

    id: str
    subject: str
    source: Source
    study_version: str
    at: int
    split: str | None = None
    recruit: str | None = None  # the recruitment link's parameters, as a query string

    @property
    def person(self) -> str | None:
        return person(self.recruit)

    @property
    def identity(self) -> str:
        """What one person's visits have in common: their recruitment id, or else the pseudonym."""
        return self.person or self.subject

    @property
    def is_receipt(self) -> bool:
        """Whether this only records that a recruit, who has withdrawn, is to be paid."""
        return bool(self.recruit) and not self.subject


class Erasure(Struct, frozen=True):
    """The one deletion: all of a session's events so far, and its link to a recruit."""

    session: str
