"""The lists of turns that an annotator can go through."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from woz_core.acts import Act, meaning
from woz_core.analysis.agreement import Agreement, agreement, labels_by
from woz_core.corpus.collection import load_corpus
from woz_core.corpus.labellers import Opinion, annotations, is_by, is_disputed
from woz_core.corpus.labelling import best_guess
from woz_core.corpus.records import Dialogue, Turn
from woz_core.study.folder import Study, StudySource

Listing = Literal["unchecked", "verdicts", "disputes", "checked"]
LISTED = 5000  # turns at a time
REASONS = (
    "Nobody has written down what was said",
    "Nobody has labelled it",
    "Its labellers disagree",
    "Only a model has labelled it",
    "Its label is not what its words suggest",
    "Its label fits its words",
    "Another annotator has checked it",
    "Annotators disagree on whether the task succeeded",
    "You have not said whether the task succeeded",
    "You have checked it",
)
(
    UNWRITTEN,
    UNLABELLED,
    DISPUTED,
    MODEL,
    SURPRISING,
    PLAIN,
    CHECKED,
    DISPUTED_SUCCESS,
    UNJUDGED,
    OWN,
) = range(len(REASONS))


class Item(NamedTuple):
    dialogue: str
    turn: int
    reason: str
    for_verdict: bool = False  # it is listed for its dialogue's success, and not for its acts


class Worklist(NamedTuple):
    items: list[Item]
    left: int
    agreement: list[Agreement]
    simulated: bool
    unjudged: int
    disputes: int


def worklist(
    folder: Path,
    source: StudySource,
    annotator: str,
    second_opinion: bool,
    listing: Listing = "unchecked",
) -> Worklist:
    """A `second_opinion` is only on what other annotators have done, which gives agreement."""
    study = Study(folder, source)
    corpus = [dialogue for dialogue in load_corpus(study) if not dialogue.under_way]
    lists = _Lists(study, corpus, annotator, second_opinion)
    unjudged, disputes = [*lists.verdicts()], [*lists.disputes()]
    if listing in ("verdicts", "disputes"):
        items = unjudged if listing == "verdicts" else disputes
    else:
        items = [*lists.checked()] if listing == "checked" else lists.unchecked()
    simulated = any(dialogue.simulated for dialogue in corpus)
    return Worklist(
        items[:LISTED], len(items), agreement(corpus), simulated, len(unjudged), len(disputes)
    )


class _Lists:
    def __init__(self, study: Study, corpus: list[Dialogue], me: str, second_opinion: bool) -> None:
        self._study, self._corpus, self._me, self._second = study, corpus, me, second_opinion

    def unchecked(self) -> list[Item]:
        """Least certain first. A plain chat has no acts, which leaves transcripts and verdicts."""
        has_acts, guess = bool(self._study.file.entities), cache(partial(best_guess, self._study))
        ranked: list[tuple[int, float, Item]] = []
        for dialogue in self._corpus:
            for number, turn in enumerate(dialogue.turns):
                user = turn.user
                if not user or (user.transcribed and not has_acts):
                    continue
                if self._is_due(annotations(user)):
                    doubt = _doubt(turn, guess)
                    confidence = max((heard.score for heard in user.heard or ()), default=1)
                    ranked.append((doubt, confidence, Item(dialogue.id, number, REASONS[doubt])))
        items = [item for *_, item in sorted(ranked, key=lambda entry: entry[:2])]
        return items if has_acts else [*items, *self.verdicts()]

    def verdicts(self) -> Iterator[Item]:
        """Those that nobody has judged come first."""
        for dialogue in sorted(self._corpus, key=lambda dialogue: bool(dialogue.verdicts)):
            if self._is_due(dialogue.verdicts):
                yield _last_turn(dialogue, UNJUDGED)

    def disputes(self) -> Iterator[Item]:
        return self._where(self._awaits_me, DISPUTED, DISPUTED_SUCCESS)

    def checked(self) -> Iterator[Item]:
        return self._where(self._has_mine, OWN, OWN)

    def _where(
        self, wanted: Callable[[Sequence[Opinion]], bool], on_turn: int, on_success: int
    ) -> Iterator[Item]:
        for dialogue in self._corpus:
            for number, turn in enumerate(dialogue.turns):
                if turn.user and wanted(annotations(turn.user)):
                    yield Item(dialogue.id, number, REASONS[on_turn])
            if wanted(dialogue.verdicts):
                yield _last_turn(dialogue, on_success)

    def _has_mine(self, opinions: Sequence[Opinion]) -> bool:
        return any(is_by(opinion, self._me) for opinion in opinions)

    def _is_due(self, opinions: Sequence[Opinion]) -> bool:
        return not self._has_mine(opinions) and bool(opinions or not self._second)

    def _awaits_me(self, opinions: Sequence[Opinion]) -> bool:
        """A dispute is listed for everyone but the annotator who last overruled another."""
        if not is_disputed(opinions):
            return False
        return opinions[-1].second_opinion or not is_by(opinions[-1], self._me)


def _last_turn(dialogue: Dialogue, reason: int) -> Item:
    last = max(number for number, turn in enumerate(dialogue.turns) if turn.user)
    return Item(dialogue.id, last, REASONS[reason], for_verdict=True)


def _doubt(turn: Turn, guess: Callable[[str, tuple[Act, ...]], Sequence[Act]]) -> int:
    user = turn.user
    assert user
    if not user.transcribed:
        return UNWRITTEN
    if user.acts is None:
        return UNLABELLED
    if len({label for who, label in labels_by(user.labels).items() if who != "model"}) > 1:
        return DISPUTED
    if user.origin in ("model", "annotator"):
        return MODEL if user.origin == "model" else CHECKED
    fits = meaning(guess(user.text, turn.system_acts)) == meaning(user.acts)
    return PLAIN if fits else SURPRISING
