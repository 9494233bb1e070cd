"""From the phrases in a sentence to acts: negation, indifference, questions and answers."""

from collections.abc import Iterator
from typing import NamedTuple

from woz_core.acts import DONTCARE, NAME, THIS, Act
from woz_core.language import english
from woz_core.language.tokens import Sentence
from woz_core.language.understanding.lexicon import PLAIN_ACTS, Lexicon, Span
from woz_core.language.understanding.mentions import (
    LIKELY,
    POSSIBLE,
    PROBABLE,
    SURE,
    Mention,
    Prompt,
)
from woz_core.language.understanding.spelling import EXACT, SHORT
from woz_core.study.domain import Domain

REACH = 4  # words between a cue and what it is about
OPEN_ENDED = 8  # values from which a slot may well have others that the study does not list


class Grammar(NamedTuple):
    """What the rules need to know of a study."""

    lexicon: Lexicon
    searchable: frozenset[str]
    open_ended: frozenset[str]
    switches: dict[str, tuple[str, str]]  # the yes and the no of slots that have only those

    @classmethod
    def of(cls, domain: Domain, lexicon: Lexicon) -> Grammar:
        switches = {}
        for slot in domain.constraints:
            if len(values := domain.values[slot]) == 2:
                for yes, no in (values, values[::-1]):
                    if yes.casefold() in english.YES and no.casefold() in english.NO:
                        switches[slot] = (yes, no)
        wide = (slot for slot in domain.constraints if len(domain.values[slot]) >= OPEN_ENDED)
        return cls(lexicon, frozenset(domain.searchable), frozenset(wide), switches)


