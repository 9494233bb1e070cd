"""The command line: a thin skin on the functions of `wozlab`."""

import gc
import io
import sys

from woz_core.errors import WozlabError
from wozlab.cli import commands, comparing, modelling, talking, tracking
from wozlab.cli.application import app

__all__ = ["app", "commands", "comparing", "main", "modelling", "talking", "tracking"]


def main() -> None:
    gc.set_threshold(100_000)  # a corpus is millions of objects, and none of them is garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="wozlab")
    except WozlabError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}. Check the path and the disk.")
    finally:
        gc.freeze()  # or Python would go through it all once more on its way out
