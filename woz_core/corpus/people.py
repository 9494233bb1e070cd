"""A person may make several visits. It is the person who is counted, is paid and withdraws."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from woz_core.corpus.records import TURNED_AWAY
from woz_core.corpus.replay import Replay


def by_person(visits: Iterable[Replay]) -> list[list[Replay]]:
    """Each person's visits, oldest first. What they did by the pilot link is kept apart."""
    people: dict[tuple[str, str], list[Replay]] = defaultdict(list)
    for visit in sorted(visits, key=lambda visit: visit.session.at):
        people[visit.session.source, visit.session.identity].append(visit)
    return [*people.values()]


def precedence(visit: Replay) -> tuple[bool, int, bool]:
    """A visit at which they were turned away yields to any other, and an earlier to a later."""
    return not visit.turned_away, visit.session.at, visit.exit not in TURNED_AWAY


def main_visit(visits: Sequence[Replay]) -> Replay:
    """The one that says how a person fared. One that stopped at the first page says least."""
    return max(visits, key=lambda v: (v.consented or v.exit is not None, precedence(v)))


def one_visit_each(visits: Iterable[Replay]) -> list[Replay]:
    """For counting people. Someone who withdrew also has a receipt, which is left out."""
    return [*map(main_visit, by_person(v for v in visits if not v.session.is_receipt))]


def links_of(visits: Sequence[Replay]) -> list[str]:
    """The recruitment links by which a person came. The last is the one to pay them by."""
    main = main_visit(visits)
    others = dict.fromkeys(link for visit in visits for link in visit.links)
    return [*(link for link in others if link != main.links[-1]), main.links[-1]]
