"""The wizard's reply buttons, filled in from the belief and the chosen entity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from woz_core.acts import DONTCARE, LISTS, NAME, Act
from woz_core.language.templates import fill, placeholders
from woz_web.sessions.sentences import Sentence, sentences
from woz_web.sessions.session import LiveSession

EXCEPTIONS = 50  # entities named in one "nothing else"
NO_ROW = -1  # the choice of a search that has found nothing


class Option(NamedTuple):
    id: str
    group: str
    label: str
    keys: str  # typed in turn
    acts: Sequence[Act] | None = ()  # None while it cannot be filled in
    prepared: Sentence | None = None  # a prepared reply's own words
    blanks: Sequence[str] = ()  # in those words, for the wizard to type over


class Draft(NamedTuple):
    picked: tuple[str, ...]
    sentences: tuple[Sentence, ...]
    blanks: list[str]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences if sentence.text)

    @property
    def acts(self) -> tuple[Act, ...]:
        acts: list[Act] = []
        for sentence in self.sentences:
            acts += _new(sentence.acts, acts)
        return tuple(acts)


def _new(acts: Sequence[Act], earlier: Sequence[Act]) -> list[Act]:
    """Repeats within `acts` stay, since they are namesakes on one list."""
    return [act for act in acts if act not in earlier]


def _numbered(prefix: str, items: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Numbers are padded alike, so that no key sequence begins another."""
    width = len(str(len(items)))
    return ((f"{prefix}{number:0{width}}", item) for number, item in enumerate(items, 1))


class Replies:
    """Always the same options in the same order, so that no button moves."""

    def __init__(self, session: LiveSession, row: int | None) -> None:
        """`row` is the wizard's own choice, if they have made one."""
        self._session, self._domain = session, session.edition.study.domain
        self.state = session.state() if session.file.entities else None
        self.matches = self.state.matches() if self.state else []
        chosen = self.state.candidate if self.state and row is None else row
        self.chosen = (
            chosen if chosen is not None and 0 <= chosen < len(self._domain.entities) else None
        )
        self._entity = {} if self.chosen is None else self._domain.entities[self.chosen]
        # With no match, the last offer can still be asked about, but not offered as if it fitted.
        self._may_offer = row is not None or self.chosen in self.matches
        self.options = [*self._about_entities(), *self._prepared()]
        goodbye = [Act("bye")] if session.has_spoken else None
        self.options.append(Option("bye", "Other", "Goodbye", "b", goodbye))
        self.options.sort(key=lambda option: option.group == "Other")
        self.ready = tuple(option.id for option in self.options if option.acts is not None)

    def draft(self, picked: Sequence[str]) -> Draft:
        """Several replies make one turn. A goodbye comes last."""
        ready = {option.id: option for option in self.options if option.acts is not None}
        lists = [name for name in picked if name in LISTS]  # of which the last replaces the other
        options = [
            ready[n]
            for n in dict.fromkeys(picked)
            if n in ready and n not in {*lists} - {*lists[-1:]}
        ]
        acts: list[Act] = []
        for option in options:
            acts += _new(option.acts or (), acts)
        known = self.state is not None and self.chosen == self.state.offer
        generator = self._session.edition.study.generator
        goodbye = [act for act in acts if act.type == "bye"]
        said = (
            *sentences(generator, _new(acts, goodbye), known),
            *(option.prepared for option in options if option.prepared),
            *sentences(generator, goodbye, known),
        )
        blanks = [blank for option in options for blank in option.blanks]
        return Draft(tuple(option.id for option in options), said, blanks)

    def _about_entities(self) -> Iterator[Option]:
        if not (state := self.state):
            return
        domain, query = self._domain, state.query
        values = {slot: value for slot, value in query.items() if value != DONTCARE}
        for keys, slot in _numbered("", domain.constraints):
            yield Option(
                f"request:{slot}", "Ask for", domain.labels[slot], keys, [Act("request", slot)]
            )
        for keys, slot in _numbered("c", domain.constraints):
            confirm = [Act("expl-conf", slot, query[slot])] if slot in query else None
            yield Option(f"confirm:{slot}", "Confirm", domain.labels[slot], keys, confirm)
        if domain.shown:
            yield from self._lists(values)
        offer = self._describe([*values]) if self._may_offer else None
        yield Option("offer", "Result", "Offer", "o", offer)
        asked = [*state.requested]
        yield Option("answer", "Result", "Answer", "i", self._describe(asked) if asked else None)
        refusal = [Act("canthelp", slot, value) for slot, value in values.items()]
        refusal += state.exceptions
        yield Option("canthelp", "Result", "No match", "x", None if self.matches else refusal)
        spent = self.matches and state.offered.issuperset(self.matches)
        names = (domain.entities[row][NAME] for row in self.matches[:EXCEPTIONS])
        others = refusal + [Act("canthelp.exception", NAME, name) for name in names]
        yield Option("exception", "Result", "No other", "z", others if spent else None)
        for keys, slot in _numbered("v", [slot for slot in domain.slots if slot != NAME]):
            yield Option(
                f"inform:{slot}", "Tell", domain.labels[slot], keys, self._describe([slot])
            )
        yield Option("reqmore", "Other", "Anything else?", "m", [Act("reqmore")])
        yield Option("repeat", "Other", "Pardon?", "p", [Act("repeat")])

    def _lists(self, values: dict[str, str]) -> Iterator[Option]:
        domain = self._domain
        for keys, slot in _numbered("e", domain.constraints):
            echo = [Act("impl-conf", slot, values[slot])] if slot in values else None
            yield Option(f"echo:{slot}", "Echo", domain.labels[slot], keys, echo)
        matching = [Act("matching", slot, value) for slot, value in values.items() if slot != NAME]
        kinds = (
            ("list", "Speak list", "s", domain.spoken),
            ("show", "Show list", "d", domain.shown),
        )
        for kind, label, keys, most in kinds:
            items = [Act(kind, NAME, domain.entities[row][NAME]) for row in self.matches[:most]]
            yield Option(kind, "Result", label, keys, matching + items if len(items) > 1 else None)

    def _describe(self, slots: Sequence[str]) -> list[Act] | None:
        if not (entity := self._entity):
            return None
        told = (Act("inform", slot, entity[slot]) for slot in slots if slot != NAME)
        return [Act("offer", NAME, entity[NAME]), *told]

    def _prepared(self) -> Iterator[Option]:
        """A slot in braces is the chosen entity's value, or else the one that the subject wants.

        A reply that names the entity offers it.
        """
        wishes = self.state.query if self.state else {}
        known = (pair for source in (wishes, self._entity) for pair in source.items())
        fields = {slot: value for slot, value in known if value not in ("", DONTCARE)}
        groups = [(g, text) for g, texts in self._session.file.replies.items() for text in texts]
        numbered = _numbered("r" if self.state else "", [text for _, text in groups])
        for number, ((group, _), (keys, text)) in enumerate(zip(groups, numbered, strict=True), 1):
            blanks = [f"{{{name}}}" for name in placeholders(text) if name not in fields]
            usable = self._session.free_text or not blanks
            values = tuple(fields[name] for name in placeholders(text) if name in fields)
            offer = self._describe([]) if NAME in placeholders(text) else None
            words = Sentence(
                f"prepared:{number}", fill(text, fields).strip(), tuple(offer or ()), values
            )
            yield Option(words.topic, group, text, keys, () if usable else None, words, blanks)
