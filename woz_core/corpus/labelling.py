"""Reading the acts that a wizard or an annotator types."""

from collections.abc import Sequence

from woz_core.acts import DONTCARE, USER_ACTS, Act, Takes, parse_acts, resolve_this
from woz_core.errors import WozlabError, require_whole
from woz_core.limits import MAX_ACTS, MAX_MESSAGE
from woz_core.study.domain import Domain
from woz_core.study.folder import Study

SUGGESTED = 2000  # acts that a label box completes


def read_acts(study: Study, written: Sequence[str], system: Sequence[Act]) -> tuple[Act, ...]:
    """A user's acts in their written form, as a reply to the `system` acts."""
    acts = [act for text in written for act in parse_acts(text)]
    require_whole("The number of acts", len(acts), 0, MAX_ACTS)
    return resolve_this(study.domain.check(acts, USER_ACTS), system)


def best_guess(study: Study, text: str, system: Sequence[Act]) -> tuple[Act, ...]:
    return study.understander.nbest(text, system)[0].acts if study.file.entities else ()


def interpret(study: Study, text: str, system: Sequence[Act]) -> list[str]:
    """What was typed into a label box: acts in their written form, or just a value."""
    study.require_entities()
    if "(" in text:
        return [str(act) for act in read_acts(study, [text], system)]
    acts = study.spotter.guess(text[:MAX_MESSAGE], system)
    if not acts and text.lower() not in USER_ACTS.takes:
        example = Act("inform", study.domain.constraints[0], text[:40])
        raise WozlabError(f"The study has no such value. Write the whole act, such as {example}.")
    return [str(act) for act in acts or read_acts(study, [f"{text}()"], system)]


def suggestions(domain: Domain) -> list[str]:
    acts = [Act(kind) for kind, takes in USER_ACTS.takes.items() if takes is Takes.NOTHING]
    acts += [Act("request", slot) for slot in domain.slots]
    slots = sorted(domain.searchable, key=lambda slot: len(domain.values[slot]))
    for kind, extra in (("inform", (DONTCARE,)), ("deny", ()), ("confirm", ())):
        for slot in slots:
            acts += [Act(kind, slot, value) for value in (*extra, *domain.values[slot][:SUGGESTED])]
    return [str(act) for act in acts[:SUGGESTED]]
