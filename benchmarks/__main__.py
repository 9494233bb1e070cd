"""Prints the tables of docs/performance.md."""

import argparse
import tarfile
import tempfile
from pathlib import Path

import wozlab
from benchmarks import console, fidelity, pipeline, policies, throughput
from benchmarks.relay import table as relay

PARTS = ("fidelity", "policies", "throughput", "commands", "console", "relay")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--no-peer", action="store_true", help="do not install or run mushroom-rl")
    parser.add_argument(
        "--corpora", type=Path, default=Path(__file__).parents[2] / "shared/corpora"
    )
    options = parser.parse_args()
    if options.only in (None, "relay"):
        relay.measure_all()
    if options.only == "relay":  # which needs no corpus
        return
    archive, entities = (
        options.corpora / "dstc2.tar.xz",
        options.corpora / "cambridge_restaurants.csv",
    )
    if not (archive.exists() and entities.exists()):
        parser.error(f"{options.corpora} must hold {archive.name} and {entities.name}")
    with tempfile.TemporaryDirectory() as name, tarfile.open(archive) as packed:
        scratch = Path(name)
        packed.extractall(scratch, filter="data")
        study, source = scratch / "study", scratch / "dstc2"
        wozlab.import_corpus(study, source, "dstc", entities)
        wozlab.fit(study)
        wozlab.evaluate(study, dialogues=2)  # fills the compile cache
        wozlab.stats(study)
        if options.only in (None, "fidelity"):
            fidelity.measure(study, scratch / "small")
        if options.only in (None, "policies"):
            policies.measure(study)
        if options.only in (None, "throughput"):
            throughput.measure(study, not options.no_peer)
        if options.only in (None, "commands"):
            pipeline.measure(scratch, source, entities)
        if options.only in (None, "console"):
            console.measure(scratch / "tracks", options.corpora / "chinook_tracks.csv")


if __name__ == "__main__":
    main()
