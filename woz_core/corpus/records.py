"""A corpus is a list of these dialogues. Times are milliseconds since 1970, UTC."""

from typing import Literal

from msgspec import Struct

from woz_core.acts import Act, Hypothesis

Source = Literal["live", "imported", "simulated"]
Origin = Literal["wizard", "annotator", "model", "script", "corpus", "simulator"]
Ending = Literal["system", "subject"]


class Task(Struct, frozen=True):
    """A task card. `fallback` replaces some of the constraints if nothing fits them."""

    constraints: dict[str, str]
    wanted: tuple[str, ...] = ()
    fallback: dict[str, str] = {}
    alternative: bool = False
    text: str = ""


class Recognition(Struct, frozen=True, gc=False):
    """One entry of a speech recogniser's n-best list, scored as that recogniser does."""

    text: str
    score: float


class SystemTurn(Struct):
    text: str
    acts: tuple[Act, ...]
    origin: Origin
    at: int
    entity: int | None = None  # the row on offer, counted from 0, since names may repeat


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


class Turn(Struct):
    """The system speaks and the user replies. The first or the last turn may lack a side."""

    system: SystemTurn | None = None
    user: UserTurn | None = None

    @property
    def system_acts(self) -> tuple[Act, ...]:
        return self.system.acts if self.system else ()

    def entity_or(self, current: int) -> int:
        """The row that this turn offers, where that was recorded."""
        return current if not self.system or self.system.entity is None else self.system.entity


class Dialogue(Struct, kw_only=True):
    id: str
    subject: str
    source: Source
    split: str | None = None
    study_version: str | None = None
    task: Task | None = None
    turns: list[Turn] = []
    ended_by: Ending | None = None
    ratings: dict[str, int] = {}
    reported_success: bool | None = None

    @property
    def user_turns(self) -> list[UserTurn]:
        return [turn.user for turn in self.turns if turn.user]
