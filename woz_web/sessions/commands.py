"""What a browser may ask to have written to a session."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from woz_core.corpus.records import Answer, Outcome
from woz_core.limits import MAX_ACTS, MAX_MESSAGE

Names = Annotated[list[str], Meta(max_length=MAX_ACTS)]
MessageId = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9\-]{8,64}\Z")]
Typed = Annotated[str, Meta(max_length=MAX_MESSAGE, pattern=r"\S")]


class Command(Struct, frozen=True, tag_field="kind"):
    """`id` makes a resend harmless. `dialogue` keeps a late message out of the next dialogue."""

    id: MessageId
    dialogue: int


class Say(Command, frozen=True, tag="say"):
    text: Typed


class Pick(Command, frozen=True, tag="pick"):
    """A touch on the list that the reply numbered `line` put on the screen, counted from 1."""

    line: int
    item: Annotated[int, Meta(ge=1)]


class Speak(Command, frozen=True, tag="speak"):
    """It comes over HTTP, with its recording, which began `at`."""

    at: int


class Played(Command, frozen=True, tag="played"):
    """How the page read out one of its lines."""

    line: int
    at: int
    milliseconds: Annotated[int, Meta(ge=0, le=86_400_000)]
    outcome: Outcome


class Finish(Command, frozen=True, tag="finish"):
    pass


class RateTurn(Command, frozen=True, tag="judge"):
    line: int
    answer: Answer


class Submit(Command, frozen=True, tag="submit"):
    """A page's button, with the answers by their questions' places on the page."""

    stage: str
    choice: Literal["yes", "no", "small"] = "yes"
    answers: dict[int, Answer] = {}


class Leave(Command, frozen=True, tag="leave"):
    pass


class Take(Command, frozen=True, tag="take"):
    pass


class HandOver(Command, frozen=True, tag="hand-over"):
    pass


class TakeOver(Command, frozen=True, tag="take-over"):
    """From the autopilot."""


class HandBack(Command, frozen=True, tag="hand-back"):
    pass


class Dismiss(Command, frozen=True, tag="dismiss"):
    pass


class Label(Command, frozen=True, tag="label"):
    target: int
    acts: Names  # in their written form


class Reply(Command, frozen=True, tag="reply"):
    """`text` and `acts` are what the wizard saw, and are all that may be sent.

    With no `acts` given, the buttons' own words have the buttons' acts, and other words have none.
    """

    picked: Names
    text: Annotated[str, Meta(max_length=10 * MAX_MESSAGE)]
    entity: int | None = None
    edited: bool = False
    acts: Names | None = None  # in their written form
    offered: int | None = None  # the row that those offer, if it is no longer the chosen one
    target: int | None = None  # the subject's latest message, as far as the wizard had seen


class Accept(Command, frozen=True, tag="accept"):
    """A suggestion by its place, counted from 0, and the `text` that the wizard saw there."""

    number: Annotated[int, Meta(ge=0)]
    text: Annotated[str, Meta(max_length=10 * MAX_MESSAGE)]


class Remark(Command, frozen=True, tag="remark"):
    what: Literal["note", "mistake", "stall", "undo"]
    text: Annotated[str, Meta(max_length=MAX_MESSAGE)] = ""


SubjectCommand = Say | Played | Pick | Finish | RateTurn | Submit | Leave
WizardCommand = Take | HandOver | TakeOver | HandBack | Dismiss | Label | Reply | Accept | Remark
