"""Between acts and words."""
