"""The keys of study.yaml."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from woz_core.acts import NAME, THIS
from woz_core.limits import MAX_CONSTRAINT_SLOTS, MAX_SLOTS

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

AGREEMENT = (
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: object) -> object:
        if isinstance(given, dict):
            # In `{separator: ,}` the comma ends the entry, which is a mistake and no default.
            optional = cls.model_fields.keys() - {"separator"}
            return {key: v for key, v in given.items() if v is not None or key not in optional}
        return {} if given is None else given


class Entities(Section):
    table: Text
    name: Text = NAME


class Requestable(Section):
    """A column that subjects can ask about."""

    label: Text | None = None
    cues: tuple[Text, ...] = ()


class Constraint(Requestable):
    """A column that subjects can search by, and also ask about."""

    values: tuple[Text, ...] = ()
    synonyms: dict[Text, tuple[Text, ...]] = {}
    separator: Annotated[str, StringConstraints(min_length=1)] = ""


class Tasks(Section):
    count: int = Field(default=3, ge=1, le=100)


class Question(Section):
    id: Text
    text: Text
    scale: tuple[Text, ...] = Field(default=AGREEMENT, min_length=2, max_length=11)


class StudyFile(Section):
    format: Literal["1"] = "1"
    title: Text
    language: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-\w{1,8})*$")] = "en"
    instructions: Text = "You will get a few short tasks. Solve each by typing to the assistant."
    debrief: Text = (
        "The replies that you saw were chosen by a member of the research team, not by a "
        "program. We could not tell you beforehand, because people write differently to a machine."
    )
    entities: Entities
    constraints: dict[Text, Constraint] = Field(min_length=1, max_length=MAX_CONSTRAINT_SLOTS)
    requestable: dict[Text, Requestable] = {}
    cues: dict[Text, tuple[Text, ...]] = {}
    templates: dict[Text, Text] = {}
    tasks: Tasks = Tasks()
    rating: tuple[Question, ...] = Field(
        default=(Question(id="satisfaction", text="I was satisfied with this conversation."),),
        max_length=50,
    )

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        slots = [slot.casefold() for slot in (*self.constraints, *self.requestable)]
        if len(slots) >= MAX_SLOTS:
            raise ValueError(f"a study has at most {MAX_SLOTS - 1} slots; remove some")
        for slot in slots:
            if slot in (NAME, THIS):
                raise ValueError(f"'{slot}' is reserved; remove that slot or rename its column")
            if slots.count(slot) > 1:
                raise ValueError(f"slot '{slot}' is listed twice; a constraint is requestable too")
        ids = [question.id for question in self.rating]
        if len(set(ids)) < len(ids):
            raise ValueError("two rating questions share an id; give each its own")
        return self
