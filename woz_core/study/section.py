"""What every part of study.yaml has in common."""

from collections.abc import Container
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from woz_core.sheets.numbers import with_points

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: object) -> object:
        if isinstance(given, dict):
            given = {cls._as_field(key, given): value for key, value in given.items()}
            for key in given.keys() & cls.model_fields.keys():
                if cls.model_fields[key].annotation in (float, float | None):
                    given[key] = (
                        with_points([given[key]])[0] if isinstance(given[key], str) else given[key]
                    )
            # In `{separator: ,}` the comma ends the entry, which is a mistake and no default.
            optional = cls.model_fields.keys() - {"separator"}
            return {key: v for key, v in given.items() if v is not None or key not in optional}
        return {} if given is None else given

    @classmethod
    def _as_field(cls, key: str, given: Container[str]) -> str:
        """A key in capitals is the same key, unless both are there."""
        return key.lower() if key.lower() in cls.model_fields and key.lower() not in given else key
