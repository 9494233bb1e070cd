"""An explanation in words and tables, for the terminal and for the report."""

from collections.abc import Iterator

from learning.explanation import Rule
from wozlab.api.explaining import Explanation

DEPARTURES = 6


def describe(result: Explanation) -> Iterator[tuple[str, list[list[str]]]]:
    """Captions, each with a table whose first row is its header."""
    yield (
        f"A tree of {len(result.tree)} rules gives the action of {result.policy} in "
        f"{result.fidelity:.0%} of held-out simulated decisions:",
        [["when", "action", "decisions", "fidelity"], *_tree(result.tree)],
    )
    if cells := {(c.confidence, c.matches): f"{c.action} {c.share:.0%}" for c in result.actions}:
        spans = sorted({span for _, span in cells}, key=lambda s: int(s.rstrip("+").split("-")[0]))
        levels = dict.fromkeys(level for level, _ in cells)
        yield (
            "Its commonest action while no offer fits, by the confidence of the least sure value "
            "and the number of matches:",
            [
                ["confidence", *(f"{span} match{'es' * (span != '1')}" for span in spans)],
                *([level, *(cells.get((level, span), "-") for span in spans)] for level in levels),
            ],
        )
    if bands := result.thresholds:
        rows = [
            [
                f"{b.least} to {b.most}" if b.most else f"{b.least} or more",
                b.action,
                f"{b.share:.0%}",
            ]
            for b in bands
        ]
        caption = "What it does with several matches while a slot is still open:"
        yield caption, [["matches", "action", "of those decisions"], *rows]
    if result.wizard_agreement is None:
        yield "The corpus has no unassisted decisions of a wizard to hold it against.", []
        return
    whose = "simulated wizard" if result.simulator.simulated_corpus else "wizard"
    header = ["the wizard", "the policy", "decisions", "median confidence", "median matches"]
    rows = [
        [d.wizard, d.policy, f"{d.share:.1%}", f"{d.confidence:.2f}", f"{d.matches:g}"]
        for d in result.departures[:DEPARTURES]
    ]
    yield (
        f"In the {whose}'s place it takes the same kind of action in {result.wizard_agreement:.0%} "
        f"of {result.wizard_decisions:,} decisions." + " It departs most here:" * bool(rows),
        [header, *rows] if rows else [],
    )


def _tree(rules: list[Rule]) -> Iterator[list[str]]:
    """A condition that the rule before shares is not written again."""
    before: list[str] = []
    for rule in rules:
        conditions = rule.conditions or ["always"]
        for depth, condition in enumerate(conditions):
            if conditions[: depth + 1] != before[: depth + 1]:
                leaf = [rule.action, f"{rule.share:.0%}", f"{rule.fidelity:.0%}"]
                yield [
                    "| " * depth + condition,
                    *(leaf if depth + 1 == len(conditions) else [""] * 3),
                ]
        before = conditions
