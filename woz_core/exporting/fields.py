"""Every text in a dialogue's record. A field that is added later is included by default."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from woz_core.acts import Act
from woz_core.corpus.records import Choice, Dialogue, Draw, Recording, Suggestion, Task

# Fields that hold names from the study or from the program, and nothing that anyone said.
IDENTIFIERS: dict[type, tuple[str, ...]] = {
    Dialogue: (
        *("id", "subject", "split", "listing", "study_version", "condition", "policy", "copilot"),
        "failed_checks",
    ),
    Task: ("wanted",),
    Act: ("type", "slot"),
    Choice: ("offered", "picked"),
    Suggestion: ("action",),
    Draw: ("action",),
    Recording: ("file",),
}
Place = tuple[tuple[Struct, str], ...]  # the records around a text, each with its field
_SEQUENCES = (tuple, list)


def texts_of(value: object) -> set[str]:
    """All that `rewritten` would pass to its `change`, in a fraction of the time."""
    _collect(value, texts := set[str]())
    return texts


def _collect(value: object, texts: set[str]) -> None:
    if isinstance(value, str):
        texts.add(value)
    elif isinstance(value, _SEQUENCES):
        for item in value:
            _collect(item, texts)
    elif isinstance(value, Struct):
        for name in text_fields(type(value)):
            if type(own := getattr(value, name)) is str:  # which spares most of the calls
                texts.add(own)
            elif own:
                _collect(own, texts)
    elif isinstance(value, dict):
        for entry in value.values():
            _collect(_digits(entry) if isinstance(entry, int | float) else entry, texts)


def rewritten[Value](value: Value, change: Callable[[str, Place], str], place: Place = ()) -> Value:
    """A copy with each text changed. A number among answers counts as the text of its digits."""
    result: Any = value
    if isinstance(value, str):
        result = change(value, place)
    elif isinstance(value, _SEQUENCES):
        result = type(value)(rewritten(item, change, place) for item in value)
    elif isinstance(value, dict):
        result = {key: _rewritten_entry(entry, change, place) for key, entry in value.items()}
    elif isinstance(value, Struct):
        fields = {
            name: rewritten(own, change, (*place, (value, name)))
            for name in text_fields(type(value))
            if (own := getattr(value, name))
        }
        result = replace(value, **fields)
    return cast("Value", result)


def _rewritten_entry(entry: object, change: Callable[[str, Place], str], place: Place) -> object:
    if not isinstance(entry, int | float):
        return rewritten(entry, change, place)
    changed = change(digits := _digits(entry), place)
    return entry if changed == digits else changed


def _digits(number: float) -> str:
    return f"{abs(number):.0f}" if isinstance(number, float) else str(abs(number))


@cache
def text_fields(shape: type[Struct]) -> tuple[str, ...]:
    hints, skipped = get_type_hints(shape), IDENTIFIERS.get(shape, ())
    return tuple(n for n in shape.__struct_fields__ if n not in skipped and _holds_text(hints[n]))


def _holds_text(hint: object) -> bool:
    if isinstance(hint, type) and issubclass(hint, str | Struct):
        return True
    return any(map(_holds_text, get_args(hint)))
