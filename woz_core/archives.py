"""Opening a zip file, if it unpacks to a sane size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from woz_core.errors import WozlabError
from woz_core.limits import MAX_PACKING

_SMALL = 20_000_000  # bytes, up to which any degree of packing does no harm


@contextmanager
def unpacking(path: Path, limit: int) -> Iterator[ZipFile]:
    """zipfile reads no more of a member than the size declared, so that size can be relied on."""
    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > min(limit, max(_SMALL, MAX_PACKING * path.stat().st_size)):
                raise WozlabError(
                    f"{path}: unpacks to {size:,} bytes. The limit is {limit:,}, and "
                    f"{MAX_PACKING} times the file's own size. Split or trim it."
                )
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise WozlabError(f"{path}: locked with a password. Save it without one.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise WozlabError(f"{path}: {error}. Save or download it again.") from None
    except OSError as error:
        raise WozlabError(f"{path}: {error.strerror}. Check the path.") from None
