"""What every part of study.yaml has in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: object) -> object:
        if isinstance(given, dict):
            # In `{separator: ,}` the comma ends the entry, which is a mistake and no default.
            optional = cls.model_fields.keys() - {"separator"}
            return {key: v for key, v in given.items() if v is not None or key not in optional}
        return {} if given is None else given
