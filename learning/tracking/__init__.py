"""Running trackers over a corpus, scoring them, and fitting those that have weights."""
