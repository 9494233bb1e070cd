"""JSON Lines: one dialogue a line, with the fields of `records.Dialogue`."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from woz_core.corpus.records import Dialogue
from woz_core.files import replacing

# Legal inside JSON strings, but some line readers would split a dialogue at them.
_LINE_BREAKS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def write_jsonl(path: Path, dialogues: Iterable[Dialogue]) -> None:
    with replacing(path) as file:
        for dialogue in dialogues:
            line = msgspec.json.encode(dialogue)
            for character, escape in _LINE_BREAKS.items():
                line = line.replace(character, escape)
            file.write(line + b"\n")
