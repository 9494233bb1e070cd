"""Correcting a corpus's labels after the sessions. Nothing here imports Flask."""
