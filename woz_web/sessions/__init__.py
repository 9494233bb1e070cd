"""The rules of a live session. Nothing here imports Flask."""
