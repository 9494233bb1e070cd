"""From what a subject typed, or a recogniser heard, to a scored n-best list of acts."""

from woz_core.language.understanding.lexicon import CUE_KINDS

__all__ = ["CUE_KINDS"]
