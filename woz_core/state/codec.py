"""Between a study's words and the integers of compiled code."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

import numpy as np

from woz_core.acts import DONTCARE, ITEM, LISTS, NAME, THIS, Act, Hypothesis
from woz_core.compiled import Array
from woz_core.corpus.records import Turn
from woz_core.limits import MAX_ACTS
from woz_core.state import coded
from woz_core.state.coded import ANY, NONE, CodedTurn
from woz_core.state.index import build_index
from woz_core.study.domain import Domain
from woz_core.words import fold

Row = tuple[int, int, int]  # an act's type, slot and value
REMEMBERED = 100_000
_TYPES = {name: number for number, name in enumerate(coded.TYPES)}
_NAMING = (coded.OFFER, coded.EXCEPTION, coded.LIST, coded.SHOW)


class Vocabulary:
    """A domain's numbering and its entity index: built once, shared by every dialogue."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.slots = {slot: number for number, slot in enumerate(domain.slots)}
        self.values = [(slot, value) for slot in domain.searchable for value in domain.values[slot]]
        self.numbers = {pair: number for number, pair in enumerate(self.values)}
        self.rows: dict[Act, Row] = {}
        self.named: dict[int, list[int]] = {}
        cells = np.full((len(domain.entities), len(domain.searchable)), NONE, np.int64)
        pairs: list[tuple[int, int]] = []
        for column, slot in enumerate(domain.searchable):
            held = {
                cell: [self.numbers[slot, v] for v in domain.held(slot, cell) if v != DONTCARE]
                for cell in {entity[slot] for entity in domain.entities}
            }
            values = [held[entity[slot]] for entity in domain.entities]
            cells[:, column] = [own[0] if own else NONE for own in values]
            pairs += [(value, row) for row, own in enumerate(values) for value in own]
        for row, name in enumerate(cells[:, -1].tolist()):
            self.named.setdefault(name, []).append(row)
        self.held = frozenset(value for value, _ in pairs)
        first = np.array([0, *accumulate(len(domain.values[s]) for s in domain.searchable)])
        self.index = build_index(
            np.array([[bool(e[slot]) for e in domain.entities] for slot in domain.slots], bool),
            first,
            cells,
            np.array(pairs, np.int64),
            (domain.spoken, domain.shown),
        )


