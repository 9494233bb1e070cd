"""A noisy channel, which turns the acts that were said into a scored n-best list."""

from random import Random
from typing import NamedTuple

from benchmarks.users.acts import DONTCARE, Act, Acts
from benchmarks.users.table import Table

ERROR_RATE = 0.15  # of the top hypothesis
SAME_AGAIN = 0.7  # the chance that the same words get the same top hypothesis as last time
RUNNER_UP = 0.5  # the chance that the truth is lower in the list, when the top is wrong
# How often each act with no slot is heard by mistake, relative to the others.
SHORT_WORDS = {
    "affirm": 6,
    "negate": 6,
    "ack": 6,
    "hello": 3,
    "thankyou": 3,
    "reqalts": 3,
    "bye": 1,
}


class Hypothesis(NamedTuple):
    acts: Acts
    score: float


class Channel:
    """The channel of one dialogue."""

    def __init__(self, table: Table, rng: Random) -> None:
        self._table = table
        self._rng = rng
        self._last_heard: dict[Acts, Acts] = {}

    def hear(self, said: Acts, *, same_words: bool = False) -> list[Hypothesis]:
        """With `same_words`, acts that were said before are worded as they were then."""
        rng = self._rng
        if same_words and said in self._last_heard and rng.random() < SAME_AGAIN:
            top = self._last_heard[said]
        else:
            top = self._mishear(said) if rng.random() < ERROR_RATE else said
        self._last_heard[said] = top
        others = [self._mishear(said) for _ in range(rng.randint(0, 2))]
        if top != said and rng.random() < RUNNER_UP:
            others.insert(rng.randint(0, len(others)), said)
        return self._score(list(dict.fromkeys([top, *others]))[:3], right=top == said)

    def _score(self, ranked: list[Acts], *, right: bool) -> list[Hypothesis]:
        """The scores of right and wrong lists overlap widely. They add up to less than 1."""
        score = self._rng.betavariate(5, 1.6) if right else self._rng.betavariate(3.5, 2.5)
        left = 1.0
        nbest = []
        for acts in ranked:
            nbest.append(Hypothesis(acts, score))
            left -= score
            score = min(score, left) * self._rng.uniform(0.3, 0.9)
        return nbest

    def _mishear(self, said: Acts) -> Acts:
        """Something other than what was said."""
        while True:
            heard = list(said)
            error = self._rng.choices(("substitute", "drop", "insert", "silence"), (5, 2, 2, 1))[0]
            if error == "insert" or not said:
                heard.append(self._stray_act())
            elif error == "silence":
                heard.clear()
            elif error == "drop":
                del heard[self._rng.randrange(len(said))]
            else:
                place = self._rng.randrange(len(said))
                heard[place] = self._substitute(said[place])
            if set(heard) != set(said):
                return tuple(dict.fromkeys(heard))

    def _substitute(self, act: Act) -> Act:
        if act.type == "request":
            slots = [*self._table.requestable, *self._table.values]
            return act._replace(slot=self._rng.choice(slots))
        if act.value is not None:
            return act._replace(value=self._rng.choice([*self._table.values[act.slot], DONTCARE]))
        return self._short_word()

    def _short_word(self) -> Act:
        return Act(self._rng.choices(list(SHORT_WORDS), list(SHORT_WORDS.values()))[0])

    def _stray_act(self) -> Act:
        slot = self._rng.choice(list(self._table.values))
        inform = Act("inform", slot, self._rng.choice(self._table.values[slot]))
        request = Act("request", self._rng.choice([*self._table.requestable, slot]))
        return self._rng.choices((inform, request, self._short_word()), (3, 1, 1))[0]
