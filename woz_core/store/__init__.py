"""The append-only event log, from which everything else is derived."""
