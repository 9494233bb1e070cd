"""The turns that an annotator has yet to check, least certain first."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from woz_core.acts import meaning
from woz_core.analysis.agreement import Agreement, agreement, labels_by
from woz_core.corpus.collection import load_corpus
from woz_core.corpus.labelling import best_guess
from woz_core.corpus.records import Dialogue, Label, UserTurn
from woz_core.study.folder import Study, StudySource

LISTED = 5000  # turns at a time
REASONS = (
    "Nobody has written down what was said",
    "Nobody has labelled it",
    "Its labellers disagree",
    "Only a model has labelled it",
    "Its label is not what its words suggest",
    "Its label fits its words",
    "Another annotator has checked it",
)
UNWRITTEN, UNLABELLED, DISPUTED, MODEL, SURPRISING, PLAIN, CHECKED = range(len(REASONS))


class Item(NamedTuple):
    dialogue: str
    turn: int
    reason: str


class Worklist(NamedTuple):
    items: list[Item]
    left: int
    agreement: list[Agreement]
    simulated: bool


def is_by(label: Label, annotator: str) -> bool:
    return (label.origin, label.labeller) == ("annotator", annotator)


def worklist(folder: Path, source: StudySource, annotator: str, second_opinion: bool) -> Worklist:
    """A `second_opinion` is only on what other annotators have done, which gives agreement."""
    study = Study(folder, source)
    corpus = [dialogue for dialogue in load_corpus(study) if not dialogue.under_way]
    ranked = _turns if study.file.entities else _dialogues
    items = sorted(ranked(study, corpus, annotator, second_opinion), key=lambda pair: pair[0])
    simulated = any(dialogue.simulated for dialogue in corpus)
    return Worklist([item for _, item in items[:LISTED]], len(items), agreement(corpus), simulated)


def _turns(
    study: Study, corpus: list[Dialogue], annotator: str, second_opinion: bool
) -> Iterator[tuple[tuple[int, float], Item]]:
    guess = cache(partial(best_guess, study))
    for dialogue in corpus:
        for number, turn in enumerate(dialogue.turns):
            if not (user := turn.user) or any(is_by(label, annotator) for label in user.labels):
                continue
            if second_opinion and not any(label.origin == "annotator" for label in user.labels):
                continue
            doubt = _doubt(user)
            if doubt == PLAIN and meaning(guess(user.text, turn.system_acts)) != meaning(
                user.acts or ()
            ):
                doubt = SURPRISING
            confidence = max((heard.score for heard in user.heard or ()), default=1)
            yield (doubt, confidence), Item(dialogue.id, number, REASONS[doubt])


def _doubt(user: UserTurn) -> int:
    if not user.transcribed:
        return UNWRITTEN
    if user.acts is None:
        return UNLABELLED
    if len({label for who, label in labels_by(user).items() if who != "model"}) > 1:
        return DISPUTED
    return MODEL if user.origin == "model" else CHECKED if user.origin == "annotator" else PLAIN


def _dialogues(
    _: Study, corpus: list[Dialogue], annotator: str, second_opinion: bool
) -> Iterator[tuple[tuple[int, float], Item]]:
    """A plain chat has no acts, so what is left to judge is each dialogue's success."""
    for dialogue in corpus:
        for number, turn in enumerate(dialogue.turns):
            if turn.user and not (turn.user.transcribed or second_opinion):
                yield (UNWRITTEN, 1), Item(dialogue.id, number, REASONS[UNWRITTEN])
        verdicts = {verdict.labeller: verdict.success for verdict in dialogue.verdicts}
        if annotator not in verdicts and (verdicts or not second_opinion):
            doubt = (UNLABELLED, CHECKED, DISPUTED)[len(set(verdicts.values()))]
            last = max(number for number, turn in enumerate(dialogue.turns) if turn.user)
            yield (doubt, 1), Item(dialogue.id, last, REASONS[doubt])
