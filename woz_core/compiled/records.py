"""Fixed-size records, declared as annotated classes and laid out as numpy structured types.

Compiled code gets a record as one pointer, and reads its fields by name.
"""

from typing import Annotated, Any, ClassVar, Self, cast, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Int = Annotated[int, np.int64]
Mask = Int  # a set of slots, one bit each
Float = Annotated[float, np.float64]
Seed = Annotated[Any, np.uint64]


class Record:
    """Subclasses only declare fields: numpy holds the data, and no instance is ever made."""

    dtype: ClassVar[np.dtype[np.void]]
    _named: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = [(name, _layout(hint)) for name, hint in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)
        # np.record does this too, but takes ten times as long to find a field.
        by_name = {name: _field(name, hint) for name, hint in cls.__annotations__.items()}
        cls._named = np.dtype((type(cls.__name__, (np.void,), by_name), cls.dtype))

    @classmethod
    def many(cls, count: int) -> Records[Self]:
        return cast("Records[Self]", np.zeros(count, cls.dtype))

    @classmethod
    def one(cls) -> Self:
        return cls.at(cls.many(1), 0)

    @classmethod
    def at(cls, records: Records[Self], index: int) -> Self:
        """One of many, with fields that Python too can read and write by name."""
        return cast(Self, np.asarray(records).view(cls._named)[index])


class Records[Item]:
    """For the type checker: an array of records."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, index: int) -> Item:
        raise NotImplementedError


def shaped(item: Any, *shape: int) -> np.dtype[Any]:
    """The layout of an array field: `scores: Annotated[Array, shaped(Float, 10)]`."""
    return np.dtype((_layout(item), shape))


def _field(name: str, hint: Any) -> property:
    def read(record: Any) -> Any:
        return record[name] if nested is None else record[name].view(nested)

    nested = getattr(hint, "_named", None)
    return property(read, lambda record, value: record.__setitem__(name, value))


def _layout(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        hint = get_args(hint)[1]
    return cast("np.dtype[Any]", hint.dtype if hasattr(hint, "many") else np.dtype(hint))
