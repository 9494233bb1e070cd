"""Copies of the fitted understander that no later fit changes, for policies to keep to.

A copy is named after its content, so all policies that were made behind one fit share it.
"""

import hashlib
import re
from pathlib import Path

from woz_core.errors import WozlabError
from woz_core.files import replacing
from woz_core.language.understanding.model import load_readers
from woz_core.language.understanding.understander import Understander
from woz_core.study.folder import Study

RULES = "rules"  # the name of the understander with nothing fitted
_DIGITS = 16
_COPIES = Path("models", "understanders")


def pin(study: Study, root: Path | None = None) -> str:
    """Keep a copy of the latest understander, and return its name.

    `root` is a draft of the study's folder, to use in its place.
    """
    root = root or study.folder
    latest = root / study.understanding.relative_to(study.folder)
    if not load_readers(latest, study.domain):
        return RULES
    content = latest.read_bytes()
    name = hashlib.sha256(content).hexdigest()[:_DIGITS]
    if not (copy := root / _COPIES / f"{name}.npz").exists():
        with replacing(copy) as file:
            file.write(content)
    return name


def load(study: Study, name: str) -> Understander:
    if name == RULES:
        return Understander(study.spotter, {})
    copy = study.folder / _COPIES / f"{name}.npz"
    if not (re.fullmatch(r"[0-9a-f]+", name) and copy.is_file()):
        raise WozlabError(
            f"{copy}: no such file, and the policy understands by it. Restore it from a backup, or "
            "use a policy that is learned anew. To start a condition afresh, rename it and list "
            "its old name under `retired`."
        )
    return Understander(study.spotter, load_readers(copy, study.domain, any_slots=True))