class Rules:
    """The reading of one sentence. Only English is held to a word order."""

    def __init__(
        self, grammar: Grammar, sentence: Sentence, found: list[Mention], prompt: Prompt
    ) -> None:
        self._grammar, self._english = grammar, grammar.lexicon.is_english
        self._words, self._clauses, self._questions = sentence
        self._sentence, self._found, self._prompt = sentence, found, prompt
        self._values = [m for m in found if m.act.value]
        self._slots = [m for m in found if m.act.type == "request"]
        self._cues = [m for m in found if not m.act.slot]
        self._spent: set[int] = set()  # where the cues and slot names start that are used up

    def claims(self) -> list[Mention]:
        stated = [*map(self._stance, self._values)]
        firm = [m for m in stated if m.chance >= POSSIBLE]
        for slot in self._slots:
            if any(self._labels(slot, value) for value in firm):
                self._spent.add(slot.span.start)
        more = [*self._waivers(firm), *self._switches(), *self._unknown_values(firm)]
        more += self._requests(firm + more) if self._slots else ()
        more += self._discourse(firm + more) if self._cues else ()
        return sorted(stated + more, key=lambda m: m.span.start)

    def _together(self, first: Mention, second: Mention, reach: int) -> bool:
        one, two = first.span, second.span
        near = max(two.start - one.end, one.start - two.end) <= reach
        return near and self._clauses[one.start] == self._clauses[two.start]

    def _labels(self, slot: Mention, value: Mention) -> bool:
        """As in "thai food", which asks for nothing."""
        same = any(meaning.act.slot == value.act.slot for meaning in slot.span.meanings)
        return same and self._together(slot, value, REACH)

    def _free(self, mentions: list[Mention]) -> list[Mention]:
        return [mention for mention in mentions if mention.span.start not in self._spent]

    def _stance(self, value: Mention) -> Mention:
        """Whether a value is wanted, refused or asked about."""
        kind, chance = "inform", value.chance
        for cue in self._cues:
            if cue.act.type == "deny" and self._negates(cue, value):
                kind = "deny"
            elif cue.act.type == "negate" and self._refuses(cue, value):
                kind, chance = "deny", chance if self._prompt.names(value.act) else PROBABLE
                self._spent.add(cue.span.start)
            elif cue.act.type == "confirm" and kind == "inform" and self._queries(cue, value):
                kind = "confirm"
        if kind == "inform":
            return value
        act = Act(kind, value.act.slot, value.act.value)
        refused = kind == "deny" and value.grounds == "offered"
        return value._replace(act=act, chance=LIKELY if refused else min(chance, value.chance))

    def _negates(self, cue: Mention, target: Mention) -> bool:
        if not self._english:
            rivals = [m for m in self._values if self._together(cue, m, REACH)]
            ahead = [m for m in rivals if m.span.start >= cue.span.end]
            return target.span in [m.span for m in ahead[:1] or rivals[-1:]]
        start = cue.span.end
        for value in self._values:  # "not thai or indian" refuses both, "not thai but indian" one
            if start <= value.span.start < target.span.start:
                if english.JOINING.isdisjoint(self._words[value.span.end : value.span.end + 2]):
                    return False
                start = value.span.end
        between = self._words[start : target.span.start]
        reach = 0 if self._words[cue.span.start] in ("too", "less") else REACH
        return (
            start <= target.span.start <= start + reach
            and self._clauses[cue.span.start] == self._clauses[target.span.start]
            and english.CONTRASTING.isdisjoint(between)
        )

    def _refuses(self, no: Mention, value: Mention) -> bool:
        """A "no thai" refuses it, unless it corrects another value that the system put forward."""
        if no.span.end != value.span.start or not self._together(no, value, 0):
            return False
        rival = any(slot == value.act.slot for slot, _ in self._prompt.values)
        corrects = (self._prompt.checking or rival) and not self._prompt.names(value.act)
        return self._english and self._words[no.span.start] == "no" and not corrects

    def _queries(self, cue: Mention, value: Mention) -> bool:
        if value.act.slot == NAME or not self._together(cue, value, 3 * REACH):
            return False
        before = self._words[max(0, cue.span.start - 1) : cue.span.start]
        opens = self._sentence.breaks_at(cue.span.start)
        statement = self._words[cue.span.end - 1] in english.DEFINITE and not opens
        inverted = cue.span.end <= value.span.start and english.ASKING.isdisjoint(before)
        return not self._english or (inverted and not statement)

    def _waivers(self, stated: list[Mention]) -> Iterator[Mention]:
        """An "any price" waives the slot that it names, and "I don't mind" the one asked about."""
        for cue in (cue for cue in self._cues if cue.act.type == DONTCARE):
            word, end = self._words[cue.span.start], cue.span.end
            vague = self._english and word in english.VAGUE and end - cue.span.start == 1
            waived = [
                (slot, meaning.act.slot)
                for slot in self._free(self._slots)
                for meaning in slot.span.meanings
                if meaning.act.type == "request"
                and meaning.act.slot in self._grammar.searchable - {NAME}
                and self._together(cue, slot, 2 if vague else 2 * REACH)
                and not (vague and slot.span.start < end and len(self._words) > end + 2)
            ]
            for slot, name in waived:
                self._spent.add(slot.span.start)
                yield Mention(cue.span, self._waiver(name), cue.chance)
            if not waived and (meant := self._waived_unnamed(cue, vague, stated)):
                yield Mention(cue.span, self._waiver(meant), LIKELY if vague else cue.chance)

    def _waived_unnamed(self, cue: Mention, vague: bool, stated: list[Mention]) -> str | None:
        told = {mention.act.slot for mention in stated}
        if place := self._grammar.lexicon.place:
            said = self._words[cue.span.start : cue.span.end + 1]
            if not english.ANYWHERE.isdisjoint(said):
                return None if place in told else place
        if self._prompt.asked in told or (self._prompt.asked == THIS and told):
            return None
        if not vague:
            return THIS
        busy = any(self._together(cue, other, 2 * REACH) for other in (*stated, *self._slots))
        return None if busy or (self._prompt.asked == THIS and len(self._words) > 3) else THIS

    def _waiver(self, slot: str | None) -> Act:
        return Act("inform", THIS if slot == self._prompt.asked else slot, DONTCARE)

    def _switches(self) -> Iterator[Mention]:
        """A yes-or-no slot is set by answering the question about it, or by naming it."""
        switches = self._grammar.switches
        if not switches:
            return
        for slot in self._free(self._slots):
            name = slot.act.slot or ""
            if name in switches and not self._asks(slot):
                cues = (c for c in self._cues if c.act.type in ("deny", "negate"))
                against = [c.span.start for c in cues if self._together(c, slot, REACH)]
                self._spent.update(against, [slot.span.start])
                yield Mention(slot.span, Act("inform", name, switches[name][bool(against)]), LIKELY)
        if (name := self._prompt.asked) in switches and not self._prompt.checking:
            for cue in self._free(self._cues):
                if cue.act.type in ("affirm", "negate"):
                    self._spent.add(cue.span.start)
                    value = switches[name][cue.act.type == "negate"]
                    yield Mention(cue.span, Act("inform", name, value), cue.chance)

    def _unknown_values(self, stated: list[Mention]) -> Iterator[Mention]:
        """A strange word before a slot's name, or as the answer, is a value that nothing has."""
        wide, lexicon = self._grammar.open_ended, self._grammar.lexicon
        slots = [slot for slot in self._free(self._slots) if slot.act.slot in wide]
        answers = self._prompt.asked in wide and not self._found and len(self._words) <= REACH
        if not self._english or not (slots or answers):
            return
        taken = {n for m in self._found for n in range(m.span.start, m.span.end)}
        strange = [
            n
            for n, word in enumerate(self._words)
            if len(word) >= SHORT and word.isalpha() and n not in taken and lexicon.is_strange(word)
        ]
        places = [(s.span.start - 1, s.act.slot, PROBABLE) for s in slots if not self._asks(s)]
        if answers and len(strange) == 1 and english.ASKING.isdisjoint(self._words):
            places.append((strange[0], self._prompt.asked, POSSIBLE))
        for place, slot, chance in places:
            if place in strange and all(mention.act.slot != slot for mention in stated):
                act, span = (
                    Act("inform", slot, self._words[place]),
                    Span(place, place + 1, [], EXACT),
                )
                yield self._stance(Mention(span, act, chance, "unknown"))

    def _asks(self, slot: Mention) -> bool:
        clause = self._clauses[slot.span.start]
        if not self._english:
            return clause in self._questions
        before = self._words[self._clauses.index(clause) : slot.span.start + 1]
        queried = any(
            c.act.type == "confirm" and self._together(c, slot, REACH) for c in self._cues
        )
        return queried or not english.ASKING.isdisjoint(before)

    def _requests(self, stated: list[Mention]) -> list[Mention]:
        """To name a slot is to ask for it, unless it is part of a wish or is turned down."""
        told = {m.act.slot if m.act.slot != THIS else self._prompt.asked for m in stated}
        named = [
            slot
            for slot in self._free(self._slots)
            if slot.act.slot not in told
            and not any(c.act.type == "deny" and self._negates(c, slot) for c in self._cues)
        ]
        listing = any(slot.act.slot not in self._grammar.searchable for slot in named)
        requests = []
        for slot in named:
            start = slot.span.start
            if slot.act.slot not in self._grammar.searchable:
                requests.append(slot)
            elif not any(self._together(slot, other, 3 * REACH) for other in stated):
                bare = len(self._words) - (slot.span.end - start) <= 2 and not stated
                definite = not english.DEFINITE.isdisjoint(self._words[max(0, start - 3) : start])
                if self._asks(slot) or listing:
                    requests.append(slot)
                elif bare or definite or not (self._english or stated):
                    requests.append(slot._replace(chance=LIKELY))
        return requests

    def _discourse(self, content: list[Mention]) -> list[Mention]:
        cues = [cue for cue in self._free(self._cues) if cue.act.type in PLAIN_ACTS]
        kinds = {mention.act.type for mention in (*content, *cues)}
        kept = []
        for cue in cues:
            kind, last = cue.act.type, self._words[cue.span.end - 1]
            if kind == "ack" and kinds == {"ack"} and self._prompt.checking:
                kept.append(cue._replace(act=Act("affirm"), chance=min(LIKELY, cue.chance)))
            elif kind == "ack" and kinds != {"ack"}:
                continue
            elif kind == "reqalts" and last == "about" and "request" in kinds:
                continue  # "what about the address?"
            elif kind == "reqalts" and "bye" in kinds:
                kept.append(cue._replace(chance=1 - SURE))  # "I don't need anything else, bye"
            else:
                kept.append(cue)
        return kept
