"""What a browser may ask to have written to a session."""

from typing import Annotated

from msgspec import Meta, Struct

from woz_core.limits import MAX_ACTS, MAX_MESSAGE

Written = Annotated[list[str], Meta(max_length=MAX_ACTS)]  # acts in their written form


class Command(Struct, frozen=True, tag_field="kind"):
    """`id` makes a resend harmless. `dialogue` keeps a late message out of the next dialogue."""

    id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9\-]{8,64}\Z")]
    dialogue: int


class Say(Command, frozen=True, tag="say"):
    text: Annotated[str, Meta(max_length=MAX_MESSAGE, pattern=r"\S")]


class Finish(Command, frozen=True, tag="finish"):
    pass


class Rate(Command, frozen=True, tag="rate"):
    answers: dict[str, int]
    success: bool


class Greet(Command, frozen=True, tag="greet"):
    pass


class Label(Command, frozen=True, tag="label"):
    target: int
    acts: Written


class Reply(Command, frozen=True, tag="reply"):
    acts: Written
    entity: int | None = None


SubjectCommand = Say | Finish | Rate
WizardCommand = Greet | Label | Reply
