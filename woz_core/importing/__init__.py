"""Adding a corpus to a study. Each format has a reader that gives a `Found`."""
