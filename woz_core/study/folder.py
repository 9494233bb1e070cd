"""A study is one folder. This opens it, and knows where everything in it lives."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from woz_core.errors import WozlabError, suggest
from woz_core.files import read_text
from woz_core.language.generation import Generator
from woz_core.language.templates import check_template
from woz_core.language.understanding import CUE_KINDS, Spotter
from woz_core.limits import MAX_STUDY_BYTES, MAX_TABLE_BYTES
from woz_core.study.document import Document
from woz_core.study.domain import Domain, slot_names
from woz_core.study.schema import StudyFile
from woz_core.study.table import read_table

STUDY_FILE = "study.yaml"
Folder = str | PathLike[str]


@dataclass(frozen=True)
class StudySource:
    """The text of the study file and of its table, which every session keeps by reference."""

    study: str
    table: str

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(f"{self.study}\0{self.table}".encode()).hexdigest()[:16]


class Study:
    """A study whose file and table have been read and found valid."""

    def __init__(self, folder: Folder, source: StudySource | None = None) -> None:
        """Open the study as it is on disk, or as it was in `source`."""
        self.folder = Path(folder)
        path = self.folder / STUDY_FILE
        if self.folder.is_file():
            raise WozlabError(f"{folder} is a file. Give the study's folder.")
        if source is None and not path.is_file():
            raise WozlabError(f"{path}: no such file. Start a study with `wozlab init {folder}`.")
        document = Document(str(path), source.study if source else read_text(path, MAX_STUDY_BYTES))
        self.file = document.validate(StudyFile)
        table_path = self.folder / self.file.entities.table
        table = source.table if source else read_text(table_path, MAX_TABLE_BYTES)
        self.source = StudySource(document.text, table)
        columns = (self.file.entities.name, *self.file.constraints, *self.file.requestable)
        slots = ("name", *columns[1:])
        rows = read_table(str(table_path), table, columns)
        self.domain = Domain(self.file, [dict(zip(slots, row, strict=True)) for row in rows])
        _check_references(self.file, self.domain, document)

    @cached_property
    def generator(self) -> Generator:
        return Generator(self.domain, self.file.templates)

    @cached_property
    def spotter(self) -> Spotter:
        return Spotter(self.domain, self.file)

    @property
    def database(self) -> Path:
        return self.folder / "study.db"

    @property
    def secrets(self) -> Path:
        return self.folder / "secrets.json"

    @property
    def model(self) -> Path:
        return self.folder / "models" / "simulator.npz"

    @property
    def policies(self) -> Path:
        return self.folder / "policies"

    def owns(self, path: Path) -> bool:
        """Whether writing to `path` would destroy a part of this study."""
        path, table = path.resolve(), self.folder / self.file.entities.table
        parts = (self.folder / STUDY_FILE, table, self.secrets, self.model, self.policies)
        journal = path.parent == self.folder.resolve() and path.name.startswith(self.database.name)
        return journal or any(path.is_relative_to(part.resolve()) for part in parts)


def _check_references(file: StudyFile, domain: Domain, document: Document) -> None:
    """What the schema cannot see: keys that must name a value, an act or a template."""
    for slot, spec in file.constraints.items():
        if not any(entity[slot] for entity in domain.entities):
            raise document.mistake(("constraints", slot), "its column is empty. Fill or remove it.")
        for value in spec.synonyms:
            if domain.spell(slot, value) not in domain.values[slot]:
                place = ("constraints", slot, "synonyms", value)
                raise document.mistake(
                    place, f"no such value. {suggest(value, domain.values[slot])}"
                )
    for kind in file.cues:
        if kind not in CUE_KINDS:
            raise document.mistake(("cues", kind), f"unknown act. {suggest(kind, CUE_KINDS)}")
    for key, text in file.templates.items():
        try:
            check_template(key, text, slot_names(file))
        except WozlabError as error:
            raise document.mistake(("templates", key), str(error)) from None
