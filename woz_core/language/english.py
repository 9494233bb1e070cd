"""English defaults. A study in another language gives its own `cues`."""

from woz_core.acts import DONTCARE

CUES = {
    "affirm": ("yes", "yeah", "yep", "correct", "that's right"),
    "negate": ("no", "nope", "wrong"),
    "reqalts": ("anything else", "something else", "another", "how about", "what about"),
    "ack": ("okay", "ok"),
    "hello": ("hello", "hi", "hey"),
    "thankyou": ("thanks", "thank you", "cheers"),
    "bye": ("bye", "goodbye", "that's all"),
    "repeat": ("repeat", "say that again"),
    "restart": ("start over", "start again"),
    DONTCARE: ("don't care", "don't mind", "doesn't matter", "no preference", "any", "anywhere"),
}

# Words so common that they seldom mean a value or a name, even if the table has one spelled so.
_EVERYDAY = """
a about after again all also am an and are as at away back be been before best better but by call
can come could did do does down else find first for from get give go good great had has have he
help her here him his how i id if im in into is it its just know last let like look looking make
may me more much my near need next nice not now of off on one only or other our out over place
play please right said same say see she should show so some someone something somewhere still sure
take tell than that the their them then there these they thing think this time to too try two up
uh um us very want was way we well were what whats when where which who why will with would you
your
"""
EVERYDAY = frozenset(_EVERYDAY.split())
