"""Spoken turns: taking recordings in, and making out their words. Nothing here imports Flask."""
