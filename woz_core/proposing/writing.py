"""A commented study file and a clean table, for columns whose roles are known."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import indent, wrap

from woz_core.acts import DONTCARE
from woz_core.errors import WozlabError
from woz_core.proposing.columns import MISSING, Column
from woz_core.proposing.roles import Roles
from woz_core.sheets.delimited import to_text
from woz_core.study.document import to_yaml
from woz_core.study.domain import commonest_spellings
from woz_core.study.folder import STUDY_FILE, Study, StudySource
from woz_core.study.schema import StudyFile
from woz_core.study.starters import create
from woz_core.words import fold, tidy

TABLE = "entities.csv"
Keys = dict[str, object]
_LABELS = {"addr": "address", "pricerange": "price range", "phone": "phone number"}
_YES_OR_NO = ({"yes", "no"}, {"true", "false"}, {"1", "0"}, {"y", "n"})


def title_for(source: Path) -> str:
    words = tidy(re.sub(r"[\W_]+", " ", source.resolve().stem.encode(errors="replace").decode()))
    return words.capitalize() or "Study"


def checked(folder: Path, source: StudySource) -> Study:
    """The study as it would be, before anything is written."""
    if "\0" in source.table:
        raise WozlabError("The entity table holds a NUL character. Remove it.")
    return Study(folder, source)


def create_from(study: Study) -> Study:
    table = {TABLE: study.source.table} if study.file.entities else {}
    return create(study.folder, {STUDY_FILE: study.source.study, **table})


def write_study(
    title: str,
    roles: Roles | None,
    values: Mapping[str, Sequence[str]] | None = None,
    rating: Sequence[Keys] = (),
) -> StudySource:
    """With no `roles`, a plain chat. `values` are those that a corpus's users could ask for."""
    texts = {
        key: StudyFile.model_fields[key].default for key in ("consent", "instructions", "debrief")
    }
    sections: list[tuple[str, Keys]] = [
        ("A wozlab study. Edit it, then run `wozlab check` on this folder.", {"format": 1}),
        (
            "What subjects read. Replace the consent with what your ethics committee approved.",
            {"title": title, "language": "en", **texts},
        ),
        *(_about_entities(roles, values or {}) if roles else ()),
        (
            "To compare conditions, list several, such as `noisy: {word_error_rate: 0.3}`. With "
            "`design: within`, every subject meets them all.",
            {"design": "between", "conditions": {"plain": {}}},
        ),
        (
            "Questionnaires after each task and at the end. The first rating gives the reward.",
            {"rating": [*rating] or [{"use": "paradise"}], "closing": [{"use": "suspicion"}]},
        ),
    ]
    text = "\n".join(
        indent("\n".join(wrap(comment, 96)), "# ") + "\n" + to_yaml(keys)
        for comment, keys in sections
    )
    columns = roles.columns if roles else []
    rows = zip(*([column.name, *column.cells] for column in columns), strict=True)
    return StudySource(text, to_text(rows))


def _about_entities(roles: Roles, values: Mapping[str, Sequence[str]]) -> list[tuple[str, Keys]]:
    entities: Keys = {"table": TABLE, "name": roles.name.name}
    used = {cell for column in roles.columns[1:] for cell in column.cells}
    if missing := sorted(MISSING.intersection(map(fold, used))):
        entities["missing"] = missing
    constraints = {c.name: _constraint(c, values.get(c.name, ())) for c in roles.constraints}
    return [
        (
            "One row for each thing that the system can offer. Cells that are empty, or hold a "
            "word listed under `missing`, have no value.",
            {"entities": entities},
        ),
        (
            "Columns that subjects search by. `label` is what a slot is called in sentences, and "
            "`separator` splits a cell with several values. `cues` and `synonyms` would help to "
            "pre-label what subjects type.",
            {"constraints": constraints},
        ),
        (
            "Further columns that subjects can ask about.",
            {"requestable": {c.name: {"label": _label(c)} for c in roles.requestable}},
        ),
        (
            "What the system says. `request` covers every slot and `request(slot)` just one. A "
            "phrase, such as `in the {value}`, is a part of questions and of task cards.",
            {"templates": _templates(roles)},
        ),
        (
            "Each subject gets `count` tasks: the written ones, then ones drawn from the table. "
            "`no_match` is the share of those whose first choice does not exist.",
            {"tasks": {"count": 3, "no_match": 0.2, "written": _first_task(roles)}},
        ),
    ]


def _label(column: Column) -> str:
    return _LABELS.get(column.name) or column.name.replace("_", " ").strip(" ?:") or column.name


def _constraint(column: Column, values: Sequence[str]) -> Keys:
    keys: Keys = {"label": _label(column)}
    if column.separator:
        keys["separator"] = column.separator
    if unheld := [v for v in values if v.strip() and fold(v) not in (*column.counts, DONTCARE)]:
        keys["values"] = unheld
    return keys


def _templates(roles: Roles) -> dict[str, str]:
    labels = [_label(column) for column in roles.constraints]
    searchable = _either(labels) if len(labels) < 6 else f"{', '.join(labels[:4])} and more"
    templates = {
        "welcomemsg": f"Hello. You can search by {searchable}. What are you looking for?",
        "request": "Which {label} would you like?",
        "offer": "I suggest {name}.",
        "inform": "The {label} of {name} is {value}.",
        "canthelp": "Sorry, I found nothing {phrases}.",
        "phrase": "with {label} {value}",
        "task": "Find something {phrases}.",
    }
    templates["welcomemsg"] = _plain(templates["welcomemsg"])
    for column in roles.constraints:
        if 1 < len(column.counts) <= 5:
            spelt = commonest_spellings((v for c in column.filled for v in column.split(c)), ())
            choices = _plain(_either([spelt[key] for key in sorted(spelt)]))
            question = f"Which {{label}} would you like: {choices}?"
            if set(column.counts) in _YES_OR_NO:
                question = f"Should '{{label}}' be {choices}?"
                templates[f"phrase({column.name})"] = "where '{label}' is {value}"
                templates[f"inform({column.name})"] = "For {name}, '{label}' is {value}."
            templates[f"request({column.name})"] = question
    return templates


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _plain(text: str) -> str:
    return re.sub("[{}]", "", text)


def _first_task(roles: Roles) -> list[Keys]:
    """An easy one to start with: the two slots with the fewest values, as some entity has them."""
    easy = sorted(roles.constraints, key=lambda c: (len(c.counts) < 3, len(c.counts)))[:2]
    for row in range(len(roles.name.cells)):
        held = {c.name: [v for v in c.split(c.cells[row]) if fold(v) in c.counts] for c in easy}
        if all(held.values()):
            wanted = [column.name for column in roles.requestable[:1]]
            return [{"constraints": {slot: v[0] for slot, v in held.items()}, "wanted": wanted}]
    return []
