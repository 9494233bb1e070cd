"""Simulated users. All share one state and one set of moves, and differ in their tables."""
