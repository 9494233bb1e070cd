"""The runs that docs/performance.md reports."""

from benchmarks.measuring import print_table
from benchmarks.relay.run import Plan, measure

RUNS = {
    "50 pairs, flat out": Plan(50),
    "The same, with side traffic": Plan(50, side_traffic=True),
    "100 pairs at 1 message/s, with side traffic": Plan(100, 1, seconds=30, side_traffic=True),
    "500 pairs, the same": Plan(500, 1, seconds=30, side_traffic=True),
    "Two servers, 50 pairs, flat out": Plan(50, servers=2),
    "20 kills": Plan(50, kills=20),
    "Two servers, 20 kills, Redis outage": Plan(50, kills=20, servers=2),
}
COLUMNS = {
    "Messages/s": "{messages_per_second:,.0f}",
    "p99": "{p99_ms:,.0f} ms",
    "CPU a message": "{cpu_ms_per_message:.2f} ms",
    "Peak": "{peak_mb:.0f} MB",
    "Acknowledged": "{acknowledged:,}",
    "Lost, doubled, reordered, stray": "{lost}, {duplicated}, {reordered}, {stray}",
}


def measure_all() -> None:
    rows = []
    for name, plan in RUNS.items():
        figures = measure(plan)
        rows.append([name, *(cell.format(**figures) for cell in COLUMNS.values())])
    print_table("Live sessions", ["Run", *COLUMNS], rows)
