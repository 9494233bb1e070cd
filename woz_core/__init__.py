"""Studies, acts, entities, the event store, corpora, state tracking and language."""
