"""Recordings of speech, and the local recogniser that reads them."""
