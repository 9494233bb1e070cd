"""Starting and checking a study."""

from dataclasses import dataclass
from pathlib import Path

from woz_core.study.folder import Folder, Study
from woz_core.study.starters import create, template_files


@dataclass(frozen=True)
class Checked:
    title: str
    entities: int
    slots: dict[str, list[str]]  # each constraint slot's values
    requestable: list[str]


def init(folder: Folder, template: str = "restaurants") -> Checked:
    """Start a study from a bundled one. Nothing in `folder` is overwritten."""
    return _describe(create(Path(folder), template_files(template)))


def check(folder: Folder) -> Checked:
    """Validate the study file and its table. A mistake raises `WozlabError`."""
    return _describe(Study(folder))


def _describe(study: Study) -> Checked:
    domain = study.domain
    slots = {slot: list(domain.values[slot]) for slot in domain.constraints}
    return Checked(study.file.title, len(domain.entities), slots, list(study.file.requestable))
