"""Fitting a corpus's words to a study's, and saying what does not fit."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from woz_core.acts import NAME, SYSTEM_ACTS, THIS, USER_ACTS, Act, offered_name
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError
from woz_core.importing.found import spoken_acts, tally_note
from woz_core.study.folder import Study
from woz_core.words import fold, squash


def respell(study: Study, dialogues: Sequence[Dialogue]) -> None:
    """In place: slots as the study spells them, and offers as its table names them."""
    slots = {squash(slot): slot for slot in study.domain.slots}
    if study.file.entities:
        slots.setdefault(squash(study.file.entities.name), NAME)
    names = {_bare(name): name for name in study.domain.values[NAME]}
    exact = set(map(fold, study.domain.values[NAME]))

    @cache
    def slot_for(slot: str) -> str:
        return slot if slot in study.domain.slots else slots.get(squash(slot), slot)

    @cache
    def act_for(act: Act) -> Act:
        value = act.value
        if act.type == "offer" and value and fold(value) not in exact:
            value = names.get(_bare(value), value)
        return Act(act.type, act.slot and slot_for(act.slot), value)

    for dialogue in dialogues:
        for side in dialogue.sides:
            side.acts = side.acts and tuple(map(act_for, side.acts))
        for user in dialogue.user_turns:
            user.heard = user.heard and tuple(
                replace(guess, acts=tuple(map(act_for, guess.acts))) for guess in user.heard
            )
        if task := dialogue.task:
            dialogue.task = replace(
                task,
                constraints={slot_for(slot): value for slot, value in task.constraints.items()},
                fallback={slot_for(slot): value for slot, value in task.fallback.items()},
                wanted=tuple(map(slot_for, task.wanted)),
            )


def _bare(name: str) -> str:
    return squash(fold(name).removeprefix("the "))


def misfits(study: Study, dialogues: Sequence[Dialogue]) -> list[str]:
    """What is stored, but means nothing to the study."""
    slots, kinds = Counter[str](), Counter[str]()
    known = (None, THIS, *study.domain.slots)
    for (speaker, act), times in Counter(spoken_acts(dialogues)).items():
        if act.type not in (USER_ACTS if speaker == "user" else SYSTEM_ACTS).takes:
            kinds[f"{speaker} {act.type}"] += times
        elif act.slot not in known:
            slots[act.slot or ""] += times
    notes = tally_note("The study has no column for these slots, so `fit` ignores them", slots)
    notes += tally_note("These acts are unknown, so `fit` ignores them", kinds)
    if count := sum(user.acts is None for dialogue in dialogues for user in dialogue.user_turns):
        notes.append(f"User turns with no label: {count:,}. Label them on the annotation page.")
    return notes


def check_offers(study: Study, source: Path, dialogues: Sequence[Dialogue]) -> list[str]:
    """Success is judged against the table, so a corpus about other entities would all fail."""
    names = {offered_name(turn.system_acts) for dialogue in dialogues for turn in dialogue.turns}
    offered = {fold(name) for name in names if name}
    unknown = sorted(offered - set(map(fold, study.domain.values[NAME])))
    if not (unknown and study.file.entities):
        return []
    problem = f"{len(unknown)} of the {len(offered)} entities offered, such as '{unknown[0]}', are"
    if len(unknown) > len(offered) / 2:
        raise WozlabError(
            f"{source}: {problem} not in the entity table. Import into a new folder, with "
            "--entities set to this corpus's own table."
        )
    return [f"{problem} not in the table. They count for nothing when success is judged."]
