"""An export with what only the live side and the simulator know: completion codes, and success."""

import shutil
from functools import cache, partial
from pathlib import Path

from simulator.outcomes import successes
from woz_core.corpus.records import Exit
from woz_core.corpus.versions import load_history
from woz_core.exporting.writing import Exported, Order, export
from woz_core.study.folder import Study
from woz_web.access.keys import Keys
from woz_web.sessions import recruitment


def hand_out(study: Study, out: Path, order: Order) -> Exported:
    history = cache(partial(load_history, study))

    def code(version: str, reason: Exit) -> str:
        return recruitment.code(history().file(version).recruitment, reason, Keys.of(study).sign)

    return export(study, out, order, successes, code)


def hand_out_one_file(folder: Path, out: Path, order: Order) -> Path:
    """For a browser, which takes one file. `out` must be alone in its folder."""
    [first, *more] = map(Path, hand_out(Study(folder), out, order).files)
    if not more:
        return first
    return Path(
        shutil.make_archive(
            str(out.parent.with_name(f"corpus-{order.format}")), "zip", first.parent
        )
    )
