"""Proposing a study for a table of things."""
