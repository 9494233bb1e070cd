"""Measurements for docs/performance.md. Run them with `python -m benchmarks`."""
