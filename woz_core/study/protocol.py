"""The keys of study.yaml that say who takes part, under what conditions, and with what tasks."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from woz_core.corpus.records import Exit
from woz_core.limits import MOST_EXPLORING
from woz_core.study.section import Section, Text

Code = Annotated[str, StringConstraints(pattern=r"^[\w\-]{1,64}$")]
Address = Annotated[str, StringConstraints(pattern=r"^https?://[\w.\-]+(:\d+)?([/?]\S*)?$")]
Order = tuple[str, ...]  # the conditions that one subject meets, in turn


class WrittenTask(Section):
    text: Text | None = None
    constraints: dict[Text, Text] = {}
    fallback: dict[Text, Text] = {}
    wanted: tuple[Text, ...] = ()
    alternative: bool = False
    solvable: bool = True

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.text or self.constraints):
            raise ValueError("a task needs a text or constraints")
        return self


class Tasks(Section):
    count: int | None = Field(default=None, ge=1, le=100)
    no_match: float = Field(default=0.2, ge=0, le=1)
    written: tuple[WrittenTask, ...] = Field(default=(), max_length=1000)


class Condition(Section):
    word_error_rate: float = Field(default=0, ge=0, le=0.9)
    reply_delay: float = Field(default=0, ge=0, le=60)
    free_text: bool | None = None
    copilot: Text | None = None
    autopilot: Text | None = None
    explore: float = Field(default=0, ge=0, le=MOST_EXPLORING)
    takeover: bool = False
    think_seconds: float | None = Field(default=None, ge=0, le=60)
    listener: Literal["wizard", "typist", "recogniser"] | None = None  # or else the subject types
    recogniser: Text | None = None
    output: Literal["text", "speech", "both"] = "text"

    @property
    def has_sound(self) -> bool:
        return self.listener is not None or self.output != "text"

    @property
    def speech_model(self) -> str | None:
        return self.recogniser or "base" if self.listener == "recogniser" else None

    @property
    def policy(self) -> str | None:
        return self.autopilot or self.copilot

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.copilot and self.autopilot:
            raise ValueError(
                "give `copilot` or `autopilot`, not both; `takeover: true` lets a wizard step in"
            )
        if not self.autopilot and (self.takeover or self.think_seconds is not None):
            raise ValueError("`takeover` and `think_seconds` need `autopilot`; name a policy there")
        if self.explore and not self.policy:
            raise ValueError("`explore` needs a policy; name one under `copilot` or `autopilot`")
        if self.recogniser and self.listener != "recogniser":
            raise ValueError("`recogniser` names a model for `listener: recogniser`; add that")
        if self.word_error_rate and self.listener in ("wizard", "recogniser"):
            raise ValueError("the noisy channel garbles typed words; use `listener: typist`")
        if self.autopilot and self.listener == "wizard":
            raise ValueError("a policy cannot listen; set `listener` to recogniser or typist")
        return self


class Codes(Section):
    completed: Code | None = None
    left_early: Code | None = None
    no_wizard: Code | None = None
    no_consent: Code | None = None
    device: Code | None = None


class Recruitment(Section):
    platform: Literal["none", "prolific", "mturk"] = "none"
    subjects: int | None = Field(default=None, ge=1)
    personal_links: int = Field(default=0, ge=0, le=10_000)
    address: Address | None = None
    codes: Codes = Codes()
    also_paid: tuple[Exit, ...] = ()  # exits that give a platform's code even with no dialogue
    wait_minutes: float = Field(default=10, gt=0, le=1440)
    away_minutes: float = Field(default=10, gt=0, le=1440)
    min_width: int = Field(default=0, ge=0, le=10_000)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.personal_links and self.platform != "none":
            raise ValueError("a platform names its subjects itself; remove personal_links")
        given = [code for code in self.codes.model_dump().values() if code]
        if len(set(given)) < len(given):
            raise ValueError("two exits share a code; give each its own")
        return self


def balanced_orders(conditions: Sequence[str]) -> list[Order]:
    """A balanced Latin square (Williams 1949), mirrored if the number of conditions is odd.

    Each condition comes equally often in each place, and straight after each other one.
    """
    count = len(conditions)
    first = [(n + 1) // 2 if n % 2 else -(n // 2) for n in range(count)]
    square = [tuple(conditions[(n + row) % count] for n in first) for row in range(count)]
    return square + [order[::-1] for order in square] if count % 2 and count > 1 else square
