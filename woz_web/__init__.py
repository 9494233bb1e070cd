"""The live side of a study: subjects' pages and the wizard's console."""
