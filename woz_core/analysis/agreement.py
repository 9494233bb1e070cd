"""How far labellers agree. Each one's latest label counts, unless it settled a dispute."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from woz_core.acts import meaning
from woz_core.corpus.labellers import annotations, unswayed
from woz_core.corpus.records import Dialogue, Label, UserTurn


class Agreement(NamedTuple):
    about: str  # acts or success
    first: str
    second: str
    items: int
    same: float  # the share of items
    kappa: float | None  # Cohen's; None where both only ever gave one label


def labels_by(labels: Iterable[Label]) -> dict[str, Hashable]:
    return {
        f"{label.labeller} ({label.origin})" if label.labeller else f"{label.origin}": meaning(
            label.acts
        )
        for label in labels
        if label.acts is not None
    }


def agreement(dialogues: Sequence[Dialogue]) -> list[Agreement]:
    users = (user for d in dialogues for user in d.user_turns if user.earlier or user.later)
    turns = (labels_by(_as_first_given(user)) for user in users)
    verdicts = (
        {f"{v.labeller} (annotator)": v.success for v in unswayed(d.verdicts)} for d in dialogues
    )
    return [*_pairs("acts", turns), *_pairs("success", verdicts)]


def _as_first_given(user: UserTurn) -> list[Label]:
    live = [label for label in user.labels if label.origin != "annotator"]
    return [*live, *unswayed(annotations(user))]


def _pairs(about: str, items: Iterable[Mapping[str, Hashable]]) -> Iterator[Agreement]:
    shared: dict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for labels in items:
        for first, second in combinations(sorted(labels), 2):
            shared[first, second].append((labels[first], labels[second]))
    for (first, second), pairs in sorted(shared.items()):
        same = sum(a == b for a, b in pairs) / len(pairs)
        ones, others = (Counter(side) for side in zip(*pairs, strict=True))
        chance = sum(times * others[label] for label, times in ones.items()) / len(pairs) ** 2
        kappa = (same - chance) / (1 - chance) if chance < 1 else None
        yield Agreement(about, first, second, len(pairs), same, kappa)
