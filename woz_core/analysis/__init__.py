"""Analysing a corpus: results by condition, reliability and agreement."""
