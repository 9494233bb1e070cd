"""One function for each command. `wozlab` re-exports them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from woz_core.errors import WozlabError
from woz_core.study.folder import Study

Progress = Callable[[int, int], None]  # how much is done, out of how much
Names = str | Sequence[str]


def listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def require_free(study: Study, out: Path) -> None:
    """Refuse a place for a new file that is a folder, or a part of the study."""
    if out.is_dir() or study.owns(out):
        raise WozlabError(
            f"{out}: a folder, or one of the study's own files. Choose another --out."
        )
