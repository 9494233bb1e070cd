"""Our own JSON Lines, read back as they are."""

import codecs
from collections import Counter
from functools import partial
from pathlib import Path

import msgspec

from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError
from woz_core.importing.found import Found, Request, tally_note
from woz_core.limits import MAX_CALL_BYTES, MAX_CORPUS_BYTES

_decode = msgspec.json.Decoder(Dialogue).decode
_keys = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_LATEST = 253_402_214_400_000  # the last day of the year 9999


def read(source: Path, request: Request) -> Found:
    dialogues, unknown = [], Counter[str]()
    if (size := source.stat().st_size) > MAX_CORPUS_BYTES:
        raise WozlabError(f"{source}: larger than {MAX_CORPUS_BYTES:,} bytes. Split it.")
    with source.open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_CALL_BYTES), b""), 1):
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                dialogues.append(_dialogue(f"{source}, line {number}", line))
                unknown.update(_keys(line).keys() - Dialogue.__struct_fields__)
                request.progress(file.tell(), size)
    return Found(dialogues, tally_note("Fields left out", unknown))


def _dialogue(place: str, line: bytes) -> Dialogue:
    try:
        dialogue = _decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WozlabError(
            f"{place}: {error}. A line must be one dialogue as `wozlab export` writes it, in UTF-8 "
            f"and under {MAX_CALL_BYTES:,} bytes."
        ) from None
    if not all(0 <= side.at <= _LATEST for side in dialogue.sides):
        raise WozlabError(f"{place}: a time is out of range. Give milliseconds since 1970, or 0.")
    return dialogue
