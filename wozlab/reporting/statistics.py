"""A study's results as tables, for the terminal and for the report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from woz_core.analysis.results import Results, Test
from woz_core.study.history import History
from wozlab.reporting.words import number


def tables(results: Results) -> Iterator[tuple[str, Sequence[str], list[list[str]]]]:
    names = (name for measure, by in results.estimates.items() for name in (measure, *by))
    changed = any(History.heir(name) != name for name in names)
    legend = " (NAME@1 is NAME before it was first changed)" * changed
    yield (
        f"Means over subjects, with 95% intervals{legend}:",
        ("measure", "condition", "mean", "interval", "subjects"),
        [
            [measure, condition, number(e.mean), _interval(e.low, e.high), str(e.subjects)]
            for measure, by in results.estimates.items()
            for condition, e in by.items()
        ],
    )
    yield (
        "Differences, with p adjusted by Holm's method within each measure:",
        ("measure", "conditions", "difference", "interval", "test", "p", "subjects"),
        [
            [
                *(
                    measure,
                    f"{first} less {second}",
                    number(o.difference),
                    _interval(o.low, o.high),
                ),
                o.test if o.t is None else f"{o.test}({o.df:.3g}) = {o.t:.2f}",
                "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
                f"{o.subjects} of {o.subjects + len(o.left_out)}"
                if o.left_out
                else str(o.subjects),
            ]
            for measure, first, second, o, p in results.tests
        ],
    )
    yield (
        "Subjects whom a test left out:",
        ("conditions", "measures", "why", "subjects"),
        [*_left_out(results.tests)],
    )
    yield (
        "Reliability:",
        ("scale", "items", "forms", "Cronbach's alpha"),
        [[r.scale, str(r.items), str(r.forms), number(r.alpha)] for r in results.reliability],
    )
    yield (
        "Agreement between labellers:",
        ("on", "between", "items", "the same", "Cohen's kappa"),
        [
            [a.about, f"{a.first} and {a.second}", str(a.items), f"{a.same:.0%}", number(a.kappa)]
            for a in results.agreement
        ],
    )


def _left_out(tests: Sequence[Test]) -> Iterator[list[str]]:
    """One row for the measures that lost the same subjects."""
    measures: dict[tuple[str, str, tuple[str, ...]], list[str]] = defaultdict(list)
    for measure, first, second, o, _ in tests:
        if o.left_out:
            why = "a value in only one" if o.test == "paired t" else "a value in both"
            measures[f"{first} and {second}", why, o.left_out].append(measure)
    for (conditions, why, subjects), own in measures.items():
        yield [conditions, ", ".join(own), why, ", ".join(subjects)]


def _interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"[{number(low)}, {number(high)}]"
