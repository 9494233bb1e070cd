"""What a study talks about: slots, their values and the entities."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence

from woz_core.acts import DONTCARE, ITEM, LISTS, NAME, THIS, USER_ACTS, Act, Inventory, check_form
from woz_core.errors import WozlabError, require_choice
from woz_core.limits import MAX_LIST
from woz_core.study.schema import StudyFile
from woz_core.words import fold, tidy

Entity = dict[str, str]  # slot to cell; an empty cell is a missing value
_NAMING = ("offer", *LISTS)


def slot_names(file: StudyFile) -> tuple[str, ...]:
    """The order that compiled code relies on: constraints, then the name, then the rest."""
    return (*file.constraints, NAME, *file.requestable)


class Domain:
    def __init__(self, file: StudyFile, entities: Sequence[Entity]) -> None:
        self.constraints = tuple(file.constraints)
        self.searchable = (*self.constraints, NAME)
        self.slots = slot_names(file)
        self.entities, self._file = entities, file
        self.spoken, self.shown = (file.lists.spoken, file.lists.shown) if file.lists else (0, 0)
        declared = {**file.constraints, **file.requestable}
        self.labels = {NAME: NAME} | {slot: spec.label or slot for slot, spec in declared.items()}
        self._separators = {slot: spec.separator for slot, spec in file.constraints.items()}
        self._slot_spellings = {fold(slot): slot for slot in (*self.slots, THIS)}
        self._spellings = {
            slot: commonest_spellings(
                (value for entity in entities for value in self.split(slot, entity[slot])),
                file.constraints[slot].values if slot != NAME else (),
            )
            for slot in self.searchable
        }
        self.values = {
            slot: tuple(spellings[key] for key in sorted(spellings))
            for slot, spellings in self._spellings.items()
        }

        for slot, spec in file.constraints.items():
            spellings = self._spellings[slot]
            for value, synonyms in spec.synonyms.items():
                if fold(value) in spellings:
                    spellings |= {
                        fold(s): spellings[fold(value)]
                        for s in synonyms
                        if fold(s) not in spellings
                    }

    def with_slots_of(self, later: StudyFile) -> Domain:
        """These entities under a later version's slots. A slot that is new is empty in all."""
        slots, own = slot_names(later), self._file.constraints
        constraints = {slot: own.get(slot, spec) for slot, spec in later.constraints.items()}
        file = later.model_copy(update={"constraints": constraints, "lists": self._file.lists})
        return Domain(file, [{slot: e.get(slot, "") for slot in slots} for e in self.entities])

    @property
    def fingerprint(self) -> str:
        """Models and policies depend on the slots alone, so rows may change under them."""
        return hashlib.sha256(json.dumps(self.slots).encode()).hexdigest()[:16]

    def held(self, slot: str, cell: str) -> list[str]:
        """The values in an entity's cell for a searchable slot."""
        return [self.spell(slot, value) for value in self.split(slot, cell)]

    def spell(self, slot: str, value: str) -> str:
        """A value as the table spells it. One that no entity has stays as it was given."""
        key, known = fold(value), self._spellings.get(slot, {})
        if key == DONTCARE:
            return DONTCARE
        return known.get(key) or known.get(key.replace(",", ".")) or tidy(value)

    def check(self, acts: Iterable[Act], inventory: Inventory) -> tuple[Act, ...]:
        """Live acts with their slots and values in the study's spelling, or a clear refusal."""
        return tuple(self._check(act, inventory) for act in acts)

    def _check(self, act: Act, inventory: Inventory) -> Act:
        check_form(act, inventory)
        if act.slot is None:
            return act
        if act.type == "choose":
            return _check_choice(act)
        slot = self._slot_spellings.get(fold(act.slot), act.slot)
        if act.type == "inform" and inventory is USER_ACTS:
            allowed = (*self.searchable, THIS)
        elif act.type in ("inform", "confirm", "request"):
            allowed = self.slots
        else:
            allowed = (NAME,) if act.type in _NAMING else self.searchable
        require_choice(f"slot for {act.type}:", slot, allowed)
        if act.value is None:
            return Act(act.type, slot)
        if not act.value.strip() and (act.type != "inform" or inventory is USER_ACTS):
            raise WozlabError(f"{act} has an empty value. Give one.")
        return Act(act.type, slot, self.spell(slot, act.value))

    def split(self, slot: str, cell: str) -> list[str]:
        if separator := self._separators.get(slot):
            return [value.strip() for value in cell.split(separator) if value.strip()]
        return [cell] if cell else []


def _check_choice(act: Act) -> Act:
    places = [str(place) for place in range(1, MAX_LIST + 1)]
    if fold(act.slot or "") != ITEM or (place := fold(act.value or "")) not in places:
        raise WozlabError(f"{act} should be written choose(item=N), with N from 1 to {MAX_LIST}.")
    return Act(act.type, ITEM, place)


def commonest_spellings(found: Iterable[str], declared: Iterable[str]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for value in (*(value for value, _ in Counter(found).most_common()), *declared):
        spellings.setdefault(fold(value), value)
    spellings.pop(DONTCARE, None)
    return spellings
