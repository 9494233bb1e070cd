"""Holding a simulator against dialogues that it was not fitted to."""
