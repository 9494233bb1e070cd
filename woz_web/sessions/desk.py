"""The wizard's desk: the belief, the entities to choose from, and the replies that they fill."""

from typing import Annotated

from msgspec import Meta, Struct

from woz_core.acts import NAME
from woz_core.limits import MAX_MESSAGE
from woz_core.state.live import DialogueState
from woz_core.study.domain import Domain
from woz_web.piloting import copilot
from woz_web.sessions.commands import Names
from woz_web.sessions.replies import Replies
from woz_web.sessions.session import LiveSession
from woz_web.sessions.views import View

SHOWN = 50  # entities


class Choices(Struct, frozen=True):
    """What the wizard has typed and picked, none of which is stored until it is sent."""

    search: Annotated[str, Meta(max_length=MAX_MESSAGE)] = ""
    entity: int | None = None
    picked: Names = []


def desk(session: LiveSession, choices: Choices) -> View:
    found = session.edition.search(choices.search) if choices.search.strip() else None
    replies = Replies(session, found[0] if found and choices.entity is None else choices.entity)
    draft = replies.draft(choices.picked)
    view: View = {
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
        "draft": {"text": draft.text, "blanks": draft.blanks},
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
    if replies.state:
        rows = replies.matches if found is None else found
        view["table"] = _table(session.edition.study.domain, replies.state, rows, replies.chosen)
    return view


def _table(domain: Domain, state: DialogueState, found: list[int], chosen: int | None) -> View:
    rows = found[:SHOWN] if chosen is None or chosen in found[:SHOWN] else [chosen, *found[:SHOWN]]
    columns = [NAME, *(slot for slot in domain.slots if slot != NAME)]
    query, offered = state.query, state.offered
    return {
        "belief": [{"label": domain.labels[s], "value": query.get(s)} for s in domain.searchable],
        "requested": [domain.labels[slot] for slot in state.requested],
        "columns": [domain.labels[slot] for slot in columns],
        "entities": [
            {
                "row": row,
                "cells": [domain.entities[row][s] for s in columns],
                "offered": row in offered,
            }
            for row in rows
        ],
        "found": len(found),
    }
