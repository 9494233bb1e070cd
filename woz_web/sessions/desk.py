"""The wizard's desk: the belief, the entities to choose from, and the replies that they fill."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from woz_core.acts import DONTCARE, NAME, USER_ACTS, Act, Takes
from woz_core.errors import WozlabError
from woz_core.limits import MAX_ACTS, MAX_MESSAGE
from woz_core.state.live import DialogueState
from woz_core.study.domain import Domain, Entity
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View

SHOWN = 50  # entities
SUGGESTED = 2000  # acts that the label box completes


class Choices(Struct, frozen=True):
    """What the wizard has typed and picked, none of which is stored until it is sent."""

    search: Annotated[str, Meta(max_length=MAX_MESSAGE)] = ""
    entity: int | None = None
    replies: Annotated[list[str], Meta(max_length=MAX_ACTS)] = []


class Option(NamedTuple):
    id: str
    group: str
    label: str
    acts: list[Act] | None  # None while it cannot be filled in


def desk(session: LiveSession, choices: Choices) -> View:
    domain, state = session.edition.study.domain, session.state()
    matches = state.matches()
    found = session.edition.search(choices.search) if choices.search.strip() else matches
    chosen = choices.entity
    if chosen is None or not 0 <= chosen < len(domain.entities):
        chosen = next(iter(found), None) if choices.search.strip() else state.candidate
    rows = found[:SHOWN]
    if chosen is not None and chosen not in rows:
        rows = [chosen, *rows]
    options = list(_options(domain, state, matches, chosen))
    filled = {option.id: option.acts or () for option in options}
    acts = list(dict.fromkeys(act for reply in choices.replies for act in filled.get(reply, ())))
    acts.sort(key=lambda act: act.type == "bye")
    query, offered = state.query, state.offered
    return {
        "belief": [{"label": domain.labels[s], "value": query.get(s)} for s in domain.searchable],
        "requested": [domain.labels[slot] for slot in state.requested],
        "columns": [domain.labels[slot] for slot in _columns(domain)],
        "entities": [
            {
                "row": row,
                "cells": [domain.entities[row][slot] for slot in _columns(domain)],
                "offered": row in offered,
            }
            for row in rows
        ],
        "found": len(found),
        "chosen": chosen,
        "replies": [
            {"id": o.id, "group": o.group, "label": o.label, "ready": o.acts is not None}
            for o in options
        ],
        "draft": {"acts": [str(act) for act in acts], "text": session.words(acts, chosen)},
    }


def _columns(domain: Domain) -> list[str]:
    return [NAME, *(slot for slot in domain.slots if slot != NAME)]


def _options(
    domain: Domain, state: DialogueState, matches: list[int], chosen: int | None
) -> Iterator[Option]:
    """Always the same options in the same order, so that no button moves."""
    query = state.query
    values = {slot: value for slot, value in query.items() if value != DONTCARE}
    entity = None if chosen is None else domain.entities[chosen]
    for slot in domain.constraints:
        yield Option(f"request:{slot}", "Ask for", domain.labels[slot], [Act("request", slot)])
    for slot in domain.constraints:
        confirm = [Act("expl-conf", slot, query[slot])] if slot in query else None
        yield Option(f"confirm:{slot}", "Confirm", domain.labels[slot], confirm)
    yield Option("offer", "Result", "Offer", _describe(entity, [s for s in values if s != NAME]))
    refusal = [Act("canthelp", slot, value) for slot, value in values.items()]
    yield Option("canthelp", "Result", "No match", None if matches else refusal)
    offered = state.offered
    spent = bool(matches) and all(row in offered for row in matches)
    known = [Act("canthelp.exception", NAME, domain.entities[row][NAME]) for row in matches[:SHOWN]]
    yield Option("exception", "Result", "No other", refusal + known if spent else None)
    for slot in _columns(domain)[1:]:
        yield Option(f"inform:{slot}", "Tell", domain.labels[slot], _describe(entity, [slot]))
    for kind, label in (("reqmore", "Anything else?"), ("repeat", "Pardon?"), ("bye", "Goodbye")):
        yield Option(kind, "Other", label, [Act(kind)])


def _describe(entity: Entity | None, slots: list[str]) -> list[Act] | None:
    if entity is None:
        return None
    return [Act("offer", NAME, entity[NAME]), *(Act("inform", s, entity[s]) for s in slots)]


def interpret(session: LiveSession, text: str) -> list[str]:
    """What the wizard typed into the label box: acts in their written form, or just a value."""
    if "(" in text:
        return [str(act) for act in session.read([text], USER_ACTS)]
    system = session.turns[-1].system_acts if session.turns else ()
    acts = session.edition.study.spotter.guess(text, system)
    if not acts and text.lower() not in USER_ACTS.takes:
        example = Act("inform", session.edition.study.domain.constraints[0], text[:40])
        raise WozlabError(f"The study has no such value. Write the whole act, such as {example}.")
    return [str(act) for act in acts or session.read([f"{text}()"], USER_ACTS)]


def suggestions(domain: Domain) -> list[str]:
    acts = [Act(kind) for kind, takes in USER_ACTS.takes.items() if takes is Takes.NOTHING]
    acts += [Act("request", slot) for slot in domain.slots]
    for slot in sorted(domain.searchable, key=lambda slot: len(domain.values[slot])):
        acts += [Act("inform", slot, value) for value in (DONTCARE, *domain.values[slot])]
    return [str(act) for act in acts[:SUGGESTED]]
