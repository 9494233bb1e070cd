"""Removing e-mail addresses, phone numbers and listed words from what subjects typed."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from woz_core.acts import Act
from woz_core.corpus.records import Answer, Choice, Dialogue, UserTurn
from woz_core.study.domain import Domain
from woz_core.words import fold

_PERSONAL = (
    r"(?P<email>(?<![\w.+\-])\w[\w.+\-'\u2019]*+@[\w\-]++(?:\.[\w\-]++)++)"
    r"|(?<!\d)(?P<date>(?:[0-3]?\d[./\-][0-3]?\d[./\-]20\d\d|20\d\d-[01]\d-[0-3]\d)(?![./\-]?\d))"
    r"|(?<!\d)(?P<phone>\+?\(?\d(?:(?:[^\S\n]|[().\-/\u2010-\u2015\u2212]){0,3}\d){6,})"
)
_PIECE = r"(?P<piece>\d{4,})"  # what a wizard may repeat of a number that a noisy channel broke up
_CLUE = re.compile(r"[@\d]")
# Thai, Lao, Chinese, Japanese and Korean set no space around a word.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
Answers = dict[str, Answer]


def _any_of(phrases: Collection[str]) -> str:
    def whole(phrase: str) -> str:
        before = f"(?<!{_LETTER})" if re.match(_LETTER, phrase) else ""
        after = f"(?!{_LETTER})" if re.match(_LETTER, phrase[-1]) else ""
        return before + r"\s+".join(map(re.escape, phrase.split())) + after

    return "|".join(map(whole, sorted(phrases, key=len, reverse=True))) or "(?!)"


def _identity(match: re.Match[str]) -> str:
    return re.sub(r"\D", "", match[0]) if match.lastgroup == "phone" else fold(match[0])


def _traces(match: re.Match[str]) -> list[str]:
    """What shows a repetition, even one that adds a country code or leaves a digit out."""
    whole = _identity(match)
    return (
        [whole[n : n + 6] for n in range(len(whole) - 5)] if match.lastgroup == "phone" else [whole]
    )


class Redactor:
    """The entities' own names, addresses and numbers are not personal, and stay."""

    def __init__(self, domains: Sequence[Domain], words: Collection[str] = ()) -> None:
        cells = {cell for d in domains for entity in d.entities for cell in entity.values()}
        words = {unicodedata.normalize(form, word) for word in words for form in ("NFC", "NFD")}
        self._listed = re.compile(_any_of(words), re.IGNORECASE)
        own = [cell for cell in cells if len(cell) < 200 and self._listed.search(cell)]
        self._has_words = bool(words)
        self._pattern = re.compile(
            f"(?P<own>{_any_of(own)})|{_PERSONAL}|(?P<redacted>{self._listed.pattern})|{_PIECE}",
            re.IGNORECASE,
        )
        numbers = (match for cell in cells for match in re.finditer(_PERSONAL, cell))
        self._public = set(map(_identity, numbers))
        self._hidden: set[str] = set()  # addresses, and every six digits in a row of a number
        self._typed = ""  # the digits of the numbers in the dialogue that is being cleaned

    def redact(self, dialogues: Sequence[Dialogue], answers: Sequence[Answers] = ()) -> int:
        """In place, along with all that echoes a subject. Returns how many such things they typed.

        `answers` are those of subjects who may have no dialogue.
        """
        visits = {id(given): given for given in (*answers, *(d.subject_answers for d in dialogues))}
        forms = [*visits.values(), *(dialogue.ratings for dialogue in dialogues)]
        users = [user for dialogue in dialogues for user in dialogue.user_turns]
        count = sum(self._find(answer) for form in forms for answer in form.values())
        for user in users:
            count += max([self._find(user.text), *(self._find(old.text) for old in user.earlier)])
            self._find("\n".join([guess.text for guess in user.recognised or ()]))
        if self._hidden or self._has_words:
            for form in forms:
                form |= {key: self._clean(a) for key, a in form.items() if isinstance(a, str)}
            for dialogue in dialogues:
                self._clean_dialogue(dialogue)
        return count

    def _matches(self, text: str) -> Iterator[re.Match[str]]:
        if self._has_words or _CLUE.search(text):
            for match in self._pattern.finditer(text):
                if match.lastgroup not in ("own", "date", "piece") and not self._is_public(match):
                    yield match

    def _is_public(self, match: re.Match[str]) -> bool:
        """An entity's number may run on into the next word, as in "01632 960236 2 miles"."""
        whole = _identity(match)
        run_on = match.lastgroup == "phone" and re.search(r"\s(\d\d?)$", match[0])
        return whole in self._public or bool(run_on and whole[: -len(run_on[1])] in self._public)

    def _find(self, text: Answer) -> int:
        found = [*self._matches(text)] if isinstance(text, str) else []
        self._hidden.update(trace for match in found for trace in _traces(match))
        return len(found)

    def _mask(self, match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind == "piece":
            return "[phone]" if match[0] in self._typed else match[0]
        echoed = kind in ("email", "phone") and not self._hidden.isdisjoint(_traces(match))
        hidden = kind == "redacted" or (echoed and not self._is_public(match))
        return f"[{kind}]" if hidden else match[0]

    def _clean(self, text: str) -> str:
        return (
            self._pattern.sub(self._mask, text) if self._has_words or _CLUE.search(text) else text
        )

    def _clean_acts(self, acts: tuple[Act, ...]) -> tuple[Act, ...]:
        return tuple(replace(a, value=self._clean(a.value)) if a.value else a for a in acts)

    def _clean_dialogue(self, dialogue: Dialogue) -> None:
        clean, said = self._clean, (label.text for u in dialogue.user_turns for label in u.labels)
        numbers = (m for text in said for m in self._matches(text) if m.lastgroup == "phone")
        self._typed = " ".join(map(_identity, numbers))
        dialogue.notes = [replace(note, text=clean(note.text)) for note in dialogue.notes]
        for turn in dialogue.turns:
            if system := turn.system:
                system.text, system.acts = clean(system.text), self._clean_acts(system.acts)
                system.choices = tuple(map(self._clean_choice, system.choices))
            if turn.user:
                self._clean_user(turn.user)

    def _clean_choice(self, choice: Choice) -> Choice:
        shown = (
            replace(reply, text=self._clean(reply.text), acts=self._clean_acts(reply.acts))
            for reply in choice.shown
        )
        return replace(choice, draft=self._clean(choice.draft), shown=tuple(shown))

    def _clean_user(self, user: UserTurn) -> None:
        found = [match for label in user.labels for match in self._matches(label.text)]
        if user.recognised:
            user.recognised = tuple(
                replace(guess, text=self._clean_heard(guess.text, found))
                for guess in user.recognised
            )
        acts = self._clean_acts
        user.text, user.acts = self._clean(user.text), user.acts and acts(user.acts)
        user.suggested = user.suggested and acts(user.suggested)
        user.heard = user.heard and tuple(replace(h, acts=acts(h.acts)) for h in user.heard)
        user.earlier = tuple(
            replace(label, text=self._clean(label.text), acts=label.acts and acts(label.acts))
            for label in user.earlier
        )

    def _clean_heard(self, text: str, found: Sequence[re.Match[str]]) -> str:
        """A noisy channel breaks a number or an address up, so its pieces go as well."""
        if not found:
            return self._clean(text)
        from woz_core.language.noise import spoken

        pieces = {word: f"[{match.lastgroup}]" for match in found for word in spoken(match[0])}
        return re.sub(r"\S+", partial(_swap, pieces), self._clean(text))


def _swap(pieces: dict[str, str], word: re.Match[str]) -> str:
    return pieces.get(word[0], word[0])
