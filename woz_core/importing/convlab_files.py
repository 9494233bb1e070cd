"""The files of ConvLab-3's unified format, zipped or not, as far as they are read."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import msgspec
from msgspec import Struct

from woz_core.archives import unpacking
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError
from woz_core.files import read_bytes
from woz_core.limits import MAX_CORPUS_BYTES

Files = dict[str, Callable[[], bytes]]  # by name
Value = str | int | float | bool | None


class Slot(Struct):
    possible_values: list[Value] = []


class Domain(Struct):
    slots: dict[str, Slot] = {}


class Ontology(Struct):
    """Its list of acts is not needed, and is never parsed."""

    domains: dict[str, Domain]
    state: dict[str, dict[str, Any]] = {}


class RawAct(Struct, gc=False):
    intent: str
    domain: str | None = None
    slot: str | None = None
    value: Value = None


class RawTurn(Struct, gc=False):
    speaker: Literal["user", "system"]
    utterance: str
    dialogue_acts: dict[str, list[RawAct]] = {}
    state: msgspec.Raw = msgspec.Raw(b"{}")
    labelled: bool = False  # our own export says so, since no acts may mean a silent turn


class Goal(Struct):
    description: str = ""
    inform: dict[str, dict[str, Value]] = {}
    request: dict[str, dict[str, Value]] = {}


class RawDialogue(Struct):
    dialogue_id: str
    turns: list[RawTurn]
    data_split: str | None = None
    domains: list[str] = []
    goal: Goal | None = None
    wozlab: Dialogue | None = None  # from our own export: what the format has no place for


@contextmanager
def opening(source: Path) -> Iterator[Files]:
    if source.is_dir() and (source / "data.zip").exists():
        source /= "data.zip"
    if source.is_dir():
        paths = [*source.glob("*.json"), *source.glob("data/*.json")]
        yield {path.name: partial(read_bytes, path, MAX_CORPUS_BYTES) for path in paths}
        return
    with unpacking(source, MAX_CORPUS_BYTES) as archive:
        members = {PurePosixPath(name).name: name for name in archive.namelist()}
        yield {
            name: partial(archive.read, member)
            for name, member in members.items()
            if name.endswith(".json") and not name.startswith(".")
        }


def load[Shape](source: Path, files: Files, name: str, shape: type[Shape]) -> Shape:
    if name not in files:
        raise WozlabError(
            f"{source}: no {name}. Give the zip that holds data/ontology.json and "
            "data/dialogues.json, or its unpacked folder."
        )
    return decode(f"{source}, {name}", files[name]().removeprefix(codecs.BOM_UTF8), shape)


def decode[Shape](place: str, data: bytes | msgspec.Raw, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WozlabError(
            f"{place}: {error}. It must keep to ConvLab-3's unified format."
        ) from None
