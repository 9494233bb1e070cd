"""What a corpus shows, counted as it might have come out with other subjects.

Each resample weights the subjects by the Bayesian bootstrap (Rubin 1981), so that all that one
person did gains or loses weight together.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simulator.goals import choices_in, prior_goals
from simulator.replay import Evidence
from simulator.users.detours import prior_detours
from simulator.users.fitting import setbacks_of, sizes_of
from simulator.users.model import UNTILTED
from woz_core.compiled import Array
from woz_core.state.coded import NONE
from woz_core.state.index import Index

RESAMPLES = 200
FEWEST_SUBJECTS = 5  # with fewer, dialogues are resampled instead


class Counts(NamedTuple):
    """Each is [RESAMPLES, *context, outcome]."""

    kind: Array  # the goal model's tables, over fewer contexts
    constrain: Array
    want: Array
    give_up: Array  # as in a `Tilt`
    move: Array
    size: Array
    detours: Array
    error: Array  # [heard rightly or wrongly]
    error_again: Array  # the same, for turns whose content was misheard before


def no_counts(index: Index) -> Counts:
    goals = prior_goals(index)
    shapes = [goals.kind.shape[1:], (index.constraints, 2), (index.slots, 2)]
    shapes += [*(table.shape for table in UNTILTED), prior_detours(index).shape, (2,), (2,)]
    return Counts(*(np.zeros((RESAMPLES, *shape), np.float32) for shape in shapes))


def resample(parts: Sequence[Evidence], index: Index, rng: np.random.Generator) -> Counts:
    """Each part is the evidence of one subject."""
    from scipy.sparse import coo_array

    counts = no_counts(index)
    cells: dict[str, list[tuple[int, ...]]] = {name: [] for name in Counts._fields}
    for number, part in enumerate(parts):
        for name, cell in _observations(part, index):
            cells[name].append((number, *cell))
    weights = len(parts) * rng.dirichlet(np.ones(len(parts)), RESAMPLES)
    for table, seen in zip(counts, cells.values(), strict=True):
        if seen:
            subject, *axes = np.array(seen, int).T
            places = subject, np.ravel_multi_index(axes, table.shape[1:])
            own = coo_array((np.ones(len(seen)), places), (len(parts), table[0].size))
            table[:] = (weights @ own).reshape(table.shape)
    return counts


def _observations(part: Evidence, index: Index) -> Iterator[tuple[str, tuple[int, ...]]]:
    for goal in part.goals:
        for table, (slot, *_, outcome) in choices_in(goal, index):
            if table < 3:
                yield Counts._fields[table], (slot, outcome) if table else (outcome,)
    read = [turn for turn in part.turns if turn.reading]
    yield from (("give_up", setback) for setback in setbacks_of(read))
    yield from (("move", (t.situation.patience[0], t.reading.move)) for t in read if t.reading)
    yield from (("size", (body, size)) for body, *_, size in sizes_of(read))
    yield from (("detours", detour) for detour in part.detours)
    yield from (("error", (turn.wrong,)) for turn in part.transmissions)
    misheard = set()
    for turn in part.transmissions:
        slotted = [row for row in turn.said.rows if row[1] != NONE]
        content = turn.dialogue, frozenset(slotted or turn.said.rows)
        if content in misheard:
            yield "error_again", (turn.wrong,)
        elif turn.wrong:
            misheard.add(content)
