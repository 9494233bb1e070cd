"""Starting and checking a study."""

from dataclasses import dataclass, replace
from pathlib import Path

from woz_core.corpus.edits import describe_edits
from woz_core.errors import WozlabError
from woz_core.proposing.columns import read_columns
from woz_core.proposing.roles import assign
from woz_core.proposing.writing import checked, create_from, title_for, write_study
from woz_core.sheets.sources import table_text
from woz_core.study.folder import Folder, Study
from woz_core.study.starters import create, template_files
from woz_core.study.translation import untranslated
from wozlab.api import Names, listed


@dataclass(frozen=True)
class Checked:
    title: str
    entities: int
    name_column: str | None
    slots: dict[str, list[str]]  # each constraint slot's values
    requestable: list[str]
    orders: list[list[str]]  # the counterbalancing table: each subject gets one row of conditions
    tasks: int  # for each subject
    notes: list[str]


def init(
    folder: Folder,
    template: str | None = None,
    from_: Folder | None = None,
    name_column: str | None = None,
    slots: Names = (),
) -> Checked:
    """Start a study from a bundled one, or `from_` a table. Nothing in `folder` is overwritten.

    `slots` are the columns to search by. Where they or the name column are not given, they are
    proposed.
    """
    if from_ is None:
        if name_column or slots:
            raise WozlabError("--name-column and --slots describe a table. Give it with --from.")
        return _describe(create(Path(folder), template_files(template or "restaurants")))
    if template:
        raise WozlabError("Give either --template or --from.")
    path, slots = Path(from_), listed(slots)
    table = read_columns(str(path), table_text(path), [*filter(None, [name_column]), *slots])
    roles = assign(table, name_column, slots)
    source = write_study(title_for(path), roles)
    made = _describe(create_from(checked(Path(folder), source)))
    return replace(made, notes=[*roles.notes, *made.notes])


def check(folder: Folder) -> Checked:
    """Validate the study file and its table. A mistake raises `WozlabError`.

    The notes say what the edits so far do to the dialogues that were collected before them.
    """
    study = Study(folder)
    described = _describe(study)
    return replace(described, notes=[*described.notes, *describe_edits(study)])


def _describe(study: Study) -> Checked:
    domain = study.domain
    slots = {slot: list(domain.values[slot]) for slot in domain.constraints}
    file, notes = study.file, []
    if english := untranslated(study):
        notes.append(f"Subjects will see these in English: {', '.join(english)}.")
    if (places := file.recruitment.subjects) and places % len(file.orders):
        notes.append(f"{places} subjects do not divide evenly over {len(file.orders)} orders.")
    orders = [list(order) for order in file.orders]
    return Checked(
        file.title,
        len(domain.entities),
        file.entities.name if file.entities else None,
        slots,
        list(file.requestable),
        orders,
        file.tasks_a_subject,
        notes,
    )
