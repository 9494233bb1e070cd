"""The five users."""

from random import Random

from benchmarks.users.acts import Act, Acts, has
from benchmarks.users.table import Goal, Table
from benchmarks.users.tasks import Task, vary
from benchmarks.users.user import User


class Terse(User):
    """Says one thing a turn: one constraint, one question, or a bare yes or no."""

    manners = 0.0

    def phrase(self, system: Acts, acts: list[Act]) -> list[Act]:
        # Of several things to say, one that was not said in the last turn comes first.
        last = self.history[-1] if self.history else ()
        return [next((act for act in acts if act not in last or not act.slot), acts[0])]


class OverAnswering(User):
    """Answers more than was asked: other constraints, what does not matter, and early questions."""

    manners = 0.7
    volunteers = 0.9
    asks_together = 0.9

    def __init__(self, task: Task, table: Table, rng: Random) -> None:
        super().__init__(task, table, rng)
        self._indifferent = [slot for slot in table.values if slot not in task.constraints]

    def phrase(self, system: Acts, acts: list[Act]) -> list[Act]:
        if not has(acts, "inform", "affirm"):
            return acts
        slots = [slot for slot in self.goal if self.chance(0.6)]
        slots += [s for s in self._indifferent if s not in self.stated and self.chance(0.25)]
        early = [Act("request", self.task.wanted[0])] if self.chance(0.15) else []
        return [*acts, *map(self.inform, slots), *early]


class Impatient(User):
    """Hurries, seldom checks, and hangs up after a few setbacks or needless questions."""

    manners = 0.05
    volunteers = 0.8
    asks_together = 0.9
    checks = 0.2
    notices = 0.7
    patience = (2, 4)

    def is_setback(self, system: Acts, acts: list[Act]) -> bool:
        dragging = len(self.history) >= 3 and has(system, "request", "expl-conf", "select")
        return dragging or super().is_setback(system, acts)


class MindChanging(User):
    """Changes one constraint, and sometimes a second, during the questions or after an offer."""

    def __init__(self, task: Task, table: Table, rng: Random) -> None:
        super().__init__(task, table, rng)
        # These are drawn now so that they do not depend on what the system says.
        self._next_goals: list[Goal] = []
        goal = task.fallback or task.constraints
        for _ in range(rng.choice((1, 1, 1, 2))):
            if changed := vary(goal, table, rng, possible=True):
                self._next_goals.append(goal := changed)

    def decide(self, system: Acts) -> list[Act]:
        if not self._has_second_thoughts(system):
            return super().decide(system)
        goal = self._next_goals.pop(0)
        self.task = self.task._replace(constraints=goal, fallback=None)
        return self.adopt(goal)

    def _has_second_thoughts(self, system: Acts) -> bool:
        on_first_choice = self.task.fallback and self.goal != self.task.fallback
        if not self._next_goals or on_first_choice:
            return False
        changing = {slot for slot, value in self._next_goals[0].items() if value != self.goal[slot]}
        if not changing <= self.stated:
            return False
        if has(system, "offer"):
            return not self.objections() and self.chance(0.6)
        return has(system, "request", "expl-conf") and self.chance(0.2)


class Repeating(User):
    """Says the whole last turn again, word for word, when any of it seems to have been missed."""

    same_words = True
    volunteers = 0.7

    def phrase(self, system: Acts, acts: list[Act]) -> list[Act]:
        last = self.history[-1] if self.history else ()
        missed = has(system, "repeat") or any(act.slot and act in last for act in acts)
        queried = any(a.type == "expl-conf" and self.inform(a.slot) in last for a in system)
        # After saying the same thing three times, even this user tries something else.
        worn_out = self.history[-3:] == [last] * 3
        if not worn_out and (missed or (queried and self.chance(0.5))):
            return list(last)
        return acts


USERS: dict[str, type[User]] = {
    "terse": Terse,
    "over-answering": OverAnswering,
    "impatient": Impatient,
    "mind-changing": MindChanging,
    "repeating": Repeating,
}
