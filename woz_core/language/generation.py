"""System acts and task cards, put into the study's words."""

from collections.abc import Iterable, Mapping, Sequence

from woz_core.acts import DONTCARE, LISTS, NAME, Act, listed_names, offered_name
from woz_core.corpus.records import Task
from woz_core.language.templates import TEMPLATES, fill
from woz_core.study.domain import Domain


class Generator:
    def __init__(self, domain: Domain, templates: Mapping[str, str]) -> None:
        self._domain = domain
        self._templates = {name: t.default for name, t in TEMPLATES.items()}
        if "canthelp.exception" in templates:  # it says nearly the same, in the study's own words
            self._templates["canthelp.refused"] = templates["canthelp.exception"]
        self._templates |= templates

    def say(self, acts: Sequence[Act], known: bool = False) -> str:
        """One sentence an act. If the user has `known` the entity, its offer is left implicit."""
        implicit = known and any(act.type == "inform" for act in acts)
        sentences = (
            self._sentence(act, acts, offered_name(acts) or "")
            for act in acts
            if not (act.type == "offer" and implicit)
        )
        return " ".join(dict.fromkeys(filter(None, sentences)))

    def stall(self) -> str:
        return self._fill("stall")

    def as_user(self, acts: Sequence[Act], cues: Mapping[str, Sequence[str]]) -> str:
        """A simulated user's turn, for rehearsal. An act with no slot is its first cue."""
        sentences = []
        for act in acts:
            if act.slot is None:
                sentences.append(f"{[*cues.get(act.type, ()), act.type][0].capitalize()}.")
            elif act.type == "choose":
                sentences.append(self._fill("user.choose", number=act.value or ""))
            else:
                fields = {
                    "value": act.value or "",
                    "phrase": self._phrase(act.slot, act.value or ""),
                }
                sentences.append(self._fill(f"user.{act.type}", act.slot, **fields))
        return " ".join(sentences) or "..."

    def card(self, task: Task) -> str:
        sentences = [self._fill("task", phrases=self._phrases(task.constraints.items()))]
        if task.fallback:
            phrases = self._phrases(task.fallback.items())
            sentences.append(self._fill("task.fallback", phrases=phrases))
        if task.alternative:
            sentences.append(self._fill("task.alternative"))
        if task.wanted:
            labels = self._list([self._domain.labels[slot] for slot in task.wanted], "and")
            sentences.append(self._fill("task.wanted", labels=labels))
        return " ".join(sentences)

    def _sentence(self, act: Act, turn: Sequence[Act], name: str) -> str:
        if act.type.startswith("canthelp"):
            return self._no_match(turn)
        if act.type in (*LISTS, "matching"):
            return self._enumerate(act, turn)
        if act.slot is None:
            return self._fill(act.type)
        if act.type == "select":
            rivals = [a for a in turn if (a.type, a.slot) == (act.type, act.slot)]
            options = [self._phrase(act.slot, rival.value or "") for rival in rivals]
            return self._fill("select", act.slot, options=self._list(options, "or"))
        words = self._domain.held if act.slot in self._domain.constraints else self._domain.split
        value = self._list(words(act.slot, act.value or ""), "and")
        key = "inform.unknown" if act.type == "inform" and not value else act.type
        return self._fill(
            key, act.slot, name=name, value=value, phrase=self._phrase(act.slot, value)
        )

    def _no_match(self, turn: Sequence[Act]) -> str:
        phrases = self._phrases((a.slot or "", a.value or "") for a in turn if a.type == "canthelp")
        excepted = [act for act in turn if act.type == "canthelp.exception"]
        if not excepted:
            text = self._fill("canthelp", phrases=phrases)
        elif any(act.slot == NAME for act in excepted):
            text = self._fill("canthelp.exception", phrases=phrases)
        else:
            refused = [self._phrase(act.slot or "", act.value or "") for act in excepted]
            text = self._fill(
                "canthelp.refused", phrases=phrases, refused=self._list(refused, "or")
            )
        return text.replace(" .", ".").replace(" ,", ",")

    def _enumerate(self, act: Act, turn: Sequence[Act]) -> str:
        """The whole list is worded at its first item."""
        if act is not next((own for own in turn if own.type in LISTS), None):
            return ""
        names = listed_names(turn)
        phrases = self._phrases((a.slot or "", a.value or "") for a in turn if a.type == "matching")
        fields = {"phrases": phrases, "names": self._list(names, "and"), "count": str(len(names))}
        text = self._fill(act.type, **fields)
        return text if phrases else text.replace(" .", ".").replace(" :", ":")

    def _phrases(self, pairs: Iterable[tuple[str, str]]) -> str:
        return ", ".join(self._phrase(slot, value) for slot, value in pairs)

    def _phrase(self, slot: str, value: str) -> str:
        return self._fill("phrase.dontcare" if value == DONTCARE else "phrase", slot, value=value)

    def _list(self, items: Sequence[str], conjunction: str) -> str:
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} {self._templates[conjunction]} {items[-1]}"

    def _fill(self, key: str, slot: str = NAME, /, **fields: str) -> str:
        text = self._templates.get(f"{key}({slot})") or self._templates[key]
        filled = fill(text, {"label": self._domain.labels[slot], **fields})
        return filled[:-1] if filled.endswith("..") and not text.endswith("..") else filled


class Voice:
    """Words a policy's turns in one dialogue. A turn that is said again keeps its words."""

    def __init__(self, generator: Generator) -> None:
        self._generator, self._text = generator, ""
        self._acts: Sequence[Act] = ()
        self._entity: int | None = None

    def say(self, acts: Sequence[Act], entity: int | None) -> str:
        """`entity` is the row that the turn offers or tells about, if any."""
        if acts != self._acts or entity not in (None, self._entity):
            self._text = self._generator.say(acts, known=entity == self._entity)
        if entity is not None or Act("welcomemsg") in acts:
            self._entity = entity
        self._acts = acts
        return self._text
