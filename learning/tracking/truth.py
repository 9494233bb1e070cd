"""The true state after each turn, worked out from the labelled acts as DSTC2's labels are."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from learning.tracking.hearing import Hearing, has_input
from woz_core.acts import NAME, Act, resolve_this
from woz_core.corpus.records import Dialogue
from woz_core.study.domain import Domain


class Truth(NamedTuple):
    goal: dict[str, str]
    method: str
    requested: frozenset[str]  # in this very turn


def truths(dialogue: Dialogue, hearing: Hearing, domain: Domain) -> Iterator[Truth | None]:
    """One for each of the user's turns, or None where that turn cannot be scored.

    A turn needs a person's label. No later turn can be scored either once the true goal is in
    doubt, because an unlabelled turn seems to have changed it, or once a turn has had no input.
    """
    truth, sound, heard = Truth({}, "none", frozenset()), True, iter(hearing)
    for turn in dialogue.turns:
        if not (user := turn.user):
            continue
        system, nbest = turn.system_acts, next(heard).nbest
        acts = resolve_this(user.acts or (), system)
        labelled = user.acts is not None and user.origin != "model"
        if not labelled and nbest:
            seeming = resolve_this(max(nbest, key=attrgetter("score")).acts, system)
            sound &= _goal(truth.goal, system, (*acts, *seeming), domain) == truth.goal
        sound &= has_input(user)
        truth = Truth(
            _goal(truth.goal, system, acts, domain),
            _method(acts) or truth.method,
            frozenset(act.slot for act in acts if act.type == "request" and act.slot),
        )
        yield truth if sound and labelled else None


def _goal(
    before: dict[str, str], system: Sequence[Act], acts: Sequence[Act], domain: Domain
) -> dict[str, str]:
    goal = dict(before)
    checks = [act for act in system if act.type in ("expl-conf", "impl-conf")]
    for act in acts:
        answers = act.type in ("affirm", "negate") and len(checks) == 1
        about = checks[0] if answers else act
        if about.slot in domain.searchable and about.slot and about.value:
            value = domain.spell(about.slot, about.value)
            if act.type == "inform" or (act.type == "affirm" and about.type == "expl-conf"):
                goal[about.slot] = value
            elif act.type in ("deny", "negate") and goal.get(about.slot) == value:
                del goal[about.slot]
    return goal


def _method(acts: Sequence[Act]) -> str | None:
    informed = {act.slot for act in acts if act.type == "inform"}
    if Act("reqalts") in acts:
        return "byalternatives"
    if Act("bye") in acts:
        return "finished"
    return "byname" if NAME in informed else "byconstraints" if informed else None
