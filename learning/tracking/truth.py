"""The true state after each turn, worked out from the labelled acts as DSTC2's labels are."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from woz_core.acts import NAME, Act, resolve_this
from woz_core.corpus.records import Dialogue
from woz_core.study.domain import Domain


class Truth(NamedTuple):
    goal: dict[str, str]
    method: str
    requested: frozenset[str]  # in this very turn


def truths(dialogue: Dialogue, domain: Domain) -> Iterator[Truth | None]:
    """One for each of the user's turns: None if it has no label, or only a model's guess."""
    truth = Truth({}, "none", frozenset())
    for turn in dialogue.turns:
        system, user = turn.system_acts, turn.user
        acts = resolve_this(user.acts or (), system) if user else ()
        truth = Truth(
            _goal(truth.goal, system, acts, domain),
            _method(acts) or truth.method,
            frozenset(act.slot for act in acts if act.type == "request" and act.slot),
        )
        if user:
            yield None if user.acts is None or user.origin == "model" else truth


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
