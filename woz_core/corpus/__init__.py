"""Dialogues as derived from the event log, and the formats that carry them in and out."""
