"""The result of `stats`, as tables for a person."""

from typing import TYPE_CHECKING

from wozlab.cli.output import Output, aligned
from wozlab.reporting.words import count, count_dialogues

if TYPE_CHECKING:
    from wozlab.api.analysis import Statistics


def analysed(stats: Statistics) -> Output:
    from wozlab.reporting.statistics import tables

    corpus = count_dialogues(stats.dialogues, stats.simulated)
    lines = [f"{corpus} from {count(stats.subjects, 'subject')}."]
    if stats.failed_checks:
        lines.append(
            f"Subjects who failed an attention check, and count here: {stats.failed_checks}."
        )
    for title, header, rows in tables(stats.results):
        if rows:
            lines += ["", title, *aligned([header, *rows])]
    data = {key: value for key, value in vars(stats).items() if key != "results"}
    return Output(lines, data | stats.records())
