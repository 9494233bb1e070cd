"""Relays messages between subjects and wizards, through servers that it starts on loopback."""

import argparse
import json

from benchmarks.relay.run import Plan, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.relay", description=__doc__)
    add = parser.add_argument
    add("--pairs", type=int, help="each a subject and a wizard (default: 50)")
    add("--rate", type=float, help="messages a second in each pair (default: as many as it can)")
    add("--seconds", type=float, help="of a run with no kills (default: 15)")
    add("--kills", type=int, help="SIGKILLs of a server, amid random disconnects")
    add("--messages", type=int, help="the least in a run with kills (default: 10,000)")
    add(
        "--servers", type=int, help="more than one share PostgreSQL, and a Redis that --kills stops"
    )
    add("--side-traffic", action="store_true", help="add the pages' typing, seen and desk events")
    add("--trace-syncs", action="store_true", help="check by strace that commits reach the disk")
    add("--seed", type=int)
    add("--json", action="store_true")
    parser.set_defaults(**Plan(50)._asdict())
    options = vars(parser.parse_args())
    as_json = options.pop("json")
    figures = measure(Plan(**options))
    print(json.dumps(figures) if as_json else "\n".join(f"{k}: {v:,}" for k, v in figures.items()))


if __name__ == "__main__":
    main()
