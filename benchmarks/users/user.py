"""An ordinary, cooperative user. Each of the five habits departs from it in its own way."""

from random import Random

from benchmarks.users.acts import DONTCARE, Act, Acts, has, slot_values
from benchmarks.users.offers import Offers
from benchmarks.users.table import Goal, Table
from benchmarks.users.tasks import Task

PLEASANTRIES = ("hello", "thankyou")


class User:
    """One user in one dialogue, who knows only the task and what the system has said."""

    manners = 0.35  # the chance of a greeting, and of thanks at the end
    volunteers = 0.5  # the chance of stating each further constraint at the start
    asks_together = 0.35  # the chance of asking for all the missing facts in one turn
    checks = 0.6  # the chance of checking the constraints that an offer leaves unsaid
    notices = 0.85  # the chance of noticing a wrong value that is confirmed in passing
    patience = (6, 10)  # the range of the number of setbacks that the user puts up with
    same_words = False  # whether the same acts are always worded the same way

    def __init__(self, task: Task, table: Table, rng: Random) -> None:
        """The table is for subclasses that draw further goals. No reply looks anything up in it."""
        self.task = task
        self.goal = task.constraints
        self.rng = rng
        self.satisfied = False  # the user's own belief, which may be wrong
        self.offers = Offers()
        self.history: list[Acts] = []
        self.stated: set[str] = set()  # the slots whose present value the user has given
        self.setbacks = 0
        self._tolerated = rng.randint(*self.patience)
        self._careful = rng.random() < self.checks
        self._alternative_tries = 3 if task.alternative else 0
        self._passed_over: str | None = None

    def respond(self, system: Acts) -> Acts:
        self.offers.note(system)
        acts = self.decide(system)
        if self.is_setback(system, acts):
            self.setbacks += 1
        if self.setbacks > self._tolerated and not self.satisfied:
            acts = [Act("bye")]
        elif not has(acts, "bye"):
            acts = self.phrase(system, acts)
        said = tuple(dict.fromkeys(acts))
        self.stated.update(slot_values(said, "inform"))
        self.history.append(said)
        return said

    def decide(self, system: Acts) -> list[Act]:
        """What the user needs to say, with the most important act first."""
        if not self.history:
            return self._open(system)
        if has(system, "repeat"):
            return [act for act in self.history[-1] if act.type not in PLEASANTRIES]
        if has(system, "canthelp", "canthelp.exception"):
            return self._on_no_match(system)
        if confirmed := slot_values(system, "expl-conf"):
            wrong = self._corrections(confirmed)
            return [Act("negate"), *wrong] if wrong else [Act("affirm")]
        if asked := [act.slot for act in system if act.type in ("request", "select")]:
            wrong = self._corrections(slot_values(system, "impl-conf"))
            noticed = wrong if self.chance(self.notices) else []
            return [*noticed, self.inform(asked[0])]
        return self.pursue()

    def phrase(self, system: Acts, acts: list[Act]) -> list[Act]:
        """What the user really says. Most habits show here."""
        return acts

    def is_setback(self, system: Acts, acts: list[Act]) -> bool:
        """Whether the user has to correct the system, or to say something for a second time."""
        if has(system, "repeat") or has(acts, "negate"):
            return True
        earlier = {act for turn in self.history for act in turn if act.slot}
        again = Act("reqalts") in acts and has(self.history[-1], "reqalts")
        return again or not earlier.isdisjoint(acts)

    def pursue(self) -> list[Act]:
        """The next step towards the goal, when the system has asked nothing in particular."""
        if self.offers.name is None:
            return self._restate()
        facts = self.offers.facts
        if wrong := self.objections():
            return wrong
        unsaid = [slot for slot in self.goal if slot not in facts]
        if forgotten := [slot for slot in unsaid if slot not in self.stated]:
            return [self.inform(slot) for slot in forgotten]
        if unsaid and self._careful:
            return [Act("confirm", unsaid[0], self.goal[unsaid[0]])]
        if self._alternative_tries and self._passed_over in (None, self.offers.name):
            self._alternative_tries -= 1
            self._passed_over = self.offers.name
            return [Act("reqalts")]
        self._alternative_tries = 0
        if missing := [Act("request", slot) for slot in self.task.wanted if slot not in facts]:
            return missing if self.chance(self.asks_together) else missing[:1]
        return self._leave_satisfied()

    def objections(self) -> list[Act]:
        """The constraints that the last offer is known not to meet."""
        facts = self.offers.facts
        return [self.inform(s) for s, value in self.goal.items() if facts.get(s, value) != value]

    def adopt(self, goal: Goal) -> list[Act]:
        """Take up another goal, and say what has changed."""
        changed = [slot for slot in goal if goal[slot] != self.goal.get(slot)]
        self.goal = goal
        self.stated.difference_update(changed)
        return [self.inform(slot) for slot in changed]

    def inform(self, slot: str) -> Act:
        return Act("inform", slot, self.goal.get(slot, DONTCARE))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def _open(self, system: Acts) -> list[Act]:
        first, *others = self.goal
        asked = slot_values(system, "request")
        slots = [*asked, first, *(slot for slot in others if self.chance(self.volunteers))]
        greeting = [Act("hello")] if self.chance(self.manners) else []
        return [*greeting, *map(self.inform, slots)]

    def _on_no_match(self, system: Acts) -> list[Act]:
        named = slot_values(system, "canthelp")
        if wrong := self._corrections(named):
            return wrong
        if has(system, "canthelp.exception") or not named:
            # There is nothing else, so the last offer will do if it is not known to be wrong.
            self._alternative_tries = 0
            return self.pursue()
        if self.task.fallback and self.goal == self.task.constraints:
            return self.adopt(self.task.fallback)
        return self._leave_satisfied()

    def _corrections(self, understood: Goal) -> list[Act]:
        """The true values of the slots that the system has wrong."""
        truths = map(self.inform, understood)
        return [act for act in truths if act.value != understood[act.slot]]

    def _restate(self) -> list[Act]:
        slots = [slot for slot in self.goal if slot not in self.stated] or list(self.goal)
        return [self.inform(slot) for slot in slots]

    def _leave_satisfied(self) -> list[Act]:
        self.satisfied = True
        return [Act("thankyou"), Act("bye")] if self.chance(self.manners) else [Act("bye")]
