"""The keys of study.yaml."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from woz_core.acts import NAME, THIS
from woz_core.limits import MAX_CONSTRAINT_SLOTS, MAX_LIST, MAX_SLOTS
from woz_core.study.protocol import Condition, Order, Recruitment, Tasks, balanced_orders
from woz_core.study.questions import Question, expand
from woz_core.study.section import Section, Text
from woz_core.study.wording import BY_EITHER, BY_PEOPLE, BY_PROGRAM, PAGES, RIGHT_TO_LEFT

Questionnaire = Annotated[tuple[Question, ...], Field(max_length=200), AfterValidator(expand)]


class Entities(Section):
    table: Text
    name: Text = NAME
    missing: tuple[Text, ...] = ()


class Requestable(Section):
    """A column that subjects can ask about."""

    label: Text | None = None
    cues: tuple[Text, ...] = ()


class Constraint(Requestable):
    """A column that subjects can search by, and also ask about."""

    values: tuple[Text, ...] = ()
    synonyms: dict[Text, tuple[Text, ...]] = {}
    separator: Annotated[str, StringConstraints(min_length=1)] = ""


class Lists(Section):
    """The most entities that the system may speak, and show on the screen, in one turn."""

    spoken: int = Field(default=10, ge=2, le=MAX_LIST)
    shown: int = Field(default=30, ge=2, le=MAX_LIST)


class StudyFile(Section):
    format: Literal["1"] = "1"
    title: Text
    language: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-\w{1,8})*$")] = "en"
    consent: Text = (
        "In this study you will chat with a dialogue system and answer some questions. What you "
        "type is recorded for research. Some details will be explained only at the end. You may "
        "leave at any time, and you can then have your data deleted."
    )
    instructions: Text = "You will get a few short tasks. Solve each by typing to the assistant."
    debrief: Text | None = None
    large_type: bool = False
    pages: dict[Text, Text] = {}
    entities: Entities | None = None
    constraints: dict[Text, Constraint] = Field(default={}, max_length=MAX_CONSTRAINT_SLOTS)
    requestable: dict[Text, Requestable] = {}
    lists: Lists | None = None
    cues: dict[Text, tuple[Text, ...]] = {}
    templates: dict[Text, Text] = {}
    replies: dict[Text, tuple[Text, ...]] = {}
    redact: tuple[Text, ...] = ()
    tasks: Tasks = Tasks()
    conditions: dict[Text, Condition] = Field(
        default={"main": Condition()}, min_length=1, max_length=12
    )
    design: Literal["between", "within"] = "between"
    retired: tuple[Text, ...] = ()
    pooled: tuple[Text, ...] = ()
    undo_seconds: float = Field(default=1, ge=0, le=10)
    recruitment: Recruitment = Recruitment()
    opening: Questionnaire = ()
    rating: Questionnaire = Field(default_factory=lambda: expand([Question(use="paradise")]))
    turn_rating: Question | None = None
    closing: Questionnaire = Field(default_factory=lambda: expand([Question(use="suspicion")]))

    @property
    def orders(self) -> list[Order]:
        """Each subject gets one of these."""
        names = list(self.conditions)
        return balanced_orders(names) if self.design == "within" else [(name,) for name in names]

    @property
    def has_autopilot(self) -> bool:
        return any(condition.autopilot for condition in self.conditions.values())

    @property
    def needs_wizard(self) -> bool:
        return not all(condition.autopilot for condition in self.conditions.values())

    @property
    def debriefing(self) -> str:
        """The study's own debrief, or else one that is true of its conditions."""
        if not self.has_autopilot:
            return self.debrief or BY_PEOPLE
        manned = self.needs_wizard or any(c.takeover for c in self.conditions.values())
        return self.debrief or (BY_EITHER if manned else BY_PROGRAM)

    @property
    def tasks_a_condition(self) -> int:
        blocks = len(self.conditions) if self.design == "within" else 1
        return self.tasks.count or -(-len(self.tasks.written) // blocks) or 3

    @property
    def tasks_a_subject(self) -> int:
        return self.tasks_a_condition * len(self.orders[0])

    @property
    def reward_question(self) -> Question | None:
        """The first rating that can be scored. Its subscale, if it has one, stands in for it."""
        return next((q for q in self.rating if q.span and not q.expect), None)

    @property
    def words(self) -> dict[str, str]:
        return PAGES | self.pages

    @property
    def is_english(self) -> bool:
        return self.language.lower().partition("-")[0] == "en"

    @property
    def direction(self) -> str:
        return "rtl" if self.language.lower().partition("-")[0] in RIGHT_TO_LEFT else "ltr"

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.entities) != bool(self.constraints) or (
            (self.requestable or self.lists) and not self.entities
        ):
            raise ValueError("give both `entities` and `constraints`, or neither for a plain chat")
        if self.turn_rating and not (self.turn_rating.labels and self.turn_rating.id):
            raise ValueError("`turn_rating` must be one question with a scale")
        slots = [slot.casefold() for slot in (*self.constraints, *self.requestable)]
        if len(slots) >= MAX_SLOTS:
            raise ValueError(f"a study has at most {MAX_SLOTS - 1} slots; remove some")
        for slot in slots:
            if slot in (NAME, THIS):
                raise ValueError(f"'{slot}' is reserved; remove that slot or rename its column")
            if slots.count(slot) > 1:
                raise ValueError(f"slot '{slot}' is listed twice; a constraint is requestable too")
        return self
