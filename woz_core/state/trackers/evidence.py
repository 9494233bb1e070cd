"""What an n-best list says for and against each value."""

from typing import Annotated

from woz_core.compiled import Array, Float, Int, Mask, Record, Records, kernel, shaped
from woz_core.compiled.bits import has
from woz_core.limits import MAX_ACTS, MAX_SLOTS
from woz_core.state import coded
from woz_core.state.coded import NONE, CodedAct, CodedTurn
from woz_core.state.index import Index


class Mention(Record):
    slot: Int
    value: Int
    told: Float  # the scores of the hypotheses that inform or affirm it
    denied: Float


class Evidence(Record):
    """Scratch space, which all lanes share."""

    # The one value that a yes or no refers to. A yes takes an explicit question.
    slot: Int
    value: Int
    explicit: bool
    questioned: Mask  # slots that the system confirmed or offered a choice about
    count: Int
    touched: Mask
    mentions: Annotated[Records[Mention], shaped(Mention, MAX_ACTS)]
    mass: Annotated[Array, shaped(Float, MAX_SLOTS)]  # all zero between uses


@kernel
def read_question(evidence: Evidence, system: CodedTurn) -> None:
    evidence.slot, evidence.questioned, confirmations = NONE, 0, 0
    for n in range(system.length):
        act = system.acts[n]
        if act.type in (coded.EXPL_CONF, coded.IMPL_CONF):
            evidence.slot, evidence.value = NONE if confirmations else act.slot, act.value
            evidence.explicit, confirmations = act.type == coded.EXPL_CONF, confirmations + 1
        if act.type in (coded.EXPL_CONF, coded.SELECT) and act.slot != NONE:
            evidence.questioned |= 1 << act.slot


@kernel
def claim(evidence: Evidence, index: Index, act: CodedAct) -> tuple[int, int, bool]:
    """The slot, or NONE, and the value that an act is about, and whether it denies that."""
    answers = (act.type == coded.NEGATE) | (act.type == coded.AFFIRM) & evidence.explicit
    slot, value = evidence.slot if answers else act.slot, evidence.value if answers else act.value
    states = answers | (act.type == coded.INFORM) | (act.type == coded.DENY)
    about_goal = states & (slot <= index.constraints) & (value != NONE)
    return slot if about_goal else NONE, value, act.type in (coded.DENY, coded.NEGATE)


@kernel
def gather(evidence: Evidence, index: Index, heard: CodedTurn) -> None:
    """Going backwards, the first mention met in a hypothesis is the last word on that slot."""
    evidence.count = evidence.touched = mentioned = 0
    hypothesis = NONE
    for n in range(heard.length - 1, -1, -1):
        act = heard.acts[n]
        mentioned, hypothesis = mentioned * (act.hypothesis == hypothesis), act.hypothesis
        slot, value, denies = claim(evidence, index, act)
        if slot != NONE and (denies or not has(mentioned, slot)):
            mention = _mention(evidence, slot, value)
            mention.told += act.score * (not denies)
            mention.denied = min(1.0, mention.denied + act.score * denies)
            mentioned |= (not denies) << slot
            evidence.touched |= 1 << slot


@kernel
def _mention(evidence: Evidence, slot: int, value: int) -> Mention:
    for n in range(evidence.count):
        if (evidence.mentions[n].slot == slot) & (evidence.mentions[n].value == value):
            return evidence.mentions[n]
    mention = evidence.mentions[evidence.count]
    evidence.count += 1
    mention.slot, mention.value, mention.told, mention.denied = slot, value, 0.0, 0.0
    return mention


@kernel
def total_told(evidence: Evidence, slot: int) -> float:
    total = 0.0
    for n in range(evidence.count):
        total += evidence.mentions[n].told * (evidence.mentions[n].slot == slot)
    return total
