"""Which of its meanings each spotted phrase has, given its neighbours and the system's turn."""

from collections.abc import Sequence
from typing import NamedTuple

from woz_core.acts import NAME, THIS, Act, resolve_this
from woz_core.language import english
from woz_core.language.tokens import Sentence
from woz_core.language.understanding.lexicon import Lexicon, Meaning, Span
from woz_core.language.understanding.spelling import DOUBTFUL, INFLECTED, MISTYPED

# The chance that the rules are right, by the grounds that they have.
SURE, LIKELY, PROBABLE, POSSIBLE, FAINT = 0.97, 0.85, 0.65, 0.4, 0.08


class Prompt(NamedTuple):
    """What the rules need to know of the system's turn."""

    asked: str  # the slot, or THIS
    checking: bool  # whether it wants a yes or a no about a value
    values: frozenset[tuple[str | None, str]]  # that it named

    @classmethod
    def of(cls, system: Sequence[Act]) -> Prompt:
        return cls(
            resolve_this([Act("inform", THIS)], system)[0].slot or THIS,
            any(act.type in ("expl-conf", "impl-conf", "confirm-domain") for act in system),
            frozenset((act.slot, act.value.casefold()) for act in system if act.value),
        )

    def about(self, slots: frozenset[str | None]) -> Prompt:
        """All of it that matters to a sentence with values of just these slots."""
        return Prompt(*self[:2], frozenset(pair for pair in self.values if pair[0] in slots))

    def names(self, act: Act) -> bool:
        return (act.slot, (act.value or "").casefold()) in self.values


class Mention(NamedTuple):
    span: Span
    act: Act
    chance: float
    grounds: str = "plain"


def mentions(
    lexicon: Lexicon, sentence: Sentence, spans: Sequence[Span], prompt: Prompt
) -> list[Mention]:
    found = []
    for place, span in enumerate(spans):
        if len(span.meanings) == 1 and not span.meanings[0].act.value:
            found += [_cue(sentence, span, span.meanings[0])]
            continue
        beside = {
            meaning.act.slot
            for other in spans[max(0, place - 1) : place + 2]
            if other is not span and max(other.start - span.end, span.start - other.end) <= 1
            for meaning in other.meanings
            if meaning.act.type == "request"
        }
        options = [
            _value(lexicon, sentence, span, m, m.act.slot in beside, prompt)
            if m.act.value
            else _cue(sentence, span, m)
            for m in span.meanings
        ]
        # Take the slot named beside it, else an answer to the question, else a cue; a name last.
        best, *others = sorted(
            options,
            key=lambda m: (
                m.chance < POSSIBLE,
                not (m.act.value and m.act.slot in beside),
                m.act.slot != prompt.asked,
                bool(m.act.slot),
                m.act.slot == NAME and bool(m.act.value),
            ),
        )
        rivals = [m for m in others if m.act.value and best.act.value]
        found += [best, *(m._replace(chance=FAINT, grounds="rival") for m in rivals[:3])]
    return [mention for mention in found if mention.chance]


def _cue(sentence: Sentence, span: Span, meaning: Meaning) -> Mention:
    whole = span.end - span.start == len(sentence.words)
    if meaning.alone:
        agrees = meaning.act.type in ("affirm", "ack")
        counts = whole or (agrees and sentence.is_clause(span.start, span.end))
        return Mention(span, meaning.act, LIKELY * (counts and span.distance < DOUBTFUL))
    if span.distance == DOUBTFUL:
        return Mention(span, meaning.act, PROBABLE * whole)
    return Mention(span, meaning.act, SURE if span.distance <= INFLECTED else LIKELY)


def _value(
    lexicon: Lexicon, sentence: Sentence, span: Span, meaning: Meaning, named: bool, prompt: Prompt
) -> Mention:
    """A phrase that could be chance counts only where a value is to be expected."""
    act, words = meaning.act, sentence.words[span.start : span.end]
    whole, crowded = len(words) == len(sentence.words), act.slot in lexicon.crowded
    introduced = span.start > 0 and sentence.words[span.start - 1] in english.NAMING
    expected = whole or named or act.slot == prompt.asked or (crowded and introduced)
    if act.slot == NAME and prompt.names(act):  # to speak of the offer is not to search for it
        return Mention(span, act, FAINT, "offered")
    if lexicon.is_english and english.EVERYDAY.issuperset(words):
        return Mention(span, act, LIKELY * (whole or named), "ordinary")
    if crowded and len(words) < 3 and lexicon.ordinary.issuperset(words):
        return Mention(span, act, LIKELY if expected else FAINT, "ordinary")
    if len(words) == 1 and len(words[0]) < 3 and words[0].isascii():
        return Mention(span, act, SURE if expected else FAINT, "short")
    if meaning.partial:
        clear = len(span.meanings) == 1 and span.distance < DOUBTFUL
        return Mention(
            span, act, PROBABLE if clear and (expected or not crowded) else FAINT, "part"
        )
    if span.distance == DOUBTFUL:
        return Mention(span, act, PROBABLE if expected and act.slot != NAME else FAINT, "doubtful")
    if span.distance and crowded and len(words) == 1:
        return Mention(span, act, PROBABLE if expected else FAINT, "rare")
    return Mention(span, act, LIKELY if span.distance == MISTYPED else SURE)