class Codec:
    """Codes one dialogue. It numbers the values from outside the study as they come up.

    What cannot be coded, such as a corpus's `inform(count=3)`, is left out or loses its slot.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._domain = vocabulary.domain
        self._outside: dict[tuple[str, str], int] = {}

    def number(self, slot: str, value: str) -> int:
        known = self._vocabulary.numbers
        if (number := known.get((slot, value))) is not None:
            return number
        pair = (slot, self._domain.spell(slot, value))
        if pair[1] == DONTCARE:
            return ANY
        if pair in known:
            return known[pair]
        return self._outside.setdefault(pair, len(known) + len(self._outside))

    def word(self, number: int) -> str:
        if number == ANY:
            return DONTCARE
        known = self._vocabulary.values
        return (known[number] if number < len(known) else [*self._outside][number - len(known)])[1]

    def user_rows(self, acts: Iterable[Act]) -> list[Row]:
        return [self._row(act) for act in dict.fromkeys(acts) if act.type in _TYPES]

    def write_heard(self, turn: CodedTurn, nbest: Sequence[Hypothesis]) -> None:
        rows = [
            (*row, number, hypothesis.score)
            for number, hypothesis in enumerate(nbest)
            for row in self.user_rows(hypothesis.acts)
        ]
        write_rows(turn, rows)

    def write_system(self, turn: CodedTurn, source: Turn, current: int) -> None:
        """A shared name means the row recorded, or else `current`, unless the acts differ."""
        acts, recorded = source.system_acts, source.system.entity if source.system else None
        likely = current if recorded is None else recorded
        rows: list[Row] = []
        for act in acts:
            if act.type == "offer" or (act.type, act.slot) == ("canthelp.exception", NAME):
                entity = self._entity(act.value or "", acts, likely)
                rows.append((_TYPES[act.type], self._vocabulary.slots[NAME], entity))
            elif act.type in LISTS:
                entity = self._item(
                    act.value or "", acts, [row[2] for row in rows if row[0] >= coded.LIST]
                )
                rows.append((_TYPES[act.type], self._vocabulary.slots[NAME], entity))
            elif act.type in _TYPES:
                rows.append(self._row(Act(act.type, act.slot) if act.type == "inform" else act))
        write_rows(turn, [(*row, 0, 1.0) for row in rows])

    def read_system(self, turn: CodedTurn) -> tuple[Act, ...]:
        acts: list[Act] = []
        entity: dict[str, str] = {}
        for kind, slot, value, _, _ in read_rows(turn):
            names = kind in _NAMING and slot == self._vocabulary.slots[NAME]
            if names:
                entity = self._domain.entities[value]
            if names or kind == coded.INFORM:
                name = self._domain.slots[slot]
                acts.append(Act(coded.TYPES[kind], name, entity[name]))
            else:
                acts.append(self._act(kind, slot, value))
        return tuple(acts)

    def read_heard(self, turn: CodedTurn) -> tuple[Hypothesis, ...]:
        """The n-best list. Empty hypotheses have no coded acts, so they come back as one."""
        nbest = []
        for _, group in groupby(read_rows(turn), key=lambda row: row[3]):
            rows = list(group)
            nbest.append(Hypothesis(tuple(self._act(*row[:3]) for row in rows), rows[0][4]))
        if (silence := 1 - sum(hypothesis.score for hypothesis in nbest)) > 1e-4:
            nbest.append(Hypothesis((), silence))
        return tuple(sorted(nbest, key=lambda hypothesis: -hypothesis.score))

    def _row(self, act: Act) -> Row:
        """A corpus repeats a few acts, so those with no value from outside are remembered."""
        known = self._vocabulary.rows
        if (row := known.get(act)) is None:
            row = self._code(act)
            if row[2] < len(self._vocabulary.values) and len(known) < REMEMBERED:
                known[act] = row
        return row

    def _code(self, act: Act) -> Row:
        if act.type == "choose":
            place = act.value or ""
            return (
                coded.CHOOSE,
                NONE,
                int(place) - 1 if place.isdecimal() and len(place) < 3 else NONE,
            )
        slot = self._vocabulary.slots.get(act.slot or "", NONE)
        if slot == NONE or act.slot is None or act.value is None:
            return _TYPES[act.type], slot, ANY if act.value == DONTCARE else NONE
        return _TYPES[act.type], slot, self.number(act.slot, act.value)

    def _act(self, kind: int, slot: int, value: int) -> Act:
        if kind == coded.CHOOSE:
            return Act("choose", ITEM, str(value + 1))
        word = None if value == NONE else self.word(value)
        name = self._domain.slots[slot] if slot != NONE else word and THIS
        return Act(coded.TYPES[kind], name, word)

    def _entity(self, name: str, turn: Sequence[Act], likely: int) -> int:
        def agreement(row: int) -> tuple[int, bool]:
            entity = self._domain.entities[row]
            told = ((a.slot or "", fold(a.value or "")) for a in turn if a.type == "inform")
            return sum(fold(entity.get(slot, "")) == value for slot, value in told), row == likely

        rows = self._vocabulary.named.get(self.number(NAME, name), [NONE])
        return rows[0] if len(rows) == 1 else max(rows, key=agreement)

    def _item(self, name: str, turn: Sequence[Act], earlier: Sequence[int]) -> int:
        """Of namesakes, the first that fits what the list matches, and is not yet on it."""
        wishes = [(a.slot, a.value) for a in turn if a.type == "matching" and a.slot and a.value]

        def merit(row: int) -> tuple[bool, int]:
            entity, held = self._domain.entities[row], self._domain.held
            return row not in earlier, sum(v in held(s, entity.get(s, "")) for s, v in wishes)

        rows = self._vocabulary.named.get(self.number(NAME, name), [NONE])
        return rows[0] if len(rows) == 1 else max(rows, key=merit)


def offered_row(turn: CodedTurn) -> int | None:
    return next((value for kind, _, value, _, _ in read_rows(turn) if kind == coded.OFFER), None)


def _acts(turn: CodedTurn) -> Array:
    return np.asarray(turn.acts)


def write_rows(turn: CodedTurn, rows: list[tuple[int, int, int, int, float]]) -> None:
    turn.length = length = min(len(rows), MAX_ACTS)
    _acts(turn)[:length] = rows[:length]


def read_rows(turn: CodedTurn) -> list[tuple[int, int, int, int, float]]:
    return list(_acts(turn)[: turn.length].tolist())
