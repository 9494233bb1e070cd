"""What can happen in a session. These names and fields are a stored format."""

from typing import Literal

from msgspec import Struct

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Ending, Origin, Recognition, Source, Task


class Body(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class DialogueStarted(Body, frozen=True, tag="dialogue_started"):
    dialogue: str
    task: Task | None = None


class SystemSpoke(Body, frozen=True, tag="system_spoke"):
    text: str
    acts: tuple[Act, ...]
    origin: Origin
    entity: int | None = None


class SubjectSpoke(Body, frozen=True, tag="subject_spoke"):
    text: str
    recognised: tuple[Recognition, ...] | None = None


class Labelled(Body, frozen=True, tag="labelled"):
    """A label for the `subject_spoke` event numbered `target`. The latest one counts."""

    target: int
    layer: Literal["said", "heard"]
    hypotheses: tuple[Hypothesis, ...]
    origin: Origin


class DialogueEnded(Body, frozen=True, tag="dialogue_ended"):
    by: Ending


class Rated(Body, frozen=True, tag="rated"):
    """Answers about the latest dialogue, counted from 1 along each question's scale."""

    answers: dict[str, int]
    success: bool | None = None


AnyBody = DialogueStarted | SystemSpoke | SubjectSpoke | Labelled | DialogueEnded | Rated


class Event(Struct, frozen=True):
    """`seq` counts from 1 in each session. `message` is the sender's id, which stops repeats."""

    session: str
    seq: int
    at: int
    body: AnyBody
    message: str | None = None


class Session(Struct, frozen=True):
    """One subject's visit, or one imported or simulated dialogue."""

    id: str
    subject: str
    source: Source
    study_version: str
    at: int
    split: str | None = None
