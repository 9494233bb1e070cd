"""Who labelled a turn or judged a dialogue, and where they differ."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from woz_core.acts import meaning
from woz_core.corpus.records import Dialogue, Label, UserTurn, Verdict
from woz_core.words import fold, tidy

Opinion = Label | Verdict  # an annotator's. A list of them is on one thing, oldest first


def annotations(user: UserTurn) -> list[Label]:
    return [label for label in user.labels if label.origin == "annotator"]


def is_by(opinion: Opinion, name: str | None) -> bool:
    """Names are compared as spoken, so "ann" is "Ann"."""
    return fold(opinion.labeller or "") == fold(name or "")


def counting[Given: (Label, Verdict)](opinions: Sequence[Given]) -> Given | None:
    return next((opinion for opinion in reversed(opinions) if not opinion.second_opinion), None)


def is_disputed(opinions: Sequence[Opinion]) -> bool:
    """Whether annotators differ, and nobody has decided between them since."""
    return _differ(opinions) and not _is_ruling(opinions[-1], opinions[:-1])


def unswayed[Given: (Label, Verdict)](opinions: Sequence[Given]) -> list[Given]:
    """Without changes of mind that were made to settle a dispute, which would flatter agreement."""
    return [
        opinion
        for place, opinion in enumerate(opinions)
        if not any(is_by(own, opinion.labeller) for own in opinions[:place])
        or not _is_ruling(opinion, opinions[:place])
    ]


def _is_ruling(opinion: Opinion, before: Sequence[Opinion]) -> bool:
    """Whether it was given with a difference between annotators, or a second opinion, in view."""
    while before and is_by(before[-1], opinion.labeller) and not before[-1].second_opinion:
        before = before[:-1]  # a correction of one's own last word is part of it
    return not opinion.second_opinion and (_differ(before) or any(o.second_opinion for o in before))


def _differ(opinions: Sequence[Opinion]) -> bool:
    """Among each one's latest, and the one that counts."""
    latest = {fold(it.labeller or ""): it for it in opinions}
    counts = [it for it in opinions if not it.second_opinion][-1:]
    return len({_content(it) for it in (*latest.values(), *counts)}) > 1


def _content(opinion: Opinion) -> Hashable:
    if isinstance(opinion, Verdict):
        return opinion.success
    return tidy(opinion.text), meaning(opinion.acts or ())


def unify_names(dialogues: Iterable[Dialogue]) -> None:
    """Spell each labeller's name one way, which is the first that is met."""
    spellings: dict[str, str] = {}

    @cache
    def spell(name: str) -> str:
        return spellings.setdefault(fold(name), name)

    def respelt(labels: tuple[Label, ...]) -> tuple[Label, ...]:
        return tuple(replace(it, labeller=it.labeller and spell(it.labeller)) for it in labels)

    for dialogue in dialogues:
        for user in dialogue.user_turns:
            user.earlier = user.earlier and respelt(user.earlier)
            user.labeller = user.labeller and spell(user.labeller)
            user.later = user.later and respelt(user.later)
        dialogue.verdicts = [replace(v, labeller=spell(v.labeller)) for v in dialogue.verdicts]
