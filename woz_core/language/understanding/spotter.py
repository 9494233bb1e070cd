"""A subject's acts by the study file alone: its values, its slots' names and its cue phrases."""

from collections.abc import Sequence
from typing import NamedTuple

from woz_core.acts import Act, resolve_this
from woz_core.language.tokens import Sentence, parse
from woz_core.language.understanding.lexicon import Lexicon, Span
from woz_core.language.understanding.mentions import Mention, Prompt, mentions
from woz_core.language.understanding.rules import Grammar, Rules
from woz_core.limits import MAX_ACTS, MAX_MESSAGE
from woz_core.study.domain import Domain
from woz_core.study.schema import StudyFile

LONGEST = 60  # phrases read of one message, since the rules compare them in pairs


class Spotted(NamedTuple):
    sentence: Sentence
    spans: list[Span]
    slots: frozenset[str | None]  # of which it may hold a value


class Spotter:
    def __init__(self, domain: Domain, file: StudyFile) -> None:
        self._lexicon = Lexicon(domain, file)
        self._grammar = Grammar.of(domain, self._lexicon)
        self.cues = self._lexicon.cues

    def guess(self, text: str, system: Sequence[Act]) -> tuple[Act, ...]:
        """The acts that `text` seems to hold, as a reply to the `system` acts."""
        claims = self.claims(self.spot(text), Prompt.of(system))
        return resolve_this((c.act for c in claims if c.chance > 0.5), system)[:MAX_ACTS]

    def spot(self, text: str) -> Spotted:
        sentence = parse(text[:MAX_MESSAGE])
        spans = self._lexicon.spot(sentence)[:LONGEST]
        slots = frozenset(m.act.slot for span in spans for m in span.meanings if m.act.value)
        return Spotted(sentence, spans, slots)

    def claims(self, spotted: Spotted, prompt: Prompt) -> list[Mention]:
        """Each act that the rules see. A waiver of the slot that was asked about is of `this`."""
        found = mentions(self._lexicon, spotted.sentence, spotted.spans, prompt)
        return Rules(self._grammar, spotted.sentence, found, prompt).claims()
