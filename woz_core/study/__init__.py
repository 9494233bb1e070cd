"""A study's folder: its file, its entity table and the domain that they describe."""
