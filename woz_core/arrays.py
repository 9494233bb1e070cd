"""Models and policies on disk: `.npz` arrays with a JSON header, and no pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from woz_core.errors import WozlabError
from woz_core.files import replacing
from woz_core.limits import MAX_ARRAY_BYTES
from woz_core.study.domain import Domain


class Kind(NamedTuple):
    name: str
    format: int  # the latest


class Saved(NamedTuple):
    path: Path
    remedy: str
    header: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def damaged(self, what: str) -> WozlabError:
        return WozlabError(f"{self.path}: damaged ({what}). {self.remedy}")

    def array(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        """An array of finite numbers in the given shape, where -1 allows any length."""
        array = self.arrays.get(name)
        if array is None or array.dtype.kind not in "iuf" or array.ndim != len(shape):
            raise self.damaged(f"no proper '{name}'")
        if any(want not in (-1, got) for want, got in zip(shape, array.shape, strict=True)):
            raise self.damaged(f"'{name}' has the wrong shape")
        if not np.isfinite(array).all():
            raise self.damaged(f"'{name}' is not finite")
        return array


def save(
    path: Path,
    kind: Kind,
    domain: Domain,
    header: Mapping[str, object],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    full = {"format": kind.format, "kind": kind.name, "domain": domain.fingerprint, **header}
    contents: dict[str, Any] = {"header": np.array(json.dumps(full)), **arrays}
    with replacing(path) as file:
        np.savez_compressed(file, **contents)


def load(path: Path, kind: Kind, domain: Domain | None, remedy: str) -> Saved:
    """The file must have been made for the slots of `domain`, if one is given."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ARRAY_BYTES:
                raise ValueError
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        header = dict(json.loads(str(arrays.pop("header"))))
        newer, right_kind = header["format"] > kind.format, header["kind"] == kind.name
    except ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error:
        newer = right_kind = False
    if newer:
        raise WozlabError(f"{path}: made by a newer wozlab. Upgrade wozlab.")
    if not right_kind:
        raise WozlabError(f"{path}: damaged, or not a wozlab {kind.name}. {remedy}")
    if domain and header.get("domain") != domain.fingerprint:
        raise WozlabError(f"{path}: made when the study had other slots. {remedy}")
    return Saved(path, remedy, header, arrays)


def fingerprint(part: object) -> str:
    """The same for two nests of tuples, lists and arrays just if they hold the same values."""
    if isinstance(part, tuple | list):
        content = " ".join(map(fingerprint, part)).encode()
    elif isinstance(part, np.ndarray) and part.dtype.names:  # whose padding holds anything
        return fingerprint([part[name] for name in part.dtype.names])
    else:
        content = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
    return hashlib.sha256(content).hexdigest()[:16]
