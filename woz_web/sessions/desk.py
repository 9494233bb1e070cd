"""The wizard's desk: the belief, the entities to choose from, and the replies that they fill."""

from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from woz_core.acts import NAME
from woz_core.limits import MAX_MESSAGE
from woz_core.state.live import DialogueState
from woz_core.study.domain import Domain
from woz_web.piloting import copilot
from woz_web.sessions.commands import Names
from woz_web.sessions.replies import NO_ROW, Draft, Replies
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View

SHOWN = 50  # entities


class Wishes(Struct, frozen=True):
    """What the subject wants, as of their message with this number."""

    turn: int
    wanted: dict[str, str]
    refused: dict[str, list[str]]


class Choices(Struct, frozen=True):
    """What the wizard has typed and picked, none of which is stored until it is sent."""

    search: Annotated[str, Meta(max_length=MAX_MESSAGE)] = ""
    entity: int | None = None
    wishes: Wishes | None = None  # under which those two were chosen, if not the present ones
    picked: Names = []


def desk(session: LiveSession, choices: Choices) -> View:
    found = session.edition.entity_search.find(choices.search) if choices.search.strip() else None
    row = (
        next(iter(found), NO_ROW)
        if found is not None and choices.entity is None
        else choices.entity
    )
    replies = Replies(session, row)
    state = replies.state
    wishes = Wishes(session.replay.last_message, state.query, state.refused) if state else None
    if lapsed := row is not None and not _stands(choices.wishes, wishes, row in replies.matches):
        found, row, replies = None, None, Replies(session, None)
    view: View = {
        "wishes": to_builtins(wishes),
        "lapsed": lapsed,
        "entity": row,
        "chosen": replies.chosen,
        "replies": [
            {
                "id": o.id,
                "group": o.group,
                "label": o.label,
                "keys": o.keys,
                "ready": o.acts is not None,
            }
            for o in replies.options
        ],
        "draft": _draft(replies.draft(choices.picked), replies.chosen),
        "suggestions": [
            {
                "key": key,
                "action": reply.action,
                "text": reply.text,
                "explores": bool(reply.draw and reply.draw.explored),
            }
            for key, reply in zip(copilot.KEYS, copilot.suggestions(session), strict=False)
        ],
    }
    if state:
        view["table"] = _table(session.edition.study.domain, state, replies, found)
    return view


def _stands(then: Wishes | None, now: Wishes | None, fits: bool) -> bool:
    """A choice of entity lasts for one turn, and through new wishes only if it fits them."""
    return not (then and now) or then == now or (then.turn == now.turn and fits)


def _draft(draft: Draft, row: int | None) -> View:
    return {
        "picked": draft.picked,
        "text": draft.text,
        "blanks": draft.blanks,
        "sentences": [
            s._asdict() | {"acts": [str(act) for act in s.acts], "row": row}
            for s in draft.sentences
        ],
    }


def _table(domain: Domain, state: DialogueState, replies: Replies, found: list[int] | None) -> View:
    listed, chosen = replies.matches if found is None else found, replies.chosen
    rows = listed[:SHOWN]
    if chosen is not None and chosen not in rows:
        rows.insert(0, chosen)
    columns = [NAME, *(slot for slot in domain.slots if slot != NAME)]
    query, refused, offered = state.query, state.refused, state.offered
    fitting = set(rows).intersection(replies.matches)
    return {
        "belief": [
            {"label": domain.labels[s], "value": query.get(s), "refused": refused.get(s, [])}
            for s in domain.searchable
        ],
        "requested": [domain.labels[slot] for slot in state.requested],
        "columns": [domain.labels[slot] for slot in columns],
        "entities": [
            {
                "row": row,
                "cells": [domain.entities[row][s] for s in columns],
                "offered": row in offered,
                "fits": row in fitting,
            }
            for row in rows
        ],
        "found": len(listed),
    }
