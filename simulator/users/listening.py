"""What a user makes of the system's turn, relative to their goal."""

from simulator.users import state as s
from simulator.users.state import User, pursue, start_over
from woz_core.compiled import kernel
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.coded import ANY, NONE, CodedTurn, act_number
from woz_core.state.index import Index, fits, holds, search


@kernel
def listen(user: User, index: Index, system: CodedTurn) -> None:
    user.prompt, user.asked, user.mistaken = s.OPEN, NONE, 0
    user.listed, user.choice = 0, NONE
    content = (
        user.offer != NONE and not user.violated and user.last not in (s.INFORMED, s.WANTED_ANOTHER)
    )
    if system.length and system.acts[0].type == coded.WELCOME:
        start_over(user)
    _take_offer(user, index, system)
    _take_refusal(user, index, system)
    _take_questions(user, index, system)
    find_violations(user, index)
    _take_setback(user, system, content)
    user.confirmations += user.prompt in (s.CONFIRMS_RIGHT, s.CONFIRMS_WRONG, s.SELECTS)


@kernel
def find_violations(user: User, index: Index) -> None:
    user.violated = 0
    for slot in range(index.constraints):
        if has(user.told, slot) and not holds(index, user.offer, user.wants[slot]):
            user.violated |= 1 << slot


@kernel
def _take_setback(user: User, system: CodedTurn, content: bool) -> None:
    """Whether the turn shows that the user was misheard or ignored, and what that costs.

    `content` says that the user had nothing against the offer before this turn.
    """
    prompt, said = user.prompt, 0
    for n in range(system.length):
        said += act_number(system.acts[n])
    repeated = said == user.system_said != 0 and not has(user.own_types, coded.REPEAT)
    contradicted = prompt in (s.OFFERS, s.STAYS) and user.violated & user.said != 0
    contradicted &= not user.overlooks
    grounded = user.confirmed if prompt == s.CONFIRMS_RIGHT else user.said
    user.setback = (
        repeated
        or contradicted
        or prompt in (s.CONFIRMS_WRONG, s.SELECTS, s.REFUSES_WRONG, s.PARDON)
        or (prompt in (s.LISTS_NONE, s.ASKS_CARED, s.ASKS_FREE) and user.mistaken != 0)
        or (user.asked != NONE and has(grounded, user.asked))
        or (prompt == s.OFFERS and content)
        or (user.last == s.REQUESTED and user.requests & ~user.told != 0)
        or (user.last == s.WANTED_ANOTHER and prompt not in (s.OFFERS, s.NO_MORE))
        or (user.last == s.INFORMED and prompt == s.REQMORE)
    )
    user.setbacks += user.setback
    user.annoyance += int(user.setback) + int(repeated or contradicted)
    user.system_said = said


@kernel
def _take_offer(user: User, index: Index, system: CodedTurn) -> None:
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.OFFER and act.value != NONE:
            user.prompt = s.STAYS
            if act.value != user.offer:
                user.seeks_another &= user.offer == NONE or user.violated != 0
                user.prompt, user.offer = s.OFFERS, act.value
                user.trusting = user.overlooks = False
                user.told = 1 << index.constraints
                if has(user.own_types, coded.CHOOSE):
                    user.told |= _known_from_choosing(user, index)
    for n in range(system.length):
        act = system.acts[n]
        if act.type == coded.INFORM and act.slot != NONE and user.offer != NONE:
            user.told |= 1 << act.slot
            user.prompt = s.STAYS if user.prompt == s.OPEN else user.prompt


@kernel
def _known_from_choosing(user: User, index: Index) -> int:
    """A user who chose from a list knows that the entity meets the card's constraints.

    Any further wish is left out, since success must not depend on what no corpus would show.
    """
    slots = 0
    for slot in range(index.constraints):
        slots |= (user.goal.first[slot] >= 0) << slot
    return slots


@kernel
def _take_refusal(user: User, index: Index, system: CodedTurn) -> None:
    """Only a true "nothing fits", about the user's own constraints, moves the goal on."""
    refuses = excepts = wrong = False
    for slot in range(index.constraints + 1):
        user.named[slot] = ANY
    for n in range(system.length):
        act = system.acts[n]
        refuses |= act.type in (coded.CANTHELP, coded.EXCEPTION)
        if act.type == coded.EXCEPTION and 0 <= act.slot < index.constraints:
            wrong = True  # the system has ruled out a value, which a user answers with their wish
            user.mistaken |= 1 << act.slot
        excepts |= act.type == coded.EXCEPTION
        if act.type == coded.CANTHELP and 0 <= act.slot <= index.constraints and act.value >= 0:
            user.named[act.slot] = act.value
            wrong |= act.value != user.wants[act.slot]
            user.mistaken |= (act.value != user.wants[act.slot]) << act.slot
    user.mistaken &= ~(1 << index.constraints)
    if not refuses:
        return
    user.prompt, user.refusals = s.REFUSES_WRONG, user.refusals + 1
    if excepts and not wrong:
        user.prompt, user.seeks_another = s.NO_MORE, False
    elif not wrong and search(index, user.named, user.goal.found) == 0:
        user.prompt, user.offer, user.told, user.refused = s.REFUSES_RIGHT, NONE, 0, True
        detours = user.wavering | user.straying
        for slot in range(index.constraints):
            if user.wants[slot] != user.goal.final[slot] and not has(detours, slot):
                pursue(user, slot, user.goal.final[slot])
                user.refused, user.mistaken = False, user.mistaken | 1 << slot


@kernel
def _take_questions(user: User, index: Index, system: CodedTurn) -> None:
    user.cue = 0
    for n in range(system.length):
        kind, slot, value = system.acts[n].type, system.acts[n].slot, system.acts[n].value
        user.cue |= s.CUE_OF[kind]
        if kind in (coded.REQMORE, coded.REPEAT, coded.CONFIRM_DOMAIN) and user.prompt == s.OPEN:
            user.prompt = s.REQMORE if kind == coded.REQMORE else s.PARDON
            user.prompt = s.CONFIRMS_RIGHT if kind == coded.CONFIRM_DOMAIN else user.prompt
        if kind in (coded.LIST, coded.SHOW) and value != NONE:
            _take_item(user, index, value, kind == coded.SHOW)
        if not 0 <= slot < index.constraints:
            continue
        if kind in (coded.EXPL_CONF, coded.IMPL_CONF, coded.MATCHING) and value != user.wants[slot]:
            user.mistaken |= 1 << slot
        if kind == coded.REQUEST:
            user.asked, user.prompt = slot, s.ASKS_CARED if has(user.cared, slot) else s.ASKS_FREE
        elif kind == coded.SELECT:
            user.asked, user.prompt = slot, s.SELECTS
        elif kind == coded.EXPL_CONF and user.prompt != s.CONFIRMS_WRONG:
            right = value == user.wants[slot]
            user.asked, user.prompt = slot, s.CONFIRMS_RIGHT if right else s.CONFIRMS_WRONG


@kernel
def _take_item(user: User, index: Index, entity: int, on_screen: bool) -> None:
    """A user knows on a list what they are after."""
    if user.choice == NONE and entity != user.offer and fits(index, entity, user.wants):
        user.choice = user.listed
    user.listed, user.on_screen = user.listed + 1, on_screen
    user.prompt = s.LISTS_NONE if user.choice == NONE else s.SHOWS if on_screen else s.SPEAKS
