"""A study is one folder. This opens it, and knows where everything in it lives."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from woz_core.batches import finish_replacing
from woz_core.errors import WozlabError
from woz_core.files import read_text
from woz_core.language.generation import Generator
from woz_core.language.understanding.model import load_readers
from woz_core.language.understanding.spotter import Spotter
from woz_core.language.understanding.understander import Understander
from woz_core.limits import MAX_STUDY_BYTES
from woz_core.sheets.sources import table_text
from woz_core.study.document import Document
from woz_core.study.domain import Domain
from woz_core.study.references import mistakes
from woz_core.study.schema import StudyFile
from woz_core.study.table import read_entities

if TYPE_CHECKING:
    from woz_core.state.codec import Vocabulary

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


class StudyFolder:
    """Where a study keeps things. Opening it reads neither the study file nor the table."""

    def __init__(self, folder: Folder) -> None:
        self.folder = Path(folder)
        if self.folder.is_file():
            raise WozlabError(f"{folder} is a file. Give the study's folder.")
        finish_replacing(self.folder)

    @property
    def definition(self) -> Path:
        return self.folder / STUDY_FILE

    def require_definition(self) -> None:
        if not self.definition.is_file():
            raise WozlabError(
                f"{self.definition}: no such file. Start a study with `wozlab init {self.folder}`."
            )

    @property
    def database(self) -> Path | str:
        """Its own SQLite file, or the URL of the PostgreSQL database that it has moved to."""
        moved = self.database_url.exists()
        return read_text(self.database_url, MAX_STUDY_BYTES).strip() if moved else self.sqlite

    @property
    def has_database(self) -> bool:
        return any(map(Path.exists, (self.sqlite, Path(f"{self.sqlite}-wal"), self.database_url)))

    @property
    def sqlite(self) -> Path:
        return self.folder / "study.db"

    @property
    def database_url(self) -> Path:
        return self.folder / "study.db.url"

    @property
    def retractions(self) -> Path:
        return self.folder / "retractions"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"

    @property
    def reports(self) -> Path:
        return self.folder / "reports"

    @property
    def recordings(self) -> Path:
        return self.folder / "recordings"

    @property
    def secrets(self) -> Path:
        return self.folder / "secrets.json"

    @property
    def models(self) -> Path:
        return self.folder / "models"

    @property
    def model(self) -> Path:
        return self.models / "simulator.npz"

    @property
    def understanding(self) -> Path:
        return self.models / "understanding.npz"

    @property
    def policies(self) -> Path:
        return self.folder / "policies"

    def owns(self, path: Path) -> bool:
        """Whether writing to `path` would destroy a part of this study."""
        path = path.resolve()
        parts = (self.definition, self.secrets, self.models, self.policies, self.recordings)
        journal = path.parent == self.folder.resolve() and path.name.startswith(self.sqlite.name)
        return journal or any(path.is_relative_to(p.resolve()) for p in (*parts, self.retractions))


class Study(StudyFolder):
    """A study whose file and table have been read and found valid."""

    def __init__(self, folder: Folder, source: StudySource | None = None) -> None:
        """Open the study as it is on disk, or as it was in `source`."""
        super().__init__(folder)
        path = self.definition
        if source is None:
            self.require_definition()
        document = Document(str(path), source.study if source else read_text(path, MAX_STUDY_BYTES))
        self.file = document.validate(StudyFile)
        table, entities = "", []
        if self.file.entities:
            table_path = self.folder / self.file.entities.table
            table = source.table if source else table_text(table_path)
            entities = read_entities(str(table_path), table, self.file)
        self.source = StudySource(document.text, table)
        self.domain = Domain(self.file, entities)
        for place, problem in mistakes(self.file, self.domain):
            raise document.mistake(place, problem)

    def require_entities(self) -> None:
        if not self.file.entities:
            raise WozlabError(
                f"{self.definition}: this study has no entity table, so it has no goals "
                "to simulate. Add `entities` and `constraints`."
            )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        from woz_core.state.codec import Vocabulary  # compiled code takes half a second to load

        return Vocabulary(self.domain)

    @cached_property
    def generator(self) -> Generator:
        return Generator(self.domain, self.file.templates)

    @cached_property
    def spotter(self) -> Spotter:
        return Spotter(self.domain, self.file)

    @cached_property
    def understander(self) -> Understander:
        return Understander(self.spotter, load_readers(self.understanding, self.domain))

    @property
    def table(self) -> Path | None:
        return self.folder / self.file.entities.table if self.file.entities else None

    def owns(self, path: Path) -> bool:
        return super().owns(path) or bool(self.table and self.table.resolve() == path.resolve())
