"""What a command prints, and the pieces that it is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
from typer import echo


@dataclass(frozen=True)
class Output:
    lines: list[str]
    data: dict[str, object]

    def __add__(self, other: Output) -> Output:
        return Output([*self.lines, "", *other.lines], self.data | other.data)

    def print(self, as_json: bool) -> None:
        echo(msgspec.json.encode(self.data) if as_json else "\n".join(self.lines))


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
