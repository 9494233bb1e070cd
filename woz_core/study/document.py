"""YAML read as plain text values, with the line of every key kept for messages."""

import io
import re
from dataclasses import dataclass, field
from typing import Any, cast, get_args, get_origin

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from woz_core.errors import WozlabError, suggest
from woz_core.limits import MAX_STUDY_DEPTH, MAX_STUDY_NODES

Place = tuple[str | int, ...]


@dataclass
class Document:
    """Every scalar stays a string, so `no` is a word and `0123` keeps its zero."""

    name: str
    text: str
    lines: dict[Place, int] = field(default_factory=dict)

    def mistake(self, place: Place, problem: str) -> WozlabError:
        known = next((place[:n] for n in range(len(place), 0, -1) if place[:n] in self.lines), ())
        line = f", line {self.lines[known]}" if known else ""
        key = f" {'.'.join(map(str, place))}:" if place else ""
        return WozlabError(f"{self.name}{line}:{key} {problem}")

    def validate[Model: BaseModel](self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.read())
        except ValidationError as failure:
            # A misspelt key also shows up as a missing one, and the spelling is the better clue.
            error = min(failure.errors(), key=lambda e: e["type"] != "extra_forbidden")
        problem = _PROBLEMS.get(error["type"], error["msg"].removeprefix("Value error, ") + ".")
        if error["type"] == "literal_error":
            choices = re.findall("'(.*?)'", error["ctx"]["expected"])
            problem = f"cannot be '{error['input']}'. {suggest(error['input'], choices)}"
        if error["type"] == "extra_forbidden":
            problem = (
                f"unknown key. {suggest(str(error['loc'][-1]), _keys(model, error['loc'][:-1]))}"
            )
        raise self.mistake(error["loc"], problem)

    def read(self) -> object:
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth = MAX_STUDY_DEPTH
        try:
            root = yaml.compose(self.text)
        except MaxDepthExceededError:
            raise self._too_deep() from None
        except MarkedYAMLError as error:
            raise WozlabError(
                f"{self.name}, line {error.problem_mark.line + 1}: not valid YAML "
                f"({error.problem}). Check the indentation, and put text that holds ': ' or "
                "starts with '{' in quotes."
            ) from None
        except YAMLError as error:
            raise WozlabError(f"{self.name}: not valid YAML. {error}") from None
        self.lines.clear()
        return None if root is None else self._value(root, ())

    def _too_deep(self) -> WozlabError:
        return self.mistake((), f"nested more than {MAX_STUDY_DEPTH} levels deep. Flatten it.")

    def _value(self, node: Node, place: Place) -> object:
        if len(place) > MAX_STUDY_DEPTH:
            raise self._too_deep()
        if len(self.lines) > MAX_STUDY_NODES:
            raise self.mistake(
                (), f"expands to over {MAX_STUDY_NODES:,} values. Use fewer aliases."
            )
        if isinstance(node, ScalarNode):
            return node.value if node.value or node.style else None
        if not isinstance(node, MappingNode):
            return [self._child(item, (*place, n), item) for n, item in enumerate(node.value)]
        mapping = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self.mistake(place, "a key must be plain text. Put it in quotes.")
            if key.value in mapping:
                raise self.mistake((*place, key.value), "this key appears again below. Keep one.")
            mapping[key.value] = self._child(value, (*place, key.value), key)
        return mapping

    def _child(self, node: Node, place: Place, start: Node) -> object:
        self.lines[place] = start.start_mark.line + 1
        return self._value(node, place)


def to_yaml(keys: dict[str, object]) -> str:
    text = io.StringIO()
    yaml = YAML()
    yaml.width = 10_000  # a folded line would end in a space
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(keys, text)
    return text.getvalue()


def without_key(text: str, key: str) -> str:
    """The same YAML less a top-level key. If the text mentions that key, the comments go too."""
    if key not in text.lower():
        return text
    keys = cast(dict[str, object], Document("", text).read())
    return to_yaml({name: value for name, value in keys.items() if name.lower() != key})


_PROBLEMS = {
    "missing": "this key is required. Add it.",
    "tuple_type": "should be a list, such as [one, two].",
    **dict.fromkeys(("string_type", "string_too_short"), "should be some text. Try it in quotes."),
    **dict.fromkeys(("dict_type", "model_type"), "should hold 'key: value' lines."),
}


def _keys(shape: Any, place: Place) -> list[str]:
    """The keys of the section at `place`."""
    while not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        container = get_origin(shape) in (dict, tuple)
        shape, place = get_args(shape)[get_origin(shape) is dict], place[container:]
    return (
        _keys(shape.model_fields[str(place[0])].annotation, place[1:])
        if place
        else [*shape.model_fields]
    )
