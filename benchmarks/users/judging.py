"""Success and reward, judged against the table and never from what the user believes."""

from collections.abc import Sequence

from benchmarks.users.acts import DONTCARE, Acts, has, slot_values
from benchmarks.users.offers import Offers
from benchmarks.users.table import NAME, Goal, Table, fits

SUCCESS_REWARD = 20


def reward(success: bool, user_turns: int) -> int:
    return SUCCESS_REWARD * success - user_turns


def succeeded(table: Table, goal: Goal, wanted: Sequence[str], system: Sequence[Acts]) -> bool:
    """Whether the system's turns served the goal that the user had at the end."""
    matches = table.matching(goal)
    if not matches:
        return any(_rules_out(turn, goal, table) for turn in system)
    offers = Offers()
    for turn in system:
        offers.note(turn)
    # Only the stated values tell apart the entities that share a name.
    stated = {slot: value for slot, value in offers.facts.items() if slot in table.values and value}
    found = any(row[NAME] == offers.name and fits(row, stated) for row in matches)
    return found and all(slot in offers.facts for slot in wanted)


def _rules_out(turn: Acts, goal: Goal, table: Table) -> bool:
    """Whether the turn rightly says that nothing fits, naming only constraints of the goal."""
    named = {s: value for s, value in slot_values(turn, "canthelp").items() if value != DONTCARE}
    return has(turn, "canthelp") and fits(goal, named) and not table.matching(named)
