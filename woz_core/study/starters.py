"""New studies: copies of the bundled ones, or files written for an imported corpus."""

from importlib.resources import files
from pathlib import Path

from woz_core.errors import WozlabError, require_choice
from woz_core.files import drafting
from woz_core.study.folder import STUDY_FILE, Study

_IGNORED = """\
# Subjects' data and this study's keys stay out of version control.
study.db*
secrets.json
backups/
recordings/
reports/
retractions/
.*.tmp
"""


def keep_out_of_git(folder: Path) -> None:
    """Also covers a study that was put together by hand."""
    path = folder / ".gitignore"
    present = path.read_bytes().splitlines() if path.exists() else []
    if missing := [line for line in _IGNORED.encode().splitlines() if line not in present]:
        with path.open("ab") as file:
            file.write(b"\n".join([b""] * bool(present) + missing) + b"\n")


def template_files(template: str) -> dict[str, str]:
    bundled = {study.name: study for study in files("woz_data").joinpath("studies").iterdir()}
    require_choice("template", template, sorted(bundled))
    return {file.name: file.read_text("utf-8") for file in bundled[template].iterdir()}


def create(folder: Path, contents: dict[str, str]) -> Study:
    """Write a study's files, all of them or none."""
    if (folder / STUDY_FILE).exists():
        raise WozlabError(f"{folder} already holds a study. Choose a new folder.")
    with drafting(folder) as draft:
        for name, text in contents.items():
            (draft / name).write_bytes(text.encode())
    keep_out_of_git(folder)
    return Study(folder)
