"""What a user is after, and the goal model that draws it.

The model knows which slots users constrain and ask for. The values come from a random entity, so
the model does not grow with the vocabulary.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from simulator.chance import Stream, below, draw, member, uniform
from simulator.tables import Fitted, fit_table, yes_or_no
from woz_core.compiled import Array, Int, Mask, Record, entry, kernel, shaped
from woz_core.compiled.bits import has, size
from woz_core.corpus.records import Task
from woz_core.state.codec import Codec, Vocabulary
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import SEARCHABLE, Index, find, search

PLAIN, ALTERNATIVE, FALLBACK, IMPOSSIBLE = range(4)
CHOSEN = 5  # how many slots are already in the goal: 0 to 3, or more
_TRIES = 50


class Goal(Record):
    first: Annotated[Array, shaped(Int, SEARCHABLE)]  # the first choice: a value or ANY a slot
    final: Annotated[Array, shaped(Int, SEARCHABLE)]  # the same, or the fallback if that cannot be
    wanted: Mask
    alternative: bool  # will not take the first suggestion
    solvable: bool  # some entity fits `final`
    found: Annotated[Array, shaped(Int, 1)]


class GoalModel(NamedTuple):
    """Slots are decided in order, each given how many were chosen before it."""

    kind: Array  # [1, kind]
    constrain: Array  # [constraint slot, chosen, no or yes]
    want: Array  # [slot, constrained, chosen, no or yes]
    swap: Array  # [constraint slot, no or yes]: it is the one that makes a first choice hopeless


def prior_goals(index: Index) -> GoalModel:
    """About two constraints and one or two questions; a quarter of first choices have no match."""
    constraints, slots = index.constraints, index.slots
    chosen = np.arange(CHOSEN)
    left = constraints - np.arange(constraints)[:, None]
    constrain = np.clip((2.2 - chosen) / left, 0.1 / constraints, 0.9)
    want = np.full((slots, 2, CHOSEN), 1e-6)  # hardly anyone asks for what they have specified
    want[:, 0] = np.minimum(0.9, 1.5 / max(1, slots - constraints - 1)) * 0.7**chosen
    want[:constraints, 0] = min(0.2, 0.6 / constraints) * 0.7**chosen
    want[constraints] = 0  # the name comes with the offer
    return GoalModel(
        np.array([[0.6, 0.15, 0.2, 0.05]]),
        yes_or_no(constrain),
        yes_or_no(want),
        yes_or_no(np.full(constraints, 0.5)),
    )


@kernel
def draw_goal(goal: Goal, model: GoalModel, index: Index, stream: Stream) -> None:
    cared = 0
    for _ in range(_TRIES):
        if cared == 0:
            cared = _draw_constraints(goal, model, index, stream)
    goal.wanted = 0
    for slot in range(index.slots):
        context = model.want[slot, int(has(cared, slot)), min(size(goal.wanted), CHOSEN - 1)]
        goal.wanted |= draw(stream, context) << slot
    kind = draw(stream, model.kind[0])
    goal.alternative, goal.solvable = kind == ALTERNATIVE, True
    if kind < FALLBACK or cared == 0:
        return
    for _ in range(_TRIES):
        slot = member(cared, uniform(stream))
        if draw(stream, model.swap[slot]):
            values = index.first_value[slot + 1] - index.first_value[slot]
            goal.first[slot] = index.first_value[slot] + below(stream, values)
            if search(index, goal.first, goal.found) == 0:
                if kind == IMPOSSIBLE:
                    goal.final[slot], goal.solvable = goal.first[slot], False
                return
            goal.first[slot] = goal.final[slot]


@kernel
def _draw_constraints(goal: Goal, model: GoalModel, index: Index, stream: Stream) -> int:
    entity, cared = below(stream, len(index.cells)), 0
    for slot in range(index.constraints + 1):
        value = ANY
        if slot < index.constraints and index.cells[entity, slot] != NONE:
            chosen = draw(stream, model.constrain[slot, min(size(cared), CHOSEN - 1)])
            value, cared = index.cells[entity, slot] if chosen else ANY, cared | chosen << slot
        goal.first[slot] = goal.final[slot] = value
    return cared


_draw_goal = entry(draw_goal)


def draw_task(vocabulary: Vocabulary, model: GoalModel, rng: np.random.Generator) -> Task:
    goal, stream = Goal.one(), Stream.one()
    stream.state = rng.integers(2**63)
    _draw_goal(goal, model, vocabulary.index, stream)
    return as_task(goal, vocabulary)


def as_task(goal: Goal, vocabulary: Vocabulary) -> Task:
    slots = vocabulary.index.constraints
    first, final = goal.first[:slots].tolist(), goal.final[:slots].tolist()
    return Task(
        constraints=dict(vocabulary.values[value] for value in first if value >= 0),
        wanted=tuple(slot for slot, number in vocabulary.slots.items() if has(goal.wanted, number)),
        fallback=dict(vocabulary.values[value] for value in final if value not in first),
        alternative=bool(goal.alternative),
    )


def as_goal(task: Task, vocabulary: Vocabulary, codec: Codec) -> Goal:
    """Slots that the study no longer has are left out."""
    first, final = np.full((2, SEARCHABLE), ANY)
    for number, slot in enumerate(vocabulary.domain.constraints):
        if slot in task.constraints:
            first[number] = final[number] = codec.number(slot, task.constraints[slot])
        if slot in task.fallback:
            final[number] = codec.number(slot, task.fallback[slot])
    goal = Goal.one()
    found = goal.found
    goal.first, goal.final = first, first if find(vocabulary.index, first, found) else final
    goal.solvable = find(vocabulary.index, goal.final, found) > 0
    goal.wanted = sum(1 << vocabulary.slots[s] for s in set(task.wanted) if s in vocabulary.slots)
    goal.alternative = task.alternative
    return goal


def fit_goals(goals: Sequence[Goal], index: Index) -> tuple[GoalModel, float]:
    """The model, and the share of it that came from data."""
    seen: list[list[tuple[int, ...]]] = [[] for _ in GoalModel._fields]
    for goal in goals:
        for table, observation in choices_in(goal, index):
            seen[table].append(observation)
    fits: list[Fitted] = list(map(fit_table, prior_goals(index), seen, strict=True))
    return GoalModel(*(fit.table for fit in fits)), fits[0].from_data


def choices_in(goal: Goal, index: Index) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each choice that drawing this goal would have taken, with its table's place in the model."""
    first, final = (
        goal.first[: index.constraints].tolist(),
        goal.final[: index.constraints].tolist(),
    )
    cared = [slot for slot, value in enumerate(first) if value >= 0]
    wanted = [slot for slot in range(index.slots) if has(goal.wanted, slot)]
    kind = FALLBACK if first != final else ALTERNATIVE if goal.alternative else PLAIN
    yield 0, (0, kind if goal.solvable else IMPOSSIBLE)
    for slot in range(index.constraints):
        yield 1, (slot, min(sum(s < slot for s in cared), CHOSEN - 1), slot in cared)
    for slot in range(index.slots):
        chosen = min(sum(s < slot for s in wanted), CHOSEN - 1)
        yield 2, (slot, slot in cared, chosen, slot in wanted)
    for slot in cared if kind == FALLBACK else ():
        yield 3, (slot, first[slot] != final[slot])
