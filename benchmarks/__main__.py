"""Prints the tables of docs/performance.md."""

import argparse
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

import wozlab
from benchmarks import (
    autopilot,
    console,
    fidelity,
    music,
    pipeline,
    policies,
    scale,
    speech,
    throughput,
    tracking,
    trust,
    understanding,
)
from benchmarks.relay import table as relay
from benchmarks.users import trial

PARTS = (
    *("users", "fidelity", "rules", "first-turns", "understanding", "tracking"),
    *("policies", "domains", "music", "peers"),
    *("throughput", "small", "commands", "scale", "console", "autopilot", "speech", "relay"),
)
ARCHIVES = ("dstc2.tar.xz", "dstc3_seed.tar.xz")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--no-peer", action="store_true", help="do not install or run the peers")
    parser.add_argument(
        "--corpora", type=Path, default=Path(__file__).parents[2] / "shared/corpora"
    )
    options = parser.parse_args()
    skipped = {*PARTS} - {*options.only} | ({"peers"} if options.no_peer else set())
    chosen = [part for part in PARTS if part not in skipped]  # in an order that they rely on
    if "relay" in chosen:  # which needs no corpus
        relay.measure_all()
        chosen.remove("relay")
    if not chosen:
        return
    if not all((options.corpora / name).exists() for name in ARCHIVES):
        parser.error(f"{options.corpora} must hold the corpora that docs/development.md lists")
    with tempfile.TemporaryDirectory() as scratch:
        parts = _prepare(Path(scratch), options.corpora, not options.no_peer)
        for part in chosen:
            parts[part]()


def _prepare(scratch: Path, corpora: Path, with_peer: bool) -> dict[str, Callable[[], None]]:
    for name in ARCHIVES:
        with tarfile.open(corpora / name) as packed:
            packed.extractall(scratch, filter="data")
    study, source = scratch / "study", scratch / "dstc2"
    entities, tracks = corpora / "cambridge_restaurants.csv", corpora / "chinook_tracks.csv"
    wozlab.import_corpus(study, source, "dstc", entities)
    wozlab.fit(study)
    wozlab.evaluate(study, dialogues=2)  # fills the compile cache
    wozlab.stats(study)
    wozlab.import_corpus(camrest := scratch / "camrest", corpora / "camrest_convlab.zip")
    wozlab.init(large := scratch / "chinook", from_=tracks)
    tables = {
        "San Francisco": corpora / "sf_restaurants.csv",
        "DSTC3": scratch / "dstc3_seed/scripts/config/dbase_dstc3.json",
    }
    return {
        "users": lambda: trial.measure(
            scratch, {"Cambridge": entities, "San Francisco": tables["San Francisco"]}
        ),
        "rules": lambda: trust.measure_rules(study),
        "first-turns": lambda: trust.measure_first_turns(scratch / "bare", entities, camrest),
        "fidelity": lambda: fidelity.measure(study, scratch / "small"),
        "understanding": lambda: understanding.measure(study, scratch / "small", camrest, [large]),
        "tracking": lambda: tracking.measure(study),
        "music": lambda: music.measure(scratch),
        "speech": speech.measure,
        "autopilot": autopilot.measure_all,
        "policies": lambda: policies.measure(study),
        "domains": lambda: policies.measure_domains(scratch, tables),
        "peers": lambda: policies.measure_peers(study),
        "throughput": lambda: throughput.measure(study, with_peer),
        "commands": lambda: pipeline.measure(scratch, source, entities),
        "small": lambda: pipeline.measure_small(scratch),
        "scale": lambda: scale.measure(scratch),
        "console": lambda: console.measure(scratch / "tracks", tracks),
    }


if __name__ == "__main__":
    main()
