"""The templates that a study may reword, with their defaults and placeholders."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from woz_core.errors import WozlabError, require_choice


class Template(NamedTuple):
    default: str
    placeholders: tuple[str, ...] = ()

    @property
    def per_slot(self) -> bool:
        return "label" in self.placeholders


_OF_A_VALUE = ("label", "value", "phrase")
TEMPLATES = {
    "welcomemsg": Template("Hello. What are you looking for?"),
    "request": Template("Which {label} would you like?", ("label",)),
    "expl-conf": Template("You want something {phrase}, is that right?", _OF_A_VALUE),
    "impl-conf": Template("Something {phrase}.", _OF_A_VALUE),
    "select": Template("Do you want something {options}?", ("label", "options")),
    "offer": Template("I suggest {name}.", ("name",)),
    "inform": Template("The {label} of {name} is {value}.", (*_OF_A_VALUE, "name")),
    "inform.unknown": Template("I do not have the {label} of {name}.", ("label", "name")),
    "canthelp": Template("Sorry, I found nothing {phrases}.", ("phrases",)),
    "canthelp.exception": Template("Sorry, I found nothing else {phrases}.", ("phrases",)),
    "canthelp.refused": Template(
        "Sorry, I found nothing {phrases}, except {refused}.", ("phrases", "refused")
    ),
    "list": Template("I found these {phrases}: {names}. Which one?", ("phrases", "names", "count")),
    "show": Template("Here are {count} {phrases}. Pick one.", ("phrases", "count")),
    "reqmore": Template("Can I help you with anything else?"),
    "repeat": Template("Sorry, I did not catch that. Could you say it again?"),
    "confirm-domain": Template("Are you looking for a suggestion?"),
    "bye": Template("Thank you. Goodbye."),
    "stall": Template("One moment, please."),
    "phrase": Template("with {label} {value}", ("label", "value")),
    "phrase.dontcare": Template("with any {label}", ("label",)),
    "and": Template("and"),
    "or": Template("or"),
    "user.inform": Template("I want something {phrase}.", _OF_A_VALUE),
    "user.deny": Template("Not one {phrase}.", _OF_A_VALUE),
    "user.confirm": Template("Is it one {phrase}?", _OF_A_VALUE),
    "user.choose": Template("Number {number}.", ("number",)),
    "user.request": Template("What is its {label}?", ("label",)),
    "task": Template("Find something {phrases}.", ("phrases",)),
    "task.fallback": Template("If there is none, try one {phrases} instead.", ("phrases",)),
    "task.alternative": Template("Do not take the first suggestion: ask for another."),
    "task.wanted": Template("Find out its {labels}.", ("labels",)),
}

_KEY = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def check_template(key: str, text: str, slots: Sequence[str]) -> None:
    """A key is `request`, for every slot, or `request(food)`, for one."""
    match = _KEY.fullmatch(key)
    name, slot = match.groups() if match else (key, None)
    require_choice("template", name, TEMPLATES)
    if slot is not None:
        if not TEMPLATES[name].per_slot:
            raise WozlabError(f"This template takes no slot. Write '{name}'.")
        require_choice("slot", slot, slots)
    if set("{}") & set(_PLACEHOLDER.sub("", text)):
        raise WozlabError("A brace has no partner. Write a placeholder as {name}.")
    for placeholder in placeholders(text):
        require_choice("placeholder", placeholder, TEMPLATES[name].placeholders)


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def fill(text: str, fields: Mapping[str, str]) -> str:
    """Substitute in one pass, so that braces in a value stay text."""
    return _PLACEHOLDER.sub(lambda match: fields.get(match[1], match[0]), text)
